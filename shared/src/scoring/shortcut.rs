//! Estimates what the encoder would make of a text from its words alone, so that a plainly ordinary one can skip it.

use crate::Result;
use crate::backend::plain::PlainHead;
use crate::bundle::{Dense, Embeddings, LabelId};
use crate::maths::unit_length;
use crate::model::{Activation, HeadBackend};

/// Linear models of the whole model's answers, and how far they may be trusted.
#[derive(Debug, Clone, PartialEq)]
pub struct Shortcut {
    /// From [`Glance::inputs`] to the calibrated logits.
    pub logits: Dense,
    /// What each bucket of n-grams adds to the log-odds beyond that, in units of `gram_scale`.
    pub grams: Vec<i8>,
    pub gram_scale: f32,
    /// An estimate stands where its log-odds are this far below every cut.
    pub margin: f32,
    /// Without it, every text may be near a claim.
    pub claims: Option<ClaimScreen>,
}

/// Tells the texts that are far from every claim of a list.
#[derive(Debug, Clone, PartialEq)]
pub struct ClaimScreen {
    /// From a [`word_mean`] to the vector of the bundle's own matcher.
    pub vector: Dense,
    /// The similarity to a claim, by that vector, from which a text may match it.
    pub near_from: f32,
}

/// What is known of a text that fits one window before the encoder has read it.
pub struct Glance {
    /// See [`word_mean`].
    pub words: Vec<f32>,
    /// The n-gram model's logits, which are zeros where it has no weights.
    pub term: Vec<f32>,
    /// See [`features`](crate::text::ngrams::features).
    pub grams: Vec<(u32, f32)>,
}

impl Glance {
    pub fn inputs(&self) -> Vec<f32> {
        [&self.words[..], &self.term].concat()
    }

    pub(crate) fn buckets(&self) -> Vec<u32> {
        self.grams.iter().map(|&(bucket, _)| bucket).collect()
    }
}

/// The direction of the tokens' mean embedding, scaled so that its values have a mean square of 1.
pub(crate) fn word_mean(embeddings: &Embeddings, ids: &[u32]) -> Vec<f32> {
    let width = embeddings.words.width;
    let (mut sum, mut row) = (vec![0.0; width], vec![0.0; width]);
    for &id in ids {
        embeddings.words.row(id as usize, &mut row);
        sum.iter_mut().zip(&row).for_each(|(sum, value)| *sum += value);
    }
    unit_length(sum).into_iter().map(|value| value * (width as f32).sqrt()).collect()
}

impl Shortcut {
    pub fn estimate(&self, glance: &Glance, benign: LabelId) -> Result<Vec<f32>> {
        let mut logits = PlainHead.dense(&glance.inputs(), &self.logits, Activation::None)?;
        let share = |&(bucket, value): &(u32, f32)| value * f32::from(self.grams[bucket as usize]);
        logits[benign] -= self.gram_scale * glance.grams.iter().map(share).sum::<f32>();
        Ok(logits)
    }
}

impl ClaimScreen {
    /// A unit vector.
    pub(crate) fn estimate(&self, words: &Vec<f32>) -> Result<Vec<f32>> {
        PlainHead.dense(words, &self.vector, Activation::None).map(unit_length)
    }
}
