//! GELU and the exponential, from minimax polynomials.

use std::hint::black_box;

use super::vector::Vector;

/// Adding this to a smaller positive float rounds it, ties to even, into the low bits of the sum.
pub const ROUNDER: f32 = (1 << 23) as f32;

/// Vectors that stay in registers through a loop. V8 rebuilds a constant that it can see at each use.
#[inline(always)]
pub fn constants<V: Vector, const N: usize>(values: [f32; N]) -> [V; N] {
    let mut vectors = [V::zeroed(); N];
    for (vector, value) in vectors.iter_mut().zip(black_box(values)) {
        *vector = V::splat(value);
    }
    vectors
}

/// The highest power comes first.
#[inline(always)]
fn polynomial<V: Vector>(x: V, coefficients: &[V]) -> V {
    let mut sum = coefficients[0];
    for &coefficient in &coefficients[1..] {
        sum = sum * x + coefficient;
    }
    sum
}

/// Applies GELU, to within 2e-6 besides the rounding of the result.
///
/// It is `max(x, 0) − |x| × tail(|x|)`, and the eighth root of the normal distribution's tail is smooth
/// enough for a short polynomial.
#[inline(always)]
pub fn gelu<V: Vector>(values: &mut [V]) {
    let root =
        constants([-0.00019087626, 0.0019391465, -0.0011068627, -0.031723112, -0.09149027, 0.91700333]);
    let [zero, limit] = constants([0.0, 5.0]);
    for x in values {
        let size = x.abs().min(limit);
        let mut tail = polynomial(size, &root);
        for _ in 0..3 {
            tail = tail * tail;
        }
        *x = V::max(zero, *x) - size * tail;
    }
}

/// Replaces each logit with `exp((logit − largest) × scale)`, to within 1e-5 of itself, and sums them.
///
/// Results stop at 2⁻⁶⁰, so that their products are never subnormal, which is slow.
#[inline(always)]
pub fn exponentials<V: Vector>(logits: &mut [V], scale: f32) -> V {
    let power = constants([0.0095701385, 0.05591797, 0.24024744, 0.6931218, 0.9999993]);
    // The 127 is the bias of a float's exponent.
    let [scale, floor, rounder] = constants([scale * std::f32::consts::LOG2_E, -60.0, ROUNDER + 127.0]);
    let mut largest = logits[0];
    for &logit in &*logits {
        largest = largest.max(logit);
    }
    let mut total = V::zeroed();
    for logit in logits {
        let exponent = V::max(floor, (*logit - largest) * scale);
        let whole = exponent + rounder;
        *logit = polynomial(exponent - (whole - rounder), &power) * whole.shift_left(23);
        total = total + *logit;
    }
    total
}
