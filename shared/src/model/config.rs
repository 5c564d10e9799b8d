use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The shape of an encoder.
///
/// BERT, RoBERTa, XLM-R and ELECTRA differ only in these numbers, once RoBERTa's unused first
/// positions are cut from its table.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct EncoderConfig {
    pub vocabulary: usize,
    pub positions: usize,
    pub segments: usize,
    /// Where it differs from `width`, as in small ELECTRAs, a projection follows the embeddings.
    pub embedding_width: usize,
    pub width: usize,
    pub inner_width: usize,
    pub layers: usize,
    pub heads: usize,
    pub norm_epsilon: f32,
    pub pooling: Pooling,
}

impl EncoderConfig {
    pub fn head_width(&self) -> usize {
        self.width / self.heads
    }

    /// The middle layer, whose output says what a text is about before the task reshapes it.
    pub fn probe_layer(&self) -> usize {
        (self.layers - 1) / 2
    }

    /// Says which dimension is outside what the kernels accept.
    pub fn check(&self) -> Result<(), String> {
        let limits = [
            ("vocabulary", self.vocabulary, 1 << 20),
            ("positions", self.positions, 2048),
            ("segments", self.segments, 16),
            ("embedding width", self.embedding_width, 2048),
            ("width", self.width, 2048),
            ("inner width", self.inner_width, 8192),
            ("layers", self.layers, 48),
            ("heads", self.heads, 64),
        ];
        if let Some((name, value, most)) = limits.iter().find(|(_, v, most)| !(1..=*most).contains(v)) {
            return Err(format!("its {name} is {value}, outside 1 to {most}"));
        }
        if !self.width.is_multiple_of(self.heads) {
            return Err(format!("its width {} does not divide among {} heads", self.width, self.heads));
        }
        if !(self.norm_epsilon > 0.0 && self.norm_epsilon <= 1.0) {
            return Err(format!("its layer norm epsilon is {}", self.norm_epsilon));
        }
        Ok(())
    }
}

/// How a sequence's tokens become one vector.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pooling {
    Mean,
    First,
}

impl Pooling {
    /// The rows of a sequence that are averaged.
    pub fn rows(self, span: &Range<usize>) -> Range<usize> {
        match self {
            Self::Mean => span.clone(),
            Self::First => span.start..span.start + 1,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activation {
    None,
    /// The exact form, with the error function.
    Gelu,
}
