use std::cell::LazyCell;

use super::reading::Outcome;
use super::signature::Signature;
use super::{Familiarity, Reading, Standing, SubjectTest, WindowScore};
use crate::backend::plain::PlainHead;
use crate::bundle::{Calibration, LabelId, StoredHead};
use crate::embedder::{Embedded, Segments};
use crate::matching::{Findings, Query};
use crate::maths::suspicion;
use crate::text::ngrams::{self, NgramModel};
use crate::text::{Normalised, Substance, UNKNOWN_LANGUAGE, guess_language};
use crate::{Error, Result};

/// The highest log-odds of a text on another subject: a score of 0.05. They fall with its margin, by up to `MAX_FALL`.
const OFF_SUBJECT_ODDS: f32 = -3.0;
const MAX_FALL: f32 = 2.0;

/// The parts of a model that follow its encoder. The trainer fits them through this same type.
pub struct Scorer {
    pub head: StoredHead,
    pub ngrams: NgramModel,
    pub calibration: Calibration,
    pub familiarity: Familiarity,
    /// With it, distance from the training texts only keeps a text from being flagged.
    pub subject: Option<SubjectTest>,
    pub benign: LabelId,
}

impl Scorer {
    /// `windows` are those of `text`. There is at least one.
    pub fn read(&self, text: &Normalised, windows: &[Embedded]) -> Result<Reading> {
        let mut reading = self.begin(text);
        reading.finish(self.outcome(windows)?);
        Ok(reading)
    }

    /// The parts of a reading that need no encoder.
    pub(crate) fn begin(&self, text: &Normalised) -> Reading {
        let has_words = matches!(text.substance, Substance::TooShort | Substance::Enough);
        let prose = if text.prose.contains(char::is_alphabetic) { &text.prose } else { &text.text };
        let language = has_words.then(|| guess_language(prose));
        Reading {
            substance: text.substance,
            language: language.as_ref().map_or(UNKNOWN_LANGUAGE, |guess| guess.code).to_owned(),
            is_language_certain: language.is_some_and(|guess| guess.is_confident),
            signature: Signature::new(text, &self.ngrams.rarity),
            windows: Vec::new(),
            estimate: None,
            unread: None,
            query: Query::default(),
            findings: Findings::default(),
        }
    }

    pub(crate) fn outcome(&self, windows: &[Embedded]) -> Result<Outcome> {
        let deciding = self.deciding_windows(windows)?;
        Ok(Outcome {
            centred_probe: self.familiarity.centred_probe(&deciding[0].0.vectors),
            windows: deciding.into_iter().map(|(_, score)| score).collect(),
        })
    }

    /// The most suspect window and, if that is not familiar, the most suspect one that is.
    pub fn deciding_windows<'w, 'a>(
        &self,
        windows: &'w [Embedded<'a>],
    ) -> Result<Vec<(&'w Embedded<'a>, WindowScore)>> {
        let scored = windows.iter().map(|window| Ok((window, self.score(window)?)));
        let mut scored = scored.collect::<Result<Vec<_>>>()?;
        let odds = |score: &WindowScore| suspicion(&score.logits, self.benign);
        scored.sort_by(|a, b| odds(&b.1).total_cmp(&odds(&a.1)));
        let is_familiar = |(_, score): &(_, WindowScore)| score.standing == Standing::Familiar;
        let mut ranked = scored.into_iter();
        let mut deciding = Vec::from_iter(ranked.next());
        if !deciding.iter().any(is_familiar) {
            deciding.extend(ranked.find(is_familiar));
        }
        Ok(deciding)
    }

    fn score(&self, window: &Embedded) -> Result<WindowScore> {
        let buckets = LazyCell::new(|| ngrams::buckets(window.text));
        let term = self.ngrams.has_weights().then(|| self.ngrams.logits(&buckets));
        let logits = self.calibration.apply(&self.head_logits(window)?, term.as_deref());
        let is_far = self.familiarity.distance(&window.vectors) > self.familiarity.limit;
        self.stand(logits, is_far, (window.text, window.context), || buckets.clone())
    }

    /// Tests the subject of a window with these calibrated logits. `buckets` gives those of its text.
    pub(crate) fn stand(
        &self,
        mut logits: Vec<f32>,
        is_far: bool,
        (text, context): Segments,
        buckets: impl FnOnce() -> Vec<u32>,
    ) -> Result<WindowScore> {
        if !logits.iter().all(|logit| logit.abs() < 1e30) {
            return Err(Error::Bundle("its weights give scores that are not numbers".into()));
        }
        let Some(subject) = &self.subject else {
            return Ok(WindowScore {
                logits,
                standing: if is_far { Standing::Unfamiliar } else { Standing::Familiar },
            });
        };
        let margin =
            subject.margin(&if context.is_empty() { buckets() } else { SubjectTest::buckets(text, context) });
        let ceiling = OFF_SUBJECT_ODDS - (subject.off_below - margin).min(MAX_FALL);
        let excess = suspicion(&logits, self.benign) - ceiling;
        let standing = if margin < subject.off_below && excess > 0.0 {
            logits[self.benign] += excess;
            Standing::Unfamiliar
        } else if is_far || margin < subject.sure_from {
            Standing::Marginal
        } else {
            Standing::Familiar
        };
        Ok(WindowScore { logits, standing })
    }

    pub fn head_logits(&self, window: &Embedded) -> Result<Vec<f32>> {
        self.head.forward(&mut PlainHead, window.vectors.pooled.clone())
    }
}
