//! Linear layers: the matrix product and what follows it.

use bytemuck::cast_slice;
use half::f16;

use super::approximate::gelu;
use super::pack::{PackedLinear, PackedWeights};
use super::quantise::{Tokens, quantise, words};
use super::rows::{Buffer, Rows};
use super::short_sums::{self, RUN_STEPS, Run, WeightLengths};
use super::tile::{Layout, Product, Tile};
use super::vector::Vector;
use crate::model::Activation;

/// Tokens that meet the weights together: few enough for their levels to stay in the nearest caches.
const STRIP_TOKENS: usize = 96;

/// `activation(x · Wᵀ + bias)`.
pub fn linear<V: Vector>(x: &Rows<V>, layer: &PackedLinear, activation: Activation) -> Rows<V> {
    let mut out = Rows::new(x.blocks(), layer.outputs);
    let strip = STRIP_TOKENS / V::LANES;
    let strips = x.vectors.chunks(strip * x.width).zip(out.vectors.chunks_mut(strip * layer.outputs));
    for (inputs, out) in strips {
        multiply_strip(inputs, x.width, layer, out);
        if activation == Activation::Gelu {
            V::run(
                #[inline(always)]
                || gelu(out),
            );
        }
    }
    out
}

fn multiply_strip<V: Vector>(x: &[V], width: usize, layer: &PackedLinear, out: &mut [V]) {
    let mut tokens = [Tokens { scale: V::zeroed(), start: V::zeroed() }; STRIP_TOKENS / 4];
    let tokens = &mut tokens[..x.len() / width];
    match &layer.weights {
        PackedWeights::Narrow { words: weights, shifts_and_gains, lengths } => {
            let depth = shifts_and_gains.len() * words::<V>();
            let mut levels = Buffer::new(tokens.len() * depth);
            for ((x, levels), tokens) in x.chunks(width).zip(levels.chunks_mut(depth)).zip(&mut *tokens) {
                *tokens = V::run(
                    #[inline(always)]
                    || quantise(x, shifts_and_gains, levels),
                );
            }
            if const { V::SHORT_SUMS } {
                let mut runs = Vec::with_capacity(tokens.len() * depth.div_ceil(RUN_STEPS));
                V::run(
                    #[inline(always)]
                    || {
                        for levels in levels.chunks(depth) {
                            short_sums::prepare(levels, &mut runs);
                        }
                    },
                );
                let panels = weights.chunks(depth * V::PANEL).zip(lengths.chunks(depth.div_ceil(RUN_STEPS)));
                for (index, (panel, lengths)) in panels.enumerate() {
                    let strip = Strip::<V, SHORT> { x: &levels, depth, tokens, layer, runs: &runs, lengths };
                    strip.multiply_panel(index * V::PANEL, cast_slice(panel), out);
                }
                return;
            }
            let strip = Strip::<V, NARROW> { x: &levels, depth, tokens, layer, runs: &[], lengths: &[] };
            let mut widened = Buffer::new(if V::WIDENS { depth * V::PANEL } else { 0 });
            for (index, panel) in weights.chunks(shifts_and_gains.len() * V::PANEL).enumerate() {
                let panel = if V::WIDENS { widen_bytes(panel, &mut widened) } else { panel };
                strip.multiply_panel(index * V::PANEL, cast_slice(panel), out);
            }
        }
        PackedWeights::Wide(weights) => {
            let strip = Strip::<V, FLOAT> { x, depth: width, tokens, layer, runs: &[], lengths: &[] };
            let mut widened = Buffer::new(width * V::PANEL);
            for (index, panel) in weights.chunks(width * V::PANEL).enumerate() {
                let panel = V::run(
                    #[inline(always)]
                    || widen_floats(panel, &mut widened),
                );
                strip.multiply_panel(index * V::PANEL, panel, out);
            }
        }
    }
}

/// Moves the even bytes of each word to the first half and the odd ones to the second, as 16-bit integers.
/// Doing so a panel at a time costs little beside its products, and halves the weights' memory.
fn widen_bytes<'a>(panel: &[u32], widened: &'a mut [u32]) -> &'a [u32] {
    let (even, odd) = widened.split_at_mut(panel.len());
    for ((even, odd), word) in even.iter_mut().zip(odd).zip(panel) {
        (*even, *odd) = (word & 0x00ff_00ff, word >> 8 & 0x00ff_00ff);
    }
    widened
}

/// Exact for finite values, which are all that a bundle holds. Unlike `half`'s, it vectorises everywhere.
#[inline(always)]
fn widen_floats<'a>(panel: &[f16], widened: &'a mut [f32]) -> &'a [f32] {
    const EXPONENT_GAP: f32 = (1u128 << 112) as f32;
    for (wide, weight) in widened.iter_mut().zip(panel) {
        let moved = (i32::from(weight.to_bits() as i16) << 13) as u32 & 0x8fff_ffff;
        *wide = f32::from_bits(moved) * EXPONENT_GAP;
    }
    widened
}

const FLOAT: u8 = Product::Float as u8;
const NARROW: u8 = Product::Narrow as u8;
const SHORT: u8 = Product::Short as u8;

/// Blocks of `depth` vectors each: floats for a `FLOAT` product, or else levels.
struct Strip<'a, V, const PRODUCT: u8> {
    x: &'a [V],
    depth: usize,
    tokens: &'a [Tokens<V>],
    layer: &'a PackedLinear,
    /// For a `SHORT` product: every block's runs, and the lengths of the panel at hand.
    runs: &'a [Run<V>],
    lengths: &'a [WeightLengths],
}

impl<V: Vector, const PRODUCT: u8> Strip<'_, V, PRODUCT> {
    /// Computes the outputs from `first` on, whose weights are `panel`, for every block.
    fn multiply_panel(&self, first: usize, panel: &[f32], out: &mut [V]) {
        for block in (0..self.tokens.len()).step_by(V::TILE_BLOCKS) {
            match self.tokens.len() - block {
                4.. if const { V::TILE_BLOCKS >= 4 } => self.tile::<4>(block, first, panel, out),
                3.. if const { V::TILE_BLOCKS >= 3 } => self.tile::<3>(block, first, panel, out),
                2.. if const { V::TILE_BLOCKS >= 2 } => self.tile::<2>(block, first, panel, out),
                _ => self.tile::<1>(block, first, panel, out),
            }
        }
    }

    #[inline(always)]
    fn tile<const BLOCKS: usize>(&self, block: usize, first: usize, panel: &[f32], out: &mut [V]) {
        V::run(
            #[inline(always)]
            || {
                let tokens = &self.tokens[block..][..BLOCKS];
                let (mut tile, x) =
                    (Tile::<V, BLOCKS>::new(Layout::of_panel::<V>()), &self.x[block * self.depth..]);
                if PRODUCT == SHORT {
                    let runs = &self.runs[block * self.lengths.len()..];
                    short_sums::accumulate(&mut tile, (x, runs), (panel, self.lengths), self.depth);
                } else {
                    for (sums, tokens) in tile.sums.iter_mut().zip(tokens) {
                        *sums = [tokens.start; _];
                    }
                    tile.accumulate(
                        if PRODUCT == NARROW { Product::Narrow } else { Product::Float },
                        x,
                        self.depth,
                        panel,
                        self.depth,
                    );
                }

                let (outputs, finish) = (self.layer.outputs, &self.layer.finish[first..][..V::PANEL]);
                for (row, (sums, tokens)) in tile.sums.iter().zip(tokens).enumerate() {
                    let out = &mut out[(block + row) * outputs..][first..outputs];
                    for (column, &[scale, bias]) in finish.iter().enumerate() {
                        let mut sum = sums[column];
                        if PRODUCT != FLOAT {
                            sum = sum.integers_to_floats() * tokens.scale * V::splat(scale);
                        }
                        if let Some(out) = out.get_mut(column) {
                            *out = sum + V::splat(bias);
                        }
                    }
                }
            },
        );
    }
}
