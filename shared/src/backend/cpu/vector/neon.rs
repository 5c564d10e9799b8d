use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::mem::transmute;

use super::{Vector, Visitor};

pub fn visit_available(visitor: &mut impl Visitor) {
    if is_aarch64_feature_detected!("dotprod") {
        visitor.visit::<NeonDot>();
    }
    if is_aarch64_feature_detected!("neon") {
        visitor.visit::<Neon>();
    }
}

/// The two instruction sets differ only in their dot product.
macro_rules! neon_vector {
    ($type:ident, $name:literal, $features:literal, $blocks:literal x $panel:literal, $dot:ident) => {
        vector_type!($type(float32x4_t), vaddq_f32, vsubq_f32, vmulq_f32, vdivq_f32);

        impl Vector for $type {
            const NAME: &'static str = $name;
            const TILE_BLOCKS: usize = $blocks;
            const PANEL: usize = $panel;

            run_with!($features);
            methods! {
                fn splat(value) = vdupq_n_f32(value);
                fn max(a, b: Self) = vmaxq_f32(a, b.0);
                fn min(a, b: Self) = vminq_f32(a, b.0);
                fn sqrt(a) = vsqrtq_f32(a);
                fn and(a, b: Self) = transmute(vandq_u32(transmute(a), transmute(b)));
                fn xor(a, b: Self) = transmute(veorq_u32(transmute(a), transmute(b)));
                fn shift_left(a, bits: u32) = transmute(vshlq_u32(transmute(a), vdupq_n_s32(bits as i32)));
                fn negate_integers(a) = transmute(vnegq_s32(transmute(a)));
                fn integers_to_floats(a) = vcvtq_f32_s32(transmute(a));
                fn dot(sums, levels: Self, weights: Self) =
                    transmute($dot(transmute(sums), transmute(levels), transmute(weights)));
            }
        }
    };
}

neon_vector!(NeonDot, "neon-dotprod", "neon,dotprod", 4 x 4, dot_at_once);
neon_vector!(Neon, "neon", "neon", 3 x 4, dot_in_pairs);

/// Stable Rust has no intrinsic for this instruction.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn dot_at_once(mut sums: int32x4_t, levels: int8x16_t, weights: int8x16_t) -> int32x4_t {
    // SAFETY: the instruction touches only these three registers.
    unsafe {
        asm!(
            "sdot {:v}.4s, {:v}.16b, {:v}.16b",
            inout(vreg) sums,
            in(vreg) levels,
            in(vreg) weights,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

/// A pair of products is at most 2 × 127 × 127, which fits 16 bits.
#[inline]
#[target_feature(enable = "neon")]
fn dot_in_pairs(sums: int32x4_t, levels: int8x16_t, weights: int8x16_t) -> int32x4_t {
    let low = vmull_s8(vget_low_s8(levels), vget_low_s8(weights));
    vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(levels, weights)))
}
