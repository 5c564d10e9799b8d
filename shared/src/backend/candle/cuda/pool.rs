//! Each sequence's vector.

use super::buffer::Buffer;
use super::queue::Grid;
use super::{Cuda, Rows};
use crate::Result;
use crate::model::Pooling;

impl Cuda<'_> {
    pub(super) fn average(&mut self, x: &Rows, pooling: Pooling) -> Result<Rows> {
        let (queue, sequences, width) = (self.queue, self.batch.spans.len(), self.config.width);
        let ends: Vec<_> = self.batch.spans.iter().map(|span| pooling.rows(span).end as u32).collect();
        let (starts, [ends]) = (self.heads.starts.clone(), Buffer::upload(queue.card, [&ends])?);
        let pooled = queue.floats(sequences * width)?;
        queue.launch(
            "pool",
            Grid::columns(sequences, width),
            &[&x.values, &starts, &ends, &width, &pooled],
        )?;

        let (origin, size) = (x.origin, x.values.size());
        // A pass that learns ends here, so `x` has no other gradient yet.
        Ok(self.record(pooled, origin.is_some(), move |dy, gradients, _| {
            let dx = queue.floats(size)?;
            queue.launch(
                "pool_backward",
                Grid::columns(sequences, width),
                &[&dy, &starts, &ends, &width, &dx],
            )?;
            gradients.set(origin, dx);
            Ok(())
        }))
    }
}
