//! Labelled texts in the windows that a bundle reads them in.

use anyhow::Result;
use claimsift_core::backend::Engine;
use claimsift_core::embedder::{Cleaned, Embedded, Embedder};
use rayon::prelude::*;

use crate::data::Example;

/// Cleaned once, for any number of engines to encode.
pub struct CleanedTexts<'a> {
    embedder: &'a Embedder,
    examples: &'a [Example],
    cleaned: Vec<Cleaned>,
}

pub struct EncodedText<'a> {
    pub example: &'a Example,
    pub cleaned: &'a Cleaned,
    pub windows: Vec<Embedded<'a>>,
}

impl<'a> CleanedTexts<'a> {
    pub fn new(embedder: &'a Embedder, examples: &'a [Example]) -> Self {
        let cleaned = examples.par_iter().map(|example| embedder.clean(example.post())).collect();
        Self { embedder, examples, cleaned }
    }

    pub fn encode(&self, engine: &impl Engine) -> Result<Vec<EncodedText<'_>>> {
        let segments: Vec<_> = self.cleaned.iter().map(Cleaned::segments).collect();
        let embedded = pollster::block_on(self.embedder.embed(engine, &segments))?;
        let parts = self.examples.iter().zip(&self.cleaned).zip(embedded);
        Ok(parts.map(|((example, cleaned), windows)| EncodedText { example, cleaned, windows }).collect())
    }
}
