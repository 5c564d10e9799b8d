//! A head cut into blocks that each fit a feed-forward: two linear layers with a GELU between them.

use anyhow::{Result, bail};
use candle_core::{Device, Tensor};
use claimsift_core::bundle::{Norm, StoredHead};
use claimsift_core::model::{Activation, HeadStep};

use super::affine::Affine;

/// `first` alone, or `second(gelu(first(x)))`.
pub struct Block {
    pub first: Affine,
    second: Option<Affine>,
}

/// A block whose output `v` then becomes `v / √(|v|² + floor²)`, which serves for a layer norm and for unit length.
pub struct Normalising {
    pub block: Block,
    pub floor: f32,
}

pub struct Blocks {
    /// Only a head that reads the contrastive projection has any.
    pub normalising: Vec<Normalising>,
    pub last: Block,
}

impl Block {
    fn new(first: Affine) -> Self {
        Self { first, second: None }
    }

    fn then(self, next: &Affine) -> Result<Self> {
        Ok(match self.second {
            Some(second) => Self { second: Some(second.then(next)?), ..self },
            None => Self::new(self.first.then(next)?),
        })
    }

    pub fn outputs(&self) -> usize {
        self.second.as_ref().unwrap_or(&self.first).outputs()
    }

    /// The units that [`Self::layers`] has between its two.
    pub fn hidden(&self) -> usize {
        self.first.outputs() * if self.second.is_some() { 1 } else { 2 }
    }

    /// The layers before and after the GELU. A block that has none gets one, since `gelu(x) − gelu(−x) = x`.
    pub fn layers(&self) -> Result<(Affine, Affine)> {
        if let Some(second) = &self.second {
            return Ok((self.first.clone(), second.clone()));
        }
        let count = self.outputs();
        let difference = |output, input| f32::from(input == output) - f32::from(input == output + count);
        Ok((self.first.mirrored()?, Affine::linear(count, 2 * count, difference)?))
    }
}

impl Blocks {
    pub fn of(head: &StoredHead, width: usize) -> Result<Self> {
        let (mut normalising, mut block) = (Vec::new(), Block::new(Affine::identity(width)?));
        for step in &head.steps {
            let count = block.outputs();
            block = match step {
                HeadStep::Linear(layer, Activation::None) => block.then(&Affine::of(layer)?)?,
                HeadStep::Linear(layer, Activation::Gelu) if block.second.is_none() => Block {
                    second: Some(Affine::identity(layer.bias.len())?),
                    ..block.then(&Affine::of(layer)?)?
                },
                HeadStep::Norm(Norm { gain, bias }, epsilon) => {
                    let size = count as f32;
                    let centre = Affine::linear(count, count, |a, b| f32::from(a == b) - 1.0 / size)?;
                    normalising
                        .push(Normalising { block: block.then(&centre)?, floor: (size * epsilon).sqrt() });
                    let scale =
                        Affine::linear(count, count, |a, b| f32::from(a == b) * gain[a] * size.sqrt())?;
                    Block::new(Affine { bias: Tensor::new(&bias[..], &Device::Cpu)?, ..scale })
                }
                HeadStep::UnitLength => {
                    normalising.push(Normalising { block, floor: 0.0 });
                    Block::new(Affine::identity(count)?)
                }
                HeadStep::Dropout(_) => block,
                _ => bail!("its head has steps that no recipe makes"),
            };
        }
        Ok(Self { normalising, last: block })
    }

    /// The layer that reads the pooled vector.
    pub fn entry(&mut self) -> &mut Affine {
        &mut self.normalising.first_mut().map_or(&mut self.last, |first| &mut first.block).first
    }
}
