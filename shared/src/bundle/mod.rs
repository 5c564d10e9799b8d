//! The model file, `*.claimsift`. It is untrusted input: [`Bundle::parse`] checks every shape.

mod container;
mod manifest;
mod read;
mod seen;
mod weights;
mod write;

use serde::{Deserialize, Serialize};

pub use container::{FORMAT_VERSION, seal};
pub use manifest::{
    About, Calibration, Label, LabelId, MAX_LABELS, Manifest, Thresholds, find_label, label_key,
};
pub use seen::SeenTexts;
pub use weights::{
    ACTIVATION_MAX, Dense, Embeddings, Linear, Narrow, Norm, StoredEncoder, StoredHead, WEIGHT_MAX, Weights,
    WordTable,
};

use crate::model::Activation;
use crate::scoring::{Familiarity, SubjectTest};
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
    pub subject: Option<SubjectTest>,
    pub seen: SeenTexts,
}

impl Bundle<'_> {
    /// Version 1 hashes training texts in its own way, and has no subject test.
    pub fn format_version(&self) -> u32 {
        self.seen.format_version
    }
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
