//! The little that the launches need of a card. The driver provides it, and in the tests an emulator.
#![allow(unsafe_code, reason = "kernels and cuBLAS take addresses")]

use bytemuck::{Pod, Zeroable};
use candle_core::{Device, Tensor};

use crate::Result;

/// Work runs in the order in which it is asked for, together with candle's on the same device.
pub trait Card: std::fmt::Debug + Sync {
    fn device(&self) -> &Device;
    /// The major number of its compute capability.
    fn capability(&self) -> i32;
    /// A vector of f32 that holds anything.
    fn allocate(&self, count: usize) -> Result<Tensor>;
    /// Of the storage of an f32 tensor.
    fn address(&self, tensor: &Tensor) -> Result<u64>;
    /// # Safety
    /// The arguments must be those that the kernel expects, and their arrays alive.
    unsafe fn launch(&self, launch: &Launch) -> Result<()>;
    /// # Safety
    /// The matrices must lie within their arrays, and those be alive.
    unsafe fn multiply(&self, product: &Product) -> Result<()>;
}

/// A type of number in memory. The kernels are compiled once for each, as the type of products' operands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Format {
    F32,
    Bf16,
    F16,
}

impl Format {
    pub fn bytes(self) -> usize {
        if self == Self::F32 { 4 } else { 2 }
    }
}

/// An array on the card, as `kernels/numbers.cuh` has it. All zeros stand for none.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub address: u64,
    pub size: u32,
    pub element_bytes: u32,
}

pub struct Launch<'a> {
    pub kernel: &'static str,
    pub format: Format,
    pub grid: [u32; 2],
    pub threads: u32,
    /// Each starts with the bytes of one of the kernel's parameters.
    pub arguments: &'a [[u64; 2]],
}

/// `c = alpha × a · b + beta × c` for each of `count` matrices, summed in f32, where `c` is `m × n`.
#[repr(C)]
pub struct Product {
    pub a: Matrices,
    pub b: Matrices,
    pub c: Matrices,
    pub m: i32,
    pub n: i32,
    pub k: i32,
    pub count: i32,
    pub alpha: f32,
    pub beta: f32,
}

/// Matrices as cuBLAS reads them: a column at a time.
#[repr(C)]
pub struct Matrices {
    pub span: Span,
    /// The distances between two matrices, and between two stored columns.
    pub stride: i64,
    pub leading: i32,
    pub format: Format,
    pub transposed: bool,
}
