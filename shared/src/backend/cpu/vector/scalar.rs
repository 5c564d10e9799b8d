//! Plain loops over four lanes, for any CPU.

use std::array::from_fn;

use super::{Vector, Visitor};

pub fn visit_available(visitor: &mut impl Visitor) {
    visitor.visit::<Scalar>();
}

type Lanes = [u32; 4];

#[inline(always)]
fn floats(operation: impl Fn(f32, f32) -> f32) -> impl Fn(Lanes, Lanes) -> Lanes {
    move |a, b| from_fn(|lane| operation(f32::from_bits(a[lane]), f32::from_bits(b[lane])).to_bits())
}

#[inline(always)]
fn dot(sum: u32, levels: u32, weights: u32) -> u32 {
    let product = |shift: u32| i32::from((levels >> shift) as i8) * i32::from((weights >> shift) as u8);
    sum.wrapping_add_signed(product(0) + product(8) + product(16) + product(24))
}

vector_type!(
    Scalar(Lanes),
    floats(|a, b| a + b),
    floats(|a, b| a - b),
    floats(|a, b| a * b),
    floats(|a, b| a / b)
);

impl Vector for Scalar {
    const NAME: &'static str = "scalar";
    const TILE_BLOCKS: usize = 1;
    const PANEL: usize = 4;

    run_with!();
    methods! {
        fn splat(value) = [value.to_bits(); 4];
        fn max(a, b: Self) = floats(|a, b| if a > b { a } else { b })(a, b.0);
        fn min(a, b: Self) = floats(|a, b| if a < b { a } else { b })(a, b.0);
        fn sqrt(a) = a.map(|bits| f32::from_bits(bits).sqrt().to_bits());
        fn and(a, b: Self) = from_fn(|lane| a[lane] & b.0[lane]);
        fn xor(a, b: Self) = from_fn(|lane| a[lane] ^ b.0[lane]);
        fn shift_left(a, bits: u32) = a.map(|lane| lane << bits);
        fn negate_integers(a) = a.map(u32::wrapping_neg);
        fn integers_to_floats(a) = a.map(|bits| (bits as i32 as f32).to_bits());
        fn dot(sums, levels: Self, weights: Self) = from_fn(|at| dot(sums[at], levels.0[at], weights.0[at]));
    }
}
