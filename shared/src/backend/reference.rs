//! The stored model in plain loops: what every fast kernel is tested against.

use std::marker::PhantomData;

use super::plain::{self, layer_norm};
use crate::Result;
use crate::bundle::{Embeddings, Linear, Norm, StoredEncoder};
use crate::maths::{dot, softmax};
use crate::model::{Activation, Backend, Batch, EncoderConfig, Pooling, Sequence, Vectors};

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
        Ok(x.iter().map(|row| plain::linear(row, layer, activation)).collect())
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
