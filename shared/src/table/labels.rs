//! One spelling for each label.

use std::collections::BTreeMap;

use crate::bundle::label_key;

/// Respells labels that share a [`label_key`] as most of them are spelt; on a tie, in the shortest
/// way, and then in lower case.
pub fn unify_labels<'a>(labels: impl IntoIterator<Item = &'a mut String>) {
    let mut groups: BTreeMap<String, Vec<&mut String>> = BTreeMap::new();
    for label in labels {
        groups.entry(label_key(label)).or_default().push(label);
    }
    for mut group in groups.into_values() {
        group.sort();
        let spellings = group.chunk_by(|a, b| a == b);
        let usual = spellings.max_by_key(|same| (same.len(), std::cmp::Reverse(same[0].len())));
        let usual = usual.map(|same| same[0].clone()).unwrap_or_default();
        group.into_iter().for_each(|label| label.clone_from(&usual));
    }
}
