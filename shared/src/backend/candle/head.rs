//! A head in candle's own operations.

use candle_core::{DType, Device, Tensor};

use super::Affine;
use super::dropout::Mask;
use super::stock::{layer_norm, linear};
use crate::Result;
use crate::model::{Activation, HeadBackend};

/// Runs a head on a matrix of pooled vectors.
pub struct StockHead {
    /// The seed of the dropout masks while training; `None` for inference.
    pub seed: Option<u64>,
}

impl HeadBackend for StockHead {
    type Rows = Tensor;
    type Linear = Affine;
    type Norm = Affine;

    fn dense(&mut self, x: &Tensor, layer: &Affine, activation: Activation) -> Result<Tensor> {
        linear(x, layer, activation, DType::F32, self.seed.is_some())
    }

    fn tanh(&mut self, x: Tensor) -> Result<Tensor> {
        Ok(x.tanh()?)
    }

    fn relu(&mut self, x: Tensor) -> Result<Tensor> {
        Ok(x.relu()?)
    }

    fn norm(&mut self, x: Tensor, norm: &Affine, epsilon: f32) -> Result<Tensor> {
        layer_norm(&x, norm, epsilon, self.seed.is_some())
    }

    fn unit_length(&mut self, x: Tensor) -> Result<Tensor> {
        Ok(x.broadcast_div(&(x.sqr()?.sum_keepdim(1)? + 1e-24)?.sqrt()?)?)
    }

    fn dropout(&mut self, x: Tensor, rate: f32) -> Result<Tensor> {
        let Some(seed) = &mut self.seed else { return Ok(x) };
        let mask =
            Mask::next(seed, rate).apply_to_tensor(Tensor::ones(x.shape(), DType::F32, &Device::Cpu)?)?;
        Ok(x.mul(&mask.to_device(x.device())?)?)
    }
}
