//! Quantised inference on the CPU.

use std::convert::Infallible;

use super::{Engine, reference};
use crate::bundle::{Linear, Narrow, StoredEncoder, Weights};
use crate::model::{Batch, Sequence, Vectors};
use crate::{Result, parallel};

/// Tokens in one pass: few enough for its activations to stay in the cache.
const BATCH_TOKENS: usize = 192;

pub struct CpuEngine(StoredEncoder<'static>);

impl CpuEngine {
    pub fn new(stored: StoredEncoder) -> Self {
        let own = |layer: &Linear| Linear {
            shape: layer.shape,
            bias: layer.bias.clone(),
            weights: match layer.weights.clone() {
                Weights::Wide(values) => Weights::Wide(values),
                Weights::Narrow(Narrow { values, scales, input_shift, input_gain }) => {
                    Weights::Narrow(Narrow {
                        values: values.into_owned().into(),
                        scales,
                        input_shift,
                        input_gain,
                    })
                }
            },
        };
        let embeddings = stored.embeddings.clone();
        let Ok(encoder) =
            stored.convert::<_, _, _, Infallible>(embeddings, |_, l| Ok(own(l)), |_, n| Ok(n.clone()));
        Self(encoder)
    }

    /// The name of the instruction set in use.
    pub fn kernel(&self) -> &'static str {
        "scalar"
    }
}

impl Engine for CpuEngine {
    async fn encode(&self, sequences: &[Sequence]) -> Result<Vec<Vectors>> {
        let groups = Batch::groups(sequences, BATCH_TOKENS);
        let encoded = parallel::map(&groups, |group| reference::encode(&self.0, group));
        Ok(encoded.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }
}
