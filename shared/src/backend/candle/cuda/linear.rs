//! A linear layer's product. Whichever kernel reads it next adds the bias.

use super::buffer::Buffer;
use super::card::Format;
use super::queue::{Grid, Queue, View};
use super::{Cuda, Rows};
use crate::Result;
use crate::backend::candle::{Affine, Parameter};

const THREADS: usize = 256;

impl Cuda<'_> {
    pub(super) fn multiply(&mut self, x: &Rows, layer: &Affine) -> Result<Rows> {
        let (queue, tokens) = (self.queue, self.batch.tokens());
        let (outputs, inputs) = layer.weight.value().dims2()?;
        let input = x.rounded.clone().map_or_else(|| round(queue, &x.values), Ok)?;
        let weights = rounded_weights(queue, &layer.weight)?;
        let y = queue.operands(tokens * outputs)?;
        let (a, b) = (View::new(&input, tokens, inputs), View::new(&weights, outputs, inputs));
        queue.multiply(&y, a, b.t(), 1.0, 0.0)?;

        let (origin, format, d_weights) = (x.origin, x.values.format, queue.gradient(&layer.weight)?);
        let rows = self.record(y, origin.is_some() || layer.is_trained(), move |dy, gradients, _| {
            let dy = View::new(&dy, tokens, outputs);
            if let Some(d_weights) = d_weights {
                let unscale = queue.gradient_scale().recip();
                queue.multiply(&d_weights, dy.t(), View::new(&input, tokens, inputs), unscale, 1.0)?;
            }
            let Some(place) = gradients.of(origin) else { return Ok(()) };
            let (dx, kept) = match place.take() {
                Some(earlier) => (earlier, 1.0),
                None => (Buffer::empty(queue.card, tokens * inputs, format)?, 0.0),
            };
            queue.multiply(place.insert(dx), dy, View::new(&weights, outputs, inputs), 1.0, kept)
        });
        Ok(Rows { bias: Some(layer.bias.clone()), ..rows })
    }
}

/// The values in the format of products' operands.
fn round(queue: Queue, values: &Buffer) -> Result<Buffer> {
    if values.format == queue.format {
        return Ok(values.clone());
    }
    let rounded = queue.operands(values.size())?;
    queue.launch(
        "round_for_product",
        Grid::line(values.size().div_ceil(THREADS), THREADS),
        &[values, &rounded],
    )?;
    Ok(rounded)
}

/// Rounded once. The optimiser then writes the copy along with the weights.
fn rounded_weights(queue: Queue, weight: &Parameter) -> Result<Buffer> {
    if queue.format == Format::F32 {
        return queue.value(weight);
    }
    let mut copy = weight.rounded();
    match &*copy {
        Some(copy) if copy.format == queue.format => Ok(copy.clone()),
        _ => Ok(copy.insert(round(queue, &queue.value(weight)?)?).clone()),
    }
}
