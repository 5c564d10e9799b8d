//! A linear layer with its bias and activation.

use rayon::prelude::*;

use super::lanes::{self, vectorised};
use super::product::{View, add_product};
use super::{ROWS_PER_TASK, add_parts};
use crate::Result;
use crate::backend::candle::parameter::read;
use crate::backend::candle::{Affine, Precision};
use crate::model::Activation;

/// The output and, after a GELU, its slope at each element.
pub fn forward(
    x: &[f32],
    layer: &Affine,
    activation: Activation,
    precision: Precision,
) -> Result<(Vec<f32>, Vec<f32>)> {
    let (_, inputs) = layer.weight.value().dims2()?;
    let mut y = read(layer.bias.value(), |bias| bias.repeat(x.len() / inputs))?;
    read(layer.weight.value(), |weights| {
        add_product(&mut y, View::new(x, inputs), View::new(weights, inputs).t(), precision);
    })?;
    if activation == Activation::None {
        return Ok((y, Vec::new()));
    }
    let mut slopes = vec![0.0; y.len()];
    y.par_chunks_mut(1 << 14).zip(slopes.par_chunks_mut(1 << 14)).for_each(|(y, slopes)| {
        vectorised!(for (y, slope) in y.iter_mut().zip(slopes) {
            (*y, *slope) = lanes::gelu(*y);
        });
    });
    Ok((y, slopes))
}

/// Adds to the layer's gradients and, where it is wanted, the input's.
pub fn backward(
    mut dy: Vec<f32>,
    (x, slopes): (&[f32], &[f32]),
    layer: &Affine,
    dx: Option<&mut [f32]>,
    precision: Precision,
) -> Result<()> {
    let (outputs, inputs) = layer.weight.value().dims2()?;
    let task = ROWS_PER_TASK * outputs;
    let bias_part = |(index, dy): (usize, &mut [f32])| {
        let mut sum = vec![0.0; outputs];
        vectorised!({
            let slopes = slopes.get(index * task..).unwrap_or_default();
            dy.iter_mut().zip(slopes).for_each(|(dy, slope)| *dy *= slope);
            for row in dy.chunks(outputs) {
                lanes::add_scaled(&mut sum, row, 1.0);
            }
        });
        sum
    };
    let parts: Vec<_> = dy.par_chunks_mut(task).enumerate().map(bias_part).collect();
    add_parts(&layer.bias, &parts)?;
    let dy = View::new(&dy, outputs);
    layer.weight.with_gradient(|dw| add_product(dw, dy.t(), View::new(x, inputs), precision))?;
    if let Some(dx) = dx {
        read(layer.weight.value(), |weights| add_product(dx, dy, View::new(weights, inputs), precision))?;
    }
    Ok(())
}
