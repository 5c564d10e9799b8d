use std::cell::Cell;
use std::sync::{Arc, Mutex, MutexGuard};

use candle_core::{CpuStorage, InplaceOp1, Layout, Storage, Tensor, Var, bail};

use super::cuda::Buffer;
use crate::Result;

/// A named f32 tensor with, if it is trained, the gradient gathered so far. Clones share both.
#[derive(Clone)]
pub struct Parameter {
    name: String,
    value: Tensor,
    gradient: Option<Var>,
    rounded: Arc<Mutex<Option<Buffer>>>,
}

impl Parameter {
    pub fn frozen(name: impl Into<String>, value: &Tensor) -> Result<Self> {
        Ok(Self {
            name: name.into(),
            value: value.detach().contiguous()?,
            gradient: None,
            rounded: Arc::default(),
        })
    }

    /// Trains a copy of `value`.
    pub fn trained(name: impl Into<String>, value: &Tensor) -> Result<Self> {
        let gradient = Some(Var::zeros(value.shape(), value.dtype(), value.device())?);
        Ok(Self {
            name: name.into(),
            value: Var::from_tensor(&value.detach())?.into_inner(),
            gradient,
            rounded: Arc::default(),
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn value(&self) -> &Tensor {
        &self.value
    }

    pub fn gradient(&self) -> Option<&Var> {
        self.gradient.as_ref()
    }

    pub fn is_trained(&self) -> bool {
        self.gradient.is_some()
    }

    /// Overwrites a trained parameter's value.
    pub fn set(&self, value: &Tensor) -> Result<()> {
        *self.rounded() = None;
        Ok(Var::from_tensor(&self.value)?.set(&value.to_device(self.value.device())?)?)
    }

    /// The 16-bit copy that a card's products read. What changes the value must rewrite or drop it.
    pub(super) fn rounded(&self) -> MutexGuard<'_, Option<Buffer>> {
        self.rounded.lock().expect("rounding does not panic")
    }

    pub(super) fn add_gradient(&self, more: &Tensor) -> Result<()> {
        if let Some(gradient) = &self.gradient {
            gradient.set(&gradient.detach().add(&more.detach())?)?;
        }
        Ok(())
    }

    /// Lends the gradient's memory to a fused kernel, unless the parameter is frozen.
    pub(super) fn with_gradient(&self, work: impl FnOnce(&mut [f32])) -> Result<()> {
        self.gradient.as_ref().map_or(Ok(()), |gradient| write(gradient, work))
    }
}

/// Lends a contiguous CPU tensor's memory.
pub(super) fn read<T>(tensor: &Tensor, work: impl FnOnce(&[f32]) -> T) -> Result<T> {
    let (storage, layout) = tensor.storage_and_layout();
    match (&*storage, layout.contiguous_offsets()) {
        (Storage::Cpu(storage), Some((from, to))) => Ok(work(&storage.as_slice()?[from..to])),
        _ => Err(candle_core::Error::msg("fused kernels need contiguous tensors on the CPU").into()),
    }
}

/// Lends a contiguous CPU tensor's memory for changing in place.
pub(super) fn write<T>(tensor: &Tensor, work: impl FnOnce(&mut [f32]) -> T) -> Result<T> {
    let lend = Lend { work: Cell::new(Some(work)), result: Cell::new(None) };
    tensor.inplace_op1(&lend)?;
    Ok(lend.result.take().expect("an in-place operation that succeeds has run"))
}

struct Lend<F, T> {
    work: Cell<Option<F>>,
    result: Cell<Option<T>>,
}

impl<F: FnOnce(&mut [f32]) -> T, T> InplaceOp1 for Lend<F, T> {
    fn name(&self) -> &'static str {
        "lend"
    }

    fn cpu_fwd(&self, storage: &mut CpuStorage, layout: &Layout) -> candle_core::Result<()> {
        let (CpuStorage::F32(values), Some((from, to))) = (storage, layout.contiguous_offsets()) else {
            bail!("fused kernels need contiguous f32 tensors");
        };
        self.result.set(self.work.take().map(|work| work(&mut values[from..to])));
        Ok(())
    }
}
