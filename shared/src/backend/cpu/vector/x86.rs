use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Vector, Visitor};

pub fn visit_available(visitor: &mut impl Visitor) {
    if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni") {
        visitor.visit::<Avx512Vnni>();
    }
    if is_x86_feature_detected!("avx2") {
        if is_x86_feature_detected!("avxvnni") {
            visitor.visit::<AvxVnni>();
        }
        visitor.visit::<Avx2>();
    }
}

/// Applies an integer instruction to float registers.
macro_rules! on_integers {
    ($instruction:ident($($register:expr),*)) => {
        transmute($instruction($(transmute($register)),*))
    };
}

macro_rules! prefetch {
    () => {
        #[inline(always)]
        fn prefetch(address: *const f32) {
            // SAFETY: every x86-64 CPU has this instruction, and it never faults.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
        }
    };
}

vector_type!(Avx512Vnni(__m512), _mm512_add_ps, _mm512_sub_ps, _mm512_mul_ps, _mm512_div_ps);

impl Vector for Avx512Vnni {
    const NAME: &'static str = "avx512-vnni";
    const TILE_BLOCKS: usize = 3;
    const PANEL: usize = 8;

    run_with!("avx512f,avx512vnni");
    prefetch!();
    methods! {
        fn splat(value) = _mm512_set1_ps(value);
        fn max(a, b: Self) = _mm512_max_ps(a, b.0);
        fn min(a, b: Self) = _mm512_min_ps(a, b.0);
        fn sqrt(a) = _mm512_sqrt_ps(a);
        fn and(a, b: Self) = on_integers!(_mm512_and_si512(a, b));
        fn xor(a, b: Self) = on_integers!(_mm512_xor_si512(a, b));
        fn shift_left(a, bits: u32) = on_integers!(_mm512_sllv_epi32(a, Self::splat_bits(bits)));
        fn negate_integers(a) = on_integers!(_mm512_sub_epi32(Self::splat(0.0), a));
        fn integers_to_floats(a) = _mm512_cvtepi32_ps(_mm512_castps_si512(a));
        fn dot(sums, levels: Self, weights: Self) = on_integers!(_mm512_dpbusd_epi32(sums, weights, levels));
    }
}

/// The 256-bit instruction sets differ only in their dot product.
macro_rules! vector_256 {
    ($type:ident, $name:literal, $features:literal, $blocks:literal x $panel:literal, $dot:ident, { $($more:tt)* }) => {
        vector_type!($type(__m256), _mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps, _mm256_div_ps);

        impl Vector for $type {
            const NAME: &'static str = $name;
            const TILE_BLOCKS: usize = $blocks;
            const PANEL: usize = $panel;

            $($more)*
            run_with!($features);
            prefetch!();
            methods! {
                fn splat(value) = _mm256_set1_ps(value);
                fn max(a, b: Self) = _mm256_max_ps(a, b.0);
                fn min(a, b: Self) = _mm256_min_ps(a, b.0);
                fn sqrt(a) = _mm256_sqrt_ps(a);
                fn and(a, b: Self) = _mm256_and_ps(a, b.0);
                fn xor(a, b: Self) = _mm256_xor_ps(a, b.0);
                fn shift_left(a, bits: u32) = on_integers!(_mm256_sllv_epi32(a, Self::splat_bits(bits)));
                fn negate_integers(a) = on_integers!(_mm256_sub_epi32(Self::splat(0.0), a));
                fn integers_to_floats(a) = _mm256_cvtepi32_ps(_mm256_castps_si256(a));
                fn dot(sums, levels: Self, weights: Self) = on_integers!($dot(sums, weights, levels));
            }
        }
    };
}

vector_256!(AvxVnni, "avx-vnni", "avx2,avxvnni", 2 x 6, _mm256_dpbusd_avx_epi32, {});
vector_256!(Avx2, "avx2", "avx2", 2 x 6, dot_in_pairs, {
    const SHORT_SUMS: bool = true;

    methods! {
        fn dot_short(sums, levels: Self, weights: Self) =
            on_integers!(_mm256_add_epi16(sums, Self(on_integers!(_mm256_maddubs_epi16(weights, levels)))));
        fn negate_shorts(a) = on_integers!(_mm256_sub_epi16(Self::splat(0.0), a));
        fn add_shorts(sums, shorts: Self) =
            on_integers!(_mm256_add_epi32(sums, Self(on_integers!(_mm256_madd_epi16(shorts, Self::splat_bits(0x0001_0001))))));
        fn subtract_integers(a, b: Self) = on_integers!(_mm256_sub_epi32(a, b));
        fn abs_bytes(a) = on_integers!(_mm256_abs_epi8(a));
        fn abs_shorts(a) = on_integers!(_mm256_abs_epi16(a));
        fn multiply_shorts(a, b: Self) = on_integers!(_mm256_mullo_epi16(a, b));
        fn max_unsigned_shorts(a, b: Self) = on_integers!(_mm256_max_epu16(a, b));
        fn saturating_subtract_shorts(a, b: Self) = on_integers!(_mm256_subs_epu16(a, b));
    }

    #[inline(always)]
    fn has_any_bit(self) -> bool {
        // SAFETY: the CPU has these instructions, as the parent module's documentation explains.
        unsafe { _mm256_testz_si256(transmute(self), transmute(self)) == 0 }
    }
});

/// A pair of products is at most 2 × 127 × 127, which does not saturate 16 bits.
#[inline]
#[target_feature(enable = "avx2")]
fn dot_in_pairs(sums: __m256i, weights: __m256i, levels: __m256i) -> __m256i {
    _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_maddubs_epi16(weights, levels), _mm256_set1_epi16(1)))
}
