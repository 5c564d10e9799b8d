//! The stored model in plain loops: what every fast kernel is tested against.

use std::marker::PhantomData;

use super::plain::{self, layer_norm};
use crate::Result;
use crate::bundle::{Embeddings, Linear, Norm, StoredEncoder};
use crate::maths::{dot, softmax};
use crate::model::{Activation, Attention, Backend, Batch, EncoderConfig, Pooling, Sequence, Vectors};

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

    fn attention(&mut self, mut qkv: Self::Rows, kind: Attention) -> Result<Self::Rows> {
        let (width, size) = (self.config.width, self.config.head_width());
        if let Some(turns) = kind.turns(self.batch.longest(), size) {
            for (row, &position) in qkv.iter_mut().zip(&self.batch.positions) {
                plain::rotate(&mut row[..2 * width], &turns[position as usize * size..][..size], 1.0);
            }
        }
        let mut out = vec![vec![0.0; width]; qkv.len()];
        for span in &self.batch.spans {
            for (token, head) in span.clone().flat_map(|t| (0..width).step_by(size).map(move |h| (t, h))) {
                let part = |token: usize, which: usize| &qkv[token][which * width + head..][..size];
                let logit = |other| dot(part(token, 0), part(other, 1)) / (size as f32).sqrt();
                let weights = softmax(&kind.keys(token, span).map(logit).collect::<Vec<_>>());
                for (other, weight) in kind.keys(token, span).zip(weights) {
                    let sums = out[token][head..].iter_mut();
                    sums.zip(part(other, 2)).for_each(|(sum, value)| *sum += weight * value);
                }
            }
        }
        Ok(out)
    }

    fn gate(&mut self, x: Self::Rows) -> Result<Self::Rows> {
        let row = |row: &Vec<f32>| {
            let (inputs, gates) = row.split_at(row.len() / 2);
            inputs
                .iter()
                .zip(gates)
                .map(|(&input, gate)| plain::activate(input, Activation::Gelu) * gate)
                .collect()
        };
        Ok(x.iter().map(row).collect())
    }

    fn add_norm(&mut self, update: Self::Rows, residual: Self::Rows, norm: &Norm) -> Result<Self::Rows> {
        let sum = self.add(update, residual)?;
        self.norm(&sum, norm)
    }

    fn add(&mut self, update: Self::Rows, residual: Self::Rows) -> Result<Self::Rows> {
        let row = |(a, b): (&Vec<f32>, &Vec<f32>)| a.iter().zip(b).map(|(a, b)| a + b).collect();
        Ok(update.iter().zip(&residual).map(row).collect())
    }

    fn norm(&mut self, x: &Self::Rows, norm: &Norm) -> Result<Self::Rows> {
        Ok(x.iter().map(|row| layer_norm(row, norm, self.config.norm_epsilon)).collect())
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
