//! Learning from a few corrected texts at once, with no fine-tuning.
//!
//! A near copy of a corrected text takes its label. Other texts are moved by a kernel logistic
//! regression that is added to the model's logits.

use serde::{Deserialize, Serialize};

use super::Reading;
use crate::backend::reference::{softmax, unit_length};
use crate::bundle::{LabelId, Manifest};
use crate::{Error, Result};

pub const MAX_CORRECTIONS: usize = 10_000;

/// The cosine below which two texts do not affect each other.
const REACH: f32 = 0.2;
/// The cosine from which a text counts as a copy.
const COPY: f32 = 0.9;
/// The inverse of the regression's penalty.
const STRENGTH: f32 = 8.0;
const SWEEPS: usize = 20;
/// The lead, in logits, that a copy's label gets.
const CERTAIN: f32 = 9.0;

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
    /// The id of its label in `model`, or what is wrong with it.
    pub fn check(&self, model: &Manifest) -> Result<LabelId> {
        if self.text.trim().is_empty() {
            return Err(Error::Input("a correction needs a text".into()));
        }
        let is_web =
            |link: &str| ["http://", "https://"].iter().any(|s| link.to_ascii_lowercase().starts_with(s));
        if let Some(link) = self.link.as_deref().filter(|link| !is_web(link)) {
            return Err(Error::Input(format!("the link {link:?} must start with http:// or https://")));
        }
        model.label_id(&self.label)
    }
}

/// What corrections compare texts by.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Signature {
    /// Equal for texts that normalise alike.
    digest: u64,
    direction: Vec<i8>,
    scale: f32,
}

impl Signature {
    pub fn new(text: &str, vector: Vec<f32>) -> Self {
        let vector = unit_length(vector);
        let scale = vector.iter().fold(1e-12f32, |largest, value| largest.max(value.abs())) / 127.0;
        let direction = vector.iter().map(|value| (value / scale).round() as i8).collect();
        Self { digest: xxhash_rust::xxh3::xxh3_64(text.to_lowercase().as_bytes()), direction, scale }
    }

    fn cosine(&self, other: &Self) -> f32 {
        let products =
            self.direction.iter().zip(&other.direction).map(|(&a, &b)| i32::from(a) * i32::from(b));
        products.sum::<i32>() as f32 * self.scale * other.scale
    }
}

struct Example {
    correction: Correction,
    label: LabelId,
    reading: Reading,
    /// Its coefficient for each label.
    pull: Vec<f32>,
}

#[derive(Default)]
pub struct Corrections(Vec<Example>);

pub(super) struct Effect<'a> {
    pub logits: Vec<f32>,
    pub nearest: &'a Correction,
    pub is_copy: bool,
    /// Whether the text is close enough to a correction to set the model's doubts aside.
    pub vouches: bool,
}

fn kernel(cosine: f32) -> f32 {
    ((cosine - REACH) / (1.0 - REACH)).max(0.0)
}

impl Corrections {
    /// A smaller change of score is not reported as a correction's doing.
    pub(super) const NOTICEABLE: f32 = 0.02;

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
            let label = correction.check(model)?;
            correction.label.clone_from(&model.labels[label].name);
            if seen.insert(reading.signature.digest) {
                kept.push(Example { correction, label, pull: vec![0.0; reading.logits.len()], reading });
            }
        }
        let mut corrections = Self(kept);
        corrections.solve();
        Ok(corrections)
    }

    /// Coordinate ascent on the dual, whose optimum has `pull = STRENGTH × (target − probability)`.
    fn solve(&mut self) {
        let neighbours: Vec<Vec<(usize, f32)>> = crate::parallel::map(&self.0, |example| {
            let weights =
                self.0.iter().map(|other| kernel(example.reading.signature.cosine(&other.reading.signature)));
            weights.enumerate().filter(|(_, weight)| *weight > 0.0).collect()
        });
        for _ in 0..SWEEPS {
            for (index, near) in neighbours.iter().enumerate() {
                let mut logits = self.0[index].reading.logits.clone();
                near.iter().for_each(|&(other, weight)| add(&mut logits, &self.0[other].pull, weight));
                let example = &mut self.0[index];
                for (label, (pull, probability)) in example.pull.iter_mut().zip(softmax(&logits)).enumerate()
                {
                    let wanted = STRENGTH * (f32::from(label == example.label) - probability);
                    *pull += (wanted - *pull) / (1.0 + STRENGTH / 2.0);
                }
            }
        }
    }

    pub(super) fn effect(&self, reading: &Reading, logits: &[f32]) -> Option<Effect<'_>> {
        let mut logits = logits.to_vec();
        let mut nearest: Option<(&Example, f32)> = None;
        for example in &self.0 {
            let signature = &example.reading.signature;
            let same = signature.digest == reading.signature.digest;
            let cosine = if same { 2.0 } else { signature.cosine(&reading.signature) };
            add(&mut logits, &example.pull, kernel(cosine.min(1.0)));
            if cosine > nearest.map_or(REACH, |(_, best)| best) {
                nearest = Some((example, cosine));
            }
        }
        let (example, cosine) = nearest?;
        let is_copy = cosine >= COPY;
        if is_copy {
            logits =
                (0..logits.len()).map(|label| if label == example.label { CERTAIN } else { 0.0 }).collect();
        }
        Some(Effect { logits, nearest: &example.correction, is_copy, vouches: is_copy })
    }
}

fn add(logits: &mut [f32], pull: &[f32], weight: f32) {
    logits.iter_mut().zip(pull).for_each(|(logit, pull)| *logit += weight * pull);
}
