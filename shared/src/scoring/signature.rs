//! What corrections compare texts by: the character 4-grams of their words, and their meaning.
//!
//! The posts of one rumour share names and slogans. A small encoder's vector says more about the topic,
//! which true and false posts have in common, so it can only confirm or weaken what the words show.

use serde::{Deserialize, Serialize};

use crate::maths::unit_length;
use crate::text::{Normalised, Substance, TextKey, ngrams};

/// A longer text is compared by a sample of its 4-grams, which bounds the work for one pair.
const MAX_GRAMS: usize = 1000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Signature {
    pub key_without_hashtags: TextKey,
    /// With the trailing hashtags.
    pub key: TextKey,
    pub key_as_written: TextKey,
    pub compound_hashtags: usize,
    /// In the order of their buckets. A text too short to make a claim has none, and resembles only its copies.
    pub grams: Vec<Gram>,
    /// Of all the grams.
    pub weight: f32,
    /// A unit vector, in steps of `meaning_step`. It is empty until the encoder has read the text.
    meaning: Vec<i8>,
    meaning_step: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gram {
    pub bucket: u32,
    rarity: u8,
    /// The number of its word, which wraps in a long text.
    pub word: u8,
}

impl Gram {
    /// What sharing it counts for: 1 if no training text had it, and near 0 if most did.
    pub fn weight(self) -> f32 {
        f32::from(self.rarity) * f32::from(self.rarity) * (1.0 / (255.0 * 255.0))
    }
}

impl Signature {
    pub fn new(text: &Normalised, rarity: &[u8]) -> Self {
        let grams =
            if text.substance == Substance::Enough { ngrams::four_grams(&text.text) } else { Vec::new() };
        let gram =
            |(bucket, word): (u32, usize)| Gram { bucket, rarity: rarity[bucket as usize], word: word as u8 };
        let grams: Vec<_> = grams.into_iter().take(MAX_GRAMS).map(gram).collect();
        Self {
            key_without_hashtags: text.key,
            key: text.key_with_hashtags,
            key_as_written: text.key_as_written,
            compound_hashtags: text.compound_hashtags,
            weight: grams.iter().map(|gram| gram.weight()).sum(),
            grams,
            meaning: Vec::new(),
            meaning_step: 0.0,
        }
    }

    /// From the probe vector, less the training texts' mean.
    pub fn set_meaning(&mut self, centred_probe: Vec<f32>) {
        let meaning = unit_length(centred_probe);
        self.meaning_step = meaning.iter().fold(1e-12f32, |largest, value| largest.max(value.abs())) / 127.0;
        self.meaning = meaning.iter().map(|value| (value / self.meaning_step).round() as i8).collect();
    }

    /// Until this text has its meaning, the most that the cosine can be.
    pub fn meaning_cosine(&self, other: &Self) -> f32 {
        if self.meaning.is_empty() {
            return 1.0;
        }
        let products = self.meaning.iter().zip(&other.meaning).map(|(&a, &b)| i32::from(a) * i32::from(b));
        products.fold(0, i32::wrapping_add) as f32 * self.meaning_step * other.meaning_step
    }
}
