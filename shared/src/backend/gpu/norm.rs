//! Layer norm, of a sum or of rows as they are.

use super::plan::{Grid, Layout, Recorder, Rows, padded};
use crate::bundle::Norm;

/// `norm(update + residual)`, in place on `update` if there is one.
pub fn record(on: &mut Recorder, update: Option<Rows>, residual: &Rows, norm: &Norm) -> Rows {
    let (width, gain, bias) = (norm.gain.len(), on.weights(&norm.gain), on.weights(&norm.bias));
    let params = [width, padded(width), on.config.norm_epsilon.to_bits() as usize, update.is_some().into()];
    let x = update.unwrap_or_else(|| on.rows(Layout::Floats(width)));
    on.dispatch(
        include_str!("norm.wgsl"),
        &params,
        &[&gain, &bias, &residual.buffer, &x.buffer],
        Grid::EACH_TOKEN,
    );
    x
}
