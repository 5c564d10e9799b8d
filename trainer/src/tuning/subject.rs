//! Fits the test that keeps a model to its own subjects, and makes it as lenient as harmless posts allow.
//!
//! Real feeds pass the test three to five times as often as the built-in posts do, which these shares allow for.

use claimsift_core::scoring::SubjectTest;
use claimsift_core::{Decision, Verdict};
use rayon::prelude::*;

use super::ngrams;
use crate::data::{Dataset, Example};
use crate::recipe::Recipe;

/// The shares of the built-in posts that may be sent to review or flagged, and that may be flagged.
const NOT_PASSED: f32 = 0.02;
const FLAGGED: f32 = 0.0015;
/// The most of the suspect texts that may be put off subject. A model for all subjects, such as one of insults,
/// would lose far more.
const MOST_LOST: f32 = 0.06;
const FOLDS: u64 = 4;

pub struct SubjectFit {
    test: SubjectTest,
    /// Margins from models that had not seen the text: of the suspect texts, and of the ordinary posts.
    suspect: Vec<f32>,
    ordinary: Vec<f32>,
}

impl SubjectFit {
    pub fn new(recipe: &Recipe, data: &Dataset, ordinary: &[Example]) -> Self {
        let with_label = |label| move |example: &Example| Example { label, target: None, ..example.clone() };
        let own = data.labelled();
        let examples: Vec<_> =
            ordinary.iter().map(with_label(0)).chain(own.iter().map(with_label(1))).collect();
        let clean = |text: &str| recipe.text.normalise(text).text;
        let buckets = |Example { text, context, .. }: &Example| {
            SubjectTest::buckets(&clean(text), &clean(context.as_deref().unwrap_or_default()))
        };
        let texts: Vec<_> = examples.par_iter().map(buckets).collect();
        // By key, so that a text's copies are left out with it.
        let folds: Vec<_> = examples.par_iter().map(|example| example.key().bits() % FOLDS).collect();
        let fit_without = |fold: u64| {
            let rows = (0..examples.len()).filter(|&row| folds[row] != fold);
            let (texts, examples): (Vec<_>, Vec<_>) =
                rows.map(|row| (texts[row].clone(), examples[row].clone())).unzip();
            let (ngrams, intercepts) = ngrams::fit(&texts, &examples, &[1.0; 2]);
            SubjectTest { ngrams, intercept: intercepts[1], off_below: f32::MIN, sure_from: f32::MIN }
        };
        // The last leaves nothing out.
        let mut tests: Vec<_> = (0..=FOLDS).into_par_iter().map(fit_without).collect();
        let margin = |row: usize| tests[folds[row] as usize].margin(&texts[row]);
        let suspect = (0..own.len()).filter(|&row| own[row].label != data.benign);
        Self {
            suspect: suspect.map(|row| margin(ordinary.len() + row)).collect(),
            ordinary: (0..ordinary.len()).map(margin).collect(),
            test: tests.swap_remove(FOLDS as usize),
        }
    }

    /// `verdicts` are those on the ordinary posts without any test, and `languages` how many each language has.
    pub fn test(&self, verdicts: &[Verdict], languages: &[usize]) -> SubjectTest {
        let cut = |from: Decision, share: f32| {
            let mut posts = self.ordinary.iter().zip(verdicts);
            let cuts = languages.iter().map(|&count| {
                let caught = posts.by_ref().take(count).filter(|(_, verdict)| verdict.decision >= from);
                just_above(caught.map(|(margin, _)| *margin).collect(), (share * count as f32) as usize)
            });
            cuts.fold(f32::MIN, f32::max)
        };
        let kept = self.suspect.len() - (MOST_LOST * self.suspect.len() as f32).ceil() as usize;
        let off_below = cut(Decision::Review, NOT_PASSED).min(just_above(self.suspect.clone(), kept));
        SubjectTest { off_below, sure_from: cut(Decision::Flag, FLAGGED).max(off_below), ..self.test.clone() }
    }
}

/// The lowest cut that at most `count` of the margins reach.
fn just_above(mut margins: Vec<f32>, count: usize) -> f32 {
    margins.sort_by(|a, b| b.total_cmp(a));
    margins.get(count).map_or(f32::MIN, |margin| margin.next_up())
}
