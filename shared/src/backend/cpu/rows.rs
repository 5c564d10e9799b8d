//! Activations, in buffers that each thread reuses.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::vector::Vector;

/// A matrix with a row for each token. A block of `V::LANES` rows is `width` vectors, one for each column.
///
/// The lanes past the last row are computed like any other, and never read.
pub struct Rows<V> {
    pub width: usize,
    pub vectors: Buffer<V>,
}

impl<V: Vector> Rows<V> {
    /// Its values are left from earlier use.
    pub fn new(blocks: usize, width: usize) -> Self {
        Self { width, vectors: Buffer::new(blocks * width) }
    }

    /// Has `fill` write each row, by its number.
    pub fn from_fn(rows: usize, width: usize, mut fill: impl FnMut(usize, &mut [f32])) -> Self {
        let mut matrix = Self::new(rows.div_ceil(V::LANES), width);
        let mut block = Buffer::<f32>::new(V::LANES * width);
        for (index, vectors) in matrix.vectors.chunks_exact_mut(width).enumerate() {
            for (row, values) in (index * V::LANES..).zip(block.chunks_exact_mut(width)) {
                if row < rows { fill(row, values) } else { values.fill(0.0) }
            }
            for (column, lanes) in cast_slice_mut(vectors).chunks_exact_mut(V::LANES).enumerate() {
                for (lane, value) in lanes.iter_mut().enumerate() {
                    *value = block[lane * width + column];
                }
            }
        }
        matrix
    }

    pub fn blocks(&self) -> usize {
        self.vectors.len() / self.width
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        let block = &self.vectors[row / V::LANES * self.width..][..self.width];
        cast_slice(block).chunks_exact(V::LANES).map(move |lanes| lanes[row % V::LANES])
    }
}

/// A cache line, which is aligned for any vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u8; 64]);

thread_local! {
    /// Never more than a pass holds at once. Shortest first.
    static SPARE: RefCell<Vec<Vec<Line>>> = const { RefCell::new(Vec::new()) };
}

#[cfg(test)]
pub fn spare_addresses() -> std::collections::BTreeSet<usize> {
    SPARE.with_borrow(|spare| spare.iter().map(|lines| lines.as_ptr().addr()).collect())
}

/// A slice that is borrowed from the thread's spare memory, and holds whatever was last written there.
pub struct Buffer<T> {
    lines: Vec<Line>,
    length: usize,
    item: PhantomData<T>,
}

impl<T> Buffer<T> {
    pub fn new(length: usize) -> Self {
        let needed = (length * size_of::<T>()).div_ceil(size_of::<Line>());
        let best = SPARE.with_borrow_mut(|spare| {
            let fitting = spare.iter().position(|lines| lines.len() >= needed);
            fitting.map(|at| spare.remove(at)).or_else(|| spare.pop())
        });
        // Doubling bounds the holes that outgrown buffers leave in wasm memory, which never shrinks.
        let lines = best
            .filter(|lines| lines.len() >= needed)
            .unwrap_or_else(|| bytemuck::zeroed_vec(needed.next_power_of_two()));
        Self { lines, length, item: PhantomData }
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        let lines = std::mem::take(&mut self.lines);
        SPARE.with_borrow_mut(|spare| {
            spare.insert(spare.partition_point(|other| other.len() < lines.len()), lines);
        });
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &cast_slice(&self.lines)[..self.length]
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut cast_slice_mut(&mut self.lines)[..self.length]
    }
}
