//! The model file, `*.claimsift`. It is untrusted input: [`Bundle::parse`] checks every shape.

mod manifest;
mod read;
mod seen;
mod shortcut;
mod weights;
mod write;

use serde::{Deserialize, Serialize};

pub use manifest::{
    About, Calibration, Label, LabelId, MAX_LABELS, Manifest, Thresholds, find_label, label_key,
};
pub use seen::SeenTexts;
pub use weights::{
    ACTIVATION_MAX, Dense, Embeddings, Linear, Narrow, Norm, StoredEncoder, StoredHead, WEIGHT_MAX, Weights,
    WordTable,
};

use crate::Error;
use crate::container::Kind;
pub use crate::container::seal;
use crate::matching::MatcherWeights;
use crate::model::{Activation, HeadStep, PYTORCH_NORM_EPSILON};
use crate::scoring::{Familiarity, Shortcut, SubjectTest};
use crate::text::ngrams::NgramModel;

/// The newest format that this build reads.
pub const FORMAT_VERSION: u32 = 3;

const BUNDLE: Kind = Kind {
    format: "claimsift",
    version: FORMAT_VERSION,
    description: "a bundle made by `claimsift train`",
    noun: "model",
    invalid: Error::Bundle,
};

fn invalid(cause: impl Into<String>) -> Error {
    Error::Bundle(cause.into())
}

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
    pub matcher: Option<MatcherWeights>,
    pub shortcut: Option<Shortcut>,
    pub seen: SeenTexts,
}

impl Bundle<'_> {
    /// The oldest that can hold this bundle, so that as many releases as possible open it.
    ///
    /// Version 1 hashes training texts in its own way, and has no subject test or matcher. Version 3 adds designs
    /// other than BERT's, the steps of published heads, and texts that are read as written.
    pub fn format_version(&self) -> u32 {
        let is_new = |step: &HeadStep<_, _>| match step {
            HeadStep::Tanh | HeadStep::Relu => true,
            HeadStep::Norm(_, epsilon) => *epsilon != PYTORCH_NORM_EPSILON,
            HeadStep::Linear(..) | HeadStep::UnitLength | HeadStep::Dropout(_) => false,
        };
        let needs_third = !self.encoder.config.design.is_bert() || self.head.steps.iter().any(is_new);
        if needs_third || self.manifest.normaliser.as_written { 3 } else { self.seen.format_version }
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
    Linear {
        outputs: usize,
        activation: Activation,
    },
    Tanh,
    Relu,
    /// With [`PYTORCH_NORM_EPSILON`].
    Norm,
    NormWith {
        epsilon: f32,
    },
    UnitLength,
}
