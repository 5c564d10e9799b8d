use claimsift_core::bundle::LabelId;
use serde::Serialize;

use super::bootstrap::{Grouped, Resamples};
use super::{Confusion, Interval, Scores};

/// Everything that follows from true and predicted labels alone.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Labelling {
    pub texts: usize,
    pub accuracy: f64,
    pub accuracy_interval: Interval,
    /// In the model's order, which is also that of the confusion matrix.
    pub classes: Vec<ScoreRow>,
    pub weighted: ScoreRow,
    #[serde(rename = "macro")]
    pub macro_average: ScoreRow,
    pub confusion: Confusion,
}

/// The scores of one label, or a mean over labels.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ScoreRow {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub support: usize,
    #[serde(flatten)]
    pub scores: Scores,
    pub intervals: ScoreIntervals,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct ScoreIntervals {
    pub precision: Interval,
    pub recall: Interval,
    pub f1: Interval,
}

impl Labelling {
    /// `texts` have their true and their predicted label.
    pub fn new(names: &[&str], texts: &[Grouped<(LabelId, LabelId)>]) -> Self {
        let confusion = Confusion::new(names.len(), texts.iter().map(|(pair, _)| *pair));
        let summarise = |confusion: &Confusion| {
            let classes = (0..names.len()).map(|label| confusion.scores(label));
            let rows: Vec<_> = classes.chain([confusion.weighted(), confusion.macro_average()]).collect();
            (confusion.accuracy(), rows)
        };
        let (accuracy, scores) = summarise(&confusion);
        let resamples = Resamples::of_labels(names.len(), texts, summarise);
        let row = |at: usize, support: usize| ScoreRow {
            label: names.get(at).map(|&name| name.to_owned()),
            support,
            scores: scores[at],
            intervals: ScoreIntervals {
                precision: resamples.interval(|(_, rows)| rows[at].precision),
                recall: resamples.interval(|(_, rows)| rows[at].recall),
                f1: resamples.interval(|(_, rows)| rows[at].f1),
            },
        };
        let texts = confusion.total();
        Self {
            texts,
            accuracy,
            accuracy_interval: resamples.interval(|(accuracy, _)| *accuracy),
            classes: (0..names.len()).map(|label| row(label, confusion.support(label))).collect(),
            weighted: row(names.len(), texts),
            macro_average: row(names.len() + 1, texts),
            confusion,
        }
    }

    /// With a single true label, precision is 1 or 0 whatever the model does, and so says nothing.
    pub fn has_one_class(&self) -> bool {
        self.classes.iter().filter(|class| class.support > 0).count() < 2
    }
}
