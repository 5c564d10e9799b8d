//! A stratified split that keeps related texts on one side.

use std::collections::{BTreeMap, HashMap};

use rand::Rng;
use rand::seq::SliceRandom;

/// Says of each row whether it is held out: about `share` of each stratum, and at least one group
/// where the stratum has two. Rows that share any key are one group.
pub fn hold_out(strata: &[usize], keys: &[Vec<String>], share: f64, random: &mut impl Rng) -> Vec<bool> {
    let mut parents: Vec<usize> = (0..strata.len()).collect();
    let mut first_with = HashMap::new();
    for (row, key) in keys.iter().enumerate().flat_map(|(row, keys)| keys.iter().map(move |key| (row, key))) {
        let (a, b) = (root(&mut parents, *first_with.entry(key).or_insert(row)), root(&mut parents, row));
        parents[a.max(b)] = a.min(b);
    }
    let mut groups: BTreeMap<usize, BTreeMap<usize, Vec<usize>>> = BTreeMap::new();
    for row in 0..strata.len() {
        let root = root(&mut parents, row);
        groups.entry(strata[root]).or_default().entry(root).or_default().push(row);
    }
    let mut held = vec![false; strata.len()];
    for groups in groups.into_values() {
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.shuffle(random);
        let wanted = (share * groups.iter().map(Vec::len).sum::<usize>() as f64).round().max(1.0) as usize;
        let mut taken = 0;
        for group in &groups[1..] {
            if taken < wanted {
                taken += group.len();
                group.iter().for_each(|&row| held[row] = true);
            }
        }
    }
    held
}

fn root(parents: &mut [usize], mut row: usize) -> usize {
    while parents[row] != row {
        parents[row] = parents[parents[row]];
        row = parents[row];
    }
    row
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn rows_that_share_a_key_stay_together_and_each_stratum_is_on_both_sides() {
        for seed in 0..50 {
            let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let strata: Vec<_> = (0..200).map(|row| row % 3).collect();
            let keys: Vec<Vec<_>> = (0..200)
                .map(|_| {
                    ["text", "source"].map(|kind| format!("{kind}{}", random.random_range(0..600))).into()
                })
                .collect();
            let held = hold_out(&strata, &keys, 0.2, &mut random);
            for (a, b) in (0..200).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!(held[a] == held[b] || keys[a].iter().all(|key| !keys[b].contains(key)));
            }
            assert!((35..70).contains(&held.iter().filter(|&&held| held).count()));
            for (stratum, side) in (0..3).flat_map(|stratum| [(stratum, false), (stratum, true)]) {
                assert!((0..200).any(|row| strata[row] == stratum && held[row] == side));
            }
        }
    }
}
