use claimsift_core::bundle::LabelId;

use super::Confusion;

/// One figure of a confusion matrix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Accuracy,
    WeightedF1,
    /// With two labels, of the one that is not benign; with more, their mean.
    F1,
    /// The share of the texts that are not benign that get any label but the benign one.
    Recall,
    /// The share of the benign texts that do.
    FalseAlarms,
}

impl Measure {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accuracy => "accuracy",
            Self::WeightedF1 => "weighted F1",
            Self::F1 => "F1",
            Self::Recall => "recall",
            Self::FalseAlarms => "false alarms",
        }
    }

    /// None where the texts cannot tell it.
    pub fn of(self, confusion: &Confusion, benign: LabelId) -> Option<f64> {
        let (all, harmless) = (confusion.total(), confusion.support(benign));
        let passed: usize = confusion.0.iter().map(|row| row[benign]).sum();
        let rightly_passed = confusion.0[benign][benign];
        let not_passed = |passed: usize, of: usize| (of > 0).then(|| (of - passed) as f64 / of as f64);
        match self {
            Self::Accuracy => (all > 0).then(|| confusion.accuracy()),
            Self::WeightedF1 => (all > 0).then(|| confusion.weighted().f1),
            Self::F1 => (all > harmless).then(|| confusion.headline(benign).f1),
            Self::Recall => not_passed(passed - rightly_passed, all - harmless),
            Self::FalseAlarms => not_passed(rightly_passed, harmless),
        }
    }
}
