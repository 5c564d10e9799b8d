//! Adding the residual, and layer norm.

use super::plan::{Grid, Recorder, Rows, padded};
use crate::bundle::Norm;

/// Works in place, on `update`.
pub fn record(on: &mut Recorder, update: Rows, residual: &Rows, norm: &Norm) -> Rows {
    let (width, gain, bias) = (norm.gain.len(), on.weights(&norm.gain), on.weights(&norm.bias));
    on.dispatch(
        include_str!("norm.wgsl"),
        &[width, padded(width), on.config.norm_epsilon.to_bits() as usize],
        &[&gain, &bias, &residual.buffer, &update.buffer],
        Grid::EACH_TOKEN,
    );
    update
}
