//! The one place where a score becomes a label and a decision.

use super::corrections::{Bearing, Example, Influence, Side};
use super::fact_check::Cited;
use super::{Correction, Decision, Reason, Rules, Verdict};
use crate::bundle::{LabelId, Manifest};
use crate::maths::{log_odds, softmax, suspicion};
use crate::scoring::{Reading, Standing, WindowScore};
use crate::text::Substance;
use crate::{Error, Result};

/// How far below a cut the log-odds of a score are held, where it may not reach that cut.
const MARGIN: f32 = 0.05;
/// Corrections that a text only resembles leave it alone unless they move its score this far.
const NOTICEABLE: f32 = 0.05;
/// Corrections that raise a text's log-odds this far make it familiar.
const VOUCHED: f32 = 1.0;

/// A model's cuts with a caller's rules.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub model: &'a Manifest,
    pub rules: &'a Rules,
}

#[derive(Clone)]
pub(super) struct Ruling {
    pub probabilities: Vec<f32>,
    pub score: f32,
    pub label: LabelId,
    pub decision: Decision,
    pub reasons: Vec<Reason>,
}

impl Ruling {
    fn without_flag(self, reason: Reason) -> Self {
        match self.decision {
            Decision::Flag => Self { decision: Decision::Review, reasons: vec![reason], ..self },
            _ => self,
        }
    }
}

impl Judge<'_> {
    /// The verdict on a finished reading, with an empty id.
    pub fn judge(&self, reading: &Reading) -> Result<Verdict> {
        if !reading.is_finished() {
            return Err(Error::Input(
                "only its classifier can judge a reading that took the shortcut".into(),
            ));
        }
        let (mut ruling, mut correction) = (self.rule_on_windows(reading, None), None);
        let bearing = self.rules.corrections.bearing(reading)?;
        let is_marked = matches!(bearing, Some(Bearing::Copy(_)));
        if let Some(bearing) = bearing {
            let corrected = match &bearing {
                Bearing::Copy(example) => Some(self.marked(example.label, ruling.reasons.clone())),
                // `#MoonHoax` is as likely to back a rumour as to deny it, so it does not undo the model's own flag.
                Bearing::Denial { is_by_slogan: true, .. } if self.model_flags(reading) => None,
                Bearing::Denial { .. } => Some(self.denied(reading)),
                Bearing::Similar(influence) => self.influenced(reading, influence, &ruling)?,
            };
            if let Some(corrected) = corrected {
                (ruling, correction) = (corrected, Some(bearing.cited()));
                ruling.reasons.push(Reason::Correction);
            }
        }
        let cited = self.cite_claims(reading)?;
        if !is_marked {
            ruling = self.fact_checked(ruling, &cited);
        }
        Ok(self.verdict(reading, ruling, correction, cited))
    }

    /// The verdict on a text with this one window, where no claim or correction has a say.
    pub(crate) fn judge_window(&self, reading: &Reading, window: &WindowScore) -> Verdict {
        self.verdict(reading, self.rule_on(reading, window, None), None, Cited::default())
    }

    /// How far a window's log-odds are below those from which it would not pass.
    pub(crate) fn lead(&self, window: &WindowScore) -> f32 {
        let cut = self.rules.threshold.map_or(self.model.thresholds.lowest(), |threshold| threshold.get());
        log_odds(cut) - suspicion(&self.logits(window), self.model.benign)
    }

    fn verdict(
        &self,
        reading: &Reading,
        ruling: Ruling,
        correction: Option<Correction>,
        cited: Cited,
    ) -> Verdict {
        let names = || self.model.labels.iter().map(|label| label.name.clone());
        Verdict {
            id: String::new(),
            label: self.model.labels[ruling.label].name.clone(),
            score: ruling.score,
            scores: names().zip(ruling.probabilities).collect(),
            decision: ruling.decision,
            reasons: ruling.reasons,
            language: reading.language.clone(),
            correction,
            matches: cited.matches,
            candidates: cited.candidates,
            spans: None,
        }
    }

    /// Under the model's own cuts, so that a caller's threshold changes no score.
    fn model_flags(&self, reading: &Reading) -> bool {
        let rules = &Rules { threshold: None, ..self.rules.clone() };
        Judge { rules, model: self.model }.rule_on_windows(reading, None).decision == Decision::Flag
    }

    /// The gravest ruling on any window, so that an unfamiliar one cannot hide another's flag.
    pub(super) fn rule_on_windows(&self, reading: &Reading, influence: Option<&Influence>) -> Ruling {
        let rulings = reading.windows.iter().map(|window| self.rule_on(reading, window, influence));
        let gravest = rulings.max_by(|a, b| a.decision.cmp(&b.decision).then(a.score.total_cmp(&b.score)));
        gravest.expect("a reading has a window")
    }

    fn rule_on(&self, reading: &Reading, window: &WindowScore, influence: Option<&Influence>) -> Ruling {
        let Manifest { benign, thresholds, .. } = *self.model;
        let (mut logits, mut standing) = (self.logits(window), window.standing);
        if standing == Standing::Unfamiliar && self.model.is_imported() {
            standing = Standing::Marginal;
        }
        if let Some(Influence { shift, is_beside_a_rumour, .. }) = influence {
            let before = suspicion(&logits, benign);
            logits.iter_mut().zip(shift).for_each(|(logit, shift)| *logit += shift);
            // Beside a known rumour, the moderator's word stands in for what the model never learned.
            if *is_beside_a_rumour || suspicion(&logits, benign) - before >= VOUCHED {
                standing = Standing::Familiar;
            }
        }
        let doubts = self.doubts(reading, standing);
        match doubts[..] {
            [Reason::Empty | Reason::LinkOnly] => self.marked(benign, doubts),
            // Far from the training texts the model's confidence means nothing. In an untested language
            // every text is far, and the score stands.
            [Reason::Unfamiliar] => {
                let mut ruling = self.cut(self.held_under(thresholds.label.unwrap_or(0.5), &logits), doubts);
                if self.rules.threshold.is_none() {
                    let would_flag = suspicion(&logits, benign) >= log_odds(thresholds.flag);
                    ruling.decision = if would_flag { Decision::Review } else { Decision::Pass };
                }
                ruling
            }
            _ if standing == Standing::Marginal => {
                self.cut(softmax(&logits), doubts).without_flag(Reason::Unfamiliar)
            }
            _ => self.cut(softmax(&logits), doubts),
        }
    }

    /// A window's logits under the caller's prevalence.
    fn logits(&self, window: &WindowScore) -> Vec<f32> {
        let mut logits = window.logits.clone();
        if let Some(prevalence) = self.rules.prevalence {
            logits[self.model.benign] -=
                log_odds(prevalence.get()) - log_odds(self.model.calibration.prevalence);
        }
        logits
    }

    /// What keeps a window from being flagged.
    fn doubts(&self, reading: &Reading, standing: Standing) -> Vec<Reason> {
        match reading.substance {
            Substance::Empty => vec![Reason::Empty],
            Substance::LinkOnly => vec![Reason::LinkOnly],
            Substance::TooShort => vec![Reason::TooShort],
            Substance::Enough => {
                let untested = reading.is_language_certain && !self.model.accepts_language(&reading.language);
                let doubts = [
                    (untested, Reason::UntestedLanguage),
                    (standing == Standing::Unfamiliar, Reason::Unfamiliar),
                ];
                doubts.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)).collect()
            }
        }
    }

    /// The probabilities of `logits`, with the score lowered to just under `cut` if it is above.
    fn held_under(&self, cut: f32, logits: &[f32]) -> Vec<f32> {
        let (benign, mut logits) = (self.model.benign, logits.to_vec());
        let ceiling = log_odds(cut.clamp(0.01, 0.99)) - MARGIN;
        logits[benign] += (suspicion(&logits, benign) - ceiling).max(0.0);
        softmax(&logits)
    }

    /// Applies the caller's threshold, or else the model's three cuts.
    fn cut(&self, probabilities: Vec<f32>, mut reasons: Vec<Reason>) -> Ruling {
        let Manifest { benign, thresholds, .. } = *self.model;
        let score = 1.0 - probabilities[benign];
        let own_label = choose_label(&probabilities, benign, thresholds.label);
        let (label, flag, review) = match self.rules.threshold.map(|threshold| threshold.get()) {
            Some(cut) if score >= cut => (likeliest(&probabilities, |label| label != benign), cut, cut),
            Some(cut) => (benign, cut, cut),
            None => (own_label, thresholds.flag, thresholds.review),
        };
        // Among many labels the benign one can be the likeliest at a high score. The model flags no such text,
        // and so nor does a threshold that is as high as its own.
        let is_sure = label != benign && score >= flag && (own_label != benign || flag < thresholds.flag);
        let decision = if is_sure && reasons.is_empty() {
            Decision::Flag
        } else if label != benign || score >= review {
            Decision::Review
        } else {
            Decision::Pass
        };
        if decision == Decision::Review && !is_sure && !reasons.contains(&Reason::Unfamiliar) {
            reasons.push(Reason::Uncertain);
        }
        Ruling { probabilities, score, label, decision, reasons }
    }

    /// A label that is certain, and so holds under any threshold.
    fn marked(&self, label: LabelId, mut reasons: Vec<Reason>) -> Ruling {
        let is_benign = label == self.model.benign;
        reasons.retain(|reason| *reason != Reason::Uncertain);
        Ruling {
            probabilities: (0..self.model.labels.len()).map(|other| f32::from(other == label)).collect(),
            score: f32::from(!is_benign),
            label,
            decision: if is_benign { Decision::Pass } else { Decision::Flag },
            reasons,
        }
    }

    /// The ruling under similar corrections, where they matter.
    fn influenced(
        &self,
        reading: &Reading,
        influence: &Influence,
        before: &Ruling,
    ) -> Result<Option<Ruling>> {
        let mut ruling = self.rule_on_windows(reading, Some(influence));
        let matters = influence.is_about_nearest || (ruling.score - before.score).abs() >= NOTICEABLE;
        if !matters {
            ruling = before.clone();
        }
        let sides_with = |example: Option<&Example>| match example {
            Some(example) => self.rules.corrections.side(reading, example).map(|side| side == Side::Same),
            None => Ok(false),
        };
        let needs_a_reader = match (before.decision, ruling.decision) {
            (_, Decision::Flag) if influence.disputes_a_rumour => true,
            (_, Decision::Review) | (Decision::Flag, Decision::Flag) | (Decision::Pass, Decision::Pass) => {
                false
            }
            (_, Decision::Flag) => !sides_with(influence.raised_by)?,
            // One word in place of another can turn a harmless text into a rumour.
            (Decision::Flag, Decision::Pass) if self.rules.threshold.is_none() => true,
            (_, Decision::Pass) => !sides_with(influence.lowered_by)?,
        };
        if needs_a_reader {
            ruling.decision = Decision::Review;
            ruling.reasons.push(Reason::Uncertain);
        }
        Ok((matters || needs_a_reader).then_some(ruling))
    }

    /// A text that restates a known rumour to dispute it is most likely harmless, but only a reader can tell.
    fn denied(&self, reading: &Reading) -> Ruling {
        let Manifest { benign, thresholds, .. } = *self.model;
        let probabilities = self.held_under(thresholds.review, &self.logits(reading.most_suspect()));
        let score = 1.0 - probabilities[benign];
        let (decision, reasons) = match self.rules.threshold {
            Some(threshold) if score < threshold.get() => (Decision::Pass, Vec::new()),
            _ => (Decision::Review, vec![Reason::Uncertain]),
        };
        Ruling { probabilities, score, label: benign, decision, reasons }
    }
}

/// The label that probabilities give under [`Thresholds::label`](crate::bundle::Thresholds::label).
pub fn choose_label(probabilities: &[f32], benign: LabelId, threshold: Option<f32>) -> LabelId {
    let score = 1.0 - probabilities[benign];
    likeliest(probabilities, |label| threshold.is_none_or(|cut| (score > cut) == (label != benign)))
}

/// Of equally likely labels, the first.
pub(super) fn likeliest(probabilities: &[f32], is_allowed: impl Fn(LabelId) -> bool) -> LabelId {
    let candidates = (0..probabilities.len()).rev().filter(|&label| is_allowed(label));
    candidates.max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b])).expect("there are two labels")
}
