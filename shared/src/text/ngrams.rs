//! Hashed word and character n-grams, and the linear model on them that joins the encoder's logits.
//!
//! Names and slogans carry much of a rumour, and counts catch them where a small encoder does not.

use std::ops::RangeInclusive;

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Words hash into the first half of the buckets and character n-grams into the second.
pub const BUCKETS: usize = 1 << 18;
const HALF: u64 = BUCKETS as u64 / 2;
const CHARACTER_SIZES: RangeInclusive<usize> = 2..=5;

pub(crate) fn fold_case(text: &str) -> String {
    // Turkish has a dotted and a dotless i; folding both makes "ISPARTA" match "ısparta".
    let dotted = text.chars().map(|c| if matches!(c, 'İ' | 'ı') { 'i' } else { c });
    dotted.flat_map(char::to_lowercase).collect()
}

/// The sorted, distinct buckets of a text's word 1- and 2-grams and character 2- to 5-grams.
pub fn buckets(text: &str) -> Vec<u32> {
    let text = fold_case(text);
    let mut found = Vec::with_capacity(text.len() * 5);
    let mut previous = None;
    for word in bare_words(&text) {
        let hash = xxh3_64_with_seed(word.as_bytes(), 0);
        found.push(word_bucket(hash));
        found.extend(previous.map(|seed| word_bucket(xxh3_64_with_seed(word.as_bytes(), seed))));
        previous = Some(hash);
    }
    visit_character_grams(text.split_whitespace(), CHARACTER_SIZES, |bucket, _| found.push(bucket));
    found.sort_unstable();
    found.dedup();
    found
}

/// The sorted, distinct buckets of the character 4-grams in a text's words, each with its word's number.
pub(crate) fn four_grams(text: &str) -> Vec<(u32, usize)> {
    let mut found = Vec::with_capacity(text.len());
    visit_character_grams(bare_words(&fold_case(text)), 4..=4, |bucket, word| found.push((bucket, word)));
    found.sort_unstable();
    found.dedup_by_key(|(bucket, _)| *bucket);
    found
}

pub(crate) fn bare_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Gives `visit` each n-gram's bucket and its word's number. A word has a space on either side.
pub(crate) fn visit_character_grams<'a>(
    words: impl Iterator<Item = &'a str>,
    sizes: RangeInclusive<usize>,
    mut visit: impl FnMut(u32, usize),
) {
    let (mut padded, mut starts) = (String::new(), Vec::new());
    for (number, word) in words.enumerate() {
        padded.clear();
        padded.extend([" ", word, " "]);
        starts.clear();
        starts.extend(padded.char_indices().map(|(at, _)| at).chain([padded.len()]));
        for size in sizes.clone() {
            for gram in starts.windows(size + 1) {
                let hash = xxh3_64_with_seed(&padded.as_bytes()[gram[0]..gram[size]], 0);
                visit((HALF + hash % HALF) as u32, number);
            }
        }
    }
}

pub(crate) fn word_bucket(hash: u64) -> u32 {
    (hash % HALF) as u32
}

pub fn is_word(bucket: u32) -> bool {
    u64::from(bucket) < HALF
}

/// Weighs each bucket by its rarity, scaling the word and the character part to unit length each.
pub fn features(buckets: &[u32], rarity: &[u8]) -> Vec<(u32, f32)> {
    let mut features: Vec<_> = buckets.iter().map(|&b| (b, f32::from(rarity[b as usize]))).collect();
    let (words, characters) = features.split_at_mut(buckets.partition_point(|&b| is_word(b)));
    for part in [words, characters] {
        let length = part.iter().map(|(_, value)| value * value).sum::<f32>().sqrt().max(1.0);
        part.iter_mut().for_each(|(_, value)| *value /= length);
    }
    features
}

/// A linear model on [`features`]. The first label is the reference and has no weights.
#[derive(Debug, Clone, PartialEq)]
pub struct NgramModel {
    /// Each bucket's inverse document frequency, in any common unit.
    pub rarity: Vec<u8>,
    /// `BUCKETS × (labels − 1)`.
    pub weights: Vec<i8>,
    /// What one unit of `weights` is worth, for each label but the first.
    pub scales: Vec<f32>,
}

impl NgramModel {
    /// Adds nothing to the logits. Corrections still need the rarities.
    pub fn without_weights(rarity: Vec<u8>) -> Self {
        Self { rarity, weights: Vec::new(), scales: Vec::new() }
    }

    pub fn has_weights(&self) -> bool {
        !self.scales.is_empty()
    }

    /// A normalised text's logits, if there are weights.
    pub fn term(&self, text: &str) -> Option<Vec<f32>> {
        self.has_weights().then(|| self.logits(&buckets(text)))
    }

    /// One logit for each label.
    pub fn logits(&self, buckets: &[u32]) -> Vec<f32> {
        self.logits_of(&features(buckets, &self.rarity))
    }

    /// From [`features`] with this model's rarities.
    pub(crate) fn logits_of(&self, features: &[(u32, f32)]) -> Vec<f32> {
        let columns = self.scales.len();
        let mut logits = vec![0.0; columns + 1];
        for &(bucket, value) in features {
            let row = &self.weights[bucket as usize * columns..][..columns];
            for ((logit, &weight), scale) in logits[1..].iter_mut().zip(row).zip(&self.scales) {
                *logit += value * f32::from(weight) * scale;
            }
        }
        logits
    }
}
