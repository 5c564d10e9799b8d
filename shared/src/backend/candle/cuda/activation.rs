//! A product's bias and GELU, with or without a gate.

use super::queue::{Grid, STRIP};
use super::{Cuda, Rows};
use crate::Result;

impl Cuda<'_> {
    /// A product that is twice the inner width is gated.
    pub(super) fn activate(&mut self, product: Rows) -> Result<Rows> {
        let (queue, tokens, width) = (self.queue, self.batch.tokens(), self.config.inner_width);
        let (strips, biases) = (tokens.div_ceil(STRIP), product.biases(queue)?);
        let y = queue.operands(tokens * width)?;
        queue.launch("activate", Grid::columns(strips, width), &[&product.values, &biases, &width, &y])?;

        Ok(self.record(y, product.origin.is_some(), move |dy, gradients, sums| {
            let Rows { values: x, bias, origin, .. } = product;
            let parts = sums.parts(bias.as_ref(), strips)?;
            queue.launch(
                "activate_backward",
                Grid::columns(strips, width),
                &[&dy, &x, &biases, &width, &parts],
            )?;
            gradients.set(origin, x);
            Ok(())
        }))
    }
}
