//! The gradients of biases and gains. Kernels leave a part for each strip of tokens, and one launch adds them all
//! up at the end of the pass: atomic additions would give another result in every run.

use super::buffer::Buffer;
use super::queue::{Grid, Queue};
use crate::Result;
use crate::backend::candle::Parameter;

pub struct Sums {
    queue: Queue,
    /// Each gradient, and its parts.
    pending: Vec<[Buffer; 2]>,
}

impl Sums {
    pub fn new(queue: Queue) -> Self {
        Self { queue, pending: Vec::new() }
    }

    /// Room for the parts of a vector's gradient, if there is one and it is trained.
    pub fn parts(&mut self, parameter: Option<&Parameter>, strips: usize) -> Result<Option<Buffer>> {
        let Some(total) = parameter.map_or(Ok(None), |parameter| self.queue.gradient(parameter))? else {
            return Ok(None);
        };
        let parts = self.queue.floats(strips * total.size())?;
        self.pending.push([total, parts.clone()]);
        Ok(Some(parts))
    }

    pub fn finish(self) -> Result<()> {
        let Self { queue, pending } = self;
        let Some(widest) = pending.iter().map(|[total, _]| total.size()).max() else { return Ok(()) };
        let spans: Vec<_> = pending.iter().map(|[total, parts]| [total.span, parts.span]).collect();
        let [sums] = Buffer::upload(queue.card, [&spans])?;
        queue.launch("add_parts", Grid::sums(spans.len(), widest), &[&sums, &queue.gradient_scale().recip()])
    }
}
