//! Differences between models on the same texts. Each resample scores every model on the same draw, so the luck
//! of the sample, which they share, cancels.

use anyhow::Result;
use claimsift_core::Decision;
use claimsift_core::bundle::LabelId;
use serde::Serialize;

use super::bootstrap::Resamples;
use super::{Confusion, Interval, Judged, Measure, roc_auc};

/// A model's answers on the texts that all are compared on, with its own order of labels.
pub struct Answers<'a> {
    pub labels: Vec<&'a str>,
    pub benign: LabelId,
    pub judged: &'a [Judged],
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Difference {
    pub first: f64,
    pub second: f64,
    /// The second less the first.
    pub difference: f64,
    pub interval: Interval,
}

/// A score is `None` where the texts cannot tell it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PairedScores {
    /// The two models' places.
    pub first: usize,
    pub second: usize,
    /// Counts of texts.
    pub only_first_right: usize,
    pub only_second_right: usize,
    pub accuracy: Option<Difference>,
    pub f1: Option<Difference>,
    pub weighted_f1: Option<Difference>,
    pub roc_auc: Option<Difference>,
    pub recall: Option<Difference>,
    pub false_alarms: Option<Difference>,
    pub flag_recall: Option<Difference>,
    pub flag_false_alarms: Option<Difference>,
}

/// In the order of [`PairedScores`].
type Figures = [Option<f64>; 8];

/// Every pair of models, the earlier one first.
pub fn compare(models: &[Answers]) -> Result<Vec<PairedScores>> {
    let predicted = |model: &Answers| model.judged.iter().map(|text| text.predicted(&model.labels)).collect();
    let predicted = models.iter().map(predicted).collect::<Result<Vec<Vec<_>>>>()?;
    let of_all = |texts: &[usize]| {
        Vec::from_iter(
            models.iter().zip(&predicted).map(|(model, predicted)| model.figures(predicted, texts)),
        )
    };
    let texts = Vec::from_iter((0..).zip(models[0].judged.iter().map(|text| text.group.as_ref())));
    let (observed, resamples) = (of_all(&Vec::from_iter(0..texts.len())), Resamples::draw(&texts, of_all));

    let is_right = |model: usize, text: usize| predicted[model][text] == models[model].judged[text].truth;
    let only_right =
        |one, other| (0..texts.len()).filter(|&text| is_right(one, text) && !is_right(other, text)).count();
    let paired = |(first, second): (usize, usize)| {
        let [accuracy, f1, weighted_f1, roc_auc, recall, false_alarms, flag_recall, flag_false_alarms] =
            std::array::from_fn(|at| {
                let gap = |figures: &Vec<Figures>| Some(figures[second][at]? - figures[first][at]?);
                Some(Difference {
                    first: observed[first][at]?,
                    second: observed[second][at]?,
                    difference: gap(&observed)?,
                    interval: resamples.interval_where_defined(gap)?,
                })
            });
        PairedScores {
            first,
            second,
            only_first_right: only_right(first, second),
            only_second_right: only_right(second, first),
            accuracy,
            f1,
            weighted_f1,
            roc_auc,
            recall,
            false_alarms,
            flag_recall,
            flag_false_alarms,
        }
    };
    let pairs =
        (0..models.len()).flat_map(|first| (first + 1..models.len()).map(move |second| (first, second)));
    Ok(pairs.map(paired).collect())
}

impl Answers<'_> {
    /// On the `texts` at these places.
    fn figures(&self, predicted: &[LabelId], texts: &[usize]) -> Figures {
        let drawn =
            || texts.iter().map(|&at| (&self.judged[at].verdict, self.judged[at].truth != self.benign));
        let labels =
            Confusion::new(self.labels.len(), texts.iter().map(|&at| (self.judged[at].truth, predicted[at])));
        let flags = drawn()
            .map(|(verdict, is_suspect)| (is_suspect.into(), (verdict.decision == Decision::Flag).into()));
        let flags = Confusion::new(2, flags);
        let auc = roc_auc(&Vec::from_iter(drawn().map(|(verdict, is_suspect)| (verdict.score, is_suspect))));
        let of_labels = |measure: Measure| measure.of(&labels, self.benign);
        // With one true label, F1 only repeats the accuracy.
        let is_mixed = (0..self.labels.len()).filter(|&label| labels.support(label) > 0).count() > 1;
        [
            of_labels(Measure::Accuracy),
            of_labels(Measure::F1).filter(|_| is_mixed),
            of_labels(Measure::WeightedF1).filter(|_| is_mixed),
            auc,
            of_labels(Measure::Recall),
            of_labels(Measure::FalseAlarms),
            Measure::Recall.of(&flags, 0),
            Measure::FalseAlarms.of(&flags, 0),
        ]
    }
}
