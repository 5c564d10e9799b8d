//! How far quantising moves a model's answers.

use anyhow::{Result, ensure};
use claimsift_core::maths::{largest, softmax};
use claimsift_core::scoring::Scorer;

use crate::tuning::EncodedText;

pub struct Drift {
    /// The share of texts whose likeliest label changes.
    pub labels: f64,
    /// The probability that moves to other labels, on average. It foretells the share of changed labels on new
    /// texts more steadily than a count of a few near ties does.
    pub probability: f64,
}

impl Drift {
    /// Each has a row of probabilities for each text.
    pub fn between(before: &[Vec<f32>], after: &[Vec<f32>]) -> Self {
        let likeliest = |row: &[f32]| largest(row.iter().copied(), 1)[0].0;
        let changed = before.iter().zip(after).filter(|(a, b)| likeliest(a) != likeliest(b)).count();
        let gaps = before.iter().flatten().zip(after.iter().flatten()).map(|(a, b)| f64::from((a - b).abs()));
        let texts = before.len() as f64;
        Self { labels: changed as f64 / texts, probability: gaps.sum::<f64>() / 2.0 / texts }
    }
}

/// What the head alone makes of each text's first window.
pub fn probabilities(scorer: &Scorer, texts: &[EncodedText]) -> Result<Vec<Vec<f32>>> {
    let of_text = |text: &EncodedText| {
        let logits = scorer.head_logits(&text.windows[0])?;
        ensure!(logits.iter().all(|logit| logit.is_finite()), "its weights give scores that are not numbers");
        Ok(softmax(&logits))
    };
    texts.iter().map(of_text).collect()
}
