use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::signature::Signature;
use crate::bundle::Manifest;
use crate::matching::{ClaimList, Findings, Query};
use crate::text::{Substance, TextKey};
use crate::{Error, Result};

/// All that the model took from one text. Keeping it lets a text be judged again under other rules,
/// without running the encoder twice. One that took the shortcut is unfinished until the encoder has run once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The most suspect window and, if that is not familiar, the most suspect one that is. None while unfinished.
    pub(crate) windows: Vec<WindowScore>,
    /// Only a plainly ordinary text has one.
    pub(crate) estimate: Option<Estimate>,
    /// The normalised text and context of an unfinished reading.
    pub(crate) unread: Option<(String, String)>,
    pub substance: Substance,
    pub language: String,
    pub is_language_certain: bool,
    pub(crate) signature: Signature,
    pub query: Query,
    /// Kept by [`Classifier::check`](crate::Classifier::check), for as long as the list of claims stays the same.
    pub(crate) findings: Findings,
}

/// What the shortcut made of a text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Estimate {
    pub window: WindowScore,
    /// The fingerprint of the last list that it was held against, and whether it may be near one of those claims.
    pub nearness: Option<(u64, bool)>,
}

/// What the encoder adds to a reading.
pub(crate) struct Outcome {
    pub windows: Vec<WindowScore>,
    pub centred_probe: Vec<f32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WindowScore {
    /// Calibrated, one for each label.
    pub logits: Vec<f32>,
    pub standing: Standing,
}

/// How far a model can be trusted on a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    Familiar,
    /// At the edge of what it knows: enough for a label, and not for a flag.
    Marginal,
    Unfamiliar,
}

impl Reading {
    /// The encoder's answer or, until the reading is finished, the shortcut's.
    pub fn most_suspect(&self) -> &WindowScore {
        self.windows.first().or(self.estimated()).expect("a reading has a window or an estimate")
    }

    /// The shortcut's answer, for a text that may take it.
    pub fn estimated(&self) -> Option<&WindowScore> {
        self.estimate.as_ref().map(|estimate| &estimate.window)
    }

    pub fn is_finished(&self) -> bool {
        self.unread.is_none()
    }

    pub(crate) fn finish(&mut self, Outcome { windows, centred_probe }: Outcome) {
        (self.windows, self.unread) = (windows, None);
        self.signature.set_meaning(centred_probe);
    }

    /// [`TextKey::with_hashtags`] of the text: what a mark on it goes by.
    pub fn key(&self) -> TextKey {
        self.signature.key
    }

    /// What a list has to say about the text: the findings that were kept if they are this list's, or else new ones.
    pub(crate) fn findings_in(&self, list: &ClaimList, candidates: usize) -> Result<Cow<'_, Findings>> {
        if list.made(&self.findings, candidates) {
            return Ok(Cow::Borrowed(&self.findings));
        }
        if matches!(self.substance, Substance::Empty | Substance::LinkOnly) {
            return Ok(Cow::default());
        }
        let mut findings = list.find(&self.query, candidates, &self.findings)?;
        // A word or two name a subject, and make no claim.
        findings.matches.retain(|_| self.substance == Substance::Enough);
        Ok(Cow::Owned(findings))
    }

    /// For passing between workers that run the same build and model. It is no storage format.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a reading has only plain fields")
    }

    pub fn from_bytes(bytes: &[u8], model: &Manifest) -> Result<Self> {
        let fits = |window: &WindowScore| window.logits.len() == model.labels.len();
        let is_whole = |reading: &Self| {
            let has_answer =
                if reading.is_finished() { !reading.windows.is_empty() } else { reading.estimate.is_some() };
            has_answer && reading.windows.iter().chain(reading.estimated()).all(fits)
        };
        postcard::from_bytes(bytes)
            .ok()
            .filter(is_whole)
            .ok_or_else(|| Error::Input("this reading was not made by this model".into()))
    }
}
