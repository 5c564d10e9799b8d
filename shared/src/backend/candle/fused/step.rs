//! What the tape keeps of each operation, and the way back through it.

use super::lanes::add_scaled;
use super::{Rows, attention, gate, linear, norm};
use crate::Result;
use crate::backend::candle::dropout::Mask;
use crate::backend::candle::tape::{Gradients, Origin};
use crate::backend::candle::{Affine, Precision, Tables};
use crate::model::{Attention, Batch, EncoderConfig, Pooling};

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

impl Gradients<Vec<f32>> {
    fn add(&mut self, origin: Origin, gradient: Vec<f32>) {
        match self.of(origin) {
            Some(Some(total)) => add_scaled(total, &gradient, 1.0),
            _ => self.set(origin, gradient),
        }
    }

    fn or_zeros(&mut self, origin: Origin, size: usize) -> Option<&mut [f32]> {
        Some(self.of(origin)?.get_or_insert_with(|| vec![0.0; size]))
    }
}

impl Step {
    /// Adds to the gradients of its inputs and parameters, given that of its output.
    pub fn backward(
        self,
        mut dy: Vec<f32>,
        gradients: &mut Gradients<Vec<f32>>,
        batch: &Batch,
        config: &EncoderConfig,
        precision: Precision,
    ) -> Result<()> {
        match self {
            Self::LookUp(tables) => scatter(&dy, &tables, batch)?,
            Self::Dropout { x, mask } => {
                mask.apply(&mut dy, 0);
                gradients.add(x, dy);
            }
            Self::Linear { x, layer, slopes } => {
                let dx = gradients.or_zeros(x.origin, x.values.len());
                linear::backward(dy, (&x.values, &slopes), &layer, dx, precision)?;
            }
            Self::Attention { x, turned, weights, kind, mask } => {
                let mut dx = attention::backward(&dy, (&turned, &weights), &batch.spans, config, mask);
                attention::rotate(&mut dx, batch, config, kind, -1.0);
                gradients.add(x, dx);
            }
            Self::Gate { x, slopes } => gradients.add(x, gate::backward(&dy, slopes, config.inner_width)),
            Self::Add { update, residual, mask } => {
                gradients.add(residual, dy.clone());
                mask.apply(&mut dy, 0);
                gradients.add(update, dy);
            }
            Self::Norm { update, residual, saved } => {
                let (d_update, d_residual) = norm::backward(dy, saved)?;
                gradients.add(update, d_update);
                gradients.add(residual, d_residual);
            }
            Self::Pool { x, pooling } => {
                let Some(dx) = gradients.or_zeros(x, batch.tokens() * config.width) else { return Ok(()) };
                for (span, dy) in batch.spans.iter().zip(dy.chunks(config.width)) {
                    let rows = pooling.rows(span);
                    let share = (rows.len() as f32).recip();
                    rows.for_each(|row| add_scaled(&mut dx[row * config.width..], dy, share));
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
