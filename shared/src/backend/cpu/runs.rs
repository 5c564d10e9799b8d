//! Summing in 16 bits, for CPUs that multiply bytes in pairs: it saves a third of a product's time.
//!
//! Half a lane sums two of each step's four products, for a run of steps. It may wrap on the way, as long
//! as the run's total fits, which with real weights it nearly always does. A checksum tells when it did not,
//! and the strip is then multiplied again in 32 bits: a token's outputs times their [`multiplier`]s must add
//! up to its input times the weights combined in the same way.
//!
//! Up to three overflows in a token always show. More cancel about once in 20,000 times, and are missed only
//! if no other token of the strip overflows.
#![allow(clippy::needless_range_loop, reason = "constant ranges unroll, and keep a tile in registers")]

use super::pack::WEIGHT_OFFSET;
use super::tile::{Layout, Product, Tile};
use super::vector::Vector;

/// Longer runs overflow too often, and shorter ones spend their time on widening.
pub const RUN_STEPS: usize = 16;
/// A 32-bit number in the seven-bit digits that [`Vector::dot`] takes.
const DIGITS: usize = 5;

/// The checksum's weights: for each step and digit, a word of four inputs.
pub type CheckWeights = Vec<[u32; DIGITS]>;

/// Odd, under 2¹⁵, and scrambled without collisions, so that two or three cannot cancel in 16 bits.
#[inline(always)]
pub fn multiplier(output: usize) -> u32 {
    let mixed = (output as u32).wrapping_mul(0x2f4b) & 0x3fff;
    (mixed ^ mixed >> 6) << 1 | 1
}

pub fn check_weights(values: &[i8], inputs: usize) -> CheckWeights {
    let mut combined = vec![0u32; inputs.next_multiple_of(4)];
    for (output, row) in values.chunks(inputs).enumerate() {
        let multiplier = multiplier(output);
        for (sum, &weight) in combined.iter_mut().zip(row) {
            *sum = sum.wrapping_add(multiplier.wrapping_mul(weight as u32));
        }
    }
    let word = |four: &[u32; 4], digit| u32::from_le_bytes(four.map(|sum| (sum >> (7 * digit) & 127) as u8));
    combined.as_chunks().0.iter().map(|four| std::array::from_fn(|digit| word(four, digit))).collect()
}

/// Returns the negative of a block's checksum, and adds to `starts` the 16-bit sums from which each
/// of its runs starts. They cancel [`WEIGHT_OFFSET`].
#[inline(always)]
pub fn prepare<V: Vector>(levels: &[V], check: &CheckWeights, starts: &mut Vec<V>) -> V {
    let mut digits = [V::zeroed(); DIGITS];
    for (levels, check) in levels.chunks(RUN_STEPS).zip(check.chunks(RUN_STEPS)) {
        let mut excess = V::zeroed();
        for (&levels, words) in levels.iter().zip(check) {
            excess = excess.dot_short(levels, V::splat_bits(u32::from_le_bytes([WEIGHT_OFFSET; 4])));
            for digit in 0..DIGITS {
                digits[digit] = digits[digit].dot(levels, V::splat_bits(words[digit]));
            }
        }
        starts.push(excess.negate_shorts());
    }
    let mut checksum = V::zeroed();
    for digit in 0..DIGITS {
        checksum = checksum.add_integer_product(digits[digit], V::splat_bits(1 << (7 * digit)));
    }
    checksum.negate_integers()
}

/// Adds the products of `depth` steps to `totals`. `starts` go block by block, as `x` does.
#[inline(always)]
pub fn accumulate<V: Vector, const BLOCKS: usize>(
    totals: &mut Tile<V, BLOCKS>,
    (x, starts): (&[V], &[V]),
    weights: &[f32],
    depth: usize,
) {
    let runs = depth.div_ceil(RUN_STEPS);
    for run in 0..runs {
        let (first, mut shorts) = (run * RUN_STEPS, Tile::<V, BLOCKS>::new(Layout::of_panel::<V>()));
        for block in 0..BLOCKS {
            shorts.sums[block] = [starts[block * runs + run]; _];
        }
        shorts.accumulate(
            Product::Short,
            &x[first..],
            depth,
            &weights[first * V::PANEL..],
            RUN_STEPS.min(depth - first),
        );
        // This keeps the totals in memory, and so leaves the registers to the run.
        let totals = std::hint::black_box(&mut totals.sums);
        for block in 0..BLOCKS {
            for column in 0..V::PANEL {
                totals[block][column] = totals[block][column].add_shorts(shorts.sums[block][column]);
            }
        }
    }
}
