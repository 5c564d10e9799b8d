//! The float network as an engine, so that a bundle's own steps can run on it.

use std::cell::RefCell;

use claimsift_core::backend::Engine;
use claimsift_core::model::{Sequence, Vectors};

use super::network::{FrozenOutputs, Network};

/// It gives no probe vectors, so it cannot tell which texts are familiar.
pub struct FloatEngine<'a> {
    network: &'a Network,
    frozen: Option<RefCell<&'a mut FrozenOutputs>>,
}

impl<'a> FloatEngine<'a> {
    /// `frozen` keeps what the frozen layers make of each text, for other runs.
    pub fn new(network: &'a Network, frozen: Option<&'a mut FrozenOutputs>) -> Self {
        Self { network, frozen: frozen.map(RefCell::new) }
    }
}

impl Engine for FloatEngine<'_> {
    async fn encode(&self, sequences: &[Sequence]) -> claimsift_core::Result<Vec<Vectors>> {
        let inputs = match &self.frozen {
            Some(frozen) => self.network.prepare(sequences.to_vec(), &mut frozen.borrow_mut()),
            None => Ok(sequences.to_vec().into()),
        };
        let pooled = inputs.and_then(|inputs| self.network.pooled(&inputs));
        let pooled = pooled.map_err(|error| candle_core::Error::msg(format!("{error:#}")))?;
        Ok(pooled.into_iter().map(|pooled| Vectors { pooled, probe: Vec::new() }).collect())
    }
}
