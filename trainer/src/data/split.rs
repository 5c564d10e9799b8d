//! A stratified split that keeps related texts on one side.

use std::collections::{BTreeMap, HashMap};

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A text's place in a random order. It depends on no other text, so runs that share only some files,
/// as a teacher and its student may, still take and hold out nearly the same rows of those.
pub fn draw(key: &str, seed: u64) -> u64 {
    xxh3_64_with_seed(key.as_bytes(), seed)
}

/// Says of each row whether it is held out: about `share` of each stratum, and at least one group
/// where the stratum has two. Rows that share any key are one group, drawn by its first key.
/// A group with a row that a teacher was trained on is held out only for want of others.
pub fn hold_out(
    strata: &[usize],
    keys: &[Vec<String>],
    is_taught: &[bool],
    share: f64,
    seed: u64,
) -> Vec<bool> {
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
        groups.sort_by_cached_key(|group| {
            (group.iter().any(|&row| is_taught[row]), draw(&keys[group[0]][0], seed))
        });
        let wanted = (share * groups.iter().map(Vec::len).sum::<usize>() as f64).round().max(1.0) as usize;
        let mut taken = 0;
        for group in &groups[..groups.len() - 1] {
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
    use rand::{Rng, SeedableRng};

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
            let held = hold_out(&strata, &keys, &[false; 200], 0.2, seed);
            for (a, b) in (0..200).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!(held[a] == held[b] || keys[a].iter().all(|key| !keys[b].contains(key)));
            }
            assert!((35..70).contains(&held.iter().filter(|&&held| held).count()));
            for (stratum, side) in (0..3).flat_map(|stratum| [(stratum, false), (stratum, true)]) {
                assert!((0..200).any(|row| strata[row] == stratum && held[row] == side));
            }
        }
    }

    #[test]
    fn other_files_do_not_change_which_rows_of_a_file_are_held_out() {
        let keys: Vec<_> = (0..300).map(|row| vec![format!("text {row}")]).collect();
        let strata: Vec<_> = (0..300).map(|row| row / 100).collect();
        let alone = |seed| hold_out(&[0; 100], &keys[200..], &[false; 100], 0.2, seed);
        assert!((0..20).all(|seed| hold_out(&strata, &keys, &[false; 300], 0.2, seed)[200..] == alone(seed)));
        assert_ne!(alone(0), alone(1));
    }
}
