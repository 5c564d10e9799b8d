//! The model's operations, each recorded as dispatches.

use super::plan::{Recorder, Rows};
use super::{attention, elementwise, embed, linear, norm, pool};
use crate::Result;
use crate::bundle::{Embeddings, Linear, Norm};
use crate::model::{Activation, Attention, Backend, Pooling};

impl<'a> Backend for Recorder<'a> {
    type Rows = Rows;
    type Embeddings = Embeddings;
    type Linear = Linear<'a>;
    type Norm = Norm;

    fn embed(&mut self, tables: &Embeddings, norm: &Norm) -> Result<Rows> {
        let (words, places) = embed::record(self, tables);
        self.add_norm(words, places, norm)
    }

    fn linear(&mut self, x: &Rows, layer: &Linear, activation: Activation) -> Result<Rows> {
        // Uploading more would not help a device that has run out of memory.
        self.gpu.check()?;
        Ok(linear::record(self, x, layer, activation))
    }

    fn attention(&mut self, qkv: Rows, kind: Attention) -> Result<Rows> {
        attention::record(self, qkv, kind)
    }

    fn gate(&mut self, x: Rows) -> Result<Rows> {
        Ok(elementwise::gate(self, &x))
    }

    fn add_norm(&mut self, update: Rows, residual: Rows, norm: &Norm) -> Result<Rows> {
        Ok(norm::record(self, Some(update), &residual, norm))
    }

    fn add(&mut self, update: Rows, residual: Rows) -> Result<Rows> {
        Ok(elementwise::add(self, update, &residual))
    }

    fn norm(&mut self, x: &Rows, norm: &Norm) -> Result<Rows> {
        Ok(norm::record(self, None, x, norm))
    }

    fn pool(&mut self, x: &Rows, pooling: Pooling) -> Result<Rows> {
        Ok(pool::record(self, x, pooling))
    }
}
