//! Dropout, the residual sum and layer norm in one pass over each row.

use rayon::prelude::*;

use super::lanes::{self, vectorised};
use super::{ROWS_PER_TASK, add_parts};
use crate::Result;
use crate::backend::candle::Affine;
use crate::backend::candle::dropout::Mask;

/// What the backward pass needs.
pub struct Saved {
    /// The rows with mean 0 and variance 1, before gain and bias.
    standard: Vec<f32>,
    inverse_spreads: Vec<f32>,
    norm: Affine,
    mask: Mask,
}

/// `norm(dropout(update) + residual)`; an empty `residual` counts as zeros.
pub fn forward(
    mut update: Vec<f32>,
    residual: &[f32],
    norm: &Affine,
    mask: Mask,
    epsilon: f32,
) -> Result<(Vec<f32>, Saved)> {
    let (gain, bias) = (norm.weight.value().to_vec1::<f32>()?, norm.bias.value().to_vec1::<f32>()?);
    let (width, task) = (gain.len(), ROWS_PER_TASK * gain.len());
    let mut y = vec![0.0; update.len()];
    let mut inverse_spreads = vec![0.0; update.len() / width];
    let tasks =
        (update.par_chunks_mut(task), y.par_chunks_mut(task), inverse_spreads.par_chunks_mut(ROWS_PER_TASK));
    tasks.into_par_iter().enumerate().for_each(|(index, (x, y, inverse_spreads))| {
        vectorised!({
            mask.apply(x, index * task);
            lanes::add_scaled(x, residual.get(index * task..).unwrap_or_default(), 1.0);
            for ((x, y), inverse) in x.chunks_mut(width).zip(y.chunks_mut(width)).zip(inverse_spreads) {
                let mean = lanes::sum(x) / width as f32;
                x.iter_mut().for_each(|x| *x -= mean);
                let scale = (lanes::dot(x, x) / width as f32 + epsilon).sqrt().recip();
                for (((x, y), gain), bias) in x.iter_mut().zip(y).zip(&gain).zip(&bias) {
                    *x *= scale;
                    *y = *x * gain + bias;
                }
                *inverse = scale;
            }
        });
    });
    Ok((y, Saved { standard: update, inverse_spreads, norm: norm.clone(), mask }))
}

/// The gradients of the update and of the residual.
pub fn backward(mut dy: Vec<f32>, saved: Saved) -> Result<(Vec<f32>, Vec<f32>)> {
    let Saved { mut standard, inverse_spreads, norm, mask } = saved;
    let gain = norm.weight.value().to_vec1::<f32>()?;
    let (width, task) = (gain.len(), ROWS_PER_TASK * gain.len());
    let tasks =
        (dy.par_chunks_mut(task), standard.par_chunks_mut(task), inverse_spreads.par_chunks(ROWS_PER_TASK));
    let parts = tasks.into_par_iter().enumerate().map(|(index, (dy, standard, inverse_spreads))| {
        let (mut gain_part, mut bias_part) = (vec![0.0; width], vec![0.0; width]);
        vectorised!({
            for ((dy, x), &scale) in dy.chunks_mut(width).zip(standard.chunks_mut(width)).zip(inverse_spreads)
            {
                lanes::add_scaled(&mut bias_part, dy, 1.0);
                for (((dy, x), gain), total) in dy.iter_mut().zip(&*x).zip(&gain).zip(&mut gain_part) {
                    *total += *dy * x;
                    *dy *= gain;
                }
                let (mean, along) = (lanes::sum(dy) / width as f32, lanes::dot(dy, x) / width as f32);
                // Both buffers take the sum's gradient; dropout then makes one of them the update's.
                for (dy, x) in dy.iter_mut().zip(x) {
                    *dy = (*dy - mean - *x * along) * scale;
                    *x = *dy;
                }
            }
            mask.apply(standard, index * task);
        });
        (gain_part, bias_part)
    });
    let (gain_parts, bias_parts): (Vec<_>, Vec<_>) = parts.unzip();
    add_parts(&norm.weight, &gain_parts)?;
    add_parts(&norm.bias, &bias_parts)?;
    Ok((standard, dy))
}
