//! Learning from a few corrected texts at once, with no fine-tuning.
//!
//! A near copy of a corrected text takes its label. Other texts are moved by a kernel logistic
//! regression that is added to the model's logits.

use serde::{Deserialize, Serialize};

use crate::Reading;
use crate::bundle::{Label, LabelId, Manifest, find_label};
use crate::maths::softmax;
use crate::{Error, Result};

pub const MAX_CORRECTIONS: usize = 10_000;

/// The cosine below which two texts do not affect each other.
const REACH: f32 = 0.1;
/// The cosine from which a text counts as the same rumour, and from which as a copy.
const RELATED: f32 = 0.3;
const COPY: f32 = 0.85;
/// The inverse of the regression's penalty.
const STRENGTH: f32 = 250.0;
/// Bounds what two alike texts with different labels do to their neighbours.
const MAX_PULL: f32 = 10.0;
const SWEEPS: usize = 12;
const NEWTON_STEPS: usize = 8;

/// A text and its right label. It is stored as text, so it outlives a change of model.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Correction {
    pub text: String,
    pub label: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Only an http or https address is accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
}

impl Correction {
    /// The id of its label among a model's `labels`, or what is wrong with it.
    pub fn check(&self, labels: &[Label]) -> Result<LabelId> {
        if self.text.trim().is_empty() {
            return Err(Error::Input("a correction needs a text".into()));
        }
        let is_web =
            |link: &str| ["http://", "https://"].iter().any(|s| link.to_ascii_lowercase().starts_with(s));
        if let Some(link) = self.link.as_deref().filter(|link| !is_web(link)) {
            return Err(Error::Input(format!("the link {link:?} must start with http:// or https://")));
        }
        find_label(labels, &self.label)
    }
}

pub(super) struct Example {
    correction: Correction,
    is_benign: bool,
    pub label: LabelId,
    reading: Reading,
    /// Its coefficient for each label.
    pull: Vec<f32>,
}

#[derive(Default)]
pub struct Corrections(Vec<Example>);

/// What the corrections have to say about a text.
pub(super) enum Bearing<'a> {
    Copy(&'a Example),
    /// It restates a correction that is not benign, and adds a denial.
    Denial(&'a Example),
    Similar(Influence<'a>),
}

pub(super) struct Influence<'a> {
    /// To add to the text's logits.
    pub shift: Vec<f32>,
    nearest: &'a Example,
    is_about_nearest: bool,
}

impl Influence<'_> {
    pub fn is_about_a_rumour(&self) -> bool {
        self.is_about_nearest && !self.nearest.is_benign
    }
}

impl Bearing<'_> {
    pub fn cited(&self) -> Correction {
        let (Self::Copy(example) | Self::Denial(example) | Self::Similar(Influence { nearest: example, .. })) =
            self;
        example.correction.clone()
    }
}

impl Example {
    /// Finds its own pull, given its logits under all the others'.
    fn settle(&mut self, logits: &[f32]) {
        for _ in 0..NEWTON_STEPS {
            let mut pulled = logits.to_vec();
            add(&mut pulled, &self.pull, 1.0);
            for (label, (pull, probability)) in self.pull.iter_mut().zip(softmax(&pulled)).enumerate() {
                let wanted = STRENGTH * (f32::from(label == self.label) - probability);
                let step = (wanted - *pull) / (1.0 + 2.0 * STRENGTH * probability * (1.0 - probability));
                *pull = (*pull + step.clamp(-1.0, 1.0)).clamp(-MAX_PULL, MAX_PULL);
            }
        }
    }
}

fn kernel(cosine: f32) -> f32 {
    ((cosine - REACH) / (1.0 - REACH)).max(0.0)
}

impl Corrections {
    pub fn check_count(count: usize) -> Result<()> {
        if count > MAX_CORRECTIONS {
            return Err(Error::Input(format!(
                "there are {count} corrections, and the limit is {MAX_CORRECTIONS}; train a model on them instead"
            )));
        }
        Ok(())
    }

    /// Learns from examples in the order given: of two for the same text, the later holds.
    pub fn fit(examples: Vec<(Correction, Reading)>, model: &Manifest) -> Result<Self> {
        Self::check_count(examples.len())?;
        let mut seen = std::collections::HashSet::new();
        let mut kept = Vec::new();
        for (mut correction, reading) in examples.into_iter().rev() {
            let label = correction.check(&model.labels)?;
            correction.label.clone_from(&model.labels[label].name);
            if seen.insert(reading.signature.digest) {
                kept.push(Example {
                    correction,
                    label,
                    is_benign: label == model.benign,
                    pull: vec![0.0; model.labels.len()],
                    reading,
                });
            }
        }
        let mut corrections = Self(kept);
        corrections.solve();
        Ok(corrections)
    }

    /// Coordinate ascent on the dual, whose optimum has `pull = STRENGTH × (target − probability)`.
    fn solve(&mut self) {
        let numbered: Vec<_> = self.0.iter().enumerate().collect();
        // The kernel's lower triangle, in bytes so that the most corrections still fit a phone.
        let weights: Vec<Vec<u8>> = crate::parallel::map(&numbered, |(index, example)| {
            let weight = |other: &Example| kernel(example.reading.signature.cosine(&other.reading.signature));
            self.0[..*index].iter().map(|other| (255.0 * weight(other)).round() as u8).collect()
        });
        for index in (0..self.0.len()).cycle().take(SWEEPS * self.0.len()) {
            let mut logits = self.0[index].reading.most_suspect().logits.clone();
            let later = weights[index + 1..].iter().map(|row| row[index]);
            for (other, weight) in self.0.iter().zip(weights[index].iter().copied().chain([0]).chain(later)) {
                if weight > 0 {
                    add(&mut logits, &other.pull, f32::from(weight) / 255.0);
                }
            }
            self.0[index].settle(&logits);
        }
    }

    pub(super) fn bearing(&self, reading: &Reading) -> Option<Bearing<'_>> {
        let mut shift = vec![0.0; reading.most_suspect().logits.len()];
        let mut nearest: Option<(&Example, f32)> = None;
        for example in &self.0 {
            let signature = &example.reading.signature;
            let same = signature.digest == reading.signature.digest;
            let cosine = if same { 2.0 } else { signature.cosine(&reading.signature) };
            add(&mut shift, &example.pull, kernel(cosine.min(1.0)));
            if cosine > nearest.map_or(REACH, |(_, best)| best) {
                nearest = Some((example, cosine));
            }
        }
        let (example, cosine) = nearest?;
        let adds_denial = reading.signature.denials & !example.reading.signature.denials != 0;
        Some(if adds_denial && cosine >= RELATED && !example.is_benign {
            Bearing::Denial(example)
        } else if cosine >= COPY {
            Bearing::Copy(example)
        } else {
            Bearing::Similar(Influence { shift, nearest: example, is_about_nearest: cosine >= RELATED })
        })
    }
}

fn add(logits: &mut [f32], pull: &[f32], weight: f32) {
    logits.iter_mut().zip(pull).for_each(|(logit, pull)| *logit += weight * pull);
}
