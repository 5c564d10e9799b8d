use claimsift_core::bundle::LabelId;
use serde::Serialize;

use super::bootstrap::{Grouped, Resamples};
use super::{Confusion, Interval};

/// How well a yes-or-no answer, such as the decision to flag, finds the texts that are not benign.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Alarm {
    /// How many texts got a yes.
    pub texts: usize,
    #[serde(flatten)]
    pub rates: Rates<f64>,
    pub intervals: Rates<Interval>,
}

/// A rate is `None` where the texts cannot tell it: recall, when all of them are benign.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rates<T> {
    pub precision: Option<T>,
    pub recall: Option<T>,
    /// The share of benign texts that got a yes.
    pub false_alarms: Option<T>,
    /// The precision that this recall and these false alarms give in a feed of the stated prevalence.
    pub precision_at_prevalence: Option<T>,
}

impl Alarm {
    /// `answers` are (is not benign, got a yes).
    pub fn new<'a>(answers: impl Iterator<Item = Grouped<'a, (bool, bool)>>, prevalence: f64) -> Self {
        let texts =
            Vec::from_iter(answers.map(|((suspect, yes), group)| ((suspect.into(), yes.into()), group)));
        Self::of_labels(2, 0, &texts, prevalence)
    }

    /// Any label but `benign` is a yes. The resamples are those of the labels' own scores, so their intervals agree.
    pub fn of_labels(
        labels: usize,
        benign: LabelId,
        texts: &[Grouped<(LabelId, LabelId)>],
        prevalence: f64,
    ) -> Self {
        let confusion = Confusion::new(labels, texts.iter().map(|(pair, _)| *pair));
        let resamples = Resamples::of_labels(labels, texts, |resample| rates(resample, benign, prevalence));
        Self {
            texts: texts.iter().filter(|((_, predicted), _)| *predicted != benign).count(),
            rates: rates(&confusion, benign, prevalence),
            intervals: Rates {
                precision: resamples.interval_where_defined(|rates| rates.precision),
                recall: resamples.interval_where_defined(|rates| rates.recall),
                false_alarms: resamples.interval_where_defined(|rates| rates.false_alarms),
                precision_at_prevalence: resamples
                    .interval_where_defined(|rates| rates.precision_at_prevalence),
            },
        }
    }
}

fn rates(confusion: &Confusion, benign: LabelId, prevalence: f64) -> Rates<f64> {
    let share = |part: f64, rest: f64| (part + rest > 0.0).then(|| part / (part + rest));
    let passed = confusion.0[benign][benign] as f64;
    let wrong = confusion.support(benign) as f64 - passed;
    let missed = confusion.0.iter().map(|row| row[benign] as f64).sum::<f64>() - passed;
    let caught = confusion.total() as f64 - passed - wrong - missed;
    let (recall, false_alarms) = (share(caught, missed), share(wrong, passed));
    let both = recall.zip(false_alarms);
    Rates {
        precision: both.and(share(caught, wrong)),
        recall,
        false_alarms,
        precision_at_prevalence: both
            .and_then(|(recall, wrong)| share(prevalence * recall, (1.0 - prevalence) * wrong)),
    }
}
