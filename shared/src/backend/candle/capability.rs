//! Which 16-bit products a card has, by the major number of its compute capability.

use candle_core::{DType, Device};

use super::Precision;
use super::cuda::Format;
use crate::Result;

/// The first with tensor cores, which multiply f16: V100, T4 and RTX 20.
const F16_FROM: i32 = 7;
/// The first with bf16: A100 and RTX 30.
const BF16_FROM: i32 = 8;

impl Precision {
    /// The format that the fused kernels multiply in.
    pub fn fused_format(self, capability: i32) -> Format {
        match (self, capability) {
            (Self::Half, BF16_FROM..) => Format::Bf16,
            (Self::Half, F16_FROM..) => Format::F16,
            _ => Format::F32,
        }
    }

    /// The type that candle's own operations multiply in on `device`.
    pub(super) fn stock_type(self, device: &Device) -> Result<DType> {
        Ok(match device {
            #[cfg(feature = "cuda")]
            // A build for an older card lacks candle's bf16 kernels, whatever it runs on.
            Device::Cuda(card) if candle_core::cuda::kernels::BINARY.ptx().contains("badd_bf16") => {
                self.stock_type_at(Some(major(card)?))
            }
            _ => self.stock_type_at(None),
        })
    }

    /// Never f16, in which autograd's small gradients would vanish.
    fn stock_type_at(self, capability: Option<i32>) -> DType {
        match (self, capability) {
            (Self::Half, Some(BF16_FROM..)) => DType::BF16,
            _ => DType::F32,
        }
    }
}

#[cfg(feature = "cuda")]
pub(super) fn major(card: &candle_core::CudaDevice) -> Result<i32> {
    use candle_core::cuda::WrapErr;
    Ok(card.cuda_stream().context().compute_capability().w()?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fused_kernels_use_the_16_bits_that_a_card_has() {
        let formats = [6, 7, 8, 12].map(|major| Precision::Half.fused_format(major));
        assert_eq!(formats, [Format::F32, Format::F16, Format::Bf16, Format::Bf16]);
        assert_eq!(Precision::F32.fused_format(9), Format::F32);
    }

    #[test]
    fn stock_operations_use_bf16_only_on_cards_that_have_it() {
        let types = [None, Some(7), Some(8), Some(12)].map(|major| Precision::Half.stock_type_at(major));
        assert_eq!(types, [DType::F32, DType::F32, DType::BF16, DType::BF16]);
        assert_eq!(Precision::F32.stock_type_at(Some(9)), DType::F32);
    }
}
