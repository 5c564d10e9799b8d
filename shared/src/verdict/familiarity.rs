//! Tells texts like those of the training data from others, by Mahalanobis distance.

use crate::backend::reference::dot;

/// How far the covariance is drawn towards a sphere, so that few texts still give a usable one.
const SHRINKAGE: f64 = 0.1;

/// A summary of the training texts' probe vectors.
#[derive(Debug, Clone, PartialEq)]
pub struct Familiarity {
    pub mean: Vec<f32>,
    /// The inverse of the covariance's Cholesky factor: the rows of a lower triangle, end to end.
    pub whitening: Vec<f32>,
    /// The distance past which a text is unfamiliar.
    pub limit: f32,
}

impl Familiarity {
    /// Summarises `known`, which must not be empty, with a limit that about `share` of `held_out` exceed.
    pub fn fit(known: &[Vec<f32>], held_out: &[Vec<f32>], share: f32) -> Self {
        let (count, width) = (known.len() as f32, known[0].len());
        let mean: Vec<f32> = (0..width).map(|i| known.iter().map(|v| v[i]).sum::<f32>() / count).collect();
        let columns: Vec<Vec<f32>> =
            (0..width).map(|i| known.iter().map(|v| v[i] - mean[i]).collect()).collect();
        let mut covariance: Vec<Vec<f64>> = (0..width)
            .map(|i| (0..=i).map(|j| f64::from(dot(&columns[i], &columns[j]) / count)).collect())
            .collect();
        let variance = (0..width).map(|i| covariance[i][i]).sum::<f64>() / width as f64;
        (0..width).for_each(|i| covariance[i][i] += SHRINKAGE * variance + 1e-9);
        let whitening = inverse_cholesky(covariance).concat().into_iter().map(|value| value as f32).collect();

        let mut fitted = Self { mean, whitening, limit: f32::MAX };
        let mut distances: Vec<f32> = held_out.iter().map(|vector| fitted.distance(vector)).collect();
        distances.sort_by(f32::total_cmp);
        let beyond = (share * distances.len() as f32) as usize;
        fitted.limit = distances.iter().rev().nth(beyond).copied().unwrap_or(f32::MAX);
        fitted
    }

    pub fn centred(&self, probe: &[f32]) -> Vec<f32> {
        probe.iter().zip(&self.mean).map(|(value, mean)| value - mean).collect()
    }

    pub fn distance(&self, probe: &[f32]) -> f32 {
        let centred = self.centred(probe);
        let whitened = (0..centred.len()).map(|i| dot(&self.whitening[i * (i + 1) / 2..][..=i], &centred));
        whitened.map(|value| value * value).sum::<f32>().sqrt()
    }
}

/// `L⁻¹` where `L · Lᵀ` is the positive definite matrix whose lower triangle is given.
fn inverse_cholesky(mut lower: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let mut inverse: Vec<Vec<f64>> = Vec::new();
    for i in 0..lower.len() {
        for j in 0..=i {
            let rest = lower[i][j] - (0..j).map(|k| lower[i][k] * lower[j][k]).sum::<f64>();
            lower[i][j] = if i == j { rest.max(1e-12).sqrt() } else { rest / lower[j][j] };
        }
        let mut row = vec![0.0; i + 1];
        row[i] = 1.0;
        for (earlier, factor) in inverse.iter().zip(&lower[i]) {
            row.iter_mut().zip(earlier).for_each(|(value, other)| *value -= factor * other);
        }
        inverse.push(row.into_iter().map(|value| value / lower[i][i]).collect());
    }
    inverse
}
