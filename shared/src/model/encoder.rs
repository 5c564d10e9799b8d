//! The encoder's forward pass.

use super::{Activation, EncoderConfig, Pooling};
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
    fn attention(&mut self, qkv: Self::Rows) -> Result<Self::Rows>;
    /// `norm(update + residual)`.
    fn add_norm(&mut self, update: Self::Rows, residual: Self::Rows, norm: &Self::Norm)
    -> Result<Self::Rows>;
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
}

#[derive(Debug, Clone, PartialEq)]
pub struct Layer<L, N> {
    pub qkv: L,
    pub attention_out: L,
    pub attention_norm: N,
    pub expand: L,
    pub contract: L,
    pub output_norm: N,
}

/// What the encoder makes of its input.
#[derive(Debug, Clone, PartialEq)]
pub struct Vectors<T = Vec<f32>> {
    /// The last layer, pooled: the head's input.
    pub pooled: T,
    /// The mean of [`EncoderConfig::probe_layer`]'s output.
    pub probe: T,
}

impl<L, N> Layer<L, N> {
    pub fn forward<B: Backend<Linear = L, Norm = N>>(&self, on: &mut B, x: B::Rows) -> Result<B::Rows> {
        let qkv = on.linear(&x, &self.qkv, Activation::None)?;
        let attended = on.attention(qkv)?;
        let update = on.linear(&attended, &self.attention_out, Activation::None)?;
        let x = on.add_norm(update, x, &self.attention_norm)?;

        let inner = on.linear(&x, &self.expand, Activation::Gelu)?;
        let update = on.linear(&inner, &self.contract, Activation::None)?;
        on.add_norm(update, x, &self.output_norm)
    }
}

impl<E, L, N> Encoder<E, L, N> {
    pub fn forward<B>(&self, on: &mut B) -> Result<Vectors<B::Rows>>
    where
        B: Backend<Embeddings = E, Linear = L, Norm = N>,
    {
        let (lower, upper) = self.layers.split_at(self.config.probe_layer() + 1);
        let x = self.embed(on)?;
        let x = lower.iter().try_fold(x, |x, layer| layer.forward(on, x))?;
        let probe = on.pool(&x, Pooling::Mean)?;
        let x = upper.iter().try_fold(x, |x, layer| layer.forward(on, x))?;
        Ok(Vectors { pooled: on.pool(&x, self.config.pooling)?, probe })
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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LinearShape {
    pub inputs: usize,
    pub outputs: usize,
}

/// Walking the weights by name: how they are loaded, stored and moved between backends.
impl<E, L, N> Encoder<E, L, N> {
    /// Makes each part from its name and shape.
    pub fn build<X>(
        config: EncoderConfig,
        embeddings: E,
        mut linear: impl FnMut(&str, LinearShape) -> Result<L, X>,
        mut norm: impl FnMut(&str, usize) -> Result<N, X>,
    ) -> Result<Self, X> {
        let EncoderConfig { embedding_width, width, inner_width, .. } = config;
        let mut linear = |name: &str, inputs, outputs| linear(name, LinearShape { inputs, outputs });
        let embedding_norm = norm("embedding_norm", embedding_width)?;
        let projection =
            (embedding_width != width).then(|| linear("projection", embedding_width, width)).transpose()?;
        let layers = (0..config.layers).map(|index| {
            let name = |part| format!("layers.{index}.{part}");
            Ok(Layer {
                qkv: linear(&name("qkv"), width, 3 * width)?,
                attention_out: linear(&name("attention_out"), width, width)?,
                attention_norm: norm(&name("attention_norm"), width)?,
                expand: linear(&name("expand"), width, inner_width)?,
                contract: linear(&name("contract"), inner_width, width)?,
                output_norm: norm(&name("output_norm"), width)?,
            })
        });
        let layers = layers.collect::<Result<_, X>>()?;
        Ok(Self { config, embeddings, embedding_norm, projection, layers })
    }

    /// The linear layers, in the order in which the forward pass and [`Self::build`] meet them.
    pub fn linears(&self) -> impl Iterator<Item = &L> {
        let layers = self.layers.iter();
        let parts = layers.flat_map(|l| [&l.qkv, &l.attention_out, &l.expand, &l.contract]);
        self.projection.iter().chain(parts)
    }

    pub fn norms(&self) -> impl Iterator<Item = &N> {
        let parts = self.layers.iter().flat_map(|l| [&l.attention_norm, &l.output_norm]);
        std::iter::once(&self.embedding_norm).chain(parts)
    }

    /// Exchanges the embeddings, so that a backend can keep their large table without copying it.
    pub fn with_embeddings<E2>(self, other: E2) -> (E, Encoder<E2, L, N>) {
        let Self { config, embeddings, embedding_norm, projection, layers } = self;
        (embeddings, Encoder { config, embeddings: other, embedding_norm, projection, layers })
    }

    /// The same encoder with each part, given by name, in another form.
    pub fn convert<'a, E2, L2, N2, X>(
        &'a self,
        embeddings: E2,
        mut linear: impl FnMut(&str, &'a L) -> Result<L2, X>,
        mut norm: impl FnMut(&str, &'a N) -> Result<N2, X>,
    ) -> Result<Encoder<E2, L2, N2>, X> {
        const WHOLE: &str = "an encoder has the parts that its configuration names";
        let (mut linears, mut norms) = (self.linears(), self.norms());
        Encoder::build(
            self.config,
            embeddings,
            |name, _| linear(name, linears.next().expect(WHOLE)),
            |name, _| norm(name, norms.next().expect(WHOLE)),
        )
    }
}
