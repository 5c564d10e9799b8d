//! Operations with a thread for each column, or pair of columns, of each token.

use super::batch;
use super::plan::{Grid, Layout, Recorder, Rows, padded};

/// As in the shaders.
const THREADS: usize = 64;

fn grid(columns: usize) -> Grid {
    Grid::Tokens { each: 1, across: columns.div_ceil(THREADS) }
}

/// Works in place, on `update`.
pub fn add(on: &mut Recorder, update: Rows, residual: &Rows) -> Rows {
    let width = on.config.width;
    on.dispatch(
        include_str!("add.wgsl"),
        &[width, padded(width)],
        &[&residual.buffer, &update.buffer],
        grid(width),
    );
    update
}

pub fn gate(on: &mut Recorder, halves: &Rows) -> Rows {
    let width = on.config.inner_width;
    let gated = on.rows(Layout::Floats(width));
    on.dispatch(
        concat!(include_str!("gelu.wgsl"), include_str!("gate.wgsl")),
        &[width, padded(2 * width), padded(width)],
        &[&halves.buffer, &gated.buffer],
        grid(width),
    );
    gated
}

/// Turns each query and key in place, by [`Attention::turns`](crate::model::Attention::turns).
pub fn rotate(on: &mut Recorder, qkv: &Rows, turns: &[f32]) {
    let (width, turns, batch) = (on.config.width, on.weights(turns), on.batch.clone());
    on.dispatch(
        &(batch::wgsl() + include_str!("rotate.wgsl")),
        &[width, padded(3 * width), on.config.head_width() / 2],
        &[&batch, &turns, &qkv.buffer],
        grid(width),
    );
}
