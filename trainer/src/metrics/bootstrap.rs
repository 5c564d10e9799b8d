//! Percentile bootstrap intervals.

use claimsift_core::bundle::LabelId;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Confusion;
use crate::files::Group;

pub const RESAMPLES: usize = 1000;

/// Fixed, so that the same predictions always get the same intervals.
const SEED: u64 = 0;

/// The low and the high end of a 95% interval.
pub type Interval = [f64; 2];

/// A summary of each of many redrawings, with replacement, of some texts.
pub struct Resamples<T>(Vec<T>);

/// What is known of a text, and its group if it has one.
pub type Grouped<'a, I> = (I, Option<&'a Group>);

impl<T> Resamples<T> {
    /// Of texts' true and predicted labels, whatever their order.
    pub fn of_labels(
        labels: usize,
        texts: &[Grouped<(LabelId, LabelId)>],
        summarise: impl Fn(&Confusion) -> T,
    ) -> Self {
        let mut texts = texts.to_vec();
        texts.sort();
        Self::draw(&texts, |drawn| summarise(&Confusion::new(labels, drawn.iter().copied())))
    }

    /// A group's texts are drawn together, unless they are all that there is.
    pub fn draw<I: Copy>(texts: &[Grouped<I>], summarise: impl Fn(&[I]) -> T) -> Self {
        let mut texts = texts.to_vec();
        texts.sort_by_key(|(_, group)| *group);
        let is_one_group = texts.first().map(|first| first.1) == texts.last().map(|last| last.1);
        let items = Vec::from_iter(texts.iter().map(|(item, _)| *item));
        let mut rest = &items[..];
        let units = texts.chunk_by(|a, b| !is_one_group && a.1.is_some() && a.1 == b.1);
        let units = Vec::from_iter(units.filter_map(|unit| rest.split_off(..unit.len())));

        let (mut random, mut drawn) = (ChaCha8Rng::seed_from_u64(SEED), Vec::new());
        let resample = |_| {
            drawn.clear();
            (0..units.len())
                .for_each(|_| drawn.extend_from_slice(units[random.random_range(0..units.len())]));
            summarise(&drawn)
        };
        Self((0..RESAMPLES).map(resample).collect())
    }

    pub fn interval(&self, statistic: impl Fn(&T) -> f64) -> Interval {
        self.interval_where_defined(|summary| Some(statistic(summary))).unwrap_or_default()
    }

    /// Leaves out the resamples that have no value, such as a precision where nothing was predicted.
    pub fn interval_where_defined(&self, statistic: impl Fn(&T) -> Option<f64>) -> Option<Interval> {
        let mut values: Vec<f64> = self.0.iter().filter_map(statistic).collect();
        values.sort_by(f64::total_cmp);
        let last = values.len().checked_sub(1)?;
        Some([0.025, 0.975].map(|quantile| values[(quantile * last as f64).round() as usize]))
    }
}
