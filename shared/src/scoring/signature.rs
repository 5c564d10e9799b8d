//! What corrections compare texts by: mostly their rare character n-grams, and a little their meaning.
//!
//! The posts of one rumour share names and slogans. A small encoder's vector says more about the topic,
//! which true and false posts have in common.

use serde::{Deserialize, Serialize};

use crate::maths::unit_length;
use crate::text::{denials, ngrams};

/// The n-grams are folded into this many numbers, which blurs a cosine by about 0.03.
const WIDTH: usize = 1024;
/// The encoder's share in a cosine.
const MEANING: f32 = 0.2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Signature {
    /// Equal for texts that normalise alike.
    pub(crate) digest: u64,
    pub(crate) denials: u64,
    direction: Vec<i8>,
    scale: f32,
}

impl Signature {
    /// Of a text that resembles nothing but itself.
    pub fn exact(text: &str) -> Self {
        Self {
            digest: xxhash_rust::xxh3::xxh3_64(text.to_lowercase().as_bytes()),
            denials: denials(text),
            direction: Vec::new(),
            scale: 0.0,
        }
    }

    /// `meaning` is the probe vector, less the training texts' mean.
    pub fn new(text: &str, rarity: &[u8], meaning: Vec<f32>) -> Self {
        let mut vector = vec![0.0; WIDTH];
        for (bucket, value) in ngrams::features(&ngrams::buckets(text), rarity) {
            if !ngrams::is_word(bucket) {
                // Buckets are hashes, so one of their bits is a fair sign, and collisions cancel out.
                vector[bucket as usize / 2 % WIDTH] += if bucket % 2 == 0 { value } else { -value };
            }
        }
        for (at, value) in unit_length(meaning).into_iter().enumerate() {
            vector[at % WIDTH] += value * (MEANING / (1.0 - MEANING)).sqrt();
        }
        let vector = unit_length(vector);
        let scale = vector.iter().fold(1e-12f32, |largest, value| largest.max(value.abs())) / 127.0;
        Self {
            direction: vector.iter().map(|value| (value / scale).round() as i8).collect(),
            scale,
            ..Self::exact(text)
        }
    }

    pub(crate) fn cosine(&self, other: &Self) -> f32 {
        let products =
            self.direction.iter().zip(&other.direction).map(|(&a, &b)| i32::from(a) * i32::from(b));
        products.fold(0, i32::wrapping_add) as f32 * self.scale * other.scale
    }
}
