//! Any encoder of BERT's design, with any recipe's head, as an `ElectraForSequenceClassification`.
//!
//! That class has BERT's layers and a GELU head on the first token. No stock class takes a mean that leaves out
//! padding, so an added layer does: with zero queries and keys, attention is that mean. Two devices get values
//! through the rest of a layer unchanged. They are written so large that the residual beside them rounds away, and
//! a pair of far larger constants, the ballast, fixes the variance, so that the layer norm is a plain scaling.

use anyhow::Result;
use candle_core::{Device, Tensor};
use claimsift_core::model::Pooling;

use super::Tensors;
use super::affine::Affine;
use super::blocks::{Blocks, Normalising};
use crate::pretrained::Pretrained;

/// Applied twice, it takes up the 24 bits of an f32.
const BOOST: f32 = 4096.0;
/// Values `v` beside it are off by a share of about `(|v| / BALLAST)² / 4`.
const BALLAST: f32 = 65536.0;
/// The last channels: one that holds zero, against which the others are read, and the ballast's two.
const RESERVED: usize = 3;

/// Adds the layers that the head needs to `encoder`, and gives the head's own tensors.
pub fn head(encoder: &mut Pretrained, mut blocks: Blocks) -> Result<Tensors> {
    let takes_mean = encoder.description.config.pooling == Pooling::Mean;
    let (pooled, entering) = (blocks.entry().inputs(), blocks.entry().outputs());
    let carried = match (takes_mean, blocks.normalising.is_empty()) {
        (true, _) => Some(entering),
        (false, false) => Some(pooled),
        (false, true) => None,
    };
    let inner = || blocks.normalising.iter().map(|step| &step.block);
    let carried_most = inner().map(|block| 2 * block.outputs()).chain(carried).max();
    encoder.repeat_channels(carried_most.map_or(0, |most| most + RESERVED).max(blocks.last.hidden()))?;
    encoder.pad_inner_width(inner().map(|block| block.hidden()).max().unwrap_or(0))?;
    let width = encoder.description.config.width;
    let mut layers = AddedLayers { encoder, width };

    let entry = blocks.entry();
    if takes_mean {
        layers.add_mean(entry)?;
        *entry = Affine::identity(entering)?;
    } else if carried.is_some() {
        layers.clear_reserved_channels()?;
    }
    for step in &blocks.normalising {
        layers.add_normalising(step)?;
    }
    let ((dense, output), mut tensors) = (blocks.last.layers()?, Tensors::new());
    let dense = if carried.is_some() { layers.reading(&dense)? } else { dense };
    dense.padded(width, width)?.store("classifier.dense", &mut tensors);
    output.padded(output.outputs(), width)?.store("classifier.out_proj", &mut tensors);
    Ok(tensors)
}

struct AddedLayers<'a> {
    encoder: &'a mut Pretrained,
    width: usize,
}

impl AddedLayers<'_> {
    /// A layer after which every token holds `entry` of the tokens' mean.
    fn add_mean(&mut self, entry: &Affine) -> Result<()> {
        let (width, inner) = (self.width, self.encoder.description.config.inner_width);
        let values = entry.padded(width, width)?.times(BOOST)?;
        let out = self.with_ballast(&Affine::identity(entry.outputs())?, width, BALLAST * BOOST)?;
        self.add([
            (Affine::zeros(2 * width, width)?.above(&values)?, out.times(BOOST)?, BALLAST),
            self.passing(inner, inner)?,
        ])
    }

    /// Mirrored values have a mean of zero, so the layer norm only divides them by their length.
    fn add_normalising(&mut self, Normalising { block, floor }: &Normalising) -> Result<()> {
        let ((first, second), inner) = (block.layers()?, self.encoder.description.config.inner_width);
        let expand = self.reading(&first)?.padded(inner, self.width)?;
        let contract = self.with_ballast(&second.mirrored()?, inner, *floor)?.times(BOOST * BOOST)?;
        self.add([self.passing(3 * self.width, self.width)?, (expand, contract, 1.0)])
    }

    /// A half of a layer that changes nothing.
    fn passing(&self, expanded: usize, contracted: usize) -> Result<(Affine, Affine, f32)> {
        let out = self.with_ballast(&Affine::zeros(1, 1)?, contracted, BALLAST)?;
        Ok((Affine::zeros(expanded, self.width)?, out, BALLAST))
    }

    fn with_ballast(&self, values: &Affine, inputs: usize, ballast: f32) -> Result<Affine> {
        values.padded(self.width - 2, inputs)?.above(&Affine::constant(&[ballast, -ballast], inputs)?)
    }

    /// `layer` on carried values. Taking off the zero channel undoes the layer norm's centring.
    fn reading(&self, layer: &Affine) -> Result<Affine> {
        let zero = self.width - RESERVED;
        let read = |value, channel| f32::from(channel == value) - f32::from(channel == zero);
        Affine::linear(layer.inputs(), self.width, read)?.then(layer)
    }

    /// In the encoder's own last layer, where they hold copies of other channels.
    fn clear_reserved_channels(&mut self) -> Result<()> {
        let norm = format!("layers.{}.output_norm.", self.encoder.description.config.layers - 1);
        for (_, tensor) in self.encoder.tensors.iter_mut().filter(|(name, _)| name.starts_with(&norm)) {
            *tensor = tensor.narrow(0, 0, self.width - RESERVED)?.pad_with_zeros(0, 0, RESERVED)?;
        }
        Ok(())
    }

    /// Attention and then the feed-forward, each as its two linear layers and the length that its norm gives.
    fn add(&mut self, halves: [(Affine, Affine, f32); 2]) -> Result<()> {
        let Pretrained { description, tensors } = &mut *self.encoder;
        let layer = description.config.layers;
        description.config.layers += 1;
        let parts = [["qkv", "attention_out", "attention_norm"], ["expand", "contract", "output_norm"]];
        for ((first, second, length), parts) in halves.into_iter().zip(parts) {
            let mut gain = vec![length * (2.0 / self.width as f32).sqrt(); self.width];
            gain[self.width - 2..].fill(0.0);
            let gain = Tensor::new(gain, &Device::Cpu)?;
            let norm = Affine { bias: gain.zeros_like()?, weight: gain };
            for (weights, part) in [first, second, norm].into_iter().zip(parts) {
                weights.store(&format!("layers.{layer}.{part}"), tensors);
            }
        }
        Ok(())
    }
}
