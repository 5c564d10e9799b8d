//! The record of a forward pass, played backwards for the gradients.

use super::lanes::add_scaled;
use super::{Rows, attention, gate, linear, norm};
use crate::Result;
use crate::backend::candle::dropout::Mask;
use crate::backend::candle::{Affine, Precision, Tables};
use crate::model::{Attention, Batch, EncoderConfig, Pooling};

/// The place on the tape of the step that made some rows; `None` if no trained weight went into them.
pub type Origin = Option<usize>;

pub enum Step {
    LookUp(Tables),
    Dropout { x: Origin, mask: Mask },
    Linear { x: Rows, layer: Affine, slopes: Vec<f32> },
    Attention { x: Origin, turned: Vec<f32>, weights: Vec<Vec<f32>>, kind: Attention, mask: Mask },
    Gate { x: Origin, slopes: Vec<f32> },
    Add { update: Origin, residual: Origin, mask: Mask },
    Norm { update: Origin, residual: Origin, saved: norm::Saved },
    Pool { x: Origin, pooling: Pooling },
}

pub struct Tape {
    pub(super) steps: Vec<Step>,
    pub(super) batch: Batch,
    pub(super) config: EncoderConfig,
    pub(super) precision: Precision,
}

/// The gradient gathered for each step's output; empty until something is added.
struct Gradients(Vec<Vec<f32>>);

impl Gradients {
    fn add(&mut self, origin: Origin, gradient: Vec<f32>) {
        match origin.map(|step| &mut self.0[step]) {
            Some(total) if total.is_empty() => *total = gradient,
            Some(total) => add_scaled(total, &gradient, 1.0),
            None => {}
        }
    }

    fn of(&mut self, origin: Origin, size: usize) -> Option<&mut [f32]> {
        let total = &mut self.0[origin?];
        total.resize(size, 0.0);
        Some(total)
    }
}

impl Tape {
    /// Adds to the parameters' gradients, given that of the last step's output. Frees memory as it goes.
    pub fn backward(self, output: Vec<f32>) -> Result<()> {
        let Self { steps, batch, config, precision } = self;
        let mut gradients = Gradients(vec![Vec::new(); steps.len()]);
        gradients.add(steps.len().checked_sub(1), output);
        for (index, step) in steps.into_iter().enumerate().rev() {
            let mut dy = std::mem::take(&mut gradients.0[index]);
            if dy.is_empty() {
                continue;
            }
            match step {
                Step::LookUp(tables) => scatter(&dy, &tables, &batch)?,
                Step::Dropout { x, mask } => {
                    mask.apply(&mut dy, 0);
                    gradients.add(x, dy);
                }
                Step::Linear { x, layer, slopes } => {
                    let dx = gradients.of(x.origin, x.values.len());
                    linear::backward(dy, (&x.values, &slopes), &layer, dx, precision)?;
                }
                Step::Attention { x, turned, weights, kind, mask } => {
                    let mut dx = attention::backward(&dy, (&turned, &weights), &batch.spans, &config, mask);
                    attention::rotate(&mut dx, &batch, &config, kind, -1.0);
                    gradients.add(x, dx);
                }
                Step::Gate { x, slopes } => gradients.add(x, gate::backward(&dy, slopes, config.inner_width)),
                Step::Add { update, residual, mask } => {
                    gradients.add(residual, dy.clone());
                    mask.apply(&mut dy, 0);
                    gradients.add(update, dy);
                }
                Step::Norm { update, residual, saved } => {
                    let (d_update, d_residual) = norm::backward(dy, saved)?;
                    gradients.add(update, d_update);
                    gradients.add(residual, d_residual);
                }
                Step::Pool { x, pooling } => {
                    let Some(dx) = gradients.of(x, batch.tokens() * config.width) else { continue };
                    for (span, dy) in batch.spans.iter().zip(dy.chunks(config.width)) {
                        let rows = pooling.rows(span);
                        let share = (rows.len() as f32).recip();
                        rows.for_each(|row| add_scaled(&mut dx[row * config.width..], dy, share));
                    }
                }
            }
        }
        Ok(())
    }
}

/// Touches only the rows that the batch looked up.
fn scatter(dy: &[f32], tables: &Tables, batch: &Batch) -> Result<()> {
    let width = dy.len() / batch.tokens();
    tables.with_rows(batch).into_iter().try_for_each(|(table, rows)| {
        table.with_gradient(|gradient| {
            for (&row, dy) in rows.iter().zip(dy.chunks(width)) {
                add_scaled(&mut gradient[row as usize * width..], dy, 1.0);
            }
        })
    })
}
