//! The encoder's forward pass.

use super::{Activation, Attention, Design, EncoderConfig, Pooling};
use crate::Result;

/// The operations of one pass over one [`Batch`](super::Batch), which the backend holds.
///
/// They are coarse, so that a backend can fuse inside them. One that trains applies dropout after
/// the embeddings, to the attention weights and to each `update`.
pub trait Backend {
    /// A matrix with a row for each token or, after pooling, for each sequence.
    type Rows;
    type Embeddings;
    type Linear;
    type Norm;

    /// `norm(word + position + segment)`.
    fn embed(&mut self, tables: &Self::Embeddings, norm: &Self::Norm) -> Result<Self::Rows>;
    /// `activation(x · Wᵀ + bias)`.
    fn linear(&mut self, x: &Self::Rows, layer: &Self::Linear, activation: Activation) -> Result<Self::Rows>;
    /// Multi-head attention within each sequence. A row is its query, key and value, end to end.
    fn attention(&mut self, qkv: Self::Rows, kind: Attention) -> Result<Self::Rows>;
    /// The GELU of each row's first half, times its second half.
    fn gate(&mut self, x: Self::Rows) -> Result<Self::Rows>;
    /// `norm(update + residual)`.
    fn add_norm(&mut self, update: Self::Rows, residual: Self::Rows, norm: &Self::Norm)
    -> Result<Self::Rows>;
    /// The two steps of [`Self::add_norm`], which a pre-norm encoder takes apart.
    fn add(&mut self, update: Self::Rows, residual: Self::Rows) -> Result<Self::Rows>;
    fn norm(&mut self, x: &Self::Rows, norm: &Self::Norm) -> Result<Self::Rows>;
    fn pool(&mut self, x: &Self::Rows, pooling: Pooling) -> Result<Self::Rows>;
}

/// An encoder's weights, in whatever form a backend keeps embeddings, linear layers and norms.
#[derive(Debug, Clone, PartialEq)]
pub struct Encoder<E, L, N> {
    pub config: EncoderConfig,
    pub embeddings: E,
    pub embedding_norm: N,
    pub projection: Option<L>,
    pub layers: Vec<Layer<L, N>>,
    /// Only a pre-norm encoder has one.
    pub final_norm: Option<N>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Layer<L, N> {
    pub design: Design,
    pub attention: Attention,
    pub qkv: L,
    pub attention_out: L,
    /// The first layer of a pre-norm encoder has none.
    pub attention_norm: Option<N>,
    pub expand: L,
    pub contract: L,
    pub output_norm: N,
}

/// What the encoder makes of its input.
#[derive(Debug, Clone, PartialEq)]
pub struct Vectors<T = Vec<f32>> {
    /// The last layer, pooled: the head's input.
    pub pooled: T,
    /// The mean of [`EncoderConfig::probe_layer`]'s output, after [`Encoder::probe_norm`].
    pub probe: T,
}

impl<L, N> Layer<L, N> {
    pub fn forward<B: Backend<Linear = L, Norm = N>>(&self, on: &mut B, x: B::Rows) -> Result<B::Rows> {
        let x = self.residual(on, x, self.attention_norm.as_ref(), |on, x| {
            let qkv = on.linear(x, &self.qkv, Activation::None)?;
            let attended = on.attention(qkv, self.attention)?;
            on.linear(&attended, &self.attention_out, Activation::None)
        })?;
        self.residual(on, x, Some(&self.output_norm), |on, x| {
            let inner = if self.design.gated {
                let halves = on.linear(x, &self.expand, Activation::None)?;
                on.gate(halves)?
            } else {
                on.linear(x, &self.expand, Activation::Gelu)?
            };
            on.linear(&inner, &self.contract, Activation::None)
        })
    }

    /// `norm(x + block(x))` or, in a pre-norm layer, `x + block(norm(x))`.
    fn residual<B: Backend<Norm = N>>(
        &self,
        on: &mut B,
        x: B::Rows,
        norm: Option<&N>,
        block: impl FnOnce(&mut B, &B::Rows) -> Result<B::Rows>,
    ) -> Result<B::Rows> {
        let (before, after) = if self.design.pre_norm { (norm, None) } else { (None, norm) };
        let update = normed(on, &x, before, block)?;
        match after {
            Some(norm) => on.add_norm(update, x, norm),
            None => on.add(update, x),
        }
    }
}

/// `step(norm(x))`, or `step(x)` where there is no norm.
fn normed<B: Backend>(
    on: &mut B,
    x: &B::Rows,
    norm: Option<&B::Norm>,
    step: impl FnOnce(&mut B, &B::Rows) -> Result<B::Rows>,
) -> Result<B::Rows> {
    let normed = norm.map(|norm| on.norm(x, norm)).transpose()?;
    step(on, normed.as_ref().unwrap_or(x))
}

impl<E, L, N> Encoder<E, L, N> {
    pub fn forward<B>(&self, on: &mut B) -> Result<Vectors<B::Rows>>
    where
        B: Backend<Embeddings = E, Linear = L, Norm = N>,
    {
        let (lower, upper) = self.layers.split_at(self.config.probe_layer() + 1);
        let x = self.embed(on)?;
        let x = lower.iter().try_fold(x, |x, layer| layer.forward(on, x))?;
        let probe = normed(on, &x, self.probe_norm(), |on, x| on.pool(x, Pooling::Mean))?;
        let x = upper.iter().try_fold(x, |x, layer| layer.forward(on, x))?;
        Ok(Vectors { pooled: self.pool(on, &x)?, probe })
    }

    /// Each sequence's vector, from the last layer's output.
    pub fn pool<B: Backend<Norm = N>>(&self, on: &mut B, x: &B::Rows) -> Result<B::Rows> {
        normed(on, x, self.final_norm.as_ref(), |on, x| on.pool(x, self.config.pooling))
    }

    /// In a pre-norm encoder, the norm that next reads the probed layer's output.
    /// Without it, the huge values of a few tokens would swamp the mean.
    pub fn probe_norm(&self) -> Option<&N> {
        let last = self.final_norm.as_ref()?;
        self.layers.get(self.config.probe_layer() + 1).map_or(Some(last), |next| next.attention_norm.as_ref())
    }

    /// The first layer's input.
    pub fn embed<B>(&self, on: &mut B) -> Result<B::Rows>
    where
        B: Backend<Embeddings = E, Linear = L, Norm = N>,
    {
        let x = on.embed(&self.embeddings, &self.embedding_norm)?;
        match &self.projection {
            Some(projection) => on.linear(&x, projection, Activation::None),
            None => Ok(x),
        }
    }
}
