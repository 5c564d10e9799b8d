//! Fits a bundle's shortcut. It needs no labels and no checkpoint, since it learns the bundle's own answers.

mod cuts;
mod regression;

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use claimsift_core::bundle::Bundle;
use claimsift_core::matching::ClaimList;
use claimsift_core::maths::{log_odds, suspicion};
use claimsift_core::scoring::{ClaimScreen, Shortcut, WindowScore};
use claimsift_core::text::TextKey;
use claimsift_core::{Classifier, Decision, Post, Reading, Rules, Verdict};
use rayon::prelude::*;

use crate::terminal::{progress_bar, tell};
use cuts::{ONE_LOST_IN, least_margin, safe_cut};

/// A shortcut that fewer of the validation texts take is not worth its estimated scores.
const LEAST_SKIPPED: f64 = 0.1;
const CHUNK: usize = 1024;

pub struct ShortcutTexts<'a> {
    pub lessons: Vec<Post<'a>>,
    /// The network has not learned these.
    pub validation: Vec<Post<'a>>,
    /// Lists of the bundle's own matcher, each with posts of which some match it.
    pub checked: Vec<(Arc<ClaimList>, Vec<Post<'a>>)>,
}

/// The shortcut, or why the validation texts allow none.
pub fn fit_shortcut(bundle: &Bundle, texts: &ShortcutTexts) -> Result<Result<Shortcut, String>> {
    let whole = Classifier::new(Bundle { shortcut: None, ..bundle.clone() })?;
    let validation = distinct(&texts.validation, &mut HashSet::new());
    let verdicts = whole.label(&validation, &Rules::default())?;
    let suspect = verdicts.iter().filter(|verdict| verdict.decision != Decision::Pass).count();
    if suspect < ONE_LOST_IN {
        return Ok(Err(format!(
            "it takes {ONE_LOST_IN} validation texts that are flagged or sent to review to show that it is safe, and there are {suspect}"
        )));
    }
    let lessons = learn(bundle, texts)?;
    if lessons.is_empty() {
        return Ok(Err("there are no other texts of one window to learn from".into()));
    }
    let uncut = regression::fit(&lessons, bundle.manifest.benign)?;
    let model = Classifier::new(Bundle { shortcut: Some(uncut.clone()), ..bundle.clone() })?;

    // A text without an estimate is never skipped.
    let odds = |window: &WindowScore| suspicion(&window.logits, bundle.manifest.benign);
    let estimate = |reading: &Reading| reading.estimated().map_or(f32::INFINITY, odds);
    let readings = model.read(&validation)?;
    let of_suspects = || {
        let suspects =
            readings.iter().zip(&verdicts).filter(|(_, verdict)| verdict.decision != Decision::Pass);
        suspects.map(|(reading, _)| estimate(reading))
    };
    let errors =
        readings.iter().filter_map(|reading| Some(odds(reading.most_suspect()) - odds(reading.estimated()?)));
    let lowest = log_odds(bundle.manifest.thresholds.lowest());
    let cut =
        safe_cut(of_suspects().collect()).unwrap_or(f32::MIN).min(lowest - least_margin(errors.collect()));
    let skipped =
        readings.iter().filter(|reading| estimate(reading) < cut).count() as f64 / readings.len() as f64;
    if skipped < LEAST_SKIPPED {
        return Ok(Err(format!("only {:.1}% of the validation texts could safely take it", 100.0 * skipped)));
    }
    tell(format_args!(
        "the shortcut skips the encoder for {:.1}% of {} validation texts, and for {} of the {suspect} that do not pass",
        100.0 * skipped,
        readings.len(),
        of_suspects().filter(|&estimate| estimate < cut).count(),
    ));
    let near_from = near_from(&model, texts, |reading| estimate(reading) < cut)?;
    let claims = uncut.claims.zip(near_from).map(|(screen, near_from)| ClaimScreen { near_from, ..screen });
    Ok(Ok(Shortcut { margin: lowest - cut, claims, ..uncut }))
}

/// The posts whose keys are not yet `known`, each once.
fn distinct<'a>(posts: &[Post<'a>], known: &mut HashSet<TextKey>) -> Vec<Post<'a>> {
    posts.iter().copied().filter(|post| known.insert(TextKey::of_post(*post))).collect()
}

/// No copy of a text that the cuts are set on is learned.
fn learn(bundle: &Bundle, texts: &ShortcutTexts) -> Result<Vec<regression::Lesson>> {
    let held_out = texts.checked.iter().flat_map(|(_, posts)| posts).chain(&texts.validation);
    let posts = distinct(&texts.lessons, &mut held_out.map(|post| TextKey::of_post(*post)).collect());
    let model = Classifier::new(Bundle { subject: None, shortcut: None, ..bundle.clone() })?;
    let bar = progress_bar(posts.len(), "texts")?.with_message("fitting the shortcut");
    let mut lessons = Vec::new();
    for posts in posts.chunks(CHUNK) {
        lessons.extend(regression::lessons(&model, posts)?);
        bar.inc(posts.len() as u64);
    }
    bar.finish_and_clear();
    Ok(lessons)
}

/// The nearness below which a post may skip its claims, if enough posts match to tell.
fn near_from(
    model: &Classifier,
    texts: &ShortcutTexts,
    is_skipped: impl Fn(&Reading) -> bool + Sync,
) -> Result<Option<f32>> {
    let mut of_matched = Vec::new();
    for (list, posts) in &texts.checked {
        let rules = Rules { claims: Some(list.clone()), ..Rules::default() }.without_shortcut();
        let nearness = |reading: Reading| -> Result<Option<f32>> {
            let Verdict { matches, .. } = model.judge(&reading, &rules)?;
            let at_risk = model.nearness(&reading, list)?.filter(|_| is_skipped(&reading));
            Ok((!matches.is_empty()).then_some(at_risk.unwrap_or(f32::INFINITY)))
        };
        let readings = model.read(&distinct(posts, &mut HashSet::new()))?;
        of_matched.extend(
            readings
                .into_par_iter()
                .map(nearness)
                .filter_map(Result::transpose)
                .collect::<Result<Vec<_>>>()?,
        );
    }
    let cut = safe_cut(of_matched.clone()).filter(|cut| cut.is_finite());
    match cut {
        Some(cut) => tell(format_args!(
            "with claims, it skips {} of the {} posts that match one",
            of_matched.iter().filter(|&&nearness| nearness < cut).count(),
            of_matched.len()
        )),
        None if texts.checked.is_empty() => {}
        None => tell(
            "too few ordinary-looking posts match a claim to show which may skip the claims, so none will",
        ),
    }
    Ok(cut)
}
