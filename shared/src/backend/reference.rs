//! The stored model in plain loops: what every fast kernel is tested against. It runs the head too.

use std::marker::PhantomData;

use crate::Result;
use crate::bundle::{ACTIVATION_MAX, Dense, Embeddings, Linear, Narrow, Norm, StoredEncoder, Weights};
use crate::model::{Activation, Backend, Batch, EncoderConfig, HeadBackend, Pooling, Sequence, Vectors};

pub fn encode(encoder: &StoredEncoder, sequences: &[Sequence]) -> Result<Vec<Vectors>> {
    let batch = Batch::pack(sequences);
    let Vectors { pooled, probe } = encoder.forward(&mut Reference::new(encoder.config, &batch))?;
    Ok(pooled.into_iter().zip(probe).map(|(pooled, probe)| Vectors { pooled, probe }).collect())
}

pub struct Reference<'a, 'w> {
    config: EncoderConfig,
    batch: &'a Batch,
    weights: PhantomData<Linear<'w>>,
}

impl<'a> Reference<'a, '_> {
    pub fn new(config: EncoderConfig, batch: &'a Batch) -> Self {
        Self { config, batch, weights: PhantomData }
    }
}

impl<'w> Backend for Reference<'_, 'w> {
    type Rows = Vec<Vec<f32>>;
    type Embeddings = Embeddings;
    type Linear = Linear<'w>;
    type Norm = Norm;

    fn embed(&mut self, tables: &Embeddings, norm: &Norm) -> Result<Self::Rows> {
        let Batch { ids, positions, segments, .. } = self.batch;
        let row = |token: usize| {
            let mut row = vec![0.0; self.config.embedding_width];
            tables.sum(ids[token], positions[token], segments[token], &mut row);
            layer_norm(&row, norm, self.config.norm_epsilon)
        };
        Ok((0..ids.len()).map(row).collect())
    }

    fn linear(&mut self, x: &Self::Rows, layer: &Linear, activation: Activation) -> Result<Self::Rows> {
        let row = |x: &Vec<f32>| {
            let products = match &layer.weights {
                Weights::Narrow(narrow) => narrow_product(x, narrow),
                Weights::Wide(weights) => {
                    let rows = weights.chunks(x.len());
                    rows.map(|row| row.iter().zip(x).map(|(w, x)| w.to_f32() * x).sum()).collect()
                }
            };
            products.iter().zip(&layer.bias).map(|(y, bias)| activate(y + bias, activation)).collect()
        };
        Ok(x.iter().map(row).collect())
    }

    fn attention(&mut self, qkv: Self::Rows) -> Result<Self::Rows> {
        let (width, size) = (self.config.width, self.config.head_width());
        let mut out = vec![vec![0.0; width]; qkv.len()];
        for span in &self.batch.spans {
            for (token, head) in span.clone().flat_map(|t| (0..width).step_by(size).map(move |h| (t, h))) {
                let part = |token: usize, which: usize| &qkv[token][which * width + head..][..size];
                let logit = |other| dot(part(token, 0), part(other, 1)) / (size as f32).sqrt();
                let weights = softmax(&span.clone().map(logit).collect::<Vec<_>>());
                for (other, weight) in span.clone().zip(weights) {
                    let sums = out[token][head..].iter_mut();
                    sums.zip(part(other, 2)).for_each(|(sum, value)| *sum += weight * value);
                }
            }
        }
        Ok(out)
    }

    fn add_norm(&mut self, update: Self::Rows, residual: Self::Rows, norm: &Norm) -> Result<Self::Rows> {
        let row = |(a, b): (&Vec<f32>, &Vec<f32>)| {
            let sum: Vec<f32> = a.iter().zip(b).map(|(a, b)| a + b).collect();
            layer_norm(&sum, norm, self.config.norm_epsilon)
        };
        Ok(update.iter().zip(&residual).map(row).collect())
    }

    fn pool(&mut self, x: &Self::Rows, pooling: Pooling) -> Result<Self::Rows> {
        let pooled = |rows: &[Vec<f32>]| match pooling {
            Pooling::First => rows[0].clone(),
            Pooling::Mean => (0..rows[0].len())
                .map(|column| rows.iter().map(|row| row[column]).sum::<f32>() / rows.len() as f32)
                .collect(),
        };
        Ok(self.batch.spans.iter().map(|span| pooled(&x[span.clone()])).collect())
    }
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

/// Sums in lanes, which the compiler turns into SIMD.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<16>(), b[..a.len()].as_chunks::<16>());
    let mut lanes = [0.0; 16];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        (0..16).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

pub fn unit_length(mut x: Vec<f32>) -> Vec<f32> {
    let length = dot(&x, &x).sqrt().max(1e-12);
    x.iter_mut().for_each(|value| *value /= length);
    x
}

pub fn softmax(logits: &[f32]) -> Vec<f32> {
    let largest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let mut weights: Vec<f32> = logits.iter().map(|logit| (logit - largest).exp()).collect();
    let total: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

pub fn layer_norm(x: &[f32], norm: &Norm, epsilon: f32) -> Vec<f32> {
    let mean = x.iter().sum::<f32>() / x.len() as f32;
    let variance = x.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / x.len() as f32;
    (0..x.len()).map(|i| (x[i] - mean) / (variance + epsilon).sqrt() * norm.gain[i] + norm.bias[i]).collect()
}

pub fn activate(x: f32, activation: Activation) -> f32 {
    match activation {
        Activation::None => x,
        Activation::Gelu => 0.5 * x * (1.0 + libm::erff(x * std::f32::consts::FRAC_1_SQRT_2)),
    }
}
