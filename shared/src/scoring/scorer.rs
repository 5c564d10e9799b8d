use super::signature::Signature;
use super::{Familiarity, Reading, WindowScore};
use crate::backend::plain::PlainHead;
use crate::bundle::{Calibration, LabelId, StoredHead};
use crate::embedder::Embedded;
use crate::maths::suspicion;
use crate::text::ngrams::NgramModel;
use crate::text::{Normalised, Substance, UNKNOWN_LANGUAGE, guess_language};
use crate::{Error, Result};

/// The parts of a model that follow its encoder. The trainer fits them through this same type.
pub struct Scorer {
    pub head: StoredHead,
    pub ngrams: NgramModel,
    pub calibration: Calibration,
    pub familiarity: Familiarity,
    pub benign: LabelId,
}

impl Scorer {
    /// `windows` are those of `text`. There is at least one.
    pub fn read(&self, text: &Normalised, windows: &[Embedded]) -> Result<Reading> {
        let deciding = self.deciding_windows(windows)?;
        let has_words = matches!(text.substance, Substance::TooShort | Substance::Enough);
        let prose = if text.prose.contains(char::is_alphabetic) { &text.prose } else { &text.text };
        let language = has_words.then(|| guess_language(prose));
        Ok(Reading {
            substance: text.substance,
            language: language.as_ref().map_or(UNKNOWN_LANGUAGE, |guess| guess.code).to_owned(),
            is_language_certain: language.is_some_and(|guess| guess.is_confident),
            signature: Signature::new(
                text,
                &self.ngrams.rarity,
                self.familiarity.centred_probe(&deciding[0].0.vectors),
            ),
            windows: deciding.into_iter().map(|(_, score)| score).collect(),
        })
    }

    /// The most suspect window and, if that is unfamiliar, the most suspect one that is not.
    pub fn deciding_windows<'w, 'a>(
        &self,
        windows: &'w [Embedded<'a>],
    ) -> Result<Vec<(&'w Embedded<'a>, WindowScore)>> {
        let scored = windows.iter().map(|window| Ok((window, self.logits(window)?)));
        let mut scored = scored.collect::<Result<Vec<_>>>()?;
        scored.sort_by(|a, b| suspicion(&b.1, self.benign).total_cmp(&suspicion(&a.1, self.benign)));
        let mut ranked = scored.into_iter().map(|(window, logits)| {
            let unfamiliar = self.familiarity.distance(&window.vectors) > self.familiarity.limit;
            (window, WindowScore { logits, unfamiliar })
        });
        let mut deciding = Vec::from_iter(ranked.next());
        if deciding.iter().all(|(_, score)| score.unfamiliar) {
            deciding.extend(ranked.find(|(_, score)| !score.unfamiliar));
        }
        Ok(deciding)
    }

    pub fn head_logits(&self, window: &Embedded) -> Result<Vec<f32>> {
        self.head.forward(&mut PlainHead, window.vectors.pooled.clone())
    }

    /// The head's logits and the n-gram model's, mixed by the calibration.
    fn logits(&self, window: &Embedded) -> Result<Vec<f32>> {
        let network = self.head_logits(window)?;
        let logits = self.calibration.apply(&network, self.ngrams.term(window.text).as_deref());
        if !logits.iter().all(|logit| logit.abs() < 1e30) {
            return Err(Error::Bundle("its weights give scores that are not numbers".into()));
        }
        Ok(logits)
    }
}
