//! Simpler models to compare a run with.

use claimsift_core::bundle::LabelId;
use claimsift_core::maths::softmax;
use claimsift_core::text::ngrams::is_word;
use claimsift_core::verdict::choose_label;

use super::ngrams::{self, text_buckets};
use crate::data::{Dataset, Example, class_weights};
use crate::recipe::Recipe;

/// A simpler model's labels for the validation texts, in their order.
#[derive(Debug, Clone)]
pub struct Baseline {
    pub name: String,
    pub predicted: Vec<LabelId>,
}

/// What the majority class and a word n-gram model answer for the validation texts.
pub fn baselines(recipe: &Recipe, data: &Dataset) -> Vec<Baseline> {
    // A baseline learns nothing from teachers.
    let labelled: Vec<_> = data.labelled().iter().map(|e| Example { target: None, ..e.clone() }).collect();
    let words = |examples| {
        let mut texts = text_buckets(recipe, examples);
        texts.iter_mut().for_each(|buckets| buckets.retain(|&bucket| is_word(bucket)));
        texts
    };
    let weights =
        class_weights(&Vec::from_iter(labelled.iter().map(|example| example.label)), data.labels.len());
    let (model, intercepts) = ngrams::fit(&words(&labelled), &labelled, &weights);
    let likeliest = |buckets: &Vec<u32>| {
        let logits: Vec<f32> = model.logits(buckets).iter().zip(&intercepts).map(|(a, b)| a + b).collect();
        choose_label(&softmax(&logits), data.benign, None)
    };
    let majority =
        (0..weights.len()).min_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap_or(data.benign);
    vec![
        Baseline { name: "majority class".into(), predicted: vec![majority; data.validation.len()] },
        Baseline {
            name: "word n-grams".into(),
            predicted: words(&data.validation).iter().map(likeliest).collect(),
        },
    ]
}
