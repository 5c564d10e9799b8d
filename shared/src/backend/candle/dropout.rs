//! Dropout from a counter-based generator: candle's CPU device cannot be seeded, and a mask that is
//! a function of its place need not be stored for the backward pass.

use bytemuck::{Pod, Zeroable};
use candle_core::{DType, Tensor};

use crate::Result;

/// In the fused kernels, each row of attention weights takes a multiple of this many places in its mask.
pub(super) const ATTENTION_ALIGNMENT: usize = 16;

/// The encoder's dropout rates, and the seed of one pass's masks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dropout {
    pub hidden: f32,
    pub attention: f32,
    pub seed: u64,
}

impl Dropout {
    pub const OFF: Self = Self { hidden: 0.0, attention: 0.0, seed: 0 };

    pub(super) fn hidden_mask(&mut self) -> Mask {
        Mask::next(&mut self.seed, self.hidden)
    }

    pub(super) fn attention_mask(&mut self) -> Mask {
        Mask::next(&mut self.seed, self.attention)
    }
}

/// One use of dropout.
#[derive(Debug, Clone, Copy)]
pub(super) struct Mask {
    key: u64,
    rate: f32,
}

/// A mask's constants, as `cuda/kernels/numbers.cuh` has them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Generator {
    start: u32,
    key: u32,
    /// An element whose hash is below this is dropped.
    cut: u32,
    gain: f32,
}

impl Mask {
    /// Drops nothing.
    pub const NONE: Self = Self { key: 0, rate: 0.0 };

    /// The next mask in the sequence that `seed` stands for.
    pub fn next(seed: &mut u64, rate: f32) -> Self {
        *seed = xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes());
        Self { key: *seed, rate }
    }

    #[inline(always)]
    pub fn generator(&self) -> Generator {
        let (cut, gain) = ((f64::from(self.rate) * 2f64.powi(32)) as u32, (1.0 - self.rate).recip());
        Generator { start: self.key as u32, key: (self.key >> 32) as u32, cut, gain }
    }

    /// Zeroes or rescales `values`, which start at element `offset` of the masked tensor.
    #[inline(always)]
    pub fn apply(&self, values: &mut [f32], offset: usize) {
        if self.rate == 0.0 {
            return;
        }
        let Generator { start, key, cut, gain } = self.generator();
        let start = start.wrapping_add(offset as u32);
        for (at, value) in values.iter_mut().enumerate() {
            let mut hash = start.wrapping_add(at as u32).wrapping_mul(0x9e37_79b1);
            hash = (hash ^ (hash >> 16) ^ key).wrapping_mul(0x85eb_ca6b);
            hash = (hash ^ (hash >> 13)).wrapping_mul(0xc2b2_ae35);
            *value *= if hash >= cut { gain } else { 0.0 };
        }
    }

    pub fn apply_to_tensor(&self, x: Tensor) -> Result<Tensor> {
        if self.rate == 0.0 {
            return Ok(x);
        }
        let mask = if x.device().is_cpu() {
            let mut mask = vec![1.0; x.elem_count()];
            self.apply(&mut mask, 0);
            Tensor::from_vec(mask, x.shape(), x.device())?
        } else {
            // From the device's generator, which each pass seeds, so that no mask crosses the bus.
            let kept = x.rand_like(0.0, 1.0)?.ge(self.rate)?.to_dtype(DType::F32)?;
            (kept / f64::from(1.0 - self.rate))?
        };
        Ok((x * mask)?)
    }
}
