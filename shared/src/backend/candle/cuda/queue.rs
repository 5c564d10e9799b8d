//! Asking a card for work, without ever waiting for it.
#![allow(unsafe_code, reason = "kernels and cuBLAS take addresses")]

use bytemuck::Pod;

use super::buffer::Buffer;
use super::card::{Card, Format, Launch, Matrices, Product};
use crate::Result;
use crate::backend::candle::dropout::Mask;
use crate::backend::candle::{Parameter, Precision};

pub const WARP: usize = 32;
/// The rows that one thread takes in a kernel that gives it a column. The kernels have the same constant.
pub const STRIP: usize = 8;
const COLUMNS_PER_BLOCK: usize = 128;
/// f16 would flush small gradients to zero, so the backward pass works on this multiple of them.
const F16_GRADIENT_SCALE: f32 = 4096.0;

#[derive(Clone, Copy)]
pub struct Queue {
    pub card: &'static dyn Card,
    /// Of products' operands.
    pub format: Format,
}

/// The blocks of a launch, and the threads of each.
pub struct Grid {
    pub blocks: [usize; 2],
    pub threads: usize,
}

impl Grid {
    pub fn line(blocks: usize, threads: usize) -> Self {
        Self { blocks: [blocks, 1], threads }
    }

    /// A thread for each column of each row, or strip of rows.
    pub fn columns(rows: usize, width: usize) -> Self {
        Self { blocks: [rows, width.div_ceil(COLUMNS_PER_BLOCK)], threads: COLUMNS_PER_BLOCK }
    }

    /// For kernels that call `add_rows`.
    pub fn sums(count: usize, width: usize) -> Self {
        Self { blocks: [count, width.div_ceil(WARP)], threads: 8 * WARP }
    }
}

/// Dense matrices of one shape that lie end to end, each a row at a time.
#[derive(Clone, Copy)]
pub struct View<'a> {
    buffer: &'a Buffer,
    stored: [usize; 2],
    transposed: bool,
}

impl<'a> View<'a> {
    pub fn new(buffer: &'a Buffer, rows: usize, columns: usize) -> Self {
        Self { buffer, stored: [rows, columns], transposed: false }
    }

    pub fn t(self) -> Self {
        Self { transposed: !self.transposed, ..self }
    }

    /// How many matrices there are, and their rows and columns.
    fn shape(&self) -> [usize; 3] {
        let [rows, columns] = self.stored;
        let count = self.buffer.size() / (rows * columns);
        if self.transposed { [count, columns, rows] } else { [count, rows, columns] }
    }

    /// To cuBLAS, the same memory holds the transposes.
    fn for_cublas(&self) -> Matrices {
        let (&Buffer { span, format, .. }, [rows, columns]) = (self.buffer, self.stored);
        let (stride, leading) = ((rows * columns) as i64, columns as i32);
        Matrices { span, stride, leading, format, transposed: self.transposed }
    }
}

impl Queue {
    pub fn new(card: &'static dyn Card, precision: Precision) -> Self {
        Self { card, format: precision.fused_format(card.capability()) }
    }

    pub fn gradient_scale(self) -> f32 {
        if self.format == Format::F16 { F16_GRADIENT_SCALE } else { 1.0 }
    }

    pub fn floats(self, count: usize) -> Result<Buffer> {
        Buffer::empty(self.card, count, Format::F32)
    }

    pub fn operands(self, count: usize) -> Result<Buffer> {
        Buffer::empty(self.card, count, self.format)
    }

    pub fn value(self, parameter: &Parameter) -> Result<Buffer> {
        Buffer::of(self.card, parameter.value())
    }

    /// `None` if it is frozen.
    pub fn gradient(self, parameter: &Parameter) -> Result<Option<Buffer>> {
        parameter.gradient().map(|gradient| Buffer::of(self.card, gradient)).transpose()
    }

    pub fn launch(self, kernel: &'static str, grid: Grid, arguments: &[&dyn Argument]) -> Result<()> {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.bytes()).collect();
        let (threads, grid) = (grid.threads as u32, grid.blocks.map(|blocks| blocks as u32));
        // SAFETY: the buffers are borrowed, and the emulator checks every access of every launch in this module.
        unsafe {
            self.card.launch(&Launch { kernel, format: self.format, grid, threads, arguments: &arguments })
        }
    }

    /// `out = factor × a · b + kept × out`.
    pub fn multiply(self, out: &Buffer, a: View, b: View, factor: f32, kept: f32) -> Result<()> {
        let ([count, rows, inner], [.., columns]) = (a.shape(), b.shape());
        assert!(b.shape() == [count, inner, columns] && out.size() == count * rows * columns);
        let [m, n, k, count] = [columns, rows, inner, count].map(|size| size as i32);
        let [a, b, c] = [b, a, View::new(out, rows, columns)].map(|view| view.for_cublas());
        // SAFETY: the buffers are borrowed, and the assertion shows that the matrices lie within them.
        unsafe { self.card.multiply(&Product { a, b, c, m, n, k, count, alpha: factor, beta: kept }) }
    }
}

/// What a kernel takes as a parameter.
pub trait Argument {
    fn bytes(&self) -> [u64; 2];
}

fn padded(value: impl Pod) -> [u64; 2] {
    let mut words = [0; 2];
    bytemuck::bytes_of_mut(&mut words)[..size_of_val(&value)].copy_from_slice(bytemuck::bytes_of(&value));
    words
}

impl Argument for usize {
    fn bytes(&self) -> [u64; 2] {
        padded(*self as u32)
    }
}

impl Argument for [usize; 4] {
    fn bytes(&self) -> [u64; 2] {
        padded(self.map(|number| number as u32))
    }
}

impl Argument for f32 {
    fn bytes(&self) -> [u64; 2] {
        padded(*self)
    }
}

impl Argument for Mask {
    fn bytes(&self) -> [u64; 2] {
        padded(self.generator())
    }
}

impl Argument for Buffer {
    fn bytes(&self) -> [u64; 2] {
        padded(self.span)
    }
}

impl Argument for Option<Buffer> {
    fn bytes(&self) -> [u64; 2] {
        self.as_ref().map_or([0; 2], Buffer::bytes)
    }
}
