//! Fits the test that keeps a model to its own subjects, and makes it as lenient as harmless posts allow.
//!
//! Real feeds pass the test up to about five times as often as the built-in posts do, which these shares allow for.

use claimsift_core::Decision;
use claimsift_core::scoring::SubjectTest;
use rayon::prelude::*;

use super::ngrams;
use crate::data::{Dataset, Example};
use crate::recipe::Recipe;

/// The shares of the built-in posts that may be sent to review or flagged, and that may be flagged.
const NOT_PASSED: f32 = 0.02;
const FLAGGED: f32 = 0.0015;
/// Suspect texts on every subject cannot be told from ordinary posts. Where it would put more than `MOST_LOST` of them
/// off subject, the test does not try, and takes only `LOST_IN_PASSING`.
const MOST_LOST: f32 = 0.15;
const LOST_IN_PASSING: f32 = 0.01;
/// The more suspect texts resemble the built-in posts, the more a real feed does too. So this many times the share
/// that those posts call for is kept from a flag.
const CAUTION: f32 = 1.25;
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
        // By key, so that a text's copies are left out with it. Not by group: so many texts of an unseen event look
        // off subject that the test would give way, and most harmless posts would go to review.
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

    /// `decisions` are those on the ordinary posts without any test, and `languages` how many each language has.
    pub fn test(&self, decisions: &[Decision], languages: &[usize]) -> SubjectTest {
        let cut = |from: Decision, share: f32| {
            let mut posts = self.ordinary.iter().zip(decisions);
            let cuts = languages.iter().map(|&count| {
                let caught = posts.by_ref().take(count).filter(|(_, decision)| **decision >= from);
                just_above(caught.map(|(margin, _)| *margin).collect(), (share * count as f32) as usize)
            });
            cuts.fold(f32::MIN, f32::max)
        };
        let mut off_below = cut(Decision::Review, NOT_PASSED);
        if self.share_below(off_below) > MOST_LOST {
            off_below = self.cut_with_share_below(LOST_IN_PASSING);
        }
        let flags_from = cut(Decision::Flag, FLAGGED).max(off_below);
        let sure_from = match self.share_below(flags_from) {
            0.0 => flags_from,
            share => flags_from.max(self.cut_with_share_below(CAUTION * share)),
        };
        SubjectTest { off_below, sure_from, ..self.test.clone() }
    }

    /// Of the suspect texts.
    fn share_below(&self, cut: f32) -> f32 {
        self.suspect.iter().filter(|&&margin| margin < cut).count() as f32 / self.suspect.len() as f32
    }

    fn cut_with_share_below(&self, share: f32) -> f32 {
        just_above(
            self.suspect.clone(),
            ((1.0 - share).max(0.0) * self.suspect.len() as f32).round() as usize,
        )
    }
}

/// The lowest cut that at most `count` of the margins reach.
fn just_above(mut margins: Vec<f32>, count: usize) -> f32 {
    margins.sort_by(|a, b| b.total_cmp(a));
    margins.get(count).map_or(f32::MIN, |margin| margin.next_up())
}

#[cfg(test)]
mod tests {
    use claimsift_core::text::ngrams::NgramModel;

    use super::*;

    /// The cuts for 2,000 ordinary posts with margins from 0 to 10, and 100 suspect texts with margins from `from`.
    fn cuts(decision: Decision, from: f32) -> [f32; 2] {
        let ngrams = NgramModel::without_weights(Vec::new());
        let fit = SubjectFit {
            test: SubjectTest { ngrams, intercept: 0.0, off_below: 0.0, sure_from: 0.0 },
            suspect: (0..100).map(|step| from + step as f32 / 10.0).collect(),
            ordinary: (0..2000).map(|step| step as f32 / 200.0).collect(),
        };
        let test = fit.test(&[decision; 2000], &[2000]);
        [test.off_below, test.sure_from]
    }

    fn are_near(cuts: [f32; 2], expected: [f32; 2]) -> bool {
        cuts.into_iter().zip(expected).all(|(cut, expected)| (cut - expected).abs() < 0.03)
    }

    #[test]
    fn a_model_that_passes_ordinary_posts_by_itself_is_not_held_back() {
        assert_eq!(cuts(Decision::Pass, 0.0), [f32::MIN; 2]);
    }

    #[test]
    fn the_cuts_let_the_stated_shares_of_ordinary_posts_through() {
        assert!(are_near(cuts(Decision::Flag, 20.0), [9.8, 9.98]));
    }

    #[test]
    fn suspect_texts_like_ordinary_posts_keep_their_labels_and_lose_flags() {
        assert!(are_near(cuts(Decision::Flag, 6.0), [6.0, 10.9]), "{:?}", cuts(Decision::Flag, 6.0));
    }
}
