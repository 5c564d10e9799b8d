//! Rounding activations to integers, as [`Narrow`](crate::bundle::Narrow) specifies.

use super::approximate::{ROUNDER, constants};
use super::pack::{ShiftsAndGains, WEIGHT_OFFSET};
use super::vector::Vector;
use crate::bundle::ACTIVATION_MAX;

/// What a product needs to know of a block's tokens besides their levels.
#[derive(Clone, Copy)]
pub struct Tokens<V> {
    /// The size of one level.
    pub scale: V,
    /// The integer sum to start from, which cancels [`WEIGHT_OFFSET`].
    pub start: V,
}

/// How many vectors hold the levels of four inputs.
pub const fn words<V: Vector>() -> usize {
    if V::WIDENS { 2 } else { 1 }
}

/// Writes one block's levels in the form that [`Vector::dot`] takes. If that is 16 bits, the even inputs
/// come first and then the odd ones.
#[inline(always)]
pub fn quantise<V: Vector>(x: &[V], shifts_and_gains: &[ShiftsAndGains], levels: &mut [V]) -> Tokens<V> {
    let (whole, rest) = x.as_chunks::<4>();
    let mut last = [V::zeroed(); 4];
    last[..rest.len()].copy_from_slice(rest);

    let mut largest = V::splat(1e-20);
    for (index, four) in shifts_and_gains.iter().enumerate() {
        let [a, b, c, d] = shift_and_scale(whole.get(index).unwrap_or(&last), four);
        largest = largest.max(a.abs().max(b.abs()).max(c.abs().max(d.abs())));
    }

    // Rounding leaves a level in a float's low bits, made positive by flipping its sign bit. Shifts line
    // the levels up, and `surplus` is what they hold besides.
    let bits = 8 * words::<V>() as u32;
    let ones = u32::MAX / ((1 << bits) - 1);
    let [rounder, surplus, offsets] = constants([
        ROUNDER + (1 << (bits - 1)) as f32,
        f32::from_bits(ROUNDER.to_bits() ^ (ones << (bits - 1))),
        f32::from_bits(ones * u32::from(WEIGHT_OFFSET)),
    ]);
    let gain = V::splat(ACTIVATION_MAX) / largest;
    let mut excess = V::zeroed();
    let quads = shifts_and_gains.len();
    for (index, four) in shifts_and_gains.iter().enumerate() {
        let scaled = shift_and_scale(whole.get(index).unwrap_or(&last), four);
        for word in 0..words::<V>() {
            let mut packed: V = surplus;
            for place in 0..4 / words::<V>() {
                let rounded = scaled[place * words::<V>() + word] * gain + rounder;
                packed = packed.xor(rounded.shift_left(place as u32 * bits));
            }
            levels[word * quads + index] = packed;
            excess = excess.dot(packed, offsets);
        }
    }
    Tokens { scale: largest / V::splat(ACTIVATION_MAX), start: excess.negate_integers() }
}

#[inline(always)]
fn shift_and_scale<V: Vector>(x: &[V; 4], shifts_and_gains: &ShiftsAndGains) -> [V; 4] {
    let mut scaled = *x;
    for (value, &[shift, gain]) in scaled.iter_mut().zip(shifts_and_gains) {
        *value = (*value - V::splat(shift)) * V::splat(gain);
    }
    scaled
}
