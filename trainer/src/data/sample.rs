//! A recipe's sampling, balancing and splitting.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use candle_core::Device;

use super::corpus::{Corpus, CorpusRow};
use super::example::Dataset;
use super::groups::groups_of;
use super::keyed::{KeyedRow, usable, warn_left_out, without_copies, without_overruled};
use super::sides::Sides;
use super::split::random_rank;
use super::split_record::SplitRecord;
use super::teacher::Teachers;
use crate::augment::{BackTranslator, Balanced, balance};
use crate::recipe::{Balance, Recipe};

impl Corpus {
    /// `journal` is where back-translation keeps its progress.
    pub fn dataset(
        &self,
        recipe: &Recipe,
        seed: u64,
        teachers: Option<&Teachers>,
        device: &Device,
        journal: &Path,
    ) -> Result<Dataset> {
        let settings = &recipe.data;
        // Another order than the split's, or a cap would keep the held-out texts first.
        let shuffle = |rows: &mut Vec<KeyedRow>| rows.sort_by_cached_key(|row| random_rank(row.key, !seed));
        let rows = usable(&self.rows, recipe, "training");
        ensure!(!rows.is_empty(), "no training row has enough text; is --text-column right?");
        let (count, mut rows) = (rows.len(), without_overruled(rows));
        warn_left_out(
            count - rows.len(),
            "rows left out because a later file gives their text another label",
        );
        let mut background = usable(&self.background, recipe, "background");
        let labelled: HashSet<_> = rows.iter().map(|row| row.key).collect();
        background.retain(|row| !labelled.contains(&row.key));

        shuffle(&mut rows);
        keep_first(&mut rows, settings.cap, |row| (row.file, row.example.label));
        match settings.balance {
            Balance::None => {}
            Balance::Downsample => {
                let size = |label| rows.iter().filter(|keyed| keyed.row.example.label == label).count();
                let smallest = (0..self.labels.len()).map(size).min().unwrap_or(0);
                keep_first(&mut rows, smallest, |row| (0, row.example.label));
            }
            Balance::TwiceSmallest => {
                rows = back_translate(&rows, &settings.translators, seed, device, journal)?
            }
        }
        shuffle(&mut background);
        keep_first(&mut background, settings.background, |_| (0, 0));
        rows.extend(background);

        let Sides { train, validation } = if self.validation.is_empty() {
            Sides::draw(rows, self.labels.len(), teachers, settings.validation_share, seed)
        } else {
            Sides::given(rows, usable(&self.validation, recipe, "validation"))
        };
        let [train, validation]: [Vec<_>; 2] = [train, without_copies(validation)]
            .map(|side| side.into_iter().map(|keyed| keyed.row.example).collect());
        self.check_sides(&train, &validation)?;
        let split = SplitRecord {
            from_files: !self.validation.is_empty(),
            group_column: self.group_column.clone(),
            validation_groups: groups_of(&validation),
            training_groups: groups_of(&train).len(),
            unused_column: self.unused_column.clone(),
        };
        self.warn_of_taught_groups(&split.validation_groups, teachers);
        Ok(Dataset {
            labels: self.labels.clone(),
            benign: self.benign,
            extra_classes: self.extras.len(),
            train,
            validation,
            added: 0,
            matching: None,
            split: Some(split),
        })
    }
}

fn back_translate(
    rows: &[KeyedRow],
    models: &[String],
    seed: u64,
    device: &Device,
    journal: &Path,
) -> Result<Vec<KeyedRow>> {
    let translator = match models {
        [there, back] => Some(BackTranslator::load(there, back, device)?),
        _ => None,
    };
    let (texts, labels): (Vec<_>, Vec<_>) =
        rows.iter().map(|KeyedRow { row, .. }| (&*row.example.text, row.example.label)).unzip();
    let keyed = |Balanced { source, translation }| {
        let mut row = rows[source].row.clone();
        row.example.text = translation.unwrap_or(row.example.text);
        KeyedRow { key: row.example.key(), row }
    };
    Ok(balance(&texts, &labels, translator.as_ref(), seed, journal)?.into_iter().map(keyed).collect())
}

/// Keeps the first `limit` rows of each kind; a limit of 0 keeps all.
fn keep_first(rows: &mut Vec<KeyedRow>, limit: usize, kind: impl Fn(&CorpusRow) -> (usize, usize)) {
    let mut counts = HashMap::new();
    rows.retain(|keyed| {
        limit == 0 || *counts.entry(kind(&keyed.row)).and_modify(|count| *count += 1).or_insert(1) <= limit
    });
}
