//! Walking an encoder's weights by name: how they are loaded, stored and moved between backends.

use super::{Encoder, EncoderConfig, Layer};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LinearShape {
    pub inputs: usize,
    pub outputs: usize,
}

impl<E, L, N> Encoder<E, L, N> {
    /// Makes each part from its name and shape.
    pub fn build<X>(
        config: EncoderConfig,
        embeddings: E,
        mut linear: impl FnMut(&str, LinearShape) -> Result<L, X>,
        mut norm: impl FnMut(&str, usize) -> Result<N, X>,
    ) -> Result<Self, X> {
        let EncoderConfig { embedding_width, width, inner_width, design, .. } = config;
        let mut linear = |name: &str, inputs, outputs| linear(name, LinearShape { inputs, outputs });
        let embedding_norm = norm("embedding_norm", embedding_width)?;
        let projection =
            (embedding_width != width).then(|| linear("projection", embedding_width, width)).transpose()?;
        let layers = (0..config.layers).map(|index| {
            let name = |part| format!("layers.{index}.{part}");
            let has_attention_norm = index > 0 || !design.pre_norm;
            Ok(Layer {
                design,
                attention: design.attention(index),
                qkv: linear(&name("qkv"), width, 3 * width)?,
                attention_out: linear(&name("attention_out"), width, width)?,
                attention_norm: has_attention_norm
                    .then(|| norm(&name("attention_norm"), width))
                    .transpose()?,
                expand: linear(&name("expand"), width, config.expanded_width())?,
                contract: linear(&name("contract"), inner_width, width)?,
                output_norm: norm(&name("output_norm"), width)?,
            })
        });
        let layers = layers.collect::<Result<_, X>>()?;
        let final_norm = design.pre_norm.then(|| norm("final_norm", width)).transpose()?;
        Ok(Self { config, embeddings, embedding_norm, projection, layers, final_norm })
    }

    /// The linear layers, in the order in which the forward pass and [`Self::build`] meet them.
    pub fn linears(&self) -> impl Iterator<Item = &L> {
        let layers = self.layers.iter();
        let parts = layers.flat_map(|l| [&l.qkv, &l.attention_out, &l.expand, &l.contract]);
        self.projection.iter().chain(parts)
    }

    pub fn norms(&self) -> impl Iterator<Item = &N> {
        let parts = self.layers.iter().flat_map(|l| l.attention_norm.iter().chain([&l.output_norm]));
        std::iter::once(&self.embedding_norm).chain(parts).chain(&self.final_norm)
    }

    /// Exchanges the embeddings, so that a backend can keep their large table without copying it.
    pub fn with_embeddings<E2>(self, other: E2) -> (E, Encoder<E2, L, N>) {
        let Self { config, embeddings, embedding_norm, projection, layers, final_norm } = self;
        (embeddings, Encoder { config, embeddings: other, embedding_norm, projection, layers, final_norm })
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
