//! Logistic regression on hashed n-grams.

use claimsift_core::text::ngrams::{BUCKETS, NgramModel, buckets, features};

use super::minimise::{cross_entropy, minimise};
use crate::data::Example;
use crate::recipe::Recipe;

/// The weight of the squared norm against the summed cross-entropy.
const PENALTY: f64 = 0.15;

pub fn text_buckets(recipe: &Recipe, examples: &[Example]) -> Vec<Vec<u32>> {
    examples.iter().map(|example| buckets(&recipe.text.normalise(&example.text).text)).collect()
}

/// Each bucket's inverse document frequency. One that no text has gets 255.
pub fn rarity(texts: &[Vec<u32>]) -> Vec<u8> {
    let mut counts = vec![0u32; BUCKETS];
    texts.iter().flatten().for_each(|&bucket| counts[bucket as usize] += 1);
    let rarity = |count: u32| ((1.0 + texts.len() as f32) / (1.0 + count as f32)).ln() + 1.0;
    counts.iter().map(|&count| (255.0 * rarity(count) / rarity(0)).round() as u8).collect()
}

/// The model and, apart from it, each label's intercept.
pub fn fit(texts: &[Vec<u32>], examples: &[Example], class_weights: &[f32]) -> (NgramModel, Vec<f32>) {
    let (classes, rarity) = (class_weights.len(), rarity(texts));
    // The unknowns are the intercepts, then a row for each bucket that occurs.
    let used: Vec<usize> = (0..BUCKETS).filter(|&bucket| rarity[bucket] < u8::MAX).collect();
    let start_of = |bucket: u32| (used.partition_point(|&other| other < bucket as usize) + 1) * classes;
    let row = |text: &Vec<u32>| {
        features(text, &rarity).into_iter().map(|(b, v)| (start_of(b) as u32, v)).chain([(0, 1.0)]).collect()
    };
    let rows: Vec<Vec<(u32, f32)>> = texts.iter().map(row).collect();
    let shares: Vec<_> = examples.iter().map(|example| example.shares(classes)).collect();
    let fitted = minimise(vec![0.0; (used.len() + 1) * classes], |x| {
        let mut gradient: Vec<f64> = x.iter().map(|weight| PENALTY * weight).collect();
        let mut value = x.iter().map(|weight| PENALTY * weight * weight / 2.0).sum::<f64>();
        for ((row, shares), example) in rows.iter().zip(&shares).zip(examples) {
            let (mut logits, weight) = (vec![0.0; classes], f64::from(class_weights[example.label]));
            for &(at, feature) in row {
                logits
                    .iter_mut()
                    .zip(&x[at as usize..])
                    .for_each(|(logit, x)| *logit += f64::from(feature) * x);
            }
            value += weight * cross_entropy(&mut logits, shares);
            for &(at, feature) in row {
                let totals = gradient[at as usize..].iter_mut();
                totals.zip(&logits).for_each(|(total, slope)| *total += weight * f64::from(feature) * slope);
            }
        }
        (value, gradient)
    });

    let relative = |row: &[f64], class: usize| (row[class] - row[0]) as f32;
    let bucket_rows = || fitted.chunks(classes).skip(1);
    let scale = |class| bucket_rows().map(|row| relative(row, class).abs()).fold(1e-12, f32::max) / 127.0;
    let scales: Vec<f32> = (1..classes).map(scale).collect();
    let mut weights = vec![0; BUCKETS * (classes - 1)];
    for (bucket, row) in used.iter().zip(bucket_rows()) {
        for (column, scale) in scales.iter().enumerate() {
            weights[bucket * (classes - 1) + column] = (relative(row, column + 1) / scale).round() as i8;
        }
    }
    (NgramModel { rarity, weights, scales }, (0..classes).map(|class| relative(&fitted, class)).collect())
}
