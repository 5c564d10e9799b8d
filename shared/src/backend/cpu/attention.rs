//! Multi-head attention, with a query in each lane.

use std::ops::Range;

use bytemuck::{cast_slice, pod_read_unaligned};

use super::approximate::exponentials;
use super::rows::{Buffer, Rows};
use super::tile::{Layout, Product, Tile};
use super::vector::Vector;

/// Keys, or columns of the values, in a tile. It divides every number of lanes.
const TILE: usize = 4;

/// `spans` are consecutive from row 0. A row of `qkv` is its query, key and value, end to end.
pub fn attention<V: Vector>(
    qkv: &Rows<V>,
    spans: &[Range<usize>],
    head_width: usize,
    reach: Option<usize>,
) -> Rows<V> {
    let width = qkv.width / 3;
    let mut out = Rows::new(qkv.blocks(), width);
    for span in spans {
        let keys = span.start / TILE * TILE..span.end.next_multiple_of(TILE);
        let mut weights = Buffer::new(2 * keys.len());
        let blocks = span.start / V::LANES..span.end.div_ceil(V::LANES);
        let reach = reach.filter(|reach| reach + 1 < span.len());
        for column in (0..width).step_by(head_width) {
            let (span, keys) = (span.clone(), keys.clone());
            let head =
                Head { qkv: &qkv.vectors, width, columns: column..column + head_width, span, keys, reach };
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
    /// How far a query sees, if that hides any of the span from it.
    reach: Option<usize>,
}

impl<V: Vector> Head<'_, V> {
    /// Attends from the queries of `BLOCKS` blocks, with room in `weights` for each block's keys.
    fn attend<const BLOCKS: usize>(&self, block: usize, weights: &mut [V], out: &mut [V]) {
        V::run(
            #[inline(always)]
            || self.logits::<BLOCKS>(block, weights),
        );
        if let Some(reach) = self.reach {
            V::run(
                #[inline(always)]
                || self.hide_far_keys(block, reach, &mut weights[..BLOCKS * self.keys.len()]),
            );
        }
        let mut totals = [V::zeroed(); BLOCKS];
        for (total, logits) in totals.iter_mut().zip(weights.chunks_exact_mut(self.keys.len())) {
            let logits = &mut logits[self.span.start - self.keys.start..][..self.span.len()];
            *total = V::run(
                #[inline(always)]
                || exponentials(logits, (self.columns.len() as f32).sqrt().recip()),
            );
        }
        V::run(
            #[inline(always)]
            || {
                let tiled = self.columns.end - self.columns.len() % TILE;
                for column in (self.columns.start..tiled).step_by(TILE) {
                    self.mix::<BLOCKS, TILE>(block, column, weights, &totals, out);
                }
                for column in tiled..self.columns.end {
                    self.mix::<BLOCKS, 1>(block, column, weights, &totals, out);
                }
            },
        );
    }

    /// Part 0 of a row is its query, 1 its key and 2 its value. The result starts at `column` of the
    /// part, and goes on to the next column every `V::LANES` floats.
    #[inline(always)]
    fn part(&self, row: usize, part: usize, column: usize) -> &[f32] {
        let vector = (row / V::LANES * 3 + part) * self.width + column;
        &cast_slice(self.qkv)[vector * V::LANES + row % V::LANES..]
    }

    #[inline(always)]
    fn logits<const BLOCKS: usize>(&self, block: usize, logits: &mut [V]) {
        let queries = &self.qkv[block * 3 * self.width + self.columns.start..];
        for key in self.keys.clone().step_by(TILE) {
            let mut tile =
                Tile::<V, BLOCKS>::new(Layout { columns: TILE, step_stride: V::LANES, column_stride: 1 });
            let keys = self.part(key, 1, self.columns.start);
            tile.accumulate(Product::Float, queries, 3 * self.width, keys, self.columns.len());
            for (row, sums) in tile.sums.iter().enumerate() {
                logits[row * self.keys.len() + key - self.keys.start..][..TILE]
                    .copy_from_slice(&sums[..TILE]);
            }
        }
    }

    /// Lowers the logits of keys out of reach until they have no weight. Skipping those keys instead would make a
    /// query's sums depend on which others share its block.
    #[inline(always)]
    fn hide_far_keys(&self, block: usize, reach: usize, logits: &mut [V]) {
        let lanes: [f32; 16] = std::array::from_fn(|lane| lane as f32);
        let lanes: V = pod_read_unaligned(cast_slice(&lanes[..V::LANES]));
        for (block, logits) in (block..).zip(logits.chunks_exact_mut(self.keys.len())) {
            let queries = lanes + V::splat((block * V::LANES) as f32);
            for (key, logit) in self.keys.clone().zip(logits) {
                let excess = (queries - V::splat(key as f32)).abs() - V::splat(reach as f32);
                *logit = *logit - excess.max(V::zeroed()) * V::splat(1e30);
            }
        }
    }

    /// Writes `COLUMNS` columns of the values' weighted means.
    #[inline(always)]
    fn mix<const BLOCKS: usize, const COLUMNS: usize>(
        &self,
        block: usize,
        column: usize,
        weights: &[V],
        totals: &[V; BLOCKS],
        out: &mut [V],
    ) {
        let mut tile =
            Tile::<V, BLOCKS>::new(Layout { columns: COLUMNS, step_stride: 1, column_stride: V::LANES });
        let mut key = self.span.start;
        while key < self.span.end {
            let in_block = (V::LANES - key % V::LANES).min(self.span.end - key);
            let weights = &weights[key - self.keys.start..];
            tile.accumulate(Product::Float, weights, self.keys.len(), self.part(key, 2, column), in_block);
            key += in_block;
        }
        for (row, (sums, &total)) in tile.sums.iter().zip(totals).enumerate() {
            // Lanes before the span are an earlier sequence's. Those after it are written again later.
            let earlier = first_lanes::<V>(self.span.start.saturating_sub((block + row) * V::LANES));
            let scale = V::splat(1.0) / total;
            for (out, &sum) in out[(block + row) * self.width + column..][..COLUMNS].iter_mut().zip(sums) {
                let mean = sum * scale;
                *out = mean.xor(mean.xor(*out).and(earlier));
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
