//! Rows with the keys that tell their copies, and which of them count.

use std::collections::{HashMap, HashSet};

use claimsift_core::text::{Substance, TextKey};
use rayon::prelude::*;

use super::corpus::CorpusRow;
use crate::recipe::Recipe;
use crate::terminal;

pub(super) struct KeyedRow {
    pub row: CorpusRow,
    pub key: TextKey,
}

pub(super) fn keyed<'a>(rows: impl IntoParallelIterator<Item = &'a CorpusRow>) -> Vec<KeyedRow> {
    rows.into_par_iter().map(|row| KeyedRow { key: row.example.key(), row: row.clone() }).collect()
}

pub(super) fn warn_left_out(count: usize, what: &str) {
    if count > 0 {
        terminal::warn(format!("{what}: {count}"));
    }
}

/// The rows that have enough text to learn from.
pub(super) fn usable(rows: &[CorpusRow], recipe: &Recipe, role: &str) -> Vec<KeyedRow> {
    let has_words = |CorpusRow { example, .. }: &&CorpusRow| {
        let substance = recipe.text.normalise(&example.text).substance;
        match substance.with_context(example.context.as_deref().unwrap_or_default()) {
            Substance::Empty | Substance::LinkOnly => false,
            Substance::TooShort => !recipe.data.drop_short,
            Substance::Enough => true,
        }
    };
    let kept = keyed(rows.par_iter().filter(has_words));
    warn_left_out(rows.len() - kept.len(), &format!("{role} rows left out for having too little text"));
    kept
}

/// Drops a row whose text a later file labels otherwise, as a file of corrections does.
pub(super) fn without_overruled(mut rows: Vec<KeyedRow>) -> Vec<KeyedRow> {
    let last_file: HashMap<_, _> = rows.iter().map(|KeyedRow { row, key }| (*key, row.file)).collect();
    let last_rows = rows.iter().filter(|KeyedRow { row, key }| last_file[key] == row.file);
    let standing: HashSet<_> = last_rows.map(|KeyedRow { row, key }| (*key, row.example.label)).collect();
    rows.retain(|KeyedRow { row, key }| standing.contains(&(*key, row.example.label)));
    rows
}

/// Each text once for each label that it has. A copy adds weight in training, but is no more evidence of how
/// good a model is: counted again, one viral post could set the thresholds and narrow every interval.
pub(super) fn without_copies(mut rows: Vec<KeyedRow>) -> Vec<KeyedRow> {
    let mut counted = HashSet::new();
    rows.retain(|KeyedRow { row, key }| counted.insert((*key, row.example.label)));
    rows
}
