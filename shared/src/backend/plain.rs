//! Stored layers applied to one vector. A head is too small to need more.

use crate::Result;
use crate::bundle::{ACTIVATION_MAX, Dense, Linear, Narrow, Norm, Weights};
use crate::maths::{dot, unit_length};
use crate::model::{Activation, HeadBackend};

/// Runs a head on one vector.
pub struct PlainHead;

impl HeadBackend for PlainHead {
    type Rows = Vec<f32>;
    type Linear = Dense;
    type Norm = Norm;

    fn dense(&mut self, x: &Vec<f32>, layer: &Dense, activation: Activation) -> Result<Vec<f32>> {
        let rows = layer.weights.chunks(x.len()).zip(&layer.bias);
        Ok(rows.map(|(row, bias)| activate(dot(row, x) + bias, activation)).collect())
    }

    fn tanh(&mut self, x: Vec<f32>) -> Result<Vec<f32>> {
        Ok(x.into_iter().map(libm::tanhf).collect())
    }

    fn relu(&mut self, x: Vec<f32>) -> Result<Vec<f32>> {
        // Unlike `f32::max`, this keeps a NaN.
        Ok(x.into_iter().map(|value| if value < 0.0 { 0.0 } else { value }).collect())
    }

    fn norm(&mut self, x: Vec<f32>, norm: &Norm, epsilon: f32) -> Result<Vec<f32>> {
        Ok(layer_norm(&x, norm, epsilon))
    }

    fn unit_length(&mut self, x: Vec<f32>) -> Result<Vec<f32>> {
        Ok(unit_length(x))
    }

    fn dropout(&mut self, x: Vec<f32>, _rate: f32) -> Result<Vec<f32>> {
        Ok(x)
    }
}

pub fn linear(x: &[f32], layer: &Linear, activation: Activation) -> Vec<f32> {
    let products = match &layer.weights {
        Weights::Narrow(narrow) => narrow_product(x, narrow),
        Weights::Wide(weights) => {
            let rows = weights.chunks(x.len());
            rows.map(|row| row.iter().zip(x).map(|(w, x)| w.to_f32() * x).sum()).collect()
        }
    };
    products.iter().zip(&layer.bias).map(|(y, bias)| activate(y + bias, activation)).collect()
}

fn narrow_product(x: &[f32], layer: &Narrow) -> Vec<f32> {
    let evened: Vec<f32> =
        (0..x.len()).map(|i| (x[i] - layer.input_shift[i]) * layer.input_gain[i]).collect();
    let largest = evened.iter().fold(1e-20f32, |largest, value| largest.max(value.abs()));
    let levels: Vec<i32> =
        evened.iter().map(|v| (v * (ACTIVATION_MAX / largest)).round_ties_even() as i32).collect();
    let output = |(row, scale): (&[i8], &f32)| {
        let sum: i32 = row.iter().zip(&levels).map(|(&weight, level)| i32::from(weight) * level).sum();
        sum as f32 * (largest / ACTIVATION_MAX) * scale
    };
    layer.values.chunks(x.len()).zip(&layer.scales).map(output).collect()
}

pub fn layer_norm(x: &[f32], norm: &Norm, epsilon: f32) -> Vec<f32> {
    let mean = x.iter().sum::<f32>() / x.len() as f32;
    let variance = x.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / x.len() as f32;
    (0..x.len()).map(|i| (x[i] - mean) / (variance + epsilon).sqrt() * norm.gain[i] + norm.bias[i]).collect()
}

/// Turns each head by one row of [`Attention::turns`](crate::model::Attention::turns): forwards if `direction`
/// is 1, and back if it is −1.
pub fn rotate(heads: &mut [f32], turn: &[f32], direction: f32) {
    let (cosines, sines) = turn.split_at(turn.len() / 2);
    for head in heads.chunks_mut(turn.len()) {
        let (first, second) = head.split_at_mut(cosines.len());
        for ((a, b), (cosine, sine)) in first.iter_mut().zip(second).zip(cosines.iter().zip(sines)) {
            let sine = direction * sine;
            (*a, *b) = (*a * cosine - *b * sine, *b * cosine + *a * sine);
        }
    }
}

pub fn activate(x: f32, activation: Activation) -> f32 {
    match activation {
        Activation::None => x,
        Activation::Gelu => 0.5 * x * (1.0 + libm::erff(x * std::f32::consts::FRAC_1_SQRT_2)),
    }
}
