//! From a row for each token to a row for each sequence, which ends in the batch's [`Stamp`].

use super::batch::{self, Stamp};
use super::plan::{Grid, Layout, Recorder, Rows, padded};
use crate::model::Pooling;

/// As in the shader.
const THREADS: usize = 64;

/// The words in a pooled row.
pub fn stamped(width: usize) -> usize {
    width + 1
}

pub fn record(on: &mut Recorder, x: &Rows, pooling: Pooling) -> Rows {
    let width = on.config.width;
    let most_tokens = match pooling {
        Pooling::First => 1,
        Pooling::Mean => on.config.positions,
    };
    let (pooled, batch) = (on.rows(Layout::Words(stamped(width))), on.batch.clone());
    on.dispatch(
        &(batch::wgsl() + include_str!("pool.wgsl")),
        &[width, padded(width), most_tokens],
        &[&batch, &x.buffer, &pooled.buffer],
        Grid::Sequences { across: width.div_ceil(THREADS) },
    );
    pooled
}

/// The rows of a read-back, unless one of them is not from this batch.
pub fn unstamp(values: &[f32], width: usize, stamp: Stamp) -> Option<Vec<Vec<f32>>> {
    let fresh = |row: &[f32]| (Stamp(row[width].to_bits()) == stamp).then(|| row[..width].to_vec());
    values.chunks(stamped(width)).map(fresh).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zeros_and_rows_of_an_earlier_batch_are_not_results() {
        let mut stamps = Stamp(u32::MAX - 1);
        let (earlier, present) = (stamps.advance(), stamps.advance());
        let rows = |stamps: [Stamp; 2]| stamps.map(|stamp| [0.5, f32::from_bits(stamp.0)]).concat();
        assert_eq!(unstamp(&rows([present, present]), 1, present), Some(vec![vec![0.5]; 2]));
        assert_eq!(unstamp(&rows([present, earlier]), 1, present), None);
        assert_eq!(unstamp(&[0.0; 4], 1, present), None);
    }
}
