//! Arithmetic on short vectors. Exponentials come from `libm`, so that every platform gives the same bits.

/// Sums in lanes, which the compiler turns into SIMD.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<16>(), b[..a.len()].as_chunks::<16>());
    let mut lanes = [0.0; 16];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        (0..16).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

pub fn unit_length(mut x: Vec<f32>) -> Vec<f32> {
    let length = dot(&x, &x).sqrt().max(1e-12);
    x.iter_mut().for_each(|value| *value /= length);
    x
}

pub fn softmax(logits: &[f32]) -> Vec<f32> {
    let largest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let mut weights: Vec<f32> = logits.iter().map(|logit| libm::expf(logit - largest)).collect();
    let total: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

pub fn log_odds(probability: f32) -> f32 {
    libm::logf(probability / (1.0 - probability))
}

/// The log-odds that a text's label is any but `benign`.
pub fn suspicion(logits: &[f32], benign: usize) -> f32 {
    let others = || logits.iter().enumerate().filter(|(label, _)| *label != benign).map(|(_, logit)| *logit);
    let largest = others().fold(f32::NEG_INFINITY, f32::max);
    largest + libm::logf(others().map(|logit| libm::expf(logit - largest)).sum()) - logits[benign]
}
