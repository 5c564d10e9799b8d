//! Training on the CPU. Each operation of the encoder has one fused forward and one fused backward
//! pass, where candle's autograd would make dozens of passes over memory and keep them all.
//!
//! Work is split into tasks of a fixed size, so results do not depend on how threads share them.

mod attention;
mod gate;
#[cfg(target_arch = "x86_64")]
mod int16_product;
pub(super) mod lanes;
mod linear;
mod norm;
mod product;
mod step;

use std::rc::Rc;

use candle_core::{Device, Tensor};

use step::Step;

use super::dropout::Mask;
use super::parameter::read;
use super::tape::{Origin, Tape};
use super::{Affine, Mode, Parameter, Pass, Tables};
use crate::Result;
use crate::model::{Activation, Attention, Backend, Batch, EncoderConfig, Pooling};

const ROWS_PER_TASK: usize = 32;

#[derive(Clone)]
pub(super) struct Rows {
    values: Rc<Vec<f32>>,
    width: usize,
    origin: Origin,
}

impl Rows {
    pub fn constant(x: &Tensor) -> Result<Self> {
        Ok(Self { values: Rc::new(read(x, <[f32]>::to_vec)?), width: x.dim(1)?, origin: None })
    }
}

type Watcher<'a> = &'a mut dyn FnMut(&[f32]);

pub(super) struct Fused<'a> {
    config: EncoderConfig,
    batch: &'a Batch,
    mode: Mode,
    tape: Tape<Step>,
    watcher: Option<Watcher<'a>>,
}

impl<'a> Fused<'a> {
    pub fn new(config: EncoderConfig, batch: &'a Batch, mode: Mode) -> Self {
        Self { config, batch, mode, tape: Tape::new(mode.learns), watcher: None }
    }

    pub fn watched_by(self, watcher: Watcher<'a>) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    pub fn into_pass(self, output: Rows) -> Result<Pass> {
        let (batch, Self { config, mode, tape, .. }) = (self.batch.clone(), self);
        let shape = (output.values.len() / output.width, output.width);
        Pass::taped(
            Tensor::from_slice(&output.values, shape, &Device::Cpu)?,
            output.origin,
            move |gradient| {
                tape.play_back(output.origin, gradient.flatten_all()?.to_vec1()?, |step, dy, gradients| {
                    step.backward(dy, gradients, &batch, &config, mode.precision)
                })
            },
        )
    }

    fn record(&mut self, values: Vec<f32>, width: usize, needs_gradient: bool, step: Step) -> Rows {
        let origin = self.tape.record(needs_gradient, step);
        Rows { values: Rc::new(values), width, origin }
    }

    fn normalise(&mut self, update: Rows, residual: Option<Rows>, norm: &Affine, mask: Mask) -> Result<Rows> {
        let Rows { values, width, origin: update } = update;
        let added = residual.as_ref().map_or(&[][..], |rows| &rows.values);
        let (y, saved) =
            norm::forward(Rc::unwrap_or_clone(values), added, norm, mask, self.config.norm_epsilon)?;
        let residual = residual.and_then(|rows| rows.origin);
        let needs_gradient = update.or(residual).is_some() || norm.is_trained();
        Ok(self.record(y, width, needs_gradient, Step::Norm { update, residual, saved }))
    }
}

impl Backend for Fused<'_> {
    type Rows = Rows;
    type Embeddings = Tables;
    type Linear = Affine;
    type Norm = Affine;

    fn embed(&mut self, tables: &Tables, norm: &Affine) -> Result<Rows> {
        let width = self.config.embedding_width;
        let mut sum = vec![0.0; self.batch.tokens() * width];
        let parts = tables.with_rows(self.batch);
        for (table, rows) in parts {
            read(table.value(), |table| {
                for (sum, &row) in sum.chunks_mut(width).zip(rows) {
                    lanes::add_scaled(sum, &table[row as usize * width..][..width], 1.0);
                }
            })?;
        }
        let trained = parts.iter().any(|(table, _)| table.is_trained());
        let sum = self.record(sum, width, trained, Step::LookUp(tables.clone()));
        let Rows { values, origin, .. } = self.normalise(sum, None, norm, Mask::NONE)?;
        let (mut values, mask) = (Rc::unwrap_or_clone(values), self.mode.dropout.hidden_mask());
        lanes::vectorised!(mask.apply(&mut values, 0));
        Ok(self.record(values, width, origin.is_some(), Step::Dropout { x: origin, mask }))
    }

    fn linear(&mut self, x: &Rows, layer: &Affine, activation: Activation) -> Result<Rows> {
        if let Some(watcher) = &mut self.watcher {
            watcher(&x.values);
        }
        let (y, slopes) = linear::forward(&x.values, layer, activation, self.mode.precision)?;
        let step = Step::Linear { x: x.clone(), layer: layer.clone(), slopes };
        Ok(self.record(y, layer.bias.value().elem_count(), x.origin.is_some() || layer.is_trained(), step))
    }

    fn attention(&mut self, qkv: Rows, kind: Attention) -> Result<Rows> {
        let mask = self.mode.dropout.attention_mask();
        let (mut turned, x) = (Rc::unwrap_or_clone(qkv.values), qkv.origin);
        attention::rotate(&mut turned, self.batch, &self.config, kind, 1.0);
        let (mixed, weights) = attention::forward(&turned, &self.batch.spans, &self.config, kind, mask);
        Ok(self.record(
            mixed,
            self.config.width,
            x.is_some(),
            Step::Attention { x, turned, weights, kind, mask },
        ))
    }

    fn gate(&mut self, x: Rows) -> Result<Rows> {
        let (y, slopes) = gate::forward(Rc::unwrap_or_clone(x.values), x.width / 2);
        Ok(self.record(y, x.width / 2, x.origin.is_some(), Step::Gate { x: x.origin, slopes }))
    }

    fn add_norm(&mut self, update: Rows, residual: Rows, norm: &Affine) -> Result<Rows> {
        let mask = self.mode.dropout.hidden_mask();
        self.normalise(update, Some(residual), norm, mask)
    }

    fn add(&mut self, update: Rows, residual: Rows) -> Result<Rows> {
        let (mut sum, mask) = (Rc::unwrap_or_clone(update.values), self.mode.dropout.hidden_mask());
        lanes::vectorised!({
            mask.apply(&mut sum, 0);
            lanes::add_scaled(&mut sum, &residual.values, 1.0);
        });
        let (width, update, residual) = (update.width, update.origin, residual.origin);
        Ok(self.record(sum, width, update.or(residual).is_some(), Step::Add { update, residual, mask }))
    }

    fn norm(&mut self, x: &Rows, norm: &Affine) -> Result<Rows> {
        self.normalise(x.clone(), None, norm, Mask::NONE)
    }

    fn pool(&mut self, x: &Rows, pooling: Pooling) -> Result<Rows> {
        let mut pooled = vec![0.0; self.batch.spans.len() * x.width];
        for (mean, span) in pooled.chunks_mut(x.width).zip(&self.batch.spans) {
            let rows = pooling.rows(span);
            let share = (rows.len() as f32).recip();
            rows.for_each(|row| lanes::add_scaled(mean, &x.values[row * x.width..], share));
        }
        Ok(self.record(pooled, x.width, x.origin.is_some(), Step::Pool { x: x.origin, pooling }))
    }
}

/// Adds each task's share to a parameter's gradient, in task order.
fn add_parts(parameter: &Parameter, parts: &[Vec<f32>]) -> Result<()> {
    parameter.with_gradient(|total| parts.iter().for_each(|part| lanes::add_scaled(total, part, 1.0)))
}
