//! Clipping and AdamW for all tensors, in two launches.

use bytemuck::{Pod, Zeroable};

use super::buffer::Buffer;
use super::card::{Card, Span};
use super::queue::{Grid, Queue};
use crate::Result;
use crate::backend::candle::Precision;
use crate::backend::candle::optimiser::{Slot, Update};

/// The kernels have the same constant.
const CHUNK: usize = 8192;
const THREADS: usize = 256;
/// Enough to fill a card, and few enough for each block of the second launch to add up their sums.
const MOST_SQUARING_BLOCKS: usize = 1024;

/// A `Slot` of `kernels/adam.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct TableRow {
    tensors: [Span; 4],
    rounded: Span,
    first_chunk: u64,
    keep: f32,
    rate: f32,
}

/// The updates may differ only in `keep` and `rate`.
pub fn step(card: &'static dyn Card, updates: &[(&Slot, Update)], clip: Option<f64>) -> Result<()> {
    let Some(&(_, Update { betas: [first, second], correction, epsilon, .. })) = updates.first() else {
        return Ok(());
    };
    let queue = Queue::new(card, Precision::Half);
    let (mut rows, mut chunks) = (Vec::new(), 0);
    for (Slot { parameter, gradient, mean, square }, update) in updates {
        let span = |tensor| Buffer::of(card, tensor).map(|buffer| buffer.span);
        let mut rounded = parameter.rounded();
        rounded.take_if(|copy| copy.format != queue.format);
        rows.push(TableRow {
            tensors: [span(parameter.value())?, span(gradient)?, span(mean)?, span(square)?],
            rounded: rounded.as_ref().map(|copy| copy.span).unwrap_or_default(),
            first_chunk: chunks as u64,
            keep: update.keep as f32,
            rate: update.rate as f32,
        });
        chunks += gradient.elem_count().div_ceil(CHUNK);
    }
    let [slots] = Buffer::upload(card, [&rows])?;
    let squares = clip.map(|_| queue.floats(chunks.min(MOST_SQUARING_BLOCKS))).transpose()?;
    if let Some(squares) = &squares {
        queue.launch("sum_squares", Grid::line(squares.size(), THREADS), &[&slots, &chunks, squares])?;
    }
    let [limit, first, first_fresh, second, second_fresh, correction, epsilon] =
        [clip.unwrap_or_default(), first, 1.0 - first, second, 1.0 - second, correction, epsilon]
            .map(|value| value as f32);
    queue.launch(
        "adam",
        Grid::line(chunks, THREADS),
        &[&slots, &squares, &limit, &first, &first_fresh, &second, &second_fresh, &correction, &epsilon],
    )
}
