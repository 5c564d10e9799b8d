//! What a run or an evaluation found, as JSON and as one self-contained page.

mod chart;
mod claims;
mod claims_page;
mod comparison;
mod contents;
mod facts;
mod html;
mod page;
mod plots;
pub mod tables;

use std::path::Path;

use anyhow::{Result, ensure};
use claimsift_core::bundle::Manifest;

use crate::data::SplitRecord;
use crate::energy::Energy;
use crate::files::{public_name, write_whole};
use crate::history::History;
use crate::metrics::{FEED_PREVALENCE, Grouping, Judged, Labelling};
use crate::tuning::Baseline;
pub use claims::{ClaimSection, UnlabelledReport};
pub use comparison::{Comparison, MAX_MODELS};
pub use contents::Report;
use contents::{ScoredBaseline, Training, label_names};
pub use facts::Fact;

/// A finished training run.
pub struct Run<'a> {
    pub manifest: &'a Manifest,
    pub history: &'a History,
    /// The recipe, as TOML.
    pub settings: &'a str,
    pub validation: &'a [Judged],
    pub split: Option<&'a SplitRecord>,
    pub baselines: &'a [Baseline],
    pub energy: &'a Energy,
    /// Anything else worth keeping, such as the sizes of the split, the seed and the device.
    pub facts: &'a [Fact],
}

/// Writes `metrics.json` and `report.html`.
pub fn write_run(dir: &Path, run: &Run) -> Result<()> {
    let mut report =
        Report::new(public_name(dir), run.manifest, run.validation, FEED_PREVALENCE, run.energy, run.facts)?;
    let names = label_names(run.manifest);
    for Baseline { name, predicted } in run.baselines {
        ensure!(predicted.len() == run.validation.len(), "the baseline {name} did not label every text");
        let pairs = run
            .validation
            .iter()
            .zip(predicted)
            .map(|(text, &predicted)| ((text.truth, predicted), text.group.as_ref()));
        let labelling = Labelling::new(&names, &Vec::from_iter(pairs));
        report.baselines.push(ScoredBaseline { name, labelling });
    }
    let groups = run.validation.iter().map(|text| text.group.as_ref());
    report.resampled = run.split.and_then(|split| Grouping::new(split.group_column.as_ref()?, groups));
    report.training = Some(Training { split: run.split, settings: run.settings, history: run.history });
    write_whole(&dir.join("metrics.json"), report.json()?.as_bytes())?;
    write_whole(&dir.join("report.html"), report.html()?.as_bytes())
}

#[cfg(test)]
mod tests;
