//! A matrix product in bf16 with f32 sums, for AVX-512 BF16: twice the multiplications of f32 in a cycle.
//!
//! The instruction multiplies pairs of neighbours along the summed dimension, so both operands are
//! packed as `u32` pairs.
#![allow(unsafe_code, reason = "SIMD intrinsics, and threads that write disjoint columns")]

use std::arch::x86_64::*;

use rayon::prelude::*;

use super::lanes::vectorised;
use super::product::View;

/// A tile of 8 × 48 sums fills 24 of the 32 registers.
const TILE_ROWS: usize = 8;
const PANEL: usize = 48;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line([u32; PANEL]);

struct SharedOutput(*mut f32);
// SAFETY: each thread writes only the columns of its own panel.
unsafe impl Sync for SharedOutput {}

/// `out += a · b`. The caller has checked that the CPU has the instructions.
pub fn add_product(out: &mut [f32], a: View, b: View) {
    assert!(a.columns == b.rows && out.len() == a.rows * b.columns && super::cpu_has_bf16());
    let pairs = a.columns.div_ceil(2);
    let mut packed = vec![Line([0; PANEL]); a.rows.div_ceil(PANEL) * pairs];
    let by_rows = a.column_step == 1;
    packed.par_chunks_mut(pairs).enumerate().for_each(|(index, panel)| match by_rows {
        true => pack_rows(as_words(panel), a, index * PANEL),
        false => pack_columns(panel, a.t(), index * PANEL),
    });
    let packed = &*as_words(&mut packed);
    let (row_step, pair_step) = if by_rows { (pairs, 1) } else { (1, PANEL) };

    let out = &SharedOutput(out.as_mut_ptr());
    let new_panel = || vec![Line([0; PANEL]); pairs];
    (0..b.columns.div_ceil(PANEL)).into_par_iter().for_each_init(new_panel, |panel, index| {
        let column = index * PANEL;
        pack_columns(panel, b, column);
        for row in (0..a.rows).step_by(TILE_ROWS) {
            let start = row / PANEL * PANEL * pairs + row % PANEL * row_step;
            let size = (TILE_ROWS.min(a.rows - row), PANEL.min(b.columns - column));
            // SAFETY: `packed` is padded to whole panels, and `size` keeps the writes inside `out`.
            unsafe {
                let corner = out.0.add(row * b.columns + column);
                tile(packed[start..].as_ptr(), (row_step, pair_step), panel, corner, b.columns, size);
            }
        }
    });
}

fn as_words(lines: &mut [Line]) -> &mut [u32] {
    // SAFETY: a `Line` is exactly `PANEL` words.
    unsafe { std::slice::from_raw_parts_mut(lines.as_mut_ptr().cast(), lines.len() * PANEL) }
}

/// Rounds two numbers to the nearest bf16.
#[inline(always)]
fn pair(first: f32, second: f32) -> u32 {
    (first.to_bits().wrapping_add(0x8000) >> 16) | (second.to_bits().wrapping_add(0x8000) & 0xffff_0000)
}

#[inline(always)]
fn pack_run(out: &mut [u32], values: &[f32]) {
    let (whole, odd) = values.as_chunks::<2>();
    for (out, [first, second]) in out.iter_mut().zip(whole) {
        *out = pair(*first, *second);
    }
    if let [last] = odd {
        out[whole.len()] = pair(*last, 0.0);
    }
}

/// A panel of rows from `first`, each row's pairs end to end.
fn pack_rows(panel: &mut [u32], from: View, first: usize) {
    vectorised!(for (out, row) in panel.chunks_mut(from.columns.div_ceil(2)).zip(first..from.rows) {
        pack_run(out, &from.values[row * from.row_step..][..from.columns]);
    });
}

/// A panel of columns from `first`, with a line for each pair of rows.
fn pack_columns(panel: &mut [Line], from: View, first: usize) {
    let width = PANEL.min(from.columns - first);
    if from.column_step == 1 {
        let row = |row: usize| match row < from.rows {
            true => &from.values[row * from.row_step + first..][..width],
            false => &[0.0; PANEL][..width],
        };
        return vectorised!(for (index, line) in panel.iter_mut().enumerate() {
            for ((out, upper), lower) in line.0.iter_mut().zip(row(2 * index)).zip(row(2 * index + 1)) {
                *out = pair(*upper, *lower);
            }
        });
    }
    assert_eq!(from.row_step, 1);
    // In blocks, so that the lines being filled stay in the first-level cache.
    const BLOCK: usize = 64;
    vectorised!(for (block, lines) in panel.chunks_mut(BLOCK).enumerate() {
        let rows = 2 * BLOCK * block..from.rows.min(2 * BLOCK * (block + 1));
        let mut run = [0; BLOCK];
        for column in 0..width {
            pack_run(&mut run, &from.values[(first + column) * from.column_step..][rows.clone()]);
            lines.iter_mut().zip(run).for_each(|(line, pair)| line.0[column] = pair);
        }
    });
}

/// # Safety
/// `a` must hold `TILE_ROWS × b.len()` pairs at the given steps, and `out` `rows × columns` numbers.
#[target_feature(enable = "avx512f,avx512bf16")]
unsafe fn tile(
    a: *const u32,
    (row_step, pair_step): (usize, usize),
    b: &[Line],
    out: *mut f32,
    out_step: usize,
    (rows, columns): (usize, usize),
) {
    // SAFETY: by the contract above; masked lanes touch no memory.
    unsafe {
        for row in 0..rows {
            (0..3).for_each(|part| {
                _mm_prefetch::<_MM_HINT_T1>(out.wrapping_add(row * out_step + 16 * part).cast())
            });
        }
        let mut sums = [[_mm512_setzero_ps(); 3]; TILE_ROWS];
        for (index, line) in b.iter().enumerate() {
            let parts: [__m512bh; 3] = std::mem::transmute(*line);
            for (row, sums) in sums.iter_mut().enumerate() {
                let pair = _mm512_set1_epi32(*a.add(index * pair_step + row * row_step) as i32);
                for (sum, part) in sums.iter_mut().zip(parts) {
                    *sum = _mm512_dpbf16_ps(*sum, std::mem::transmute::<__m512i, __m512bh>(pair), part);
                }
            }
        }
        let live = (1u64 << columns) - 1;
        for (row, sums) in sums.into_iter().enumerate() {
            for (part, sum) in sums.into_iter().enumerate() {
                let mask = if row < rows { (live >> (16 * part)) as u16 } else { 0 };
                let at = out.wrapping_add(row * out_step + 16 * part);
                _mm512_mask_storeu_ps(at, mask, _mm512_add_ps(_mm512_maskz_loadu_ps(mask, at), sum));
            }
        }
    }
}
