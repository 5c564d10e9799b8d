//! Parts a run's rows into those to learn from and those to validate on.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::corpus::Corpus;
use super::example::Example;
use super::groups::{Groups, groups_of, held_out_groups, related_to_held};
use super::keyed::{KeyedRow, warn_left_out};
use super::retweets;
use super::split::{Candidate, hold_out};
use super::teacher::Teachers;
use crate::terminal;

/// Groups may hold out this many times more or fewer texts than the recipe asks, without a warning.
const UNEVEN: f64 = 2.0;

pub(super) struct Sides {
    pub train: Vec<KeyedRow>,
    pub validation: Vec<KeyedRow>,
}

impl Sides {
    /// Holds out about `share` of the rows: whole groups, and at random of the rows that are in none.
    pub fn draw(
        rows: Vec<KeyedRow>,
        labels: usize,
        teachers: Option<&Teachers>,
        share: f64,
        seed: u64,
    ) -> Self {
        let examples = Vec::from_iter(rows.iter().map(|keyed| &keyed.row.example));
        let groups = held_out_groups(&examples, &taught_groups(&examples, teachers), share, seed);
        warn_if_uneven(&examples, &groups, share);

        let originals = retweets::originals(&Vec::from_iter(examples.iter().map(|example| &*example.text)));
        let in_no_group = rows.iter().zip(originals).filter(|(keyed, _)| keyed.row.example.group.is_none());
        let candidates = in_no_group.map(|(KeyedRow { row, .. }, original)| Candidate {
            stratum: row.file * labels + row.example.label,
            key: rows[original].key,
            source: &row.source,
            is_taught: is_taught(&row.example, teachers),
        });
        let mut drawn = hold_out(&Vec::from_iter(candidates), share, seed).into_iter();
        let (validation, train) = rows.into_iter().partition(|keyed| match &keyed.row.example.group {
            Some(group) => groups.contains(group),
            None => drawn.next() == Some(true),
        });
        Self { train, validation }.with_groups_apart()
    }

    /// Learns from the rows that are neither validation texts nor translations to or from one.
    pub fn given(mut train: Vec<KeyedRow>, validation: Vec<KeyedRow>) -> Self {
        let (held, count): (HashSet<_>, _) = (validation.iter().map(|row| row.key).collect(), train.len());
        let sources: HashSet<_> = train
            .iter()
            .filter(|row| held.contains(&row.key))
            .map(|keyed| keyed.row.source.clone())
            .collect();
        train.retain(|keyed| !sources.contains(&keyed.row.source));
        warn_left_out(count - train.len(), "training rows left out for being validation texts too");
        Self { train, validation }.with_groups_apart()
    }

    fn with_groups_apart(self) -> Self {
        let Self { mut train, validation } = self;
        let groups = groups_of(validation.iter().map(|keyed| &keyed.row.example));
        if !groups.is_empty() {
            let count = train.len();
            train.retain(|keyed| !keyed.row.example.is_in(&groups));
            warn_left_out(
                count - train.len(),
                "training rows left out for being in a validation text's group",
            );

            let (count, rows) = (train.len(), train.iter().chain(&validation).map(|keyed| &keyed.row));
            let mut related = related_to_held(&Vec::from_iter(rows), |row| row >= count).into_iter();
            train.retain(|_| related.next() == Some(false));
            warn_left_out(
                count - train.len(),
                "training rows left out for having a copy in a validation group",
            );
        }
        Self { train, validation }
    }
}

impl Corpus {
    pub(super) fn check_sides(&self, train: &[Example], validation: &[Example]) -> Result<()> {
        let (lacking, remedy) = match (&self.group_column, self.validation.is_empty()) {
            (None, _) => ("distinct texts", "add texts"),
            (Some(_), true) => ("groups", "choose a finer --group-column, give --validation"),
            (Some(_), false) => ("groups", "give --validation other groups than the training files have"),
        };
        for (label, name) in self.labels.iter().enumerate() {
            let [learned, checked] =
                [train, validation].map(|side| side.iter().filter(|e| e.label == label).count());
            ensure!(
                learned > 0 && checked > 0,
                "the label {name:?} has too few {lacking} to split ({learned} texts for training, {checked} for \
                 validation); {remedy}, or merge it into another label with --label-map"
            );
        }
        Ok(())
    }

    /// A student inherits what its teacher knows of a group, though it validates on other texts of it.
    pub(super) fn warn_of_taught_groups(&self, held: &Groups, teachers: Option<&Teachers>) {
        let examples = self.rows.iter().chain(&self.validation).map(|row| &row.example);
        let examples = Vec::from_iter(examples.filter(|example| example.is_in(held)));
        if let taught @ 1.. = taught_groups(&examples, teachers).len() {
            terminal::warn(format!(
                "a teacher was trained on {taught} of the validation groups, so the scores will flatter; train it \
                 with the same files, --group-column and --seed"
            ));
        }
    }
}

fn is_taught(example: &Example, teachers: Option<&Teachers>) -> bool {
    teachers.is_some_and(|all| !all.trained_on(example).is_empty())
}

fn taught_groups(examples: &[&Example], teachers: Option<&Teachers>) -> Groups {
    groups_of(
        examples.iter().copied().filter(|example| example.group.is_some() && is_taught(example, teachers)),
    )
}

fn warn_if_uneven(examples: &[&Example], held: &Groups, wanted: f64) {
    let in_groups = examples.iter().filter(|example| example.group.is_some()).count();
    let share = examples.iter().filter(|example| example.is_in(held)).count() as f64 / in_groups as f64;
    if in_groups > 0 && !(wanted / UNEVEN..=wanted * UNEVEN).contains(&share) {
        terminal::warn(format!(
            "the groups are so few or uneven that {:.0}% of their rows are held out, where the recipe asks for {:.0}%",
            100.0 * share,
            100.0 * wanted
        ));
    }
}
