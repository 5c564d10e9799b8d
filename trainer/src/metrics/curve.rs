use serde::Serialize;

use super::Scores;

/// What calling every score from `threshold` up positive gives.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct CurvePoint {
    pub threshold: f32,
    #[serde(flatten)]
    pub scores: Scores,
}

/// One point for each distinct score, from the highest down. `scored` is (score, is positive).
pub fn precision_recall_curve(scored: &[(f32, bool)]) -> Vec<CurvePoint> {
    let mut sorted = scored.to_vec();
    sorted.sort_by(|a, b| b.0.total_cmp(&a.0));
    let count = |part: &[(f32, bool)]| part.iter().filter(|(_, positive)| *positive).count();
    let (actual, mut right, mut predicted) = (count(scored), 0, 0);
    let point = |tied: &[(f32, bool)]| {
        right += count(tied);
        predicted += tied.len();
        CurvePoint { threshold: tied[0].0, scores: Scores::from_counts(right, predicted, actual) }
    };
    sorted.chunk_by(|a, b| a.0 == b.0).map(point).collect()
}

/// The index of the point with the highest F1; of equals, the one with the lowest threshold.
pub fn best_f1(curve: &[CurvePoint]) -> Option<usize> {
    (0..curve.len()).max_by(|&a, &b| curve[a].scores.f1.total_cmp(&curve[b].scores.f1))
}

/// The chance that a positive outscores a negative, with ties counting half. It needs both kinds.
pub fn roc_auc(scored: &[(f32, bool)]) -> Option<f64> {
    let mut sorted = scored.to_vec();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut positives, mut negatives, mut wins) = (0.0, 0.0, 0.0);
    for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
        let tied_positives = tied.iter().filter(|(_, positive)| *positive).count() as f64;
        let tied_negatives = tied.len() as f64 - tied_positives;
        wins += tied_positives * (negatives + tied_negatives / 2.0);
        positives += tied_positives;
        negatives += tied_negatives;
    }
    (positives * negatives > 0.0).then(|| wins / (positives * negatives))
}
