use serde::{Deserialize, Serialize};

use super::Signature;
use crate::bundle::{LabelId, Manifest};
use crate::text::Substance;
use crate::{Error, Result};

/// All that the model took from one text. Keeping it lets a text be judged again, after a
/// correction or under another prevalence, without running the encoder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// Calibrated, from the text's most suspect window.
    pub logits: Vec<f32>,
    pub substance: Substance,
    pub language: String,
    pub unfamiliar: bool,
    pub(crate) signature: Signature,
}

impl Reading {
    /// For passing between workers that run the same build and model. It is no storage format.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("a reading has only plain fields")
    }

    pub fn from_bytes(bytes: &[u8], model: &Manifest) -> Result<Self> {
        postcard::from_bytes(bytes)
            .ok()
            .filter(|reading: &Self| reading.logits.len() == model.labels.len())
            .ok_or_else(|| Error::Input("this reading was not made by this model".into()))
    }
}

/// The log-odds that a text is not benign.
pub(crate) fn suspicion(logits: &[f32], benign: LabelId) -> f32 {
    let others = || logits.iter().enumerate().filter(|(label, _)| *label != benign).map(|(_, logit)| *logit);
    let largest = others().fold(f32::NEG_INFINITY, f32::max);
    largest + others().map(|logit| (logit - largest).exp()).sum::<f32>().ln() - logits[benign]
}
