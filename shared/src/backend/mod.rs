//! The ways to run the model.

#[cfg(feature = "train")]
pub mod candle;
pub mod cpu;
#[cfg(feature = "gpu")]
pub mod gpu;
pub mod plain;
pub mod reference;

use crate::Result;
use crate::model::{Sequence, Vectors};

/// Runs a bundle's encoder on any number of sequences, batching them as suits it.
///
/// A sequence's vectors never depend on the others in the call.
pub trait Engine {
    fn encode(&self, sequences: &[Sequence]) -> impl Future<Output = Result<Vec<Vectors>>>;
}
