//! A matrix product in 16-bit integers, of which x86 multiplies twice as many in a cycle as of f32.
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

/// A panel's lines and scales.
type Panel<'a, const N: usize> = (&'a [[u32; N]], &'a [f32; N]);

/// `out`, the distance between its rows, and how many rows and columns of the tile it has.
type Corner = (*mut f32, usize, (usize, usize));

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kernel {
    Avx2,
    Avx512Vnni,
}

impl Kernel {
    pub fn is_supported(self) -> bool {
        match self {
            Self::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
            Self::Avx512Vnni => is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni"),
        }
    }

    /// The one that is faster than f32 here: that of the CPU's widest vectors.
    pub fn best() -> Option<Self> {
        let widest = if is_x86_feature_detected!("avx512f") { Self::Avx512Vnni } else { Self::Avx2 };
        widest.is_supported().then_some(widest)
    }

    /// `out += a · b`, on every core.
    pub fn add_product(self, out: &mut [f32], a: View, b: View) {
        assert!(a.columns == b.rows && out.len() == a.rows * b.columns && self.is_supported());
        // SAFETY: by the assertion.
        unsafe {
            match self {
                Self::Avx2 => add_tiles(out, a, b, add_avx2_tile),
                Self::Avx512Vnni => add_tiles(out, a, b, add_avx512_tile),
            }
        }
    }
}

/// # Safety
/// The CPU must have the instructions of `add_tile`, and `out` the shape of the product.
unsafe fn add_tiles<const ROWS: usize, const COLUMNS: usize>(
    out: &mut [f32],
    a: View,
    b: View,
    add_tile: unsafe fn(Panel<ROWS>, Panel<COLUMNS>, Corner),
) {
    let (pairs, out) = (a.columns.div_ceil(2), &SharedOutput(out.as_mut_ptr()));
    let starts = |count: usize| (0..count).into_par_iter().step_by(BLOCK).with_max_len(1);
    let left: Vec<Block<ROWS>> = starts(a.rows).map(|first| Block::pack(a, first)).collect();
    starts(b.columns).for_each(|first| {
        let right = Block::<COLUMNS>::pack(b.t(), first);
        let rows = (0..a.rows).step_by(ROWS).zip(left.iter().flat_map(|block| block.panels(pairs)));
        for (row, a_panel) in rows {
            for (column, b_panel) in (first..b.columns).step_by(COLUMNS).zip(right.panels(pairs)) {
                let size = (ROWS.min(a.rows - row), COLUMNS.min(b.columns - column));
                // SAFETY: `size` keeps the tile inside `out`.
                unsafe { add_tile(a_panel, b_panel, (out.0.add(row * b.columns + column), b.columns, size)) }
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

    fn panels(&self, pairs: usize) -> impl Iterator<Item = Panel<'_, N>> {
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

/// Its sums fill 12 of the 16 registers. Safe where [`add_sums`] is.
#[target_feature(enable = "avx2,fma")]
unsafe fn add_avx2_tile(a: Panel<6>, b: Panel<16>, corner: Corner) {
    prefetch(corner);
    let mut sums = [[_mm256_setzero_si256(); 2]; 6];
    for (a, b) in a.0.iter().zip(b.0) {
        let parts: [__m256i; 2] = bytemuck::cast(*b);
        for (sums, &word) in sums.iter_mut().zip(a) {
            let word = _mm256_set1_epi32(word as i32);
            for (sum, part) in sums.iter_mut().zip(parts) {
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(word, part));
            }
        }
    }
    // SAFETY: passed on to the caller.
    unsafe { add_sums(&bytemuck::cast(sums), a.1, b.1, corner) }
}

/// Its sums fill 24 of the 32 registers. Safe where [`add_sums`] is.
#[target_feature(enable = "avx512f,avx512vnni")]
unsafe fn add_avx512_tile(a: Panel<8>, b: Panel<48>, corner: Corner) {
    prefetch(corner);
    let mut sums = [[_mm512_setzero_si512(); 3]; 8];
    for (a, b) in a.0.iter().zip(b.0) {
        // SAFETY: both arrays are plain integers of one size.
        let parts: [__m512i; 3] = unsafe { std::mem::transmute(*b) };
        for (sums, &word) in sums.iter_mut().zip(a) {
            let word = _mm512_set1_epi32(word as i32);
            for (sum, part) in sums.iter_mut().zip(parts) {
                *sum = _mm512_dpwssd_epi32(*sum, word, part);
            }
        }
    }
    // SAFETY: both arrays are plain integers of one size, and the rest is passed on to the caller.
    unsafe { add_sums(&std::mem::transmute::<[[__m512i; 3]; 8], [[i32; 48]; 8]>(sums), a.1, b.1, corner) }
}

#[inline(always)]
fn prefetch((out, out_step, (rows, columns)): Corner) {
    for row in 0..rows {
        for column in (0..columns).rev().step_by(16) {
            // SAFETY: a prefetch reads nothing.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(out.wrapping_add(row * out_step + column).cast()) };
        }
    }
}

/// # Safety
/// `out` must hold `rows` rows of `columns` numbers, `out_step` apart, that no other thread uses.
#[inline(always)]
unsafe fn add_sums<const ROWS: usize, const COLUMNS: usize>(
    sums: &[[i32; COLUMNS]; ROWS],
    a_scales: &[f32; ROWS],
    b_scales: &[f32; COLUMNS],
    (out, out_step, (rows, columns)): Corner,
) {
    for (row, (sums, a_scale)) in sums.iter().zip(a_scales).take(rows).enumerate() {
        let mut terms = [0.0; COLUMNS];
        for (at, term) in terms.iter_mut().enumerate() {
            *term = sums[at] as f32 * a_scale * b_scales[at];
        }
        // SAFETY: by the contract above.
        let out = unsafe { std::slice::from_raw_parts_mut(out.add(row * out_step), columns) };
        match out.first_chunk_mut::<COLUMNS>() {
            Some(whole) => lanes::add_scaled(whole, &terms, 1.0),
            None => lanes::add_scaled(out, &terms, 1.0),
        }
    }
}
