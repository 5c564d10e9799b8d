//! A matrix product in 16-bit integers, of which AVX2 multiplies twice as many in a cycle as of f32.
//!
//! Each row of `a` and column of `b` is scaled to the length [`LENGTH`] and rounded. By Cauchy and
//! Schwarz no sum can then overflow, and an element is off by about 10⁻⁵ of its vector's length.
//! The instruction multiplies neighbours along the summed dimension, so they are packed in pairs.
#![allow(unsafe_code, reason = "SIMD intrinsics, and threads that write disjoint columns")]

use std::arch::x86_64::*;

use rayon::prelude::*;

use super::lanes::{self, vectorised};
use super::product::View;

const LENGTH: f32 = 32_000.0;
/// A tile of 6 × 16 sums fills 12 of the 16 registers.
const ROWS: usize = 6;
const COLUMNS: usize = 16;
/// The vectors that one task packs: a whole number of tiles either way.
const BLOCK: usize = 48;

/// Up to [`BLOCK`] vectors, in panels of `N` with a line for each pair of elements.
struct Block<const N: usize> {
    lines: Vec<[u32; N]>,
    /// What one unit of each vector is worth.
    scales: [f32; BLOCK],
}

struct SharedOutput(*mut f32);
// SAFETY: each task writes only the columns of its own block.
unsafe impl Sync for SharedOutput {}

/// With AVX-512, f32 is as fast.
pub fn pays() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && !is_x86_feature_detected!("avx512f")
}

/// `out += a · b`, on every core.
pub fn add_product(out: &mut [f32], a: View, b: View) {
    assert!(a.columns == b.rows && out.len() == a.rows * b.columns && pays());
    let (pairs, out) = (a.columns.div_ceil(2), &SharedOutput(out.as_mut_ptr()));
    let starts = |count: usize| (0..count).into_par_iter().step_by(BLOCK).with_max_len(1);
    let left: Vec<Block<ROWS>> = starts(a.rows).map(|first| Block::pack(a, first)).collect();
    starts(b.columns).for_each(|first| {
        let right = Block::<COLUMNS>::pack(b.t(), first);
        for (row, (a_lines, a_scales)) in
            (0..a.rows).step_by(ROWS).zip(left.iter().flat_map(|block| block.panels(pairs)))
        {
            for (column, (b_lines, b_scales)) in (first..b.columns).step_by(COLUMNS).zip(right.panels(pairs))
            {
                let size = (ROWS.min(a.rows - row), COLUMNS.min(b.columns - column));
                // SAFETY: the CPU has the instructions, and `size` keeps the tile inside `out`.
                unsafe {
                    let corner = out.0.add(row * b.columns + column);
                    add_tile((a_lines, a_scales), (b_lines, b_scales), corner, b.columns, size);
                }
            }
        }
    });
}

impl<const N: usize> Block<N> {
    /// Packs the rows of `from` that start at `first`.
    fn pack(from: View, first: usize) -> Self {
        let mut block =
            Self { lines: vec![[0; N]; BLOCK / N * from.columns.div_ceil(2)], scales: [0.0; BLOCK] };
        let rows = first..from.rows.min(first + BLOCK);
        match (from.row_step, from.column_step) {
            (_, 1) => vectorised!(block.fill_along(from, rows)),
            (1, _) => vectorised!(block.fill_across(from, rows)),
            _ => unreachable!("a view is dense in one direction"),
        }
        block
    }

    #[inline(always)]
    fn fill_along(&mut self, from: View, rows: std::ops::Range<usize>) {
        let pairs = from.columns.div_ceil(2);
        let mut words = vec![0; pairs];
        for (at, row) in rows.enumerate() {
            let values = &from.values[row * from.row_step..][..from.columns];
            self.scales[at] = scale(lanes::dot(values, values));
            let (gain, (whole, odd)) = (self.scales[at].recip(), values.as_chunks::<2>());
            for (word, [first, second]) in words.iter_mut().zip(whole) {
                *word = pair(first * gain, second * gain);
            }
            if let [last] = odd {
                words[whole.len()] = pair(last * gain, 0.0);
            }
            for (line, word) in self.lines[at / N * pairs..].iter_mut().zip(&words) {
                line[at % N] = *word;
            }
        }
    }

    #[inline(always)]
    fn fill_across(&mut self, from: View, rows: std::ops::Range<usize>) {
        let pairs = from.columns.div_ceil(2);
        // A copy, since the source's stride would crowd into a few sets of the cache.
        let mut copy = vec![[0f32; BLOCK]; 2 * pairs];
        for (column, values) in copy[..from.columns].iter_mut().enumerate() {
            let source = &from.values[column * from.column_step..][rows.clone()];
            match source.first_chunk() {
                Some(whole) => *values = *whole,
                None => values[..source.len()].copy_from_slice(source),
            }
        }
        let mut squares = [0.0; BLOCK];
        for values in &copy {
            for (square, value) in squares.iter_mut().zip(values) {
                *square += value * value;
            }
        }
        self.scales = squares.map(scale);
        let gains = self.scales.map(f32::recip);
        for (index, [first, second]) in copy.as_chunks::<2>().0.iter().enumerate() {
            let mut words = [0; BLOCK];
            for (at, word) in words.iter_mut().enumerate() {
                *word = pair(first[at] * gains[at], second[at] * gains[at]);
            }
            for (panel, line) in words.as_chunks::<N>().0.iter().enumerate() {
                self.lines[panel * pairs + index] = *line;
            }
        }
    }

    fn panels(&self, pairs: usize) -> impl Iterator<Item = (&[[u32; N]], &[f32; N])> {
        self.lines.chunks(pairs).zip(self.scales.as_chunks().0)
    }
}

/// The small term covers squares that underflowed. A length that is not finite stays so, and shows in the product.
#[inline(always)]
fn scale(squares: f32) -> f32 {
    (squares + 1e-28).sqrt() / LENGTH
}

#[inline(always)]
fn pair(first: f32, second: f32) -> u32 {
    ((first + lanes::ROUNDER).to_bits() & 0xffff) | ((second + lanes::ROUNDER).to_bits() << 16)
}

/// # Safety
/// `out` must hold `rows` rows of `columns` numbers, `out_step` apart, that no other thread uses.
#[target_feature(enable = "avx2,fma")]
unsafe fn add_tile(
    (a, a_scales): (&[[u32; ROWS]], &[f32; ROWS]),
    (b, b_scales): (&[[u32; COLUMNS]], &[f32; COLUMNS]),
    out: *mut f32,
    out_step: usize,
    (rows, columns): (usize, usize),
) {
    for row in 0..rows {
        _mm_prefetch::<_MM_HINT_T0>(out.wrapping_add(row * out_step + COLUMNS - 1).cast());
    }
    let mut sums = [[_mm256_setzero_si256(); 2]; ROWS];
    for (a, b) in a.iter().zip(b) {
        let halves: [__m256i; 2] = bytemuck::cast(*b);
        for (sums, &word) in sums.iter_mut().zip(a) {
            let word = _mm256_set1_epi32(word as i32);
            for (sum, half) in sums.iter_mut().zip(halves) {
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(word, half));
            }
        }
    }
    let sums: [[i32; COLUMNS]; ROWS] = bytemuck::cast(sums);
    for (row, (sums, a_scale)) in sums.iter().zip(a_scales).take(rows).enumerate() {
        let terms: [f32; COLUMNS] = std::array::from_fn(|at| sums[at] as f32 * a_scale * b_scales[at]);
        // SAFETY: by the contract above.
        let out = unsafe { std::slice::from_raw_parts_mut(out.add(row * out_step), columns) };
        match out.first_chunk_mut::<COLUMNS>() {
            Some(whole) => *whole = std::array::from_fn(|at| whole[at] + terms[at]),
            None => lanes::add_scaled(out, &terms, 1.0),
        }
    }
}
