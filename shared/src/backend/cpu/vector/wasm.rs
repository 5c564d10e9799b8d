//! A browser refuses a whole module for one instruction that it lacks, so the build chooses between
//! SIMD128 and relaxed SIMD.

use std::arch::wasm32::*;

use super::Vector;

/// The instruction sets differ only in their dot product.
macro_rules! wasm_vector {
    ($type:ident, $name:literal, widens: $widens:literal, $dot:expr, { $($more:tt)* }) => {
        vector_type!($type(v128), f32x4_add, f32x4_sub, f32x4_mul, f32x4_div);

        impl Vector for $type {
            const NAME: &'static str = $name;
            const TILE_BLOCKS: usize = 2;
            const PANEL: usize = 5;
            const WIDENS: bool = $widens;

            $($more)*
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
                fn dot(sums, levels: Self, weights: Self) = $dot(levels.0, weights.0, sums);
            }
        }
    };
}

pub use build::visit_available;

#[cfg(not(target_feature = "relaxed-simd"))]
mod build {
    use super::super::Visitor;
    use super::*;

    pub fn visit_available(visitor: &mut impl Visitor) {
        visitor.visit::<Simd128>();
    }

    wasm_vector!(Simd128, "simd128", widens: true, dot_of_shorts, {});

    #[inline(always)]
    fn dot_of_shorts(levels: v128, weights: v128, sums: v128) -> v128 {
        i32x4_add(sums, i32x4_dot_i16x8(levels, weights))
    }
}

#[cfg(target_feature = "relaxed-simd")]
mod build {
    use std::hint::black_box;

    use super::super::Visitor;
    use super::*;

    pub fn visit_available(visitor: &mut impl Visitor) {
        if emulates_dot() {
            visitor.visit::<RelaxedPairs>();
            visitor.visit::<Relaxed>();
        } else {
            visitor.visit::<Relaxed>();
            visitor.visit::<RelaxedPairs>();
        }
    }

    wasm_vector!(Relaxed, "relaxed-simd", widens: false, i32x4_relaxed_dot_i8x16_i7x16_add, {});

    wasm_vector!(RelaxedPairs, "relaxed-simd-pairs", widens: false, dot_in_pairs, {
        const SHORT_SUMS: bool = true;

        methods! {
            fn dot_short(sums, levels: Self, weights: Self) =
                i16x8_add(sums, i16x8_relaxed_dot_i8x16_i7x16(levels.0, weights.0));
            fn negate_shorts(a) = i16x8_neg(a);
            fn add_shorts(sums, shorts: Self) = i32x4_add(sums, i32x4_extadd_pairwise_i16x8(shorts.0));
            fn subtract_integers(a, b: Self) = i32x4_sub(a, b.0);
            fn abs_bytes(a) = i8x16_abs(a);
            fn abs_shorts(a) = i16x8_abs(a);
            fn multiply_shorts(a, b: Self) = i16x8_mul(a, b.0);
            fn max_unsigned_shorts(a, b: Self) = u16x8_max(a, b.0);
            fn saturating_subtract_shorts(a, b: Self) = u16x8_sub_sat(a, b.0);
        }

        #[inline(always)]
        fn has_any_bit(self) -> bool {
            v128_any_true(self.0)
        }
    });

    /// On x86 without VNNI, V8 spends five instructions on the dot product where three will do. It shows
    /// in weights beyond seven bits, whose pairs then saturate. Only speed depends on the answer.
    fn emulates_dot() -> bool {
        let (levels, weights) = black_box((i8x16_splat(i8::MAX), u8x16_splat(u8::MAX)));
        let sums = i32x4_relaxed_dot_i8x16_i7x16_add(levels, weights, i32x4_splat(0));
        i32x4_extract_lane::<0>(sums) == 2 * i32::from(i16::MAX)
    }

    #[inline(always)]
    fn dot_in_pairs(levels: v128, weights: v128, sums: v128) -> v128 {
        i32x4_add(sums, i32x4_dot_i16x8(i16x8_relaxed_dot_i8x16_i7x16(levels, weights), i16x8_splat(1)))
    }
}
