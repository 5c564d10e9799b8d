//! The rules from a reading to a label and a decision.

use super::reading::suspicion;
use super::{Corrections, Decision, Reading, Reason, Verdict};
use crate::backend::reference::softmax;
use crate::bundle::{LabelId, Manifest};
use crate::text::Substance;
use crate::{Error, Result};

/// How far below the label's cut an unfamiliar text's log-odds are held.
const UNFAMILIAR_MARGIN: f32 = 0.05;

/// A model's thresholds with the user's prevalence and corrections.
pub struct Judge {
    manifest: Manifest,
    /// Added to the log-odds of every label that is not benign.
    prevalence_shift: f32,
    pub corrections: Corrections,
}

impl Judge {
    pub fn new(manifest: Manifest) -> Self {
        Self { manifest, prevalence_shift: 0.0, corrections: Corrections::default() }
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Sets the share of a feed that is expected not to be benign; `None` is the model's own.
    pub fn set_prevalence(&mut self, prevalence: Option<f32>) -> Result<()> {
        let fitted = self.manifest.calibration.prevalence;
        let prevalence = prevalence.unwrap_or(fitted);
        if !(prevalence > 0.0 && prevalence < 1.0) {
            return Err(Error::Input(format!(
                "the prevalence is {prevalence}, and must lie between 0 and 1: 0.01 means 1%"
            )));
        }
        self.prevalence_shift = log_odds(prevalence) - log_odds(fitted);
        Ok(())
    }

    /// The verdict on a reading, with an empty id.
    pub fn judge(&self, reading: &Reading) -> Verdict {
        let Manifest { benign, thresholds, labels, .. } = &self.manifest;
        let mut logits = reading.logits.clone();
        logits[*benign] -= self.prevalence_shift;
        let mut reasons = self.doubts(reading);
        let (mut probabilities, mut label, mut decision) = self.decide(logits.clone(), &reasons);

        let mut correction = None;
        if let Some(effect) = self.corrections.effect(reading, &logits, *benign) {
            // Next to a correction, the user's word stands in for what the model never learned.
            let doubts = if effect.is_copy || (effect.is_known_rumour && reasons == [Reason::Unfamiliar]) {
                &[][..]
            } else {
                &reasons
            };
            let before = (label, decision, probabilities[*benign]);
            (probabilities, label, decision) = self.decide(effect.logits, doubts);
            if effect.may_refute {
                decision = decision.min(before.1.max(Decision::Review));
            }
            let moved = (probabilities[*benign] - before.2).abs() >= Corrections::NOTICEABLE;
            if effect.is_copy || moved || (label, decision) != (before.0, before.1) {
                correction = Some(effect.nearest.clone());
            }
        }
        let score = 1.0 - probabilities[*benign];
        if decision == Decision::Review
            && (score < thresholds.flag || label == *benign)
            && !reading.unfamiliar
        {
            reasons.push(Reason::Uncertain);
        }
        reasons.extend(correction.is_some().then_some(Reason::Correction));
        Verdict {
            id: String::new(),
            label: labels[label].name.clone(),
            score,
            scores: labels.iter().map(|label| label.name.clone()).zip(probabilities).collect(),
            decision,
            reasons,
            language: reading.language.clone(),
            correction,
            spans: None,
        }
    }

    fn doubts(&self, reading: &Reading) -> Vec<Reason> {
        match reading.substance {
            Substance::Empty => vec![Reason::Empty],
            Substance::LinkOnly => vec![Reason::LinkOnly],
            Substance::TooShort => vec![Reason::TooShort],
            Substance::Enough => {
                let untested = !self.manifest.tested_languages.contains(&reading.language);
                let doubts = [(untested, Reason::UntestedLanguage), (reading.unfamiliar, Reason::Unfamiliar)];
                doubts.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)).collect()
            }
        }
    }

    fn decide(&self, mut logits: Vec<f32>, doubts: &[Reason]) -> (Vec<f32>, LabelId, Decision) {
        let Manifest { benign, thresholds, .. } = self.manifest;
        if matches!(doubts, [Reason::Empty | Reason::LinkOnly]) {
            let certain = (0..logits.len()).map(|label| f32::from(label == benign));
            return (certain.collect(), benign, Decision::Pass);
        }
        // Far from the training texts the model's confidence means nothing, so the score is held
        // under the label's cut. In an untested language every text is far, and the score stands.
        if doubts == [Reason::Unfamiliar] {
            let ceiling = log_odds(thresholds.label.unwrap_or(0.5).clamp(0.01, 0.99)) - UNFAMILIAR_MARGIN;
            let odds = suspicion(&logits, benign);
            let decision = if odds >= log_odds(thresholds.flag) { Decision::Review } else { Decision::Pass };
            logits[benign] += (odds - ceiling).max(0.0);
            return (softmax(&logits), benign, decision);
        }
        let probabilities = softmax(&logits);
        let score = 1.0 - probabilities[benign];
        let label = choose_label(&probabilities, benign, thresholds.label);
        let decision = if label != benign && score >= thresholds.flag && doubts.is_empty() {
            Decision::Flag
        } else if label != benign || score >= thresholds.review {
            Decision::Review
        } else {
            Decision::Pass
        };
        (probabilities, label, decision)
    }
}

/// The label that probabilities give under [`Thresholds::label`](crate::bundle::Thresholds::label).
pub fn choose_label(probabilities: &[f32], benign: LabelId, threshold: Option<f32>) -> LabelId {
    let allowed = |label: &LabelId| {
        threshold.is_none_or(|cut| (1.0 - probabilities[benign] > cut) == (*label != benign))
    };
    let candidates = (0..probabilities.len()).rev().filter(allowed);
    candidates.max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b])).unwrap_or(benign)
}

fn log_odds(probability: f32) -> f32 {
    (probability / (1.0 - probability)).ln()
}
