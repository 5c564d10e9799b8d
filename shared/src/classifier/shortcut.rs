//! Decides whether the shortcut's estimate answers for a post, or the encoder must.
//!
//! That depends on the post and the rules alone. A reading that was finished for other rules keeps its estimate, so it
//! is judged as a new one would be.

use std::borrow::Cow;

use super::Classifier;
use crate::embedder::Segments;
use crate::matching::ClaimList;
use crate::maths::{log_odds, suspicion};
use crate::scoring::shortcut::word_mean;
use crate::scoring::{Estimate, Glance};
use crate::text::{Substance, ngrams};
use crate::verdict::Judge;
use crate::{Decision, Post, Reading, Result, Rules, Verdict};

impl Classifier {
    /// The verdict on a reading, with an empty id. It runs the encoder if the reading has skipped that and the rules need it.
    pub fn judge(&self, reading: &Reading, rules: &Rules) -> Result<Verdict> {
        let Some(estimate) = self.standing_estimate(reading, rules) else {
            return self.judge_in_full(reading, rules);
        };
        let mut verdict = Judge { model: &self.manifest, rules }.judge_window(reading, &estimate.window);
        let is_near = rules.claims.as_ref().map_or(Ok(false), |list| self.is_near(reading, list))?;
        if is_near || rules.corrections.may_bear(reading) {
            let claims = rules.claims.clone().filter(|_| is_near);
            let full = self.judge_in_full(reading, &Rules { claims, ..rules.clone() })?;
            // Claims and corrections that turn out to be beside the point leave a score as it is without them.
            let matters = full.correction.is_some()
                || !full.matches.is_empty()
                || (is_near && full.decision != Decision::Pass);
            verdict = if matters { full } else { Verdict { candidates: full.candidates, ..verdict } };
        }
        if !is_near && rules.candidates > 0 && rules.claims.is_some() {
            verdict.candidates = self.judge_in_full(reading, rules)?.candidates;
        }
        Ok(verdict)
    }

    fn judge_in_full(&self, reading: &Reading, rules: &Rules) -> Result<Verdict> {
        let mut reading = Cow::Borrowed(reading);
        if !reading.is_finished() {
            self.finish(std::slice::from_mut(reading.to_mut()))?;
        }
        Judge { model: &self.manifest, rules }.judge(&reading)
    }

    /// Whether judging this reading would run the encoder. [`check`](Self::check) keeps that work.
    pub fn needs_encoder(&self, reading: &Reading, rules: &Rules) -> Result<bool> {
        Ok(!reading.is_finished()
            && (self.needs_whole_model(reading, rules)? || rules.corrections.may_bear(reading)))
    }

    /// Whatever the corrections say.
    pub(super) fn needs_whole_model(&self, reading: &Reading, rules: &Rules) -> Result<bool> {
        Ok(self.standing_estimate(reading, rules).is_none() || self.needs_claims(reading, rules)?)
    }

    /// What the shortcut reads of a post. One that takes several windows has no glance.
    pub fn glance(&self, post: Post) -> Result<Option<Glance>> {
        self.glance_at(self.embedder.clean(post).segments())
    }

    fn glance_at(&self, segments: Segments) -> Result<Option<Glance>> {
        let [window] = &self.embedder.windows(segments)?[..] else { return Ok(None) };
        let model = &self.scorer.ngrams;
        let grams = ngrams::features(&ngrams::buckets(window.text), &model.rarity);
        let mut term = if model.has_weights() { model.logits_of(&grams) } else { Vec::new() };
        term.resize(self.manifest.labels.len(), 0.0);
        Ok(Some(Glance { words: word_mean(self.cpu.embeddings(), &window.sequence.ids), term, grams }))
    }

    /// A post has one only if it is plainly ordinary under the model's own cuts, in a language that it was tested in.
    pub(super) fn estimate(&self, reading: &Reading, segments: Segments) -> Result<Option<Estimate>> {
        let is_tested = !reading.is_language_certain || self.manifest.accepts_language(&reading.language);
        let Some(shortcut) = self.shortcut.as_ref().filter(|_| is_tested) else { return Ok(None) };
        let Some(glance) = self.glance_at(segments)? else { return Ok(None) };
        let (logits, buckets) = (shortcut.estimate(&glance, self.manifest.benign)?, || glance.buckets());
        let window = self.scorer.stand(logits, false, segments, buckets)?;
        let odds = suspicion(&window.logits, self.manifest.benign);
        let is_plain = odds + shortcut.margin < log_odds(self.manifest.thresholds.lowest());
        Ok(is_plain.then_some(Estimate { window, nearness: None }))
    }

    fn standing_estimate<'a>(&self, reading: &'a Reading, rules: &Rules) -> Option<&'a Estimate> {
        let (shortcut, judge) = (self.shortcut.as_ref()?, Judge { model: &self.manifest, rules });
        reading
            .estimate
            .as_ref()
            .filter(|estimate| !rules.in_full && judge.lead(&estimate.window) > shortcut.margin)
    }

    /// For a reading with an estimate.
    fn needs_claims(&self, reading: &Reading, rules: &Rules) -> Result<bool> {
        let Some(list) = &rules.claims else { return Ok(false) };
        Ok(rules.candidates > 0 || self.is_near(reading, list)?)
    }

    fn is_near(&self, reading: &Reading, list: &ClaimList) -> Result<bool> {
        match reading.estimate.as_ref().and_then(|estimate| estimate.nearness) {
            Some((fingerprint, is_near)) if fingerprint == list.fingerprint() => Ok(is_near),
            // Only a text with enough words can match.
            _ if reading.substance != Substance::Enough => Ok(false),
            _ => {
                let screen = self.shortcut.as_ref().and_then(|shortcut| shortcut.claims.as_ref());
                let known = self.nearness(reading, list)?.zip(screen);
                Ok(known.is_none_or(|(nearness, screen)| nearness >= screen.near_from))
            }
        }
    }

    /// Keeps in a reading whether it is near the rules' claims.
    pub(super) fn note_nearness(&self, reading: &mut Reading, rules: &Rules) -> Result<()> {
        if let Some(list) = rules.claims.as_ref().filter(|_| self.standing_estimate(reading, rules).is_some())
        {
            let nearness = Some((list.fingerprint(), self.is_near(reading, list)?));
            reading.estimate.iter_mut().for_each(|estimate| estimate.nearness = nearness);
        }
        Ok(())
    }

    /// The shortcut's estimate of a post's similarity to the nearest claim. It has none for another bundle's matcher.
    pub fn nearness(&self, reading: &Reading, list: &ClaimList) -> Result<Option<f32>> {
        let is_own = self.matcher.as_ref().is_some_and(|own| own.id() == list.matcher().id());
        let screen = self.shortcut.as_ref().and_then(|shortcut| shortcut.claims.as_ref());
        let Some(screen) = screen.filter(|_| is_own) else { return Ok(None) };
        let wording = &reading.query.wording;
        let [window] = &self.embedder.windows((&wording.body, ""))?[..] else { return Ok(None) };
        let vector = screen.estimate(&word_mean(self.cpu.embeddings(), &window.sequence.ids))?;
        Ok(Some(list.highest_similarity(vector, &wording.whole())))
    }
}
