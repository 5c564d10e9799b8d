//! The runs of one case.

use std::path::Path;

use anyhow::{Context, Result};
use candle_core::Device;

use super::summary::{Case, FoldScores, Spread};
use crate::data::{Corpus, Example, Groups};
use crate::metrics::{Confusion, Measure};
use crate::recipe::Recipe;
use crate::run::SharedEncoder;
use crate::terminal;
use crate::train::checkpoint::Plan;

const MEASURES: [Measure; 4] = [Measure::Accuracy, Measure::WeightedF1, Measure::F1, Measure::FalseAlarms];

/// What all cases share.
pub struct Trials<'a> {
    pub corpus: &'a Corpus,
    pub test: Option<&'a [Example]>,
    pub seeds: u64,
    pub device: &'a Device,
    pub journal: &'a Path,
}

impl Trials<'_> {
    /// Trains once from each seed, and scores on its validation texts.
    pub fn repeat(
        &self,
        settings: Vec<String>,
        recipe: &Recipe,
        encoder: &mut SharedEncoder,
        title: &str,
    ) -> Result<Case> {
        let (mut validation, mut test) = (Vec::new(), Vec::new());
        for seed in 0..self.seeds {
            terminal::tell(format!("{title}, seed {seed}"));
            let plan = self.plan(self.corpus, recipe, seed)?;
            let (own, others) = encoder.trial(&plan, self.test.as_slice(), self.device)?;
            validation.push(own);
            test.extend(others);
        }
        let mut scores = self.spreads("validation", &validation);
        scores.extend(self.spreads("test", &test));
        // Programs find the other scores by their places.
        scores.sort_by_key(|spread| spread.measure == Measure::FalseAlarms.name());
        Ok(Case { settings, scores, folds: Vec::new() })
    }

    /// Trains without each fold, and scores on it. The epoch and the thresholds are chosen on other groups.
    pub fn cross_validate(
        &self,
        settings: Vec<String>,
        recipe: &Recipe,
        folds: &[Groups],
        encoder: &mut SharedEncoder,
        title: &str,
    ) -> Result<Case> {
        let nothing = vec![Confusion::new(self.corpus.labels.len(), []); self.seeds as usize];
        let (mut pooled, mut test, mut by_fold) = (nothing.clone(), nothing, Vec::new());
        for (number, groups) in (1..).zip(folds) {
            let (rest, held_out) = self.corpus.without_fold(groups);
            let mut runs = Vec::new();
            for seed in 0..self.seeds {
                terminal::tell(format!("{title}, fold {number} of {}, seed {seed}", folds.len()));
                let plan =
                    self.plan(&rest, recipe, seed).with_context(|| format!("without fold {number}"))?;
                let scored = [&[&held_out[..]], self.test.as_slice()].concat();
                let (_, mut confusions) = encoder.trial(&plan, &scored, self.device)?;
                for (totals, confusion) in [&mut pooled, &mut test].into_iter().zip(&confusions) {
                    add(&mut totals[seed as usize], confusion);
                }
                runs.push(confusions.swap_remove(0));
            }
            let scores = self.spreads("held-out", &runs);
            by_fold.push(FoldScores { groups: groups.clone(), texts: held_out.len(), scores });
        }
        let mut scores = self.spreads("held-out", &pooled);
        scores.extend(self.test.into_iter().flat_map(|_| self.spreads("test", &test)));
        Ok(Case { settings, scores, folds: by_fold })
    }

    fn plan(&self, corpus: &Corpus, recipe: &Recipe, seed: u64) -> Result<Plan> {
        let data = corpus.dataset(recipe, seed, None, self.device, self.journal)?;
        Ok(Plan { recipe: recipe.clone(), seed, corpus_digest: String::new(), data })
    }

    /// `runs` has a matrix for each seed, or is empty.
    fn spreads(&self, split: &'static str, runs: &[Confusion]) -> Vec<Spread> {
        let spread = |measure: Measure| {
            Spread::new(
                split,
                measure.name(),
                runs.iter().map(|run| measure.of(run, self.corpus.benign)).collect(),
            )
        };
        MEASURES.into_iter().filter(|_| !runs.is_empty()).map(spread).collect()
    }
}

fn add(total: &mut Confusion, more: &Confusion) {
    total.0.iter_mut().flatten().zip(more.0.iter().flatten()).for_each(|(total, more)| *total += more);
}
