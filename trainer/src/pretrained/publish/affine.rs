//! Linear layers as values that can be chained, stacked and padded.

use anyhow::Result;
use candle_core::{DType, Device, Tensor};
use claimsift_core::bundle::Dense;

use super::Tensors;

/// `x ↦ weight · x + bias`.
#[derive(Clone)]
pub struct Affine {
    pub weight: Tensor,
    pub bias: Tensor,
}

impl Affine {
    pub fn of(Dense { weights, bias }: &Dense) -> Result<Self> {
        let weight = Tensor::from_slice(weights, (bias.len(), weights.len() / bias.len()), &Device::Cpu)?;
        Ok(Self { weight, bias: Tensor::new(&bias[..], &Device::Cpu)? })
    }

    /// Without a bias, and with `weight(output, input)`.
    pub fn linear(outputs: usize, inputs: usize, weight: impl Fn(usize, usize) -> f32) -> Result<Self> {
        let weights = (0..outputs * inputs).map(|at| weight(at / inputs, at % inputs)).collect();
        Self::of(&Dense { weights, bias: vec![0.0; outputs] })
    }

    pub fn identity(width: usize) -> Result<Self> {
        Self::linear(width, width, |output, input| f32::from(output == input))
    }

    /// Gives `bias`, whatever its input.
    pub fn constant(bias: &[f32], inputs: usize) -> Result<Self> {
        let weight = Tensor::zeros((bias.len(), inputs), DType::F32, &Device::Cpu)?;
        Ok(Self { weight, bias: Tensor::new(bias, &Device::Cpu)? })
    }

    pub fn zeros(outputs: usize, inputs: usize) -> Result<Self> {
        Self::constant(&vec![0.0; outputs], inputs)
    }

    pub fn outputs(&self) -> usize {
        self.weight.dims()[0]
    }

    pub fn inputs(&self) -> usize {
        self.weight.dims()[1]
    }

    pub fn then(&self, next: &Self) -> Result<Self> {
        let bias = (next.weight.matmul(&self.bias.unsqueeze(1)?)?.squeeze(1)? + &next.bias)?;
        Ok(Self { weight: next.weight.matmul(&self.weight)?, bias })
    }

    pub fn times(&self, factor: f32) -> Result<Self> {
        Ok(Self { weight: (&self.weight * f64::from(factor))?, bias: (&self.bias * f64::from(factor))? })
    }

    /// Its outputs, and then those of `other`.
    pub fn above(&self, other: &Self) -> Result<Self> {
        let weight = Tensor::cat(&[&self.weight, &other.weight], 0)?;
        Ok(Self { weight, bias: Tensor::cat(&[&self.bias, &other.bias], 0)? })
    }

    /// Its outputs, and then their negatives.
    pub fn mirrored(&self) -> Result<Self> {
        self.above(&self.times(-1.0)?)
    }

    /// The added outputs are zero, and the added inputs are ignored.
    pub fn padded(&self, outputs: usize, inputs: usize) -> Result<Self> {
        let (rows, columns) = (outputs - self.outputs(), inputs - self.inputs());
        let weight = self.weight.pad_with_zeros(0, 0, rows)?.pad_with_zeros(1, 0, columns)?;
        Ok(Self { weight, bias: self.bias.pad_with_zeros(0, 0, rows)? })
    }

    pub fn store(self, name: &str, tensors: &mut Tensors) {
        tensors.extend([(format!("{name}.weight"), self.weight), (format!("{name}.bias"), self.bias)]);
    }
}
