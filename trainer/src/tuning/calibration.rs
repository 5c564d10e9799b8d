//! How the network's logits and the n-grams' are mixed into probabilities.

use anyhow::Result;
use claimsift_core::bundle::{Calibration, LabelId};
use claimsift_core::scoring::Scorer;

use super::encoded::EncodedText;
use super::minimise::{cross_entropy, minimise};
use crate::data::one_hot;
use crate::recipe::Recipe;

/// Holds calibration near its start where validation texts are few.
const WEIGHT_PENALTY: f64 = 2.0;
const BIAS_PENALTY: f64 = 15.0;
/// The mix decides which window of a long text is the most suspect, so it is fitted again on those.
const ROUNDS: usize = 2;

/// Sets the scorer's calibration. `intercepts` are the n-gram model's.
pub fn calibrate(
    scorer: &mut Scorer,
    recipe: &Recipe,
    intercepts: &[f32],
    texts: &[EncodedText],
) -> Result<()> {
    let truth: Vec<_> = texts.iter().map(|text| text.example.label).collect();
    let prevalence =
        truth.iter().filter(|&&label| label != scorer.benign).count() as f32 / truth.len() as f32;
    let calibration = |mix: &[f64]| Calibration {
        network: mix[0] as f32,
        ngrams: mix[1] as f32,
        bias: mix[2..].iter().zip(intercepts).map(|(&bias, own)| bias as f32 + mix[1] as f32 * own).collect(),
        prevalence,
    };
    let start = [vec![1.0, f64::from(recipe.verdict.ngrams)], vec![0.0; intercepts.len()]].concat();
    scorer.calibration = calibration(&start);
    for _ in 0..if recipe.verdict.calibrate { ROUNDS } else { 0 } {
        let (mut network, mut ngrams) = (Vec::new(), Vec::new());
        for text in texts {
            let (window, _) = scorer.deciding_windows(&text.windows)?[0];
            let term = scorer.ngrams.term(window.text).unwrap_or(vec![0.0; intercepts.len()]);
            network.push(scorer.head_logits(window)?);
            ngrams.push(term.iter().zip(intercepts).map(|(term, own)| term + own).collect());
        }
        scorer.calibration = calibration(&best_mix(&start, &network, &ngrams, &truth));
    }
    Ok(())
}

/// The weights of the network and of the n-grams, then each label's bias.
fn best_mix(start: &[f64], network: &[Vec<f32>], ngrams: &[Vec<f32>], truth: &[LabelId]) -> Vec<f64> {
    minimise(start.to_vec(), |mix| {
        let penalty = |at: usize| if at < 2 { WEIGHT_PENALTY } else { BIAS_PENALTY };
        let mut gradient: Vec<f64> = (0..mix.len()).map(|at| penalty(at) * (mix[at] - start[at])).collect();
        let mut value = (0..mix.len()).map(|at| gradient[at] * (mix[at] - start[at]) / 2.0).sum::<f64>();
        for ((network, ngrams), &label) in network.iter().zip(ngrams).zip(truth) {
            let terms = |class: usize| (f64::from(network[class]), f64::from(ngrams[class]));
            let mut logits: Vec<_> =
                (0..network.len()).map(|c| mix[0] * terms(c).0 + mix[1] * terms(c).1 + mix[2 + c]).collect();
            value += cross_entropy(&mut logits, &one_hot(Some(label), network.len(), 1.0));
            for (class, slope) in logits.into_iter().enumerate() {
                gradient[0] += slope * terms(class).0;
                gradient[1] += slope * terms(class).1;
                gradient[2 + class] += slope;
            }
        }
        (value, gradient)
    })
}
