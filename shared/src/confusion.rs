//! Accuracy, precision, recall and F1, as scikit-learn defines them, for the command and the page alike.

use serde::Serialize;

use crate::bundle::LabelId;

/// A ratio with nothing under the line is 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Scores {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

impl Scores {
    pub fn from_counts(right: usize, predicted: usize, actual: usize) -> Self {
        let ratio = |above: usize, below: usize| above as f64 / below.max(1) as f64;
        Self {
            precision: ratio(right, predicted),
            recall: ratio(right, actual),
            f1: ratio(2 * right, predicted + actual),
        }
    }
}

/// Counts, indexed by true label and then by predicted label.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Confusion(pub Vec<Vec<usize>>);

impl Confusion {
    /// `pairs` are (true, predicted).
    pub fn new(labels: usize, pairs: impl IntoIterator<Item = (LabelId, LabelId)>) -> Self {
        let mut counts = vec![vec![0; labels]; labels];
        pairs.into_iter().for_each(|(truth, predicted)| counts[truth][predicted] += 1);
        Self(counts)
    }

    pub fn support(&self, label: LabelId) -> usize {
        self.0[label].iter().sum()
    }

    pub fn total(&self) -> usize {
        self.0.iter().flatten().sum()
    }

    pub fn accuracy(&self) -> f64 {
        (0..self.0.len()).map(|label| self.0[label][label]).sum::<usize>() as f64 / self.total().max(1) as f64
    }

    fn predicted(&self, label: LabelId) -> usize {
        self.0.iter().map(|row| row[label]).sum()
    }

    /// Whether any text has the label, or was given it.
    pub fn occurs(&self, label: LabelId) -> bool {
        self.support(label) + self.predicted(label) > 0
    }

    pub fn scores(&self, label: LabelId) -> Scores {
        Scores::from_counts(self.0[label][label], self.predicted(label), self.support(label))
    }

    /// The mean over labels, each weighted by its support.
    pub fn weighted(&self) -> Scores {
        self.mean(|label| self.support(label) as f64 / self.total().max(1) as f64)
    }

    /// The plain mean over the labels that [occur](Self::occurs). The others' scores are all 0.
    pub fn macro_average(&self) -> Scores {
        let occurring = (0..self.0.len()).filter(|&label| self.occurs(label)).count();
        self.mean(|_| 1.0 / occurring.max(1) as f64)
    }

    /// With two labels, the scores of the one that is not benign; with more, their mean.
    pub fn headline(&self, benign: LabelId) -> Scores {
        if self.0.len() == 2 { self.scores(1 - benign) } else { self.macro_average() }
    }

    fn mean(&self, weight: impl Fn(LabelId) -> f64) -> Scores {
        let mean =
            |part: fn(Scores) -> f64| (0..self.0.len()).map(|l| weight(l) * part(self.scores(l))).sum();
        Scores { precision: mean(|s| s.precision), recall: mean(|s| s.recall), f1: mean(|s| s.f1) }
    }
}
