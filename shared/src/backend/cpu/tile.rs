//! The innermost loop of every matrix product.
#![allow(unsafe_code, reason = "the loop checks its bounds once, before it starts")]
#![allow(clippy::needless_range_loop, reason = "constant ranges unroll, and keep a tile in registers")]

use super::vector::Vector;

const MOST_COLUMNS: usize = 8;
/// In words. Narrow weights are used faster than the hardware fetches them of its own accord.
const PREFETCH_DISTANCE: usize = 1024;

/// Where a tile finds its weights: a word for each step and column. Each field must be a constant.
#[derive(Clone, Copy)]
pub struct Layout {
    pub columns: usize,
    pub step_stride: usize,
    pub column_stride: usize,
}

impl Layout {
    pub const fn of_panel<V: Vector>() -> Self {
        Self { columns: V::PANEL, step_stride: V::PANEL, column_stride: 1 }
    }
}

/// How a tile multiplies. It must be a constant too.
#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    Float,
    /// By [`Vector::dot`].
    Narrow,
    /// By [`Vector::dot_short`].
    Short,
}

/// Sums for `BLOCKS` blocks of tokens by a few columns, which live in registers.
pub struct Tile<V, const BLOCKS: usize> {
    pub sums: [[V; MOST_COLUMNS]; BLOCKS],
    layout: Layout,
}

impl<V: Vector, const BLOCKS: usize> Tile<V, BLOCKS> {
    #[inline(always)]
    pub fn new(layout: Layout) -> Self {
        Self { sums: [[V::zeroed(); MOST_COLUMNS]; BLOCKS], layout }
    }

    /// Adds the products of `steps` inputs, in order.
    /// Each block's inputs start `stride` after the last one's.
    #[inline(always)]
    pub fn accumulate(&mut self, product: Product, x: &[V], stride: usize, weights: &[f32], steps: usize) {
        let Layout { columns, step_stride, column_stride } = self.layout;
        assert!(steps > 0 && x.len() >= (BLOCKS - 1) * stride + steps);
        assert!(weights.len() > (steps - 1) * step_stride + (columns - 1) * column_stride);
        for step in 0..steps {
            let mut inputs = [V::zeroed(); BLOCKS];
            for block in 0..BLOCKS {
                // SAFETY: by the first assertion.
                inputs[block] = unsafe { *x.get_unchecked(block * stride + step) };
            }
            if product != Product::Float {
                V::prefetch(weights.as_ptr().wrapping_add(step * step_stride + PREFETCH_DISTANCE));
            }
            for column in 0..columns {
                // SAFETY: by the second assertion.
                let weight =
                    V::splat(unsafe { *weights.get_unchecked(step * step_stride + column * column_stride) });
                for block in 0..BLOCKS {
                    let (sum, input) = (&mut self.sums[block][column], inputs[block]);
                    *sum = match product {
                        Product::Float => *sum + input * weight,
                        Product::Narrow => sum.dot(input, weight),
                        Product::Short => sum.dot_short(input, weight),
                    };
                }
            }
        }
    }
}
