//! The model file, `*.claimsift`. It is untrusted input: [`Bundle::parse`] checks every shape.

mod container;
mod manifest;
mod read;
mod weights;
mod write;

use serde::{Deserialize, Serialize};

pub use container::{FORMAT_VERSION, seal};
pub use manifest::{
    About, Calibration, Label, LabelId, MAX_LABELS, Manifest, Thresholds, find_label, label_key,
};
pub use weights::{
    ACTIVATION_MAX, Dense, Embeddings, Linear, Narrow, Norm, StoredEncoder, StoredHead, WEIGHT_MAX, Weights,
    WordTable,
};

use crate::model::Activation;
use crate::scoring::Familiarity;
use crate::text::ngrams::NgramModel;

/// A bundle's contents. Large tensors borrow from the file's bytes.
#[derive(Debug, Clone, PartialEq)]
pub struct Bundle<'a> {
    pub manifest: Manifest,
    /// A `tokenizer.json` in canonical form.
    pub tokeniser: &'a str,
    pub encoder: StoredEncoder<'a>,
    pub head: StoredHead,
    pub ngrams: NgramModel,
    pub familiarity: Familiarity,
    /// The sorted [`text_digest`]s of the texts that the model was trained on.
    pub seen: Vec<u32>,
}

/// A short hash of a normalised text, by which `eval` recognises training texts without holding them.
pub fn text_digest(normalised: &str) -> u32 {
    xxhash_rust::xxh3::xxh3_64(normalised.to_lowercase().as_bytes()) as u32
}

/// The `layout` tensor: which tensors the file holds, beyond those that the manifest implies.
#[derive(Serialize, Deserialize)]
struct Layout {
    word_bits: u8,
    head: Vec<StepLayout>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StepLayout {
    Linear { outputs: usize, activation: Activation },
    Norm,
    UnitLength,
}
