//! A stratified split that keeps related texts on one side.

use std::collections::{BTreeMap, HashMap, HashSet};

use claimsift_core::text::TextKey;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::corpus::CorpusRow;
use super::retweets;

/// A text's place in a random order. It depends on no other text, so runs that share only some files,
/// as a teacher and its student may, still take and hold out nearly the same rows of those.
pub fn random_rank(key: TextKey, seed: u64) -> u64 {
    xxh3_64_with_seed(&key.bits().to_le_bytes(), seed)
}

/// What the split knows of a row. Rows that share a key or a source are one family, which is never parted.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// A family belongs to the stratum of its first row.
    pub stratum: usize,
    pub key: TextKey,
    pub source: &'a str,
    /// Whether a teacher was trained on it. Its family is then held out only for want of others.
    pub is_taught: bool,
}

/// Says of each row whether it is held out: about `share` of each stratum's distinct texts, and at least
/// one family where the stratum has two.
pub fn hold_out(rows: &[Candidate], share: f64, seed: u64) -> Vec<bool> {
    let mut strata: BTreeMap<usize, Vec<Vec<usize>>> = BTreeMap::new();
    for family in linked(&Vec::from_iter(rows.iter().map(|row| (row.key, row.source)))) {
        strata.entry(rows[family[0]].stratum).or_default().push(family);
    }
    let distinct_texts =
        |family: &Vec<usize>| family.iter().map(|&row| rows[row].key).collect::<HashSet<_>>().len();
    let mut held = vec![false; rows.len()];
    for mut families in strata.into_values() {
        families.sort_by_cached_key(|family| {
            (family.iter().any(|&row| rows[row].is_taught), random_rank(rows[family[0]].key, seed))
        });
        let wanted =
            (share * families.iter().map(distinct_texts).sum::<usize>() as f64).round().max(1.0) as usize;
        let mut taken = 0;
        for family in &families[..families.len() - 1] {
            if taken < wanted {
                taken += distinct_texts(family);
                family.iter().for_each(|&row| held[row] = true);
            }
        }
    }
    held
}

/// The places of each text with its copies, retweets and translations.
pub(super) fn families(rows: &[&CorpusRow]) -> impl Iterator<Item = Vec<usize>> + use<> {
    let originals = retweets::originals(&Vec::from_iter(rows.iter().map(|row| &*row.example.text)));
    let links =
        rows.iter().zip(originals).map(|(row, original)| (rows[original].example.key(), &*row.source));
    linked(&Vec::from_iter(links))
}

/// The places, in their order, of each set of rows that keys and sources link.
fn linked(rows: &[(TextKey, &str)]) -> impl Iterator<Item = Vec<usize>> + use<> {
    let mut parents: Vec<usize> = (0..rows.len()).collect();
    let (mut first_with_key, mut first_with_source) = (HashMap::new(), HashMap::new());
    for (row, (key, source)) in rows.iter().enumerate() {
        for first in
            [*first_with_key.entry(key).or_insert(row), *first_with_source.entry(source).or_insert(row)]
        {
            let (a, b) = (root(&mut parents, first), root(&mut parents, row));
            parents[a.max(b)] = a.min(b);
        }
    }
    let mut families: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    (0..rows.len()).for_each(|row| families.entry(root(&mut parents, row)).or_default().push(row));
    families.into_values()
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

    fn names(count: usize) -> Vec<String> {
        (0..count).map(|number| format!("text {number}")).collect()
    }

    fn candidate<'a>(stratum: usize, text: &str, source: &'a str) -> Candidate<'a> {
        Candidate { stratum, key: TextKey::of(text), source, is_taught: false }
    }

    #[test]
    fn rows_that_share_a_key_or_a_source_stay_together_and_each_stratum_is_on_both_sides() {
        let names = names(600);
        for seed in 0..50 {
            let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let mut name = || &names[random.random_range(0..600)];
            let rows: Vec<_> = (0..200).map(|row| candidate(row % 3, name(), name())).collect();
            let held = hold_out(&rows, 0.2, seed);
            for (a, b) in (0..200).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!(
                    held[a] == held[b] || (rows[a].key != rows[b].key && rows[a].source != rows[b].source)
                );
            }
            let held_texts: HashSet<_> = (0..200).filter(|&row| held[row]).map(|row| rows[row].key).collect();
            assert!((30..50).contains(&held_texts.len()), "{}", held_texts.len());
            for (stratum, side) in (0..3).flat_map(|stratum| [(stratum, false), (stratum, true)]) {
                assert!((0..200).any(|row| rows[row].stratum == stratum && held[row] == side));
            }
        }
    }

    #[test]
    fn other_files_do_not_change_which_rows_of_a_file_are_held_out() {
        let names = names(300);
        let rows: Vec<_> =
            names.iter().enumerate().map(|(row, name)| candidate(row / 100, name, name)).collect();
        let alone = |seed| hold_out(&rows[200..], 0.2, seed);
        assert!((0..20).all(|seed| hold_out(&rows, 0.2, seed)[200..] == alone(seed)));
        assert_ne!(alone(0), alone(1));
    }

    #[test]
    fn copies_do_not_change_which_texts_are_held_out() {
        let names = names(300);
        for seed in 0..20 {
            let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let mut rows: Vec<_> = names[..100].iter().map(|name| candidate(0, name, name)).collect();
            let without_copies = hold_out(&rows, 0.2, seed);
            let copy = |source| candidate(0, &names[random.random_range(0..5)], String::as_str(source));
            rows.extend(names[100..].iter().map(copy));
            assert_eq!(hold_out(&rows, 0.2, seed)[..100], without_copies);
        }
    }
}
