//! Rounding a narrow layer's input to int8, with a scale for each token.

use super::plan::{Grid, Layout, Recorder, Rows, padded};
use crate::bundle::{ACTIVATION_MAX, Narrow};

pub struct Quantised {
    /// Blocks of four tokens by four columns, a word for each token.
    pub levels: Rows,
    pub scales: Rows,
}

pub fn record(on: &mut Recorder, x: &Rows, layer: &Narrow) -> Quantised {
    let blocks = padded(layer.input_gain.len()) / 4;
    let (shift, gain) = (on.columns(&layer.input_shift), on.columns(&layer.input_gain));
    let (levels, scales) = (on.rows(Layout::Words(blocks)), on.rows(Layout::Words(1)));
    on.dispatch(
        &format!("const ACTIVATION_MAX = {ACTIVATION_MAX}f;\n{}", include_str!("quantise.wgsl")),
        &[blocks],
        &[&shift, &gain, &x.buffer, &levels.buffer, &scales.buffer],
        Grid::EACH_TOKEN,
    );
    Quantised { levels, scales }
}
