//! Multi-head attention, with a query in each lane.
#![allow(clippy::needless_range_loop, reason = "constant ranges unroll, and keep a tile in registers")]

use std::ops::Range;

use bytemuck::{cast_slice, pod_read_unaligned};

use super::approximate::exponentials;
use super::rows::{Buffer, Rows};
use super::vector::Vector;

/// Keys, or columns of the values, in a tile. It divides every number of lanes.
const TILE: usize = 4;

/// `spans` are consecutive from row 0. A row of `qkv` is its query, key and value, end to end.
pub fn attention<V: Vector>(qkv: &Rows<V>, spans: &[Range<usize>], head_width: usize) -> Rows<V> {
    let width = qkv.width / 3;
    let mut out = Rows::new(qkv.blocks(), width);
    for span in spans {
        let keys = span.start / TILE * TILE..span.end.next_multiple_of(TILE);
        let mut weights = Buffer::new(2 * keys.len());
        let blocks = span.start / V::LANES..span.end.div_ceil(V::LANES);
        for column in (0..width).step_by(head_width) {
            let (span, keys) = (span.clone(), keys.clone());
            let head = Head { qkv: &qkv.vectors, width, columns: column..column + head_width, span, keys };
            for block in blocks.clone().step_by(2) {
                match blocks.end - block {
                    1 => head.attend::<1>(block, &mut weights, &mut out.vectors),
                    _ => head.attend::<2>(block, &mut weights, &mut out.vectors),
                }
            }
        }
    }
    out
}

/// One head of one sequence.
struct Head<'a, V> {
    qkv: &'a [V],
    /// A third of the width of `qkv`.
    width: usize,
    columns: Range<usize>,
    span: Range<usize>,
    /// The span, rounded out to whole tiles.
    keys: Range<usize>,
}

impl<V: Vector> Head<'_, V> {
    /// Attends from the queries of `BLOCKS` blocks, with room in `weights` for each block's keys.
    fn attend<const BLOCKS: usize>(&self, block: usize, weights: &mut [V], out: &mut [V]) {
        V::run(
            #[inline(always)]
            || self.logits::<BLOCKS>(block, weights),
        );
        let mut rows = [(&[][..], V::zeroed()); BLOCKS];
        for (row, weights) in rows.iter_mut().zip(weights.chunks_exact_mut(self.keys.len())) {
            let weights = &mut weights[self.span.start - self.keys.start..][..self.span.len()];
            let scale = V::run(
                #[inline(always)]
                || V::splat(1.0) / exponentials(weights, (self.columns.len() as f32).sqrt().recip()),
            );
            *row = (weights, scale);
        }
        V::run(
            #[inline(always)]
            || {
                let tiled = self.columns.end - self.columns.len() % TILE;
                for column in (self.columns.start..tiled).step_by(TILE) {
                    self.mix::<BLOCKS, TILE>(block, column, &rows, out);
                }
                for column in tiled..self.columns.end {
                    self.mix::<BLOCKS, 1>(block, column, &rows, out);
                }
            },
        );
    }

    /// Part 0 of a block is its queries, 1 its keys and 2 its values.
    #[inline(always)]
    fn part(&self, block: usize, part: usize) -> &[V] {
        &self.qkv[(3 * block + part) * self.width + self.columns.start..][..self.columns.len()]
    }

    #[inline(always)]
    fn logits<const BLOCKS: usize>(&self, block: usize, logits: &mut [V]) {
        let mut queries = [&[][..]; BLOCKS];
        for row in 0..BLOCKS {
            queries[row] = self.part(block + row, 0);
        }
        for key in self.keys.clone().step_by(TILE) {
            let keys = self.part(key / V::LANES, 1);
            let mut sums = [[V::zeroed(); TILE]; BLOCKS];
            for column in 0..self.columns.len() {
                let keys = &cast_slice::<V, [f32; TILE]>(&keys[column..=column])[key % V::LANES / TILE];
                for at in 0..TILE {
                    for row in 0..BLOCKS {
                        sums[row][at] = sums[row][at] + queries[row][column] * V::splat(keys[at]);
                    }
                }
            }
            for row in 0..BLOCKS {
                logits[row * self.keys.len() + key - self.keys.start..][..TILE].copy_from_slice(&sums[row]);
            }
        }
    }

    /// Writes `COLUMNS` columns of the values' weighted means. A row is a block's weights and their scale.
    #[inline(always)]
    fn mix<const BLOCKS: usize, const COLUMNS: usize>(
        &self,
        block: usize,
        column: usize,
        rows: &[(&[V], V); BLOCKS],
        out: &mut [V],
    ) {
        let values: &[f32] = cast_slice(&self.qkv[2 * self.width + column..]);
        let mut sums = [[V::zeroed(); COLUMNS]; BLOCKS];
        for (index, key) in self.span.clone().enumerate() {
            let start = key / V::LANES * V::LANES * 3 * self.width + key % V::LANES;
            let values = &values[start..][..(COLUMNS - 1) * V::LANES + 1];
            for at in 0..COLUMNS {
                for row in 0..BLOCKS {
                    sums[row][at] = sums[row][at] + rows[row].0[index] * V::splat(values[at * V::LANES]);
                }
            }
        }
        for row in 0..BLOCKS {
            // Lanes before the span are an earlier sequence's. Those after it are written again later.
            let earlier = first_lanes::<V>(self.span.start.saturating_sub((block + row) * V::LANES));
            let out = &mut out[(block + row) * self.width + column..][..COLUMNS];
            for at in 0..COLUMNS {
                let mean = sums[row][at] * rows[row].1;
                out[at] = mean.xor(mean.xor(out[at]).and(earlier));
            }
        }
    }
}

/// A mask of the first `count` lanes.
#[inline(always)]
fn first_lanes<V: Vector>(count: usize) -> V {
    const EDGE: [[u8; 64]; 2] = [[u8::MAX; 64], [0; 64]];
    pod_read_unaligned(&EDGE.as_flattened()[64 - 4 * count..][..size_of::<V>()])
}
