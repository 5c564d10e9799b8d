//! What is fitted after the network: the n-gram term, calibration and thresholds.
//!
//! Every score comes from the core crate's own scorer and judge, so a bundle is tuned as it will be used.

mod baselines;
mod calibration;
mod encoded;
mod manifest;
mod minimise;
mod ngrams;
mod shortcut;
mod subject;
mod thresholds;
mod tone;
mod verifier;

use anyhow::Result;
use claimsift_core::backend::Engine;
use claimsift_core::bundle::{LabelId, Manifest, StoredHead};
use claimsift_core::embedder::Embedder;
use claimsift_core::scoring::{Familiarity, Scorer};
use claimsift_core::text::ngrams::NgramModel;
use claimsift_core::verdict::Judge;
use claimsift_core::{Reading, Rules, Threshold, Verdict};
use rayon::prelude::*;

use crate::data::OrdinaryPosts;
use crate::pretrained::Pretrained;
use crate::train::checkpoint::Plan;
pub use baselines::{Baseline, baselines};
pub use encoded::{CleanedTexts, EncodedText};
pub use shortcut::{ShortcutTexts, fit_shortcut};
use subject::SubjectFit;
use thresholds::{LanguageCounts, Outcome};
pub use tone::fit_tone;
pub use verifier::fit_verifier;

/// A model but for its encoder.
pub struct Tuning<'a> {
    pub manifest: Manifest,
    /// Every text is familiar to it until it is given a [`Familiarity`].
    pub scorer: Scorer,
    plan: &'a Plan,
    /// The n-gram model's, which a bundle keeps in the calibration's bias.
    intercepts: Vec<f32>,
}

impl<'a> Tuning<'a> {
    /// Fits the n-gram term on the training texts.
    pub fn new(plan: &'a Plan, trained: &Pretrained, head: StoredHead) -> Self {
        let Plan { recipe, data, .. } = plan;
        let (classes, texts) = (data.labels.len(), ngrams::text_buckets(recipe, &data.train));
        let (ngrams, intercepts) = match recipe.verdict.ngrams {
            true => ngrams::fit(&texts, &data.train, &vec![1.0; classes]),
            false => (NgramModel::without_weights(ngrams::rarity(&texts)), vec![0.0; classes]),
        };
        let (manifest, familiarity) = (manifest::untuned(plan, trained), Familiarity::default());
        let scorer = Scorer {
            head,
            ngrams,
            calibration: manifest.calibration.clone(),
            familiarity,
            subject: None,
            benign: data.benign,
        };
        Self { manifest, scorer, plan, intercepts }
    }

    pub fn calibrate(&mut self, validation: &[EncodedText]) -> Result<()> {
        calibration::calibrate(&mut self.scorer, &self.plan.recipe, &self.intercepts, validation)?;
        self.manifest.calibration = self.scorer.calibration.clone();
        Ok(())
    }

    /// Sets the cuts and the tested languages, and returns warnings about those.
    pub fn set_thresholds(&mut self, validation: &[EncodedText]) -> Result<Vec<String>> {
        let readings = self.read(validation)?;
        let languages = LanguageCounts::new(readings.iter().map(|reading| reading.language.as_str()));
        self.manifest.tested_languages = languages.tested();
        let lowest = Rules { threshold: Some(Threshold::new(0.0)?), ..Rules::default() };
        let outcome = |((verdict, reading), text): ((_, &Reading), &EncodedText)| Outcome {
            verdict,
            standing: reading.most_suspect().standing,
            is_suspect: text.example.label != self.manifest.benign,
        };
        let outcomes: Vec<_> =
            self.judge(&readings, &lowest)?.zip(&readings).zip(validation).map(outcome).collect();
        self.manifest.thresholds = thresholds::fit(&outcomes, self.plan.recipe.verdict.threshold);
        Ok(languages.warnings().collect())
    }

    /// Adds the subject test, after calibration and before any other test of familiarity.
    pub fn keep_to_subject(
        &mut self,
        ordinary: &OrdinaryPosts,
        validation: &[EncodedText],
        (embedder, engine): (&Embedder, &impl Engine),
    ) -> Result<()> {
        let (posts, languages) =
            (ordinary.languages.concat(), Vec::from_iter(ordinary.languages.iter().map(Vec::len)));
        let readings = self.read(&CleanedTexts::new(embedder, &posts).encode(engine)?)?;
        let fit = SubjectFit::new(&self.plan.recipe, &self.plan.data, &posts);
        // The test's cuts and the thresholds each depend a little on the other.
        for _ in 0..2 {
            self.set_thresholds(validation)?;
            let decisions: Vec<_> =
                self.judge(&readings, &Rules::default())?.map(|verdict| verdict.decision).collect();
            self.scorer.subject = Some(fit.test(&decisions, &languages));
        }
        Ok(())
    }

    pub fn labels(&self, texts: &[EncodedText]) -> Result<Vec<LabelId>> {
        let label = |verdict: Verdict| Ok(self.manifest.label_id(&verdict.label)?);
        self.judge(&self.read(texts)?, &Rules::default())?.map(label).collect()
    }

    fn read(&self, texts: &[EncodedText]) -> Result<Vec<Reading>> {
        texts.par_iter().map(|text| Ok(self.scorer.read(&text.cleaned.text, &text.windows)?)).collect()
    }

    fn judge(&self, readings: &[Reading], rules: &Rules) -> Result<impl Iterator<Item = Verdict> + use<>> {
        let verdicts = readings.iter().map(|reading| Judge { model: &self.manifest, rules }.judge(reading));
        Ok(verdicts.collect::<Result<Vec<_>, _>>()?.into_iter())
    }
}
