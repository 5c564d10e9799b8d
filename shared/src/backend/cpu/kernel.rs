//! Choosing an instruction set.

use std::fmt;

use super::vector::{self, Vector, Visitor};
use super::{PackedEncoder, pass};
use crate::Result;
use crate::model::{Sequence, Vectors};

/// An instruction set that this machine can run.
#[derive(Clone, Copy)]
pub struct Kernel {
    name: &'static str,
    pub(super) panel: usize,
    pub(super) encode: fn(&PackedEncoder, &[Sequence]) -> Result<Vec<Vectors>>,
}

impl Kernel {
    /// Fastest first. The last is plain Rust, which runs anywhere.
    pub fn available() -> Vec<Self> {
        let mut kernels = Vec::new();
        vector::visit_available(&mut kernels);
        kernels
    }

    pub fn name(self) -> &'static str {
        self.name
    }
}

impl Visitor for Vec<Kernel> {
    fn visit<V: Vector>(&mut self) {
        self.push(Kernel { name: V::NAME, panel: V::PANEL, encode: pass::encode::<V> });
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}
