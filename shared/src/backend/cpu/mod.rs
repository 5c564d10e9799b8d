//! Quantised inference on the CPU.
//!
//! Each lane of a SIMD vector is a token ([`rows`]), so every algorithm is the plain loop for one token,
//! written once over [`vector::Vector`]. Nothing is summed across lanes and no multiply is fused with an
//! add: finite results are the same to the bit on every instruction set, and in any batch.

mod approximate;
mod attention;
mod elementwise;
mod kernel;
mod linear;
mod norm;
mod pack;
mod pass;
mod quantise;
mod rows;
mod short_sums;
#[cfg(test)]
mod tests;
mod tile;
mod vector;
mod vector_table;

use std::convert::Infallible;

pub use kernel::Kernel;
use pack::PackedLinear;
pub use vector_table::VectorTable;

use super::Engine;
use crate::bundle::{Embeddings, Norm, StoredEncoder};
use crate::model::{Batch, Encoder, EncoderConfig, Sequence, Vectors};
use crate::{Result, parallel};

/// Tokens in one pass: few enough for its activations to stay in the cache.
const BATCH_TOKENS: usize = 192;

type PackedEncoder = Encoder<Embeddings, PackedLinear, Norm>;

pub struct CpuEngine {
    encoder: PackedEncoder,
    kernel: Kernel,
}

impl CpuEngine {
    /// Uses the fastest instruction set that this machine has.
    pub fn new(stored: StoredEncoder) -> Self {
        Self::with_kernel(stored, Kernel::available()[0])
    }

    pub fn with_kernel(stored: StoredEncoder, kernel: Kernel) -> Self {
        let (embeddings, layers) = stored.with_embeddings(());
        let Ok(encoder) = layers.convert::<_, _, _, Infallible>(
            embeddings,
            |_, linear| Ok((kernel.pack)(linear)),
            |_, norm| Ok(norm.clone()),
        );
        Self { encoder, kernel }
    }

    pub fn config(&self) -> &EncoderConfig {
        &self.encoder.config
    }

    pub(crate) fn embeddings(&self) -> &Embeddings {
        &self.encoder.embeddings
    }

    /// A table of `width` levels for each vector, packed for this engine's instruction set.
    pub fn vector_table(&self, levels: Vec<i8>, width: usize) -> VectorTable {
        VectorTable::new(levels, width, self.kernel)
    }

    /// The name of the instruction set in use.
    pub fn kernel(&self) -> &'static str {
        self.kernel.name()
    }
}

impl Engine for CpuEngine {
    async fn encode(&self, sequences: &[Sequence]) -> Result<Vec<Vectors>> {
        let groups = Batch::groups(sequences, BATCH_TOKENS);
        let encoded = parallel::map(&groups, |group| (self.kernel.encode)(&self.encoder, group));
        Ok(encoded.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
