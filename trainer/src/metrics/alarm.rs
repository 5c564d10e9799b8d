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
        let confusion = Confusion::new(2, texts.iter().map(|(pair, _)| *pair));
        let resamples = Resamples::of_labels(2, &texts, |resample| rates(resample, prevalence));
        Self {
            texts: confusion.0[0][1] + confusion.0[1][1],
            rates: rates(&confusion, prevalence),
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

/// Of a matrix whose first label is the benign one, and whose second is the rest.
fn rates(confusion: &Confusion, prevalence: f64) -> Rates<f64> {
    let share = |part: f64, rest: f64| (part + rest > 0.0).then(|| part / (part + rest));
    let [passed, wrong, missed, caught] = [0, 1, 2, 3].map(|cell| confusion.0[cell / 2][cell % 2] as f64);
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
