//! Labels as the numbers that a model learns.

use claimsift_core::bundle::LabelId;

/// `n / (classes × n_c)` for each class.
pub fn class_weights(labels: &[LabelId], classes: usize) -> Vec<f32> {
    let count = |class| labels.iter().filter(|&&label| label == class).count();
    (0..classes).map(|class| labels.len() as f32 / (classes * count(class).max(1)) as f32).collect()
}

/// A row of targets that is `weight` at `label`, or all zeros without one.
pub fn one_hot(label: Option<LabelId>, classes: usize, weight: f32) -> Vec<f32> {
    (0..classes).map(|class| if Some(class) == label { weight } else { 0.0 }).collect()
}
