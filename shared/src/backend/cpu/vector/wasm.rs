//! A browser refuses a whole module for one instruction that it lacks, so the build chooses.

use std::arch::wasm32::*;

use super::{Vector, Visitor};

const RELAXED: bool = cfg!(target_feature = "relaxed-simd");

pub fn visit_available(visitor: &mut impl Visitor) {
    visitor.visit::<Simd128>();
}

vector_type!(Simd128(v128), f32x4_add, f32x4_sub, f32x4_mul, f32x4_div);

impl Vector for Simd128 {
    const NAME: &'static str = if RELAXED { "relaxed-simd" } else { "simd128" };
    const TILE_BLOCKS: usize = 2;
    const PANEL: usize = 5;
    const WIDENS: bool = !RELAXED;

    run_with!();
    methods! {
        fn splat(value) = f32x4_splat(value);
        fn max(a, b: Self) = f32x4_pmax(b.0, a);
        fn min(a, b: Self) = f32x4_pmin(b.0, a);
        fn sqrt(a) = f32x4_sqrt(a);
        fn and(a, b: Self) = v128_and(a, b.0);
        fn xor(a, b: Self) = v128_xor(a, b.0);
        fn shift_left(a, bits: u32) = i32x4_shl(a, bits);
        fn negate_integers(a) = i32x4_neg(a);
        fn integers_to_floats(a) = f32x4_convert_i32x4(a);
    }

    #[cfg(target_feature = "relaxed-simd")]
    methods! {
        fn dot(sums, levels: Self, weights: Self) = i32x4_relaxed_dot_i8x16_i7x16_add(levels.0, weights.0, sums);
    }
    #[cfg(not(target_feature = "relaxed-simd"))]
    methods! {
        fn dot(sums, levels: Self, weights: Self) = i32x4_add(sums, i32x4_dot_i16x8(levels.0, weights.0));
    }
}
