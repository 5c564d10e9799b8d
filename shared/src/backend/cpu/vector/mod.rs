//! The few operations that differ between instruction sets.
//!
//! A vector type is private to its file and reaches other code only through [`visit_available`], once
//! the CPU is known to have its instructions. That is what makes its methods safe to call.
#![allow(unsafe_code, reason = "SIMD intrinsics")]
#![allow(clippy::missing_transmute_annotations, reason = "an intrinsic's signature gives the types")]

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::Pod;

/// 32-bit lanes, read as floats except where a method says otherwise.
///
/// Code that is generic over this must be inlined into [`Vector::run`], or each operation is a call.
/// So it is `#[inline(always)]`, and uses `for` rather than passing closures to iterators.
pub trait Vector:
    Pod + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    const NAME: &'static str;
    /// 4, 8 or 16.
    const LANES: usize = size_of::<Self>() / 4;
    /// The tile of a product that fills the registers: this many blocks of tokens, at most 4, by
    /// [`Self::PANEL`] outputs, at most 8.
    const TILE_BLOCKS: usize;
    const PANEL: usize;
    /// Whether [`Self::dot`] takes two 16-bit integers in a lane rather than four bytes.
    const WIDENS: bool = false;
    /// Whether the methods for summing in [16 bits](super::short_sums) exist, and beat [`Self::dot`].
    const SHORT_SUMS: bool = false;

    /// Calls `work` as a function of its own, compiled for this instruction set.
    fn run<R>(work: impl FnOnce() -> R) -> R;

    fn splat(value: f32) -> Self;
    fn max(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn negate_integers(self) -> Self;
    fn integers_to_floats(self) -> Self;
    /// Adds to each integer lane the dot product of its signed `levels` and its `weights` of 0 to 127.
    fn dot(self, levels: Self, weights: Self) -> Self;

    /// As [`Self::dot`], but each half of a lane sums two products, and wraps.
    fn dot_short(self, _levels: Self, _weights: Self) -> Self {
        unreachable!("it has no short sums")
    }
    fn negate_shorts(self) -> Self {
        unreachable!("it has no short sums")
    }
    /// Adds both halves of each lane of `shorts` to the integer lane.
    fn add_shorts(self, _shorts: Self) -> Self {
        unreachable!("it has no short sums")
    }
    fn subtract_integers(self, _other: Self) -> Self {
        unreachable!("it has no short sums")
    }
    fn abs_bytes(self) -> Self {
        unreachable!("it has no short sums")
    }
    /// The results are unsigned, so that of -2¹⁵ is right too.
    fn abs_shorts(self) -> Self {
        unreachable!("it has no short sums")
    }
    /// Wraps.
    fn multiply_shorts(self, _other: Self) -> Self {
        unreachable!("it has no short sums")
    }
    fn max_unsigned_shorts(self, _other: Self) -> Self {
        unreachable!("it has no short sums")
    }
    /// Unsigned, and stops at zero.
    fn saturating_subtract_shorts(self, _other: Self) -> Self {
        unreachable!("it has no short sums")
    }
    fn has_any_bit(self) -> bool {
        unreachable!("it has no short sums")
    }

    /// Hints that an address, which need not be valid, will soon be read.
    #[inline(always)]
    fn prefetch(_address: *const f32) {}

    #[inline(always)]
    fn splat_bits(bits: u32) -> Self {
        Self::splat(f32::from_bits(bits))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.and(Self::splat_bits(u32::MAX >> 1))
    }
}

/// Work to do with a vector type that is chosen at run time.
pub trait Visitor {
    fn visit<V: Vector>(&mut self);
}

/// Visits the instruction sets that this machine has, fastest first.
pub fn visit_available(visitor: &mut impl Visitor) {
    #[cfg(target_arch = "x86_64")]
    x86::visit_available(visitor);
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    neon::visit_available(visitor);
    // A module with SIMD does not load where SIMD is missing, so it has no use for a fallback.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    wasm::visit_available(visitor);
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    scalar::visit_available(visitor);
}

/// Defines a vector type around a register type, with its arithmetic operators.
macro_rules! vector_type {
    ($name:ident($register:ty), $add:expr, $sub:expr, $mul:expr, $div:expr) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        struct $name($register);

        // SAFETY: a register has no padding, and any bits are valid in it.
        unsafe impl bytemuck::Zeroable for $name {}
        unsafe impl bytemuck::Pod for $name {}

        vector_type!(@operator $name, Add, add, $add);
        vector_type!(@operator $name, Sub, sub, $sub);
        vector_type!(@operator $name, Mul, mul, $mul);
        vector_type!(@operator $name, Div, div, $div);
    };
    (@operator $name:ident, $operator:ident, $method:ident, $instruction:expr) => {
        impl std::ops::$operator for $name {
            type Output = Self;
            methods! { fn $method(a, b: Self) = $instruction(a, b.0); }
        }
    };
}

/// Defines methods by an expression each. The first parameter names the register inside `self`.
macro_rules! methods {
    (fn splat($value:ident) = $splat:expr; $($rest:tt)*) => {
        methods! { @method splat($value: f32) $splat }
        methods! { $($rest)* }
    };
    ($(fn $name:ident($register:ident $(, $parameter:ident: $kind:ty)*) = $body:expr;)*) => {
        $(methods! { @method $name(self $(, $parameter: $kind)*) { let $register = self.0; $body } })*
    };
    (@method $name:ident($($parameters:tt)*) $body:expr) => {
        #[inline(always)]
        #[allow(unused_unsafe)]
        fn $name($($parameters)*) -> Self {
            // SAFETY: the CPU has these instructions, as the module's documentation explains.
            Self(unsafe { $body })
        }
    };
}

/// Defines [`Vector::run`] for the target features given.
macro_rules! run_with {
    ($($features:literal)?) => {
        #[inline(always)]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            #[inline(never)]
            $(#[target_feature(enable = $features)])?
            unsafe fn enabled<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: the CPU has these features, as the module's documentation explains.
            unsafe { enabled(work) }
        }
    };
}

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod scalar;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;
