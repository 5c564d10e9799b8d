//! What a report holds.

use std::collections::BTreeMap;

use anyhow::Result;
use claimsift_core::Threshold;
use claimsift_core::bundle::{About, Manifest, Thresholds};
use serde::Serialize;

use super::ClaimSection;
use super::facts::{Fact, as_map};
use crate::data::SplitRecord;
use crate::energy::Energy;
use crate::history::History;
use crate::metrics::{Evaluation, Grouping, Judged, Labelling};

/// Raised when a field of the JSON is removed or changes its meaning.
pub(super) const FORMAT_VERSION: u32 = 1;

/// Its serialised form is `metrics.json`, which holds none of the texts.
#[derive(Serialize)]
pub struct Report<'a> {
    pub(super) format_version: u32,
    /// Of the run or the bundle.
    #[serde(skip)]
    pub(super) name: String,
    pub(super) model: &'a About,
    pub(super) benign: &'a str,
    pub(super) thresholds: Thresholds,
    #[serde(flatten)]
    pub(super) evaluation: Evaluation,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resampled: Option<Grouping>,
    /// How many of the texts the model was trained or tuned on, where that was checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen_in_training: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) by: Option<Breakdown<'a, Evaluation>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claims: Option<ClaimSection<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) baselines: Vec<ScoredBaseline<'a>>,
    pub energy: &'a Energy,
    #[serde(serialize_with = "as_map")]
    pub(super) facts: &'a [Fact],
    #[serde(flatten)]
    pub(super) training: Option<Training<'a>>,
    #[serde(skip)]
    pub(super) manifest: &'a Manifest,
    #[serde(skip)]
    pub(super) judged: &'a [Judged],
}

#[derive(Serialize)]
pub(super) struct Breakdown<'a, T> {
    pub(super) column: &'a str,
    pub(super) groups: BTreeMap<&'a str, T>,
}

#[derive(Serialize)]
pub(super) struct ScoredBaseline<'a> {
    pub(super) name: &'a str,
    #[serde(flatten)]
    pub(super) labelling: Labelling,
}

#[derive(Serialize)]
pub(super) struct Training<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) split: Option<&'a SplitRecord>,
    pub(super) settings: &'a str,
    pub(super) history: &'a History,
}

impl<'a> Report<'a> {
    pub fn new(
        name: String,
        manifest: &'a Manifest,
        judged: &'a [Judged],
        prevalence: f64,
        energy: &'a Energy,
        facts: &'a [Fact],
    ) -> Result<Self> {
        Ok(Self {
            format_version: FORMAT_VERSION,
            name,
            resampled: None,
            model: &manifest.about,
            benign: &manifest.labels[manifest.benign].name,
            thresholds: manifest.thresholds,
            evaluation: Evaluation::new(
                &label_names(manifest),
                manifest.benign,
                &Vec::from_iter(judged),
                prevalence,
            )?,
            seen_in_training: None,
            by: None,
            claims: None,
            baselines: Vec::new(),
            energy,
            facts,
            training: None,
            manifest,
            judged,
        })
    }

    /// Says that the texts were judged by this threshold, and not by the model's cuts.
    pub fn set_threshold(&mut self, threshold: Threshold) {
        let cut = threshold.get();
        self.thresholds = Thresholds { label: Some(cut), flag: cut, review: cut };
    }

    /// Also scores each group of texts that share a value. `values` has one for each text.
    pub fn break_down(&mut self, column: &'a str, values: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut members = BTreeMap::<&str, Vec<&Judged>>::new();
        values.zip(self.judged).for_each(|(value, text)| members.entry(value).or_default().push(text));
        let names = label_names(self.manifest);
        let groups = members.into_iter().map(|(value, texts)| {
            Ok((value, Evaluation::new(&names, self.manifest.benign, &texts, self.evaluation.prevalence)?))
        });
        self.by = Some(Breakdown { column, groups: groups.collect::<Result<_>>()? });
        Ok(())
    }

    /// What a reader must know before trusting the scores.
    pub fn warnings(&self) -> Vec<String> {
        let split = self.training.as_ref().and_then(|training| training.split?.warning());
        self.model_warnings()
            .chain(split)
            .chain(self.resampled.as_ref().and_then(Grouping::warning))
            .collect()
    }

    /// Those that another model would not get on the same texts.
    pub(super) fn model_warnings(&self) -> impl Iterator<Item = String> {
        let seen = self.seen_in_training.filter(|&seen| seen > 0).map(|seen| {
            format!(
                "{seen} of the {} texts were in the model's training data, so these scores may be better \
                 than it would get on new texts",
                self.judged.len()
            )
        });
        seen.into_iter().chain(self.claims.as_ref().and_then(ClaimSection::warning))
    }

    pub fn json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }
}

pub(super) fn label_names(manifest: &Manifest) -> Vec<&str> {
    manifest.labels.iter().map(|label| label.name.as_str()).collect()
}
