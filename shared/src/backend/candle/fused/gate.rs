//! The GELU of each row's first half, times its second half.

use rayon::prelude::*;

use super::ROWS_PER_TASK;
use super::lanes::{self, vectorised};

/// The output, `width` wide, and its slope with respect to each element of `halves`, in whose place they stand.
pub fn forward(mut halves: Vec<f32>, width: usize) -> (Vec<f32>, Vec<f32>) {
    let mut y = vec![0.0; halves.len() / 2];
    (halves.par_chunks_mut(2 * width), y.par_chunks_mut(width))
        .into_par_iter()
        .with_min_len(ROWS_PER_TASK)
        .for_each(|(row, y)| {
            let (inputs, gates) = row.split_at_mut(width);
            vectorised!(for ((input, gate), y) in inputs.iter_mut().zip(gates).zip(y) {
                let (value, slope) = lanes::gelu(*input);
                (*y, *input, *gate) = (value * *gate, slope * *gate, value);
            });
        });
    (y, halves)
}

/// The gradient of both halves.
pub fn backward(dy: &[f32], mut slopes: Vec<f32>, width: usize) -> Vec<f32> {
    slopes.par_chunks_mut(width).enumerate().with_min_len(ROWS_PER_TASK).for_each(|(half, slopes)| {
        slopes.iter_mut().zip(&dy[half / 2 * width..]).for_each(|(slope, dy)| *slope *= dy);
    });
    slopes
}
