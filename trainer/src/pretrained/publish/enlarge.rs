//! Makes room in an encoder for a head that is wider than it, without changing what it computes.

use anyhow::Result;
use candle_core::Tensor;

use crate::pretrained::Pretrained;

impl Pretrained {
    /// Repeats all channels until there are at least `width`. A layer norm gives each copy the same, and linear
    /// layers read only the first.
    pub(super) fn repeat_channels(&mut self, width: usize) -> Result<()> {
        let config = &mut self.description.config;
        let copies = width.div_ceil(config.width);
        if copies == 1 {
            return Ok(());
        }
        for size in [&mut config.width, &mut config.embedding_width, &mut config.heads] {
            *size *= copies;
        }
        let repeated = |tensor: &Tensor, axis| Tensor::cat(&vec![tensor; copies], axis);
        for (name, tensor) in &mut self.tensors {
            let Some(part) = name.rsplit('.').nth(1) else {
                *tensor = repeated(tensor, 1)?;
                continue;
            };
            if tensor.rank() == 2 && part != "contract" {
                *tensor = tensor.pad_with_zeros(1, 0, (copies - 1) * tensor.dim(1)?)?;
            }
            if part != "expand" {
                let stacked = tensor.chunk(if part == "qkv" { 3 } else { 1 }, 0)?;
                let stacked = stacked.iter().map(|one| repeated(one, 0)).collect::<Result<Vec<_>, _>>()?;
                *tensor = Tensor::cat(&stacked, 0)?;
            }
        }
        Ok(())
    }

    /// Adds idle units to each feed-forward, which has no gate, until it has at least `width`.
    pub(super) fn pad_inner_width(&mut self, width: usize) -> Result<()> {
        let added = width.saturating_sub(self.description.config.inner_width);
        self.description.config.inner_width += added;
        for (name, tensor) in &mut self.tensors {
            if name.contains(".expand.") {
                *tensor = tensor.pad_with_zeros(0, 0, added)?;
            } else if name.ends_with(".contract.weight") {
                *tensor = tensor.pad_with_zeros(1, 0, added)?;
            }
        }
        Ok(())
    }
}
