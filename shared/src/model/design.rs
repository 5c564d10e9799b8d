//! The ways in which an encoder's layers may depart from BERT's.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    /// Whether norms stand before attention and the feed-forward, rather than after their residual sums. The
    /// embeddings' norm then serves the first attention, and a final norm follows the last layer.
    pub pre_norm: bool,
    /// Whether the feed-forward expands to twice the inner width, and multiplies one half's GELU by the other half.
    pub gated: bool,
    /// With these, the table of positions is all zeros, and is not stored.
    pub rotary: Option<Rotary>,
}

/// Positions as turns of each query and key, with attention that is global in some layers and local in others.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rotary {
    pub global_theta: f32,
    pub local_theta: f32,
    /// How many tokens a local layer sees on either side.
    pub local_reach: usize,
    /// Bit `n` is set if layer `n` is local.
    pub local_layers: u64,
}

impl Design {
    pub const BERT: Self = Self { pre_norm: false, gated: false, rotary: None };

    pub fn is_bert(&self) -> bool {
        *self == Self::BERT
    }

    pub fn attention(&self, layer: usize) -> Attention {
        match self.rotary {
            None => Attention::default(),
            Some(rotary) if rotary.is_local(layer) => {
                Attention { theta: Some(rotary.local_theta), reach: Some(rotary.local_reach) }
            }
            Some(rotary) => Attention { theta: Some(rotary.global_theta), reach: None },
        }
    }
}

impl Rotary {
    pub fn is_local(&self, layer: usize) -> bool {
        self.local_layers >> layer & 1 == 1
    }

    /// [`Self::local_layers`], from whether each layer in turn is local.
    pub fn layer_bits(are_local: impl DoubleEndedIterator<Item = bool>) -> u64 {
        are_local.rfold(0, |bits, is_local| bits << 1 | u64::from(is_local))
    }
}

/// How one layer attends.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Attention {
    /// The base of the rotary wavelengths. Without one, nothing is turned.
    pub theta: Option<f32>,
    /// How many tokens a query sees on either side. Without a limit, it sees its whole sequence.
    pub reach: Option<usize>,
}

impl Attention {
    /// The rows of its sequence that a query sees.
    pub fn keys(self, query: usize, span: &Range<usize>) -> Range<usize> {
        let reach = self.reach.unwrap_or(span.len());
        query.saturating_sub(reach).max(span.start)..(query + reach + 1).min(span.end)
    }

    /// A row of `head_width` for each position: the cosines of its angles, and then their sines.
    /// Angle `i` turns column `i` of a head's first half towards column `i` of its second half.
    pub fn turns(self, positions: usize, head_width: usize) -> Option<Vec<f32>> {
        let (theta, half) = (self.theta?, head_width / 2);
        let mut turns = vec![0.0; positions * head_width];
        for column in 0..half {
            let frequency = libm::powf(theta, column as f32 / half as f32).recip();
            for (position, row) in turns.chunks_mut(head_width).enumerate() {
                (row[half + column], row[column]) = libm::sincosf(position as f32 * frequency);
            }
        }
        Some(turns)
    }
}
