//! What a run or an evaluation found, as JSON and as one self-contained page.

mod chart;
mod html;
mod page;
mod plots;
pub mod tables;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use claimsift_core::bundle::{About, LabelId, Manifest, Thresholds};
use serde::Serialize;
use serde_json::Value;

use crate::energy::Energy;
use crate::files::write_whole;
use crate::history::History;
pub use crate::metrics::Judged;
use crate::metrics::{Confusion, Evaluation, FEED_PREVALENCE, Labelling};

/// Raised when a field of the JSON is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// A finished training run.
pub struct Run<'a> {
    pub manifest: &'a Manifest,
    pub history: &'a History,
    /// The text of `recipe.toml`.
    pub settings: &'a str,
    pub validation: &'a [Judged],
    pub baselines: &'a [Baseline],
    pub energy: &'a Energy,
    /// Anything else worth keeping, such as the sizes of the split, the seed and the device.
    pub facts: &'a [(String, Value)],
}

/// A simpler model's labels for the validation texts, in their order.
#[derive(Debug, Clone)]
pub struct Baseline {
    pub name: String,
    pub predicted: Vec<LabelId>,
}

/// Writes `metrics.json` and `report.html`.
pub fn write_run(dir: &Path, run: &Run) -> Result<()> {
    let mut report = Report::new(run.manifest, run.validation, FEED_PREVALENCE, run.energy, run.facts)?;
    let names = label_names(run.manifest);
    for Baseline { name, predicted } in run.baselines {
        ensure!(predicted.len() == run.validation.len(), "the baseline {name} did not label every text");
        let pairs = run.validation.iter().zip(predicted).map(|(text, &predicted)| (text.truth, predicted));
        let labelling = Labelling::new(&names, Confusion::new(names.len(), pairs));
        report.baselines.push(ScoredBaseline { name, labelling });
    }
    report.training = Some(Training { settings: run.settings, history: run.history });
    write_whole(&dir.join("metrics.json"), report.json()?.as_bytes())?;
    write_whole(&dir.join("report.html"), report.html()?.as_bytes())
}

/// Its serialised form is `metrics.json`, which holds none of the texts.
#[derive(Serialize)]
pub struct Report<'a> {
    format_version: u32,
    model: &'a About,
    benign: &'a str,
    thresholds: Thresholds,
    #[serde(flatten)]
    evaluation: Evaluation,
    /// How many of the texts the model was trained or tuned on, where that was checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen_in_training: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<Breakdown<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    baselines: Vec<ScoredBaseline<'a>>,
    pub energy: &'a Energy,
    #[serde(serialize_with = "as_map")]
    facts: &'a [(String, Value)],
    #[serde(flatten)]
    training: Option<Training<'a>>,
    #[serde(skip)]
    manifest: &'a Manifest,
    #[serde(skip)]
    judged: &'a [Judged],
}

#[derive(Serialize)]
struct Breakdown<'a> {
    column: &'a str,
    groups: BTreeMap<&'a str, Evaluation>,
}

#[derive(Serialize)]
struct ScoredBaseline<'a> {
    name: &'a str,
    #[serde(flatten)]
    labelling: Labelling,
}

#[derive(Serialize)]
struct Training<'a> {
    settings: &'a str,
    history: &'a History,
}

impl<'a> Report<'a> {
    pub fn new(
        manifest: &'a Manifest,
        judged: &'a [Judged],
        prevalence: f64,
        energy: &'a Energy,
        facts: &'a [(String, Value)],
    ) -> Result<Self> {
        Ok(Self {
            format_version: FORMAT_VERSION,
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
            baselines: Vec::new(),
            energy,
            facts,
            training: None,
            manifest,
            judged,
        })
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
    pub fn warning(&self) -> Option<String> {
        let (seen, texts) = (self.seen_in_training.filter(|&seen| seen > 0)?, self.judged.len());
        Some(format!(
            "{seen} of the {texts} texts were in the model's training data, so these scores may be better \
             than it would get on new texts"
        ))
    }

    pub fn json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    pub fn html(&self) -> Result<String> {
        page::render(self)
    }
}

fn label_names(manifest: &Manifest) -> Vec<&str> {
    manifest.labels.iter().map(|label| label.name.as_str()).collect()
}

fn as_map<S: serde::Serializer>(facts: &[(String, Value)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(facts.iter().map(|(name, value)| (name, value)))
}

#[cfg(test)]
mod tests;
