use std::collections::BTreeMap;

use anyhow::{Context, Result};
use claimsift_core::bundle::LabelId;
use claimsift_core::table::variant_name;
use claimsift_core::{Decision, Verdict};
use serde::Serialize;

use super::{Alarm, Labelling, Reliability, roc_auc};
use crate::files::Group;

/// The share of a real feed that is taken to be misinformation unless the user gives another.
pub const FEED_PREVALENCE: f64 = 0.01;

/// A text with its true label and the model's answer.
#[derive(Debug, Clone)]
pub struct Judged {
    pub text: String,
    pub truth: LabelId,
    pub verdict: Verdict,
    pub group: Option<Group>,
}

impl Judged {
    /// The probability of the label that it got.
    pub fn confidence(&self) -> f32 {
        let Verdict { scores, label, .. } = &self.verdict;
        scores.iter().find(|(name, _)| name == label).map_or(0.0, |(_, given)| *given)
    }

    /// The place of that label among the model's `names`.
    pub(super) fn predicted(&self, names: &[&str]) -> Result<LabelId> {
        names.iter().position(|name| *name == self.verdict.label).context("a verdict is another model's")
    }
}

/// Every score of a model on a set of texts.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Evaluation {
    #[serde(flatten)]
    pub labelling: Labelling,
    /// Of the score, for telling benign texts from the rest.
    pub roc_auc: Option<f64>,
    /// Of the score, as the probability that a text is not benign.
    pub calibration: Reliability,
    /// Of the highest probability, as the chance that its label is right.
    pub top_label_calibration: Reliability,
    /// The prevalence at which the alarms' precision is projected.
    pub prevalence: f64,
    /// The answer "any label but the benign one".
    pub not_benign: Alarm,
    pub flag: Alarm,
    /// The share of texts with each.
    pub decisions: BTreeMap<Decision, f64>,
    /// The share of texts with each reason that occurred.
    pub reasons: BTreeMap<String, f64>,
}

impl Evaluation {
    pub fn new(names: &[&str], benign: LabelId, judged: &[&Judged], prevalence: f64) -> Result<Self> {
        let pairs = judged.iter().map(|text| Ok(((text.truth, text.predicted(names)?), text.group.as_ref())));
        let pairs = pairs.collect::<Result<Vec<_>>>()?;
        let suspect = |label: LabelId| label != benign;
        let scored: Vec<_> = judged.iter().map(|text| (text.verdict.score, suspect(text.truth))).collect();
        let top: Vec<_> = judged.iter().filter_map(|text| top_label(text)).collect();
        let flags = judged.iter().map(|text| {
            ((suspect(text.truth), text.verdict.decision == Decision::Flag), text.group.as_ref())
        });

        let mut decisions = shares(judged.iter().map(|text| text.verdict.decision), judged.len());
        for decision in [Decision::Pass, Decision::Review, Decision::Flag] {
            decisions.entry(decision).or_default();
        }
        let reasons = judged.iter().flat_map(|text| &text.verdict.reasons).map(variant_name);
        Ok(Self {
            roc_auc: roc_auc(&scored),
            calibration: Reliability::new(&scored),
            top_label_calibration: Reliability::new(&top),
            prevalence,
            not_benign: Alarm::of_labels(names.len(), benign, &pairs, prevalence),
            flag: Alarm::new(flags, prevalence),
            decisions,
            reasons: shares(reasons, judged.len()),
            labelling: Labelling::new(names, &pairs),
        })
    }
}

/// The highest probability, and whether it is the true label's. Of equals, the first counts.
fn top_label(text: &Judged) -> Option<(f32, bool)> {
    let probabilities = text.verdict.scores.iter().map(|(_, probability)| *probability).enumerate();
    let (label, probability) = probabilities.rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((probability, label == text.truth))
}

fn shares<K: Ord>(occurrences: impl IntoIterator<Item = K>, texts: usize) -> BTreeMap<K, f64> {
    let mut counts = BTreeMap::new();
    occurrences.into_iter().for_each(|key| *counts.entry(key).or_insert(0.0) += 1.0);
    counts.values_mut().for_each(|count| *count /= texts as f64);
    counts
}
