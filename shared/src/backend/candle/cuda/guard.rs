//! The kernels have not yet run on a real card, so each run first holds them against candle's own operations.

use candle_core::Device;

use super::Card;
use crate::backend::candle::{Kernels, Mode, Precision, Rehearsal};
use crate::model::{EncoderConfig, Rotary};
use crate::{Error, Result};

/// One text is longer than a warp, and none fills its padding.
const LENGTHS: [usize; 3] = [35, 1, 10];

impl Kernels {
    /// The card's fused kernels if it loaded, and they agree with the stock ones on a small step of an encoder
    /// like this one. Otherwise the stock ones, and `warn` is told why. It fails if those do not work either.
    pub fn checked(
        device: &Device,
        card: Result<&'static dyn Card>,
        config: EncoderConfig,
        precision: Precision,
        warn: impl FnOnce(String),
    ) -> Result<Self> {
        let outcome = |kernels, precision| {
            Rehearsal::new(shrink(config), &LENGTHS, device, Mode::inference(kernels, precision))?.outcome()
        };
        let expected = outcome(Self::Stock, Precision::F32)?;
        let trial = card.map(Self::Cuda).and_then(|kernels| {
            // Always in f32 too, where a small fault cannot pass for rounding.
            let half = (precision == Precision::Half).then_some(precision);
            for precision in [Precision::F32].into_iter().chain(half) {
                let found = outcome(kernels, precision)?;
                let (part, gap) = found.worst_gap(&expected);
                if gap.is_nan() || gap > precision.allowed_gap() {
                    return Err(Error::Gpu(format!(
                        "in a trial step, {part} differed by {:.1}%",
                        100.0 * gap
                    )));
                }
            }
            Ok(kernels)
        });
        trial.or_else(|error| {
            // After an illegal address, the driver refuses all further work of this process.
            device.synchronize().map_err(|_| Error::Gpu(format!("the card stopped working ({error})")))?;
            warn(format!("using candle's slower operations in place of claimsift's CUDA kernels: {error}"));
            Ok(Self::Stock)
        })
    }
}

impl Precision {
    /// How far rounding may take any part of a [`Rehearsal`]'s outcome from that in f32.
    pub fn allowed_gap(self) -> f64 {
        match self {
            Self::F32 => 2e-3,
            Self::Half => 0.06,
        }
    }
}

/// Keeps the widths, since they decide the shape of each launch.
fn shrink(mut config: EncoderConfig) -> EncoderConfig {
    config.design.rotary =
        config.design.rotary.map(|rotary| Rotary { local_reach: 4, local_layers: 0b10, ..rotary });
    EncoderConfig { layers: 2, vocabulary: 20, positions: LENGTHS[0], ..config }
}
