//! A recipe's head in that of a `ModernBertForSequenceClassification`, which has a layer norm after its GELU.

use anyhow::{Result, ensure};
use candle_core::{Device, Tensor};

use super::Tensors;
use super::affine::Affine;
use super::blocks::Blocks;
use crate::pretrained::Pretrained;

/// One hidden unit holds this constant, which fixes the norm's variance and so makes it a plain scaling. A smaller
/// one would let the other units count, and a larger one would round them.
const BALLAST: f32 = 16384.0;

/// The head's tensors. The unit before the ballast holds zero, and taking it off undoes the norm's centring.
pub fn head(encoder: &mut Pretrained, blocks: Blocks) -> Result<Tensors> {
    ensure!(
        blocks.normalising.is_empty(),
        "no class of transformers has ModernBERT's layers and a head that reads the contrastive projection; \
         train with head.reads_projection=false"
    );
    encoder.repeat_channels(blocks.last.hidden() + 2)?;
    let (width, (dense, output)) = (encoder.description.config.width, blocks.last.layers()?);
    let mut tensors = Tensors::new();
    let ballast = Affine::constant(&[BALLAST], width)?;
    dense.padded(width - 1, width)?.above(&ballast)?.store("head.dense", &mut tensors);
    let mut gain = vec![BALLAST * (width as f32 - 1.0).sqrt() / width as f32; width];
    gain[width - 1] = 0.0;
    tensors.insert("head.norm.weight".into(), Tensor::new(gain, &Device::Cpu)?);
    let read = |value, unit| f32::from(unit == value) - f32::from(unit == width - 2);
    Affine::linear(output.inputs(), width, read)?.then(&output)?.store("classifier", &mut tensors);
    Ok(tensors)
}
