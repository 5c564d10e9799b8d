//! L-BFGS, for the convex fits that follow training.

use std::collections::VecDeque;

const MEMORY: usize = 6;
const MAX_STEPS: usize = 60;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn plus(a: &[f64], factor: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + factor * b).collect()
}

/// The point, searched from `x`, where `objective` (a value and its gradient) is least.
pub fn minimise(mut x: Vec<f64>, objective: impl Fn(&[f64]) -> (f64, Vec<f64>)) -> Vec<f64> {
    let (mut value, mut gradient) = objective(&x);
    let mut memory: VecDeque<(Vec<f64>, Vec<f64>, f64)> = VecDeque::new();
    for _ in 0..MAX_STEPS {
        let (mut direction, mut factors) = (gradient.clone(), Vec::new());
        for (moved, turned, curvature) in &memory {
            let factor = dot(moved, &direction) / curvature;
            direction = plus(&direction, -factor, turned);
            factors.push(factor);
        }
        let first_scale = || dot(&gradient, &gradient).sqrt().max(1.0).recip();
        let scale =
            memory.front().map_or_else(first_scale, |(_, turned, curvature)| curvature / dot(turned, turned));
        direction.iter_mut().for_each(|value| *value *= scale);
        for ((moved, turned, curvature), factor) in memory.iter().zip(factors).rev() {
            direction = plus(&direction, factor - dot(turned, &direction) / curvature, moved);
        }
        let slope = dot(&gradient, &direction);
        let attempt = |halvings| {
            let length = 0.5f64.powi(halvings);
            let next = plus(&x, -length, &direction);
            let (next_value, next_gradient) = objective(&next);
            (next_value < value - 1e-4 * length * slope).then_some((next, next_value, next_gradient))
        };
        let Some((next, next_value, next_gradient)) = (0..20).find_map(attempt) else { break };
        let (moved, turned) = (plus(&next, -1.0, &x), plus(&next_gradient, -1.0, &gradient));
        let (curvature, gain) = (dot(&moved, &turned), value - next_value);
        (x, value, gradient) = (next, next_value, next_gradient);
        if curvature <= 0.0 || gain < 1e-6 * value.abs() {
            break;
        }
        memory.push_front((moved, turned, curvature));
        memory.truncate(MEMORY);
    }
    x
}

/// One row's cross-entropy with `shares`, which add up to 1. `logits` become its gradient.
pub fn cross_entropy(logits: &mut [f64], shares: &[f32]) -> f64 {
    let largest = logits.iter().copied().fold(f64::MIN, f64::max);
    let log_total = largest + logits.iter().map(|logit| (logit - largest).exp()).sum::<f64>().ln();
    let mut loss = 0.0;
    for (logit, &share) in logits.iter_mut().zip(shares) {
        loss += f64::from(share) * (log_total - *logit);
        *logit = (*logit - log_total).exp() - f64::from(share);
    }
    loss
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_bottom_of_a_stretched_bowl() {
        let bowl = |x: &[f64]| {
            (
                1.0 + (x[0] - 3.0).powi(2) + 50.0 * (x[1] + 1.0).powi(2),
                vec![2.0 * (x[0] - 3.0), 100.0 * (x[1] + 1.0)],
            )
        };
        let found = super::minimise(vec![0.0, 0.0], bowl);
        assert!((found[0] - 3.0).abs() < 1e-2 && (found[1] + 1.0).abs() < 1e-2, "{found:?}");
    }
}
