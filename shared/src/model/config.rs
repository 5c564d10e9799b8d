use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Design, Rotary};

/// The shape of an encoder. Once they are imported, the families differ in nothing else.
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
    #[serde(default, skip_serializing_if = "Design::is_bert")]
    pub design: Design,
}

impl EncoderConfig {
    pub const MAX_POSITIONS: usize = 2048;

    /// The outputs of the feed-forward's first layer.
    pub fn expanded_width(&self) -> usize {
        self.inner_width * self.inner_parts()
    }

    fn inner_parts(&self) -> usize {
        if self.design.gated { 2 } else { 1 }
    }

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
            ("positions", self.positions, Self::MAX_POSITIONS),
            ("segments", self.segments, 16),
            ("embedding width", self.embedding_width, 2048),
            ("width", self.width, 2048),
            ("inner width", self.inner_width, 8192 / self.inner_parts()),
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
        self.design.rotary.map_or(Ok(()), |rotary| self.check_rotary(rotary))
    }

    fn check_rotary(&self, rotary: Rotary) -> Result<(), String> {
        let Rotary { global_theta, local_theta, local_reach, local_layers } = rotary;
        if !self.head_width().is_multiple_of(2) {
            return Err(format!("its heads are {} wide, and rotary positions need pairs", self.head_width()));
        }
        if let Some(theta) = [global_theta, local_theta].iter().find(|theta| !(1.0..=1e12).contains(*theta)) {
            return Err(format!("its rotary theta is {theta}, outside 1 to 1e12"));
        }
        if local_reach > Self::MAX_POSITIONS {
            return Err(format!("its local attention reaches over {} tokens", Self::MAX_POSITIONS));
        }
        if local_layers >> self.layers != 0 {
            return Err("its local attention is in a layer that it lacks".into());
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
