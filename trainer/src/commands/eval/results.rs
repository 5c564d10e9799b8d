//! One model's answers on the rows, and the reports on them.

use anyhow::Result;
use claimsift_core::bundle::LabelId;
use claimsift_core::{Classifier, Post, Rules, Verdict};

use super::Args;
use super::examples::{Example, Examples};
use super::facts::{as_typed, facts, model_name};
use crate::energy::{Energy, Meter};
use crate::metrics::{Checked, FEED_PREVALENCE, Judged, RANKS};
use crate::models::ModelArgs;
use crate::report::{ClaimSection, Fact, Report, UnlabelledReport};
use crate::terminal::progress_bar;

/// Texts between two updates of the progress bar.
const CHUNK: usize = 512;

pub struct Results<'a> {
    pub args: &'a ModelArgs,
    pub classifier: &'a Classifier,
    /// Empty where the rows have no labels.
    pub judged: Vec<Judged>,
    examples: &'a Examples,
    by: Option<&'a str>,
    rules: Rules,
    verdicts: Vec<Verdict>,
    energy: Energy,
    facts: Vec<Fact>,
}

impl<'a> Results<'a> {
    pub fn measure(
        command: &'a Args,
        args: &'a ModelArgs,
        classifier: &'a Classifier,
        examples: &'a Examples,
    ) -> Result<Self> {
        // Curves and calibration need every score exactly.
        let rules = args.rules(classifier)?.without_shortcut();
        let meter = Meter::start(&command.energy);
        let mut verdicts = label(classifier, &rules, &Vec::from_iter(&examples.all), "labelling")?;
        let energy = meter.finish(verdicts.len());
        if rules.claims.is_some() {
            add_candidates(classifier, &rules, &examples.all, &mut verdicts)?;
        }
        let own_ids = examples.labels.iter().map(|name| classifier.manifest().label_id(name));
        let own_ids = own_ids.collect::<Result<Vec<LabelId>, _>>()?;
        let judged = examples.all.iter().zip(&verdicts).filter_map(|(example, verdict)| {
            let (text, group) = (example.row.text.clone(), example.group.clone());
            Some(Judged { truth: own_ids[example.truth?], text, verdict: verdict.clone(), group })
        });
        let (judged, by, facts) = (judged.collect(), command.by.as_deref(), facts(command, args));
        Ok(Self { args, classifier, judged, examples, by, rules, verdicts, energy, facts })
    }

    /// What the reports need for their scores on claims.
    pub fn checked(&self) -> Vec<Checked<'_>> {
        let benign = self.classifier.manifest().benign;
        let checked =
            self.examples.all.iter().zip(&self.verdicts).enumerate().map(|(at, (example, verdict))| {
                Checked {
                    text: &example.row.text,
                    verdict,
                    is_suspect: self.judged.get(at).map(|text| text.truth != benign),
                    right_ids: example.right_ids.as_deref(),
                    group: example.group.as_ref(),
                }
            });
        checked.collect()
    }

    pub fn report<'r>(&'r self, checked: &'r [Checked]) -> Result<Report<'r>> {
        let Self { classifier, judged, energy, facts, .. } = self;
        let name = model_name(&self.args.model);
        let mut report = Report::new(name, classifier.manifest(), judged, self.prevalence(), energy, facts)?;
        self.rules.threshold.into_iter().for_each(|threshold| report.set_threshold(threshold));
        report.seen_in_training = Some(judged.iter().filter(|text| classifier.has_seen(&text.text)).count());
        report.claims = self.claims(checked);
        report.resampled = self.examples.grouping();
        if let Some(column) = self.by {
            report.break_down(column, self.by_values())?;
        }
        Ok(report)
    }

    /// None where the rows have labels.
    pub fn unlabelled_report<'r>(&'r self, checked: &'r [Checked]) -> Option<UnlabelledReport<'r>> {
        let claims = self.judged.is_empty().then(|| self.claims(checked))??;
        let (name, about) = (model_name(&self.args.model), &self.classifier.manifest().about);
        let mut report = UnlabelledReport::new(name, about, claims, &self.energy, &self.facts);
        report.resampled = self.examples.grouping();
        Some(report)
    }

    fn claims<'r>(&'r self, checked: &'r [Checked]) -> Option<ClaimSection<'r>> {
        let mut claims = ClaimSection::new(self.rules.claims.as_ref()?.claims(), checked, self.prevalence());
        self.by.into_iter().for_each(|column| claims.break_down(column, self.by_values()));
        Some(claims)
    }

    fn by_values(&self) -> impl Iterator<Item = &str> {
        let results = self.examples.all.iter().zip(&self.verdicts);
        results.map(|(example, verdict)| example.by_value.as_deref().unwrap_or(&verdict.language))
    }

    fn prevalence(&self) -> f64 {
        self.args.prevalence.map_or(FEED_PREVALENCE, as_typed)
    }
}

fn label(
    classifier: &Classifier,
    rules: &Rules,
    examples: &[&Example],
    step: &'static str,
) -> Result<Vec<Verdict>> {
    let bar = progress_bar(examples.len(), "texts")?.with_message(step);
    let mut verdicts = Vec::with_capacity(examples.len());
    for chunk in examples.chunks(CHUNK) {
        let posts: Vec<Post> = chunk.iter().map(|example| example.row.post()).collect();
        verdicts.extend(classifier.label(&posts, rules)?);
        bar.inc(chunk.len() as u64);
    }
    bar.finish_and_clear();
    Ok(verdicts)
}

/// Ranks claims for the texts that have a right one. It is a pass of its own, since the energy is that of labelling.
fn add_candidates(
    classifier: &Classifier,
    rules: &Rules,
    examples: &[Example],
    verdicts: &mut [Verdict],
) -> Result<()> {
    let has_claim = |example: &Example| example.right_ids.as_ref().is_some_and(|ids| !ids.is_empty());
    let (examples, verdicts): (Vec<_>, Vec<_>) =
        examples.iter().zip(verdicts).filter(|(example, _)| has_claim(example)).unzip();
    let ranked = label(classifier, &Rules { candidates: RANKS, ..rules.clone() }, &examples, "ranking")?;
    verdicts.into_iter().zip(ranked).for_each(|(verdict, ranked)| verdict.candidates = ranked.candidates);
    Ok(())
}
