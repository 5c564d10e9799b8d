//! Chooses whole groups so that each side gets its share of every label.

use std::collections::{BTreeMap, HashSet};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Groups;
use crate::data::Example;
use crate::files::Group;

/// The share of each label's distinct texts that some groups have, among the texts that are in a group.
#[derive(Clone)]
struct Shares(Vec<f64>);

impl Shares {
    fn of_groups<'a>(examples: &[&'a Example]) -> Vec<(&'a Group, Self)> {
        let labels = examples.iter().map(|example| example.label + 1).max().unwrap_or(0);
        let mut texts = BTreeMap::<_, HashSet<_>>::new();
        for (group, example) in
            examples.iter().filter_map(|&example| Some((example.group.as_ref()?, example)))
        {
            texts.entry(group).or_default().insert((example.label, example.key()));
        }
        let mut totals = vec![0.0; labels];
        texts.values().flatten().for_each(|&(label, _)| totals[label] += 1.0);
        let shares = |texts: HashSet<(usize, _)>| {
            let mut shares = vec![0.0; labels];
            texts.into_iter().for_each(|(label, _)| shares[label] += 1.0 / totals[label]);
            Self(shares)
        };
        texts.into_iter().map(|(group, texts)| (group, shares(texts))).collect()
    }

    fn none_like(groups: &[(&Group, Self)]) -> Self {
        Self(vec![0.0; groups.first().map_or(0, |(_, shares)| shares.0.len())])
    }

    fn plus(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(own, other)| own + other).collect())
    }

    fn size(&self) -> f64 {
        self.0.iter().sum()
    }

    fn distance_from(&self, share: f64) -> f64 {
        self.0.iter().map(|own| (own - share).powi(2)).sum()
    }

    fn overlap(&self, other: &Self) -> f64 {
        self.0.iter().zip(&other.0).map(|(own, other)| own * other).sum()
    }

    fn leaves_some_of_each_label(&self) -> bool {
        self.0.iter().all(|&share| share < 1.0 - 1e-9)
    }
}

/// Groups with about `share` of each label, and where they can with some of each, but never all.
/// Those that a teacher was `taught` are held out only for want of others.
pub fn held_out_groups(examples: &[&Example], taught: &Groups, share: f64, seed: u64) -> Groups {
    let mut groups = Shares::of_groups(examples);
    groups.sort_by_cached_key(|(group, _)| xxh3_64_with_seed(group.key().as_bytes(), seed));
    let are_all_taught = groups.iter().all(|(group, _)| taught.contains(group));
    let (mut held, mut taken) = (Groups::new(), Shares::none_like(&groups));
    for (group, shares) in groups.iter().filter(|(group, _)| are_all_taught || !taught.contains(group)) {
        let more = taken.plus(shares);
        if more.leaves_some_of_each_label() && more.distance_from(share) < taken.distance_from(share) {
            held.insert((*group).clone());
            taken = more;
        }
    }
    // A label that has none yet gets the group that disturbs the shares least.
    for label in 0..taken.0.len() {
        let suits = |shares: &Shares| {
            taken.0[label] == 0.0 && shares.0[label] > 0.0 && taken.plus(shares).leaves_some_of_each_label()
        };
        let cost = |shares: &Shares| taken.plus(shares).distance_from(share);
        let best = groups.iter().filter(|(_, shares)| suits(shares)).min_by(|a, b| {
            taught.contains(a.0).cmp(&taught.contains(b.0)).then(cost(&a.1).total_cmp(&cost(&b.1)))
        });
        if let Some((group, shares)) = best {
            held.insert((*group).clone());
            taken = taken.plus(shares);
        }
    }
    held
}

/// Deals every group into one of at most `count` folds: the largest first, each where its labels are scarcest.
pub(super) fn deal(examples: &[&Example], count: usize) -> Vec<Groups> {
    let mut groups = Shares::of_groups(examples);
    groups.sort_by(|a, b| b.1.size().total_cmp(&a.1.size()));
    let mut folds = vec![(Groups::new(), Shares::none_like(&groups)); count.min(groups.len())];
    for (group, shares) in groups {
        let emptiest = folds.iter_mut().min_by(|(_, a), (_, b)| {
            a.overlap(&shares).total_cmp(&b.overlap(&shares)).then(a.size().total_cmp(&b.size()))
        });
        if let Some((members, taken)) = emptiest {
            members.insert(group.clone());
            *taken = taken.plus(&shares);
        }
    }
    folds.into_iter().map(|(members, _)| members).collect()
}
