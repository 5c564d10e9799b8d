//! Everything in a bundle that is not a tensor.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::model::EncoderConfig;
use crate::text::{Normaliser, Template};

pub const MAX_LABELS: usize = 256;

/// A label's place in [`Manifest::labels`].
pub type LabelId = usize;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub about: About,
    pub labels: Vec<Label>,
    /// The label that needs no action.
    pub benign: LabelId,
    pub normaliser: Normaliser,
    pub template: Template,
    pub encoder: EncoderConfig,
    pub calibration: Calibration,
    pub thresholds: Thresholds,
    /// The languages that had enough validation texts to judge the model in.
    pub tested_languages: Vec<String>,
    /// Whether the model was trained with a context beside each text.
    pub reads_context: bool,
}

/// For people: where a model comes from and what it may be used for.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct About {
    pub name: String,
    pub description: String,
    pub terms: String,
    pub base_model: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// As spelt in the training file, and in every result.
    pub name: String,
    pub display: String,
    pub description: String,
}

/// Calibrated logits are `network × the head's + ngrams × the n-gram model's + bias`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub network: f32,
    pub ngrams: f32,
    pub bias: Vec<f32>,
    /// The share of texts that were not benign where this was fitted.
    pub prevalence: f32,
}

impl Calibration {
    pub fn apply(&self, network: &[f32], ngrams: Option<&[f32]>) -> Vec<f32> {
        let extra = |label: usize| ngrams.map_or(0.0, |logits| self.ngrams * logits[label]);
        (0..self.bias.len()).map(|l| self.network * network[l] + extra(l) + self.bias[l]).collect()
    }
}

/// Cuts on the score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// Above it the label is the likeliest that is not benign. Without it, the likeliest of all.
    pub label: Option<f32>,
    /// From here up a text is flagged.
    pub flag: f32,
    /// From here up a text deserves a look.
    pub review: f32,
}

impl Thresholds {
    /// Below this score a text is benign and passes.
    pub fn lowest(&self) -> f32 {
        self.review.min(self.label.unwrap_or(0.5))
    }
}

/// Equal for labels that differ only in letter case or stray spaces, and for `1` and `1.0`.
pub fn label_key(label: &str) -> String {
    let label = label.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    match label.split_once(['.', ',']) {
        Some((whole, "0" | "00")) if whole.parse::<i64>().is_ok() => whole.to_owned(),
        _ => label,
    }
}

/// Finds a label as people type it: exactly, else by the [`label_key`] of its name or of the name on display.
pub fn find_label(labels: &[Label], name: &str) -> crate::Result<LabelId> {
    let folded = label_key(name);
    let names = || labels.iter().map(|label| label.name.as_str());
    let exact = names().position(|known| known == name);
    let alike = || names().position(|known| label_key(known) == folded);
    let displayed =
        || labels.iter().position(|label| !folded.is_empty() && label_key(&label.display) == folded);
    // A data set's 1 is the LABEL_1 of an imported model whose labels were never named.
    let numbered = || names().position(|known| known.strip_prefix("LABEL_") == Some(&folded));
    exact.or_else(alike).or_else(displayed).or_else(numbered).ok_or_else(|| {
        let known = names().map(|known| format!("{known:?}")).collect::<Vec<_>>().join(", ");
        crate::Error::Input(format!("the model has no label {name:?}; its labels are {known}"))
    })
}

impl Manifest {
    /// See [`find_label`].
    pub fn label_id(&self, name: &str) -> crate::Result<LabelId> {
        find_label(&self.labels, name)
    }

    /// Only `claimsift import` makes a model that reads texts as written. It must give the labels that it gives
    /// in transformers, so a doubt may withhold its flag and never changes its label.
    pub fn is_imported(&self) -> bool {
        self.normaliser.as_written
    }

    /// A model that was imported without texts has no list, and so no language is held against it.
    pub fn accepts_language(&self, code: &str) -> bool {
        let tested = &self.tested_languages;
        tested.iter().any(|language| language == code) || (tested.is_empty() && self.is_imported())
    }

    pub(super) fn check(&self) -> Result<(), String> {
        self.encoder.check()?;
        let Self { template, encoder, calibration, thresholds, .. } = self;
        let count = self.labels.len();
        let distinct = self.labels.iter().map(|label| &label.name).collect::<HashSet<_>>().len();
        let weights = [calibration.network, calibration.ngrams];
        let cuts = [thresholds.label.unwrap_or(0.5), thresholds.flag, thresholds.review];
        let checks = [
            ((2..=MAX_LABELS).contains(&count) && distinct == count, "labels"),
            (self.benign < count, "benign label"),
            ((template.start.max(template.end) as usize) < encoder.vocabulary, "special tokens"),
            ((Template::MIN_TOKENS..=encoder.positions).contains(&template.max_tokens), "window"),
            (!template.second_segment || encoder.segments >= 2, "segments"),
            (calibration.bias.len() == count, "calibration"),
            (weights.iter().chain(&calibration.bias).all(|value| value.is_finite()), "calibration"),
            (calibration.prevalence > 0.0 && calibration.prevalence < 1.0, "prevalence"),
            (cuts.iter().all(|cut| (0.0..=1.0).contains(cut)), "thresholds"),
        ];
        match checks.iter().find(|(holds, _)| !holds) {
            Some((_, what)) => Err(format!("its manifest has an impossible value for the {what}")),
            None => Ok(()),
        }
    }
}
