//! The model's operations, for one batch on one instruction set.

use std::marker::PhantomData;

use super::pack::PackedLinear;
use super::rows::Rows;
use super::vector::Vector;
use super::{PackedEncoder, attention, elementwise, linear, norm};
use crate::Result;
use crate::bundle::{Embeddings, Norm};
use crate::model::{Activation, Attention, Backend, Batch, EncoderConfig, Pooling, Sequence, Vectors};

pub fn encode<V: Vector>(encoder: &PackedEncoder, sequences: &[Sequence]) -> Result<Vec<Vectors>> {
    let mut pass = Pass::<V> { config: encoder.config, batch: Batch::pack(sequences), vector: PhantomData };
    let Vectors { pooled, probe } = encoder.forward(&mut pass)?;
    let vectors = |row| Vectors { pooled: pooled.row(row).collect(), probe: probe.row(row).collect() };
    Ok((0..sequences.len()).map(vectors).collect())
}

struct Pass<V> {
    config: EncoderConfig,
    batch: Batch,
    vector: PhantomData<V>,
}

impl<V: Vector> Backend for Pass<V> {
    type Rows = Rows<V>;
    type Embeddings = Embeddings;
    type Linear = PackedLinear;
    type Norm = Norm;

    fn embed(&mut self, tables: &Embeddings, norm: &Norm) -> Result<Rows<V>> {
        let Batch { ids, positions, segments, .. } = &self.batch;
        let mut x = Rows::from_fn(ids.len(), self.config.embedding_width, |token, row| {
            tables.sum(ids[token], positions[token], segments[token], row);
        });
        norm::layer_norm(&mut x, None, norm, self.config.norm_epsilon);
        Ok(x)
    }

    fn linear(&mut self, x: &Rows<V>, layer: &PackedLinear, activation: Activation) -> Result<Rows<V>> {
        Ok(linear::linear(x, layer, activation))
    }

    fn attention(&mut self, mut qkv: Rows<V>, kind: Attention) -> Result<Rows<V>> {
        let head_width = self.config.head_width();
        if let Some(turns) = kind.turns(self.batch.longest(), head_width) {
            elementwise::rotate(&mut qkv, &self.batch.positions, &turns, head_width);
        }
        Ok(attention::attention(&qkv, &self.batch.spans, head_width, kind.reach))
    }

    fn gate(&mut self, x: Rows<V>) -> Result<Rows<V>> {
        Ok(elementwise::gate(x))
    }

    fn add_norm(&mut self, update: Rows<V>, mut residual: Rows<V>, norm: &Norm) -> Result<Rows<V>> {
        norm::layer_norm(&mut residual, Some(&update), norm, self.config.norm_epsilon);
        Ok(residual)
    }

    fn add(&mut self, update: Rows<V>, mut residual: Rows<V>) -> Result<Rows<V>> {
        elementwise::add(&mut residual, &update);
        Ok(residual)
    }

    fn norm(&mut self, x: &Rows<V>, norm: &Norm) -> Result<Rows<V>> {
        let mut normed = Rows::new(x.blocks(), x.width);
        normed.vectors.copy_from_slice(&x.vectors);
        norm::layer_norm(&mut normed, None, norm, self.config.norm_epsilon);
        Ok(normed)
    }

    fn pool(&mut self, x: &Rows<V>, pooling: Pooling) -> Result<Rows<V>> {
        let spans = &self.batch.spans;
        Ok(Rows::from_fn(spans.len(), x.width, |sequence, mean| {
            let count = match pooling {
                Pooling::Mean => spans[sequence].len(),
                Pooling::First => 1,
            };
            mean.fill(0.0);
            for token in spans[sequence].clone().take(count) {
                mean.iter_mut().zip(x.row(token)).for_each(|(sum, value)| *sum += value);
            }
            mean.iter_mut().for_each(|sum| *sum /= count as f32);
        }))
    }
}
