//! Summing in 16 bits, exactly, for CPUs that multiply bytes in pairs: it saves a third of a product's time.
//!
//! Half a lane sums two of each step's four products, for a run of steps. It wraps, so what it finds is the
//! true sum or lies a multiple of 2¹⁶ from it. By Cauchy and Schwarz, the true sum's size is under a
//! `bound`: the length of the levels that went into it times that of the weights. Therefore
//!
//! - if `bound < 2¹⁵`, nothing can have wrapped;
//! - if `|found| + bound ≤ 2¹⁶`, every other candidate reaches the bound, and `found` is the true sum.
//!
//! Where neither holds for some sum of a tile, that one run of that tile is summed in 32 bits instead.
#![allow(clippy::needless_range_loop, reason = "constant ranges unroll, and keep a tile in registers")]

use bytemuck::cast_slice;

use super::approximate::ROUNDER;
use super::pack::WEIGHT_OFFSET;
use super::tile::{Layout, Product, Tile};
use super::vector::Vector;

/// Longer runs are too often in doubt, and shorter ones spend their time on widening.
pub const RUN_STEPS: usize = 16;
const OFFSETS: u32 = u32::from_le_bytes([WEIGHT_OFFSET; 4]);

/// The length of a panel's longest weight vector in one run, for each half of a lane. Like those of the
/// levels, it is rounded to a larger whole number, so no sum ever reaches its bound.
#[derive(Clone, Copy)]
pub struct WeightLengths {
    /// As two 16-bit integers. Their products with the levels' lengths wrap to `2¹⁶ − bound`.
    negated: u32,
    longer: u32,
}

impl WeightLengths {
    fn of_squares(squares: &[u32; 2]) -> Self {
        let [low, high] = squares.map(|sum| sum.isqrt() + 1);
        Self { negated: low.wrapping_neg() & 0xffff | high.wrapping_neg() << 16, longer: low.max(high) }
    }
}

/// Panel by panel, and run by run within each.
pub fn weight_lengths(values: &[i8], inputs: usize, panel: usize) -> Vec<WeightLengths> {
    let runs = inputs.div_ceil(4 * RUN_STEPS);
    let mut lengths = Vec::new();
    for rows in values.chunks(inputs * panel) {
        let mut largest = vec![[0; 2]; runs];
        for row in rows.chunks(inputs) {
            for (largest, weights) in largest.iter_mut().zip(row.chunks(4 * RUN_STEPS)) {
                let [low, high] = squares_by_half(weights);
                *largest = [largest[0].max(low), largest[1].max(high)];
            }
        }
        lengths.extend(largest.iter().map(WeightLengths::of_squares));
    }
    lengths
}

fn squares_by_half(weights: &[i8]) -> [u32; 2] {
    // Four squares fit 16 bits, and sixteen sums side by side vectorise.
    let mut sums = [0u16; RUN_STEPS];
    let square = |weight: i8| (i16::from(weight) * i16::from(weight)) as u16;
    let (whole, rest) = weights.as_chunks::<RUN_STEPS>();
    for weights in whole {
        sums.iter_mut().zip(weights).for_each(|(sum, &weight)| *sum += square(weight));
    }
    sums.iter_mut().zip(rest).for_each(|(sum, &weight)| *sum += square(weight));
    let mut halves = [0; 2];
    sums.iter().enumerate().for_each(|(at, &sum)| halves[at / 2 % 2] += u32::from(sum));
    halves
}

/// What is known beforehand of one block's levels in one run. The vectors hold 16-bit integers.
#[derive(Clone, Copy)]
pub struct Run<V> {
    /// The sums to start from, which cancel [`WEIGHT_OFFSET`].
    start: V,
    /// Rounded up.
    lengths: V,
    longest: u16,
}

/// Adds each of a block's runs to `runs`.
#[inline(always)]
pub fn prepare<V: Vector>(levels: &[V], runs: &mut Vec<Run<V>>) {
    let low_half = V::splat_bits(0xffff);
    for levels in levels.chunks(RUN_STEPS) {
        let [mut excess, mut low, mut both] = [V::zeroed(); 3];
        for &levels in levels {
            excess = excess.dot_short(levels, V::splat_bits(OFFSETS));
            let sizes = levels.abs_bytes();
            low = low.dot(sizes.and(low_half), sizes);
            both = both.dot(sizes, sizes);
        }
        // These floats are exact, being under 2²⁴. Rounding leaves an integer in a float's low bits.
        let (low, both) = (low.integers_to_floats(), both.integers_to_floats());
        let round_up = V::splat(ROUNDER + 1.0);
        let (low, high) = (low.sqrt() + round_up, (both - low).sqrt() + round_up);
        let lengths = low.and(low_half).xor(high.shift_left(16));
        let longest = cast_slice::<V, u16>(&[lengths]).iter().fold(0, |longest, &length| length.max(longest));
        runs.push(Run { start: excess.negate_shorts(), lengths, longest });
    }
}

/// Adds the products of `depth` steps to `totals`. `runs` go block by block, as `x` does.
#[inline(always)]
pub fn accumulate<V: Vector, const BLOCKS: usize>(
    totals: &mut Tile<V, BLOCKS>,
    (x, runs): (&[V], &[Run<V>]),
    (weights, weight_lengths): (&[f32], &[WeightLengths]),
    depth: usize,
) {
    let count = weight_lengths.len();
    let runs = &runs[..BLOCKS * count];
    for (index, lengths) in weight_lengths.iter().enumerate() {
        let first = index * RUN_STEPS;
        let (x, weights, steps) = (&x[first..], &weights[first * V::PANEL..], RUN_STEPS.min(depth - first));
        let (mut shorts, mut longest) = (Tile::<V, BLOCKS>::new(Layout::of_panel::<V>()), 0);
        for block in 0..BLOCKS {
            let run = &runs[block * count + index];
            shorts.sums[block] = [run.start; _];
            longest = run.longest.max(longest);
        }
        shorts.accumulate(Product::Short, x, depth, weights, steps);

        let largest_bound = u32::from(longest) * lengths.longer;
        if largest_bound >= 1 << 15 {
            let mut overshoot = V::zeroed();
            for block in 0..BLOCKS {
                let mut found = shorts.sums[block][0].abs_shorts();
                for column in 1..V::PANEL {
                    found = found.max_unsigned_shorts(shorts.sums[block][column].abs_shorts());
                }
                let room =
                    runs[block * count + index].lengths.multiply_shorts(V::splat_bits(lengths.negated));
                overshoot = overshoot.max_unsigned_shorts(found.saturating_subtract_shorts(room));
            }
            // Beyond 16 bits, the bounds themselves have wrapped.
            if largest_bound >= 1 << 16 || overshoot.has_any_bit() {
                accumulate_in_32_bits(totals, x, depth, weights, steps);
                continue;
            }
        }
        // This keeps the totals in memory, and so leaves the registers to the run.
        let totals = std::hint::black_box(&mut totals.sums);
        for block in 0..BLOCKS {
            for column in 0..V::PANEL {
                totals[block][column] = totals[block][column].add_shorts(shorts.sums[block][column]);
            }
        }
    }
}

#[cold]
fn accumulate_in_32_bits<V: Vector, const BLOCKS: usize>(
    totals: &mut Tile<V, BLOCKS>,
    x: &[V],
    stride: usize,
    weights: &[f32],
    steps: usize,
) {
    V::run(
        #[inline(always)]
        || {
            let mut tile = Tile::<V, BLOCKS>::new(Layout::of_panel::<V>());
            for block in 0..BLOCKS {
                let mut excess = V::zeroed();
                for &levels in &x[block * stride..][..steps] {
                    excess = excess.dot(levels, V::splat_bits(OFFSETS));
                }
                for column in 0..V::PANEL {
                    tile.sums[block][column] = totals.sums[block][column].subtract_integers(excess);
                }
            }
            tile.accumulate(Product::Narrow, x, stride, weights, steps);
            *totals = tile;
        },
    );
}
