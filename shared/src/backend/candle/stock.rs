//! The model in candle's own operations. It avoids candle-nn's fused layer norm and softmax, which
//! have no backward pass.

use candle_core::{D, DType, Device, Tensor};

use super::{Affine, Mode, Parameter, Tables};
use crate::Result;
use crate::model::{Activation, Attention, Backend, Batch, EncoderConfig, Pooling};

/// Added to the logit of a key that a query must not see.
const HIDDEN: f32 = -1e30;

pub(super) struct Stock<'a> {
    config: EncoderConfig,
    batch: &'a Batch,
    mode: Mode,
    device: &'a Device,
    product_type: DType,
    /// Attention alone is padded: the packed row of each padded place, and the reverse.
    pad: Tensor,
    unpad: Tensor,
    /// `sequences × 1 × 1 × longest`: 0 for a token and [`HIDDEN`] for padding.
    key_bias: Tensor,
}

impl<'a> Stock<'a> {
    pub fn new(config: EncoderConfig, batch: &'a Batch, mode: Mode, device: &'a Device) -> Result<Self> {
        if mode.learns && !device.is_cpu() {
            device.set_seed(mode.dropout.seed)?;
        }
        let longest = batch.longest();
        let (mut pad, mut unpad, mut key_bias) = (Vec::new(), Vec::new(), Vec::new());
        for span in &batch.spans {
            unpad.extend((pad.len() as u32..).take(span.len()));
            pad.extend((span.start..).take(longest).map(|row| row.min(span.end - 1) as u32));
            key_bias.extend((0..longest).map(|at| if at < span.len() { 0.0 } else { HIDDEN }));
        }
        let key_bias = Tensor::from_vec(key_bias, (batch.spans.len(), 1, 1, longest), device)?;
        let (pad, unpad) = (Tensor::new(pad, device)?, Tensor::new(unpad, device)?);
        let product_type = mode.precision.stock_type(device)?;
        Ok(Self { config, batch, mode, device, product_type, pad, unpad, key_bias })
    }

    /// What is added to the logits, so that a query sees neither padding nor keys out of its reach.
    fn logit_bias(&self, kind: Attention) -> Result<Tensor> {
        if kind.reach.is_none() {
            return Ok(self.key_bias.clone());
        }
        let longest = self.batch.longest();
        let mut bias = vec![HIDDEN; longest * longest];
        for (query, row) in bias.chunks_mut(longest).enumerate() {
            row[kind.keys(query, &(0..longest))].fill(0.0);
        }
        Ok(self.key_bias.broadcast_add(&Tensor::from_vec(bias, (longest, longest), self.device)?)?)
    }
}

impl Backend for Stock<'_> {
    type Rows = Tensor;
    type Embeddings = Tables;
    type Linear = Affine;
    type Norm = Affine;

    fn embed(&mut self, tables: &Tables, norm: &Affine) -> Result<Tensor> {
        let rows = |table, ids: &[u32]| {
            value(table, self.mode.learns).index_select(&Tensor::new(ids, self.device)?, 0)
        };
        let words = rows(&tables.words, &self.batch.ids)?;
        let sum = (words
            + rows(&tables.positions, &self.batch.positions)?
            + rows(&tables.segments, &self.batch.segments)?)?;
        let x = layer_norm(&sum, norm, self.config.norm_epsilon, self.mode.learns)?;
        self.mode.dropout.hidden_mask().apply_to_tensor(x)
    }

    fn linear(&mut self, x: &Tensor, layer: &Affine, activation: Activation) -> Result<Tensor> {
        linear(x, layer, activation, self.product_type, self.mode.learns)
    }

    fn attention(&mut self, qkv: Tensor, kind: Attention) -> Result<Tensor> {
        let (sequences, _, _, longest) = self.key_bias.dims4()?;
        let (heads, size) = (self.config.heads, self.config.head_width());
        let padded = qkv.index_select(&self.pad, 0)?.reshape((sequences, longest, 3 * heads, size))?;
        let part = |which: usize| padded.narrow(2, which * heads, heads)?.transpose(1, 2)?.contiguous();
        let (mut queries, mut keys) = (part(0)?, part(1)?);
        if let Some(turns) = kind.turns(longest, size) {
            let turns = Tensor::from_vec(turns, (longest, size), self.device)?;
            (queries, keys) = (rotate(&queries, &turns)?, rotate(&keys, &turns)?);
        }
        let logits =
            (queries.matmul(&keys.t()?)? / (size as f64).sqrt())?.broadcast_add(&self.logit_bias(kind)?)?;
        let weights = logits.broadcast_sub(&logits.detach().max_keepdim(D::Minus1)?)?.exp()?;
        let weights = weights.broadcast_div(&weights.sum_keepdim(D::Minus1)?)?;
        let mixed = self.mode.dropout.attention_mask().apply_to_tensor(weights)?.matmul(&part(2)?)?;
        Ok(mixed
            .transpose(1, 2)?
            .reshape((sequences * longest, heads * size))?
            .index_select(&self.unpad, 0)?)
    }

    fn gate(&mut self, x: Tensor) -> Result<Tensor> {
        let (inputs, gates) = halves(&x)?;
        Ok((inputs.gelu_erf()? * gates)?)
    }

    fn add_norm(&mut self, update: Tensor, residual: Tensor, norm: &Affine) -> Result<Tensor> {
        let sum = self.add(update, residual)?;
        self.norm(&sum, norm)
    }

    fn add(&mut self, update: Tensor, residual: Tensor) -> Result<Tensor> {
        Ok((self.mode.dropout.hidden_mask().apply_to_tensor(update)? + residual)?)
    }

    fn norm(&mut self, x: &Tensor, norm: &Affine) -> Result<Tensor> {
        layer_norm(x, norm, self.config.norm_epsilon, self.mode.learns)
    }

    fn pool(&mut self, x: &Tensor, pooling: Pooling) -> Result<Tensor> {
        let (spans, tokens) = (&self.batch.spans, self.batch.tokens());
        let mut shares = vec![0f32; spans.len() * tokens];
        for (row, span) in shares.chunks_mut(tokens).zip(spans) {
            let rows = pooling.rows(span);
            row[rows.clone()].fill((rows.len() as f32).recip());
        }
        Ok(Tensor::from_vec(shares, (spans.len(), tokens), self.device)?.matmul(x)?)
    }
}

/// Of the last dimension.
fn halves(x: &Tensor) -> Result<(Tensor, Tensor)> {
    let half = x.dim(D::Minus1)? / 2;
    Ok((x.narrow(D::Minus1, 0, half)?, x.narrow(D::Minus1, half, half)?))
}

/// Turns `… × positions × head width` by [`Attention::turns`].
fn rotate(x: &Tensor, turns: &Tensor) -> Result<Tensor> {
    let ((a, b), (cosines, sines)) = (halves(x)?, halves(turns)?);
    let first = (a.broadcast_mul(&cosines)? - b.broadcast_mul(&sines)?)?;
    let second = (b.broadcast_mul(&cosines)? + a.broadcast_mul(&sines)?)?;
    Ok(Tensor::cat(&[first, second], D::Minus1)?.contiguous()?)
}

/// Detached when nothing is learned, so that no graph is kept.
fn value(parameter: &Parameter, learns: bool) -> Tensor {
    if learns { parameter.value().clone() } else { parameter.value().detach() }
}

pub(super) fn linear(
    x: &Tensor,
    layer: &Affine,
    activation: Activation,
    dtype: DType,
    learns: bool,
) -> Result<Tensor> {
    let product = x.to_dtype(dtype)?.matmul(&value(&layer.weight, learns).to_dtype(dtype)?.t()?)?;
    let y = product.to_dtype(DType::F32)?.broadcast_add(&value(&layer.bias, learns))?;
    Ok(match activation {
        Activation::None => y,
        Activation::Gelu => y.gelu_erf()?,
    })
}

pub(super) fn layer_norm(x: &Tensor, norm: &Affine, epsilon: f32, learns: bool) -> Result<Tensor> {
    let centred = x.broadcast_sub(&x.mean_keepdim(1)?)?;
    let spread = (centred.sqr()?.mean_keepdim(1)? + f64::from(epsilon))?.sqrt()?;
    let scaled = centred.broadcast_div(&spread)?.broadcast_mul(&value(&norm.weight, learns))?;
    Ok(scaled.broadcast_add(&value(&norm.bias, learns))?)
}
