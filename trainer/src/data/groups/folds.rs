//! Cross-validation, in which each group is held out once.

use anyhow::{Result, ensure};

use super::balance::deal;
use super::{Groups, groups_of, related_to_held};
use crate::data::corpus::CorpusRow;
use crate::data::keyed::{keyed, without_copies, without_overruled};
use crate::data::{Corpus, Example};

impl Corpus {
    /// The groups of each fold. There are `count` folds, or one for each group if that is fewer.
    pub fn folds(&self, count: usize) -> Result<Vec<Groups>> {
        let examples = Vec::from_iter(self.rows.iter().map(|row| &row.example));
        let folds = deal(&examples, count);
        // One to learn from, and without validation files another to choose the epoch and the thresholds.
        let needed = if self.validation.is_empty() { 2 } else { 1 };
        for (fold, (label, name)) in
            folds.iter().flat_map(|fold| self.labels.iter().enumerate().map(move |label| (fold, label)))
        {
            let rest = self.rows.iter().chain(&self.background).map(|row| &row.example);
            let rest = Vec::from_iter(rest.filter(|example| example.label == label && !example.is_in(fold)));
            let in_no_group = rest.iter().filter(|example| example.group.is_none()).count();
            ensure!(
                groups_of(rest).len() + in_no_group >= needed,
                "too few groups have the label {name:?} to cross-validate: beside those of each fold it needs \
                 {needed}; choose a finer --group-column, or more --folds"
            );
        }
        Ok(folds)
    }

    /// The corpus without a fold's groups, and their texts as a test file: neither sampled nor balanced.
    pub fn without_fold(&self, fold: &Groups) -> (Self, Vec<Example>) {
        let parts = [&self.rows, &self.background, &self.validation];
        let all = Vec::from_iter(parts.into_iter().flatten());
        let mut related = related_to_held(&all, |row| all[row].example.is_in(fold)).into_iter();
        let [rows, background, validation]: [Vec<CorpusRow>; 3] =
            parts.map(|rows| rows.iter().filter(|_| related.next() == Some(false)).cloned().collect());
        let mut held = without_overruled(keyed(&self.rows));
        held.retain(|keyed| keyed.row.example.is_in(fold));
        let held = without_copies(held).into_iter().map(|keyed| keyed.row.example).collect();
        (Self { rows, background, validation, ..self.clone() }, held)
    }
}
