//! Reads the user's labelled files.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use claimsift_core::bundle::{LabelId, MAX_LABELS, label_key};
use claimsift_core::matching::Truth;
use claimsift_core::table::{Remedy, Role, TableError, unify_labels};
use serde::Serialize;

use super::args::DataArgs;
use super::benign::benign_label;
use super::example::Example;
use super::groups::{groups_of, inherit_groups, unused_column};
use super::matching::{PairSet, Relations};
use super::ordinary;
use super::split_record::flattery_warning;
use super::unlabelled::read_unlabelled_in_groups;
use crate::augment::SOURCE_COLUMN;
use crate::files::{Input, LabelledFile, Row, Table, TableArgs, find_group_column, refuse_several_labels};
use crate::terminal;
use crate::usage::Usage;

#[derive(Clone, Serialize)]
pub(super) struct CorpusRow {
    pub example: Example,
    /// Its file's place among the arguments.
    pub file: usize,
    /// Shared by a text and its translations.
    pub source: String,
}

/// Every row of the user's files, before a recipe samples and splits them.
/// Checkpoints keep a hash of its serialised form, which therefore must not change.
#[derive(Clone, Default, Serialize)]
pub struct Corpus {
    pub labels: Vec<String>,
    pub benign: LabelId,
    /// The classes of the extra column.
    pub(super) extras: Vec<String>,
    pub(super) rows: Vec<CorpusRow>,
    pub(super) background: Vec<CorpusRow>,
    pub(super) validation: Vec<CorpusRow>,
    /// As the files spell it. The rows' groups stand for it in the hash.
    #[serde(skip)]
    pub group_column: Option<String>,
    #[serde(skip)]
    pub(super) unused_column: Option<String>,
}

impl Corpus {
    pub fn read(args: &DataArgs) -> Result<Self> {
        let files: Vec<_> = args.train.iter().chain(&args.validation).collect();
        // One file with the context column is enough, so that corrections can be added as they are.
        let read = |file: &&LabelledFile| file.read_with_optional_context(&args.table);
        let mut tables = files.iter().map(read).collect::<Result<Vec<_>>>()?;
        if let Some(name) = args
            .table
            .context_column
            .as_ref()
            .filter(|_| tables.iter().all(|table| table.columns.context.is_none()))
        {
            let among = tables[0].header.clone();
            let missing = TableError {
                file: files[0].to_string(),
                line: None,
                cause: format!("no context column {name:?} among {among:?}"),
                remedy: Remedy::NameColumn { role: Role::Context, among },
            };
            return Err(args.table.explain_missing_context(missing.into()));
        }
        unify_labels(
            tables.iter_mut().flat_map(|table| &mut table.rows).filter_map(|row| row.label.as_mut()),
        );
        let typed = files.iter().filter_map(|file| file.label.as_deref()).chain(args.table.mapped_labels());
        let named_tables = Vec::from_iter(files.iter().map(|file| Input::name(&file.path)).zip(&tables));
        refuse_several_labels(&named_tables, typed)?;
        let rows = tables[..args.train.len()].iter().flat_map(|table| &table.rows);
        let mut labels: BTreeSet<String> = rows.filter_map(|row| row.label.clone()).collect();
        ensure!(!labels.is_empty(), "the training files have no rows");
        if args.background.is_some() && labels.len() == 1 {
            labels.extend(args.benign.clone());
        }
        let labels = Vec::from_iter(labels);
        ensure!(
            labels.len() > 1,
            "every row has the label {:?}, and training needs at least two labels",
            labels[0]
        );
        ensure!(
            labels.len() <= MAX_LABELS,
            "there are {} labels, and the limit is {MAX_LABELS}; is --label-column right?",
            labels.len()
        );
        let benign = benign_label(&labels, args.benign.as_deref())?;
        let extras = extra_classes(&tables, args.extra_column.as_deref())?;
        let mut corpus = Self { labels, benign, extras, ..Self::default() };
        match &args.group_column {
            Some(name) => corpus.group_column = Some(find_group_column(name, &named_tables)?),
            None => {
                corpus.unused_column = unused_column(&tables[..args.train.len()], &tables[args.train.len()..])
            }
        }
        corpus.unused_column.as_deref().map(flattery_warning).into_iter().for_each(terminal::warn);
        for (index, (table, file)) in tables.iter().zip(&files).enumerate() {
            ensure!(!table.rows.is_empty(), "{file} has no rows");
            let extra_column = args.extra_column.as_ref().and_then(|name| table.column(name));
            let rows = corpus.rows_of(table, index, extra_column).with_context(|| file.to_string())?;
            if index < args.train.len() { &mut corpus.rows } else { &mut corpus.validation }.extend(rows);
        }
        let mut corpus = corpus.with_background(args, files.len())?;
        if corpus.group_column.is_some() {
            let Self { rows, background, validation, .. } = &mut corpus;
            inherit_groups(rows.iter_mut().chain(background).chain(validation).collect());
        }
        Ok(corpus)
    }

    /// For a matcher without labelled files: the posts that repeat their claim are its examples of misinformation.
    pub fn of_pairs(sets: &[PairSet], args: &DataArgs) -> Result<Self> {
        if args.group_column.is_some() {
            return Err(Usage::error(
                "--group-column is for --train files; a matcher always holds out whole claims",
            ));
        }
        let (labels, benign) = (vec!["misinfo".into(), "nonmisinfo".into()], 1);
        let mut rows = Vec::new();
        let mut add = |file: usize, index: usize, text: &str, label| {
            let example = Example { text: text.into(), label, ..Example::default() };
            rows.push(CorpusRow { example, file, source: format!("{file} row {index}") });
        };
        for (file, set) in sets.iter().enumerate().filter(|(_, set)| !set.stance_only) {
            for (index, post) in set.posts.iter().enumerate() {
                let is_false = set.claims[post.claims[0]].truth() == Truth::False;
                add(
                    file,
                    index,
                    &post.text,
                    if is_false && post.relations == Relations::REPEATS { 0 } else { benign },
                );
            }
        }
        // Pairs may well hold no harmless post.
        if args.background.is_none() {
            let count = sets.iter().map(|set| set.posts.len()).sum::<usize>().div_ceil(4).max(2);
            ordinary::every_post()
                .take(count)
                .enumerate()
                .for_each(|(index, text)| add(sets.len(), index, text, benign));
        }
        Self { labels, benign, rows, ..Self::default() }.with_background(args, sets.len())
    }

    /// `file` is the background's place among the files.
    fn with_background(mut self, args: &DataArgs, file: usize) -> Result<Self> {
        if let Some(path) = &args.background {
            let corpus_row =
                |(index, example)| CorpusRow { example, file, source: format!("background {index}") };
            let table = TableArgs { is_context_required: false, ..args.table.clone() };
            let examples =
                read_unlabelled_in_groups(path, &table, self.benign, self.group_column.as_deref())?;
            self.background = examples.into_iter().enumerate().map(corpus_row).collect();
        }
        Ok(self)
    }

    pub fn background_texts(&self) -> Vec<&str> {
        self.background.iter().map(|row| &*row.example.text).collect()
    }

    /// How many of `others` are among the training rows.
    pub fn count_copies(&self, others: &[Example]) -> usize {
        let keys: BTreeSet<_> = self.rows.iter().map(|row| row.example.key()).collect();
        others.iter().filter(|other| keys.contains(&other.key())).count()
    }

    /// How many of `others` share their group with a training row.
    pub fn count_in_own_groups(&self, others: &[Example]) -> usize {
        let groups = groups_of(self.rows.iter().map(|row| &row.example));
        others.iter().filter(|other| other.is_in(&groups)).count()
    }

    /// Another labelled file, with this corpus's labels.
    pub fn read_test(&self, file: &LabelledFile, args: &TableArgs) -> Result<Vec<Example>> {
        let rows = self.rows_of(&file.read(args)?, 0, None).with_context(|| file.to_string())?;
        ensure!(!rows.is_empty(), "{file} has no rows");
        Ok(rows.into_iter().map(|row| row.example).collect())
    }

    fn rows_of(&self, table: &Table, file: usize, extra_column: Option<usize>) -> Result<Vec<CorpusRow>> {
        let source_column = table.column(SOURCE_COLUMN);
        let group_column = self.group_column.as_ref().and_then(|name| table.column(name));
        let corpus_row = |(index, row): (usize, &Row)| {
            let name = row.label.as_deref().unwrap_or_default();
            let label = self.labels.iter().position(|known| label_key(known) == label_key(name));
            let label = label
                .with_context(|| format!("line {}: no training row has the label {name:?}", row.line))?;
            let source = match cell(row, source_column) {
                Some(cell) => format!("{file} source {cell}"),
                None => format!("{file} row {index}"),
            };
            let extra = cell(row, extra_column).and_then(|cell| self.extras.binary_search(&cell).ok());
            Ok(CorpusRow {
                example: Example { extra, ..Example::new(row, label, group_column)? },
                file,
                source,
            })
        };
        table.rows.iter().enumerate().map(corpus_row).collect()
    }
}

fn cell(row: &Row, column: Option<usize>) -> Option<String> {
    Some(label_key(row.cells.get(column?)?)).filter(|key| !key.is_empty())
}

fn extra_classes(tables: &[Table], column: Option<&str>) -> Result<Vec<String>> {
    let Some(name) = column else { return Ok(Vec::new()) };
    let columns = tables.iter().map(|table| (table, table.column(name)));
    let classes: BTreeSet<_> =
        columns.flat_map(|(table, at)| table.rows.iter().filter_map(move |row| cell(row, at))).collect();
    ensure!(
        (2..=MAX_LABELS).contains(&classes.len()),
        "the files have {} values in a column {name:?}, and --extra-column needs from 2 to {MAX_LABELS}",
        classes.len()
    );
    Ok(Vec::from_iter(classes))
}
