//! From users' files to the training and validation texts of one run.

mod labels;
mod sample;
mod splice;
mod split;
mod teacher;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use claimsift_core::Post;
use claimsift_core::bundle::{LabelId, MAX_LABELS, label_key};
use claimsift_core::model::Sequence;
use claimsift_core::table::unify_labels;
use claimsift_core::text::{Normaliser, Tokeniser};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::augment::SOURCE_COLUMN;
use crate::files::{LabelledFile, Labels, Row, Table, TableArgs, read_table};
use crate::train::loss::one_hot;
pub use teacher::{Teachers, Unlabelled};

#[derive(clap::Args)]
pub struct DataArgs {
    /// A labelled file; LABEL=FILE gives all of a file one label. May repeat
    #[arg(long, value_name = "[LABEL=]FILE", required = true)]
    pub train: Vec<LabelledFile>,
    /// Validate on this file, rather than on a part of the training files. May repeat
    #[arg(long, value_name = "[LABEL=]FILE")]
    pub validation: Vec<LabelledFile>,
    /// A file of ordinary texts to learn as benign
    #[arg(long, value_name = "FILE")]
    pub background: Option<PathBuf>,
    /// The label that needs no action
    #[arg(long, value_name = "LABEL")]
    pub benign: Option<String>,
    /// A column of finer labels to learn beside the real ones, in the files that have it
    #[arg(long, value_name = "NAME")]
    pub extra_column: Option<String>,
    #[command(flatten)]
    pub table: TableArgs,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub text: String,
    pub context: Option<String>,
    pub label: LabelId,
    /// Its class in the extra column.
    pub extra: Option<usize>,
    /// The probabilities to learn, where a teacher has a say in them.
    pub target: Option<Vec<f32>>,
}

impl Example {
    fn new(row: &Row, label: LabelId) -> Result<Self> {
        let example =
            Self { text: row.text.clone(), context: row.context.clone(), label, extra: None, target: None };
        example.post().check_length(0).with_context(|| format!("line {}", row.line))?;
        Ok(example)
    }

    /// The probability to learn for each label.
    pub fn shares(&self, labels: usize) -> Vec<f32> {
        self.target.clone().unwrap_or_else(|| one_hot(Some(self.label), labels, 1.0))
    }

    pub fn post(&self) -> Post<'_> {
        Post { text: &self.text, context: self.context.as_deref() }
    }
}

#[derive(Clone, Serialize)]
struct Sourced {
    example: Example,
    file: usize,
    /// Shared by a text and its translations.
    source: String,
}

/// Every row of the user's files, before a recipe samples and splits them.
#[derive(Serialize)]
pub struct Corpus {
    pub labels: Vec<String>,
    pub benign: LabelId,
    /// The classes of the extra column.
    extras: Vec<String>,
    rows: Vec<Sourced>,
    background: Vec<Sourced>,
    validation: Vec<Sourced>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Dataset {
    pub labels: Vec<String>,
    pub benign: LabelId,
    pub extra_classes: usize,
    pub train: Vec<Example>,
    pub validation: Vec<Example>,
    /// How many texts at the end of `train` have only a teacher's label.
    #[serde(default)]
    pub added: usize,
}

impl Dataset {
    /// The training texts that the user labelled.
    pub fn labelled(&self) -> &[Example] {
        &self.train[..self.train.len().saturating_sub(self.added)]
    }
}

impl Corpus {
    pub fn read(args: &DataArgs) -> Result<Self> {
        let files: Vec<_> = args.train.iter().chain(&args.validation).collect();
        // One file with the context column is enough, so that corrections can be added as they are.
        let no_context = TableArgs { context_column: None, ..args.table.clone() };
        let read = |file: &&LabelledFile| {
            file.read(&args.table).or_else(|error| match args.table.context_column {
                Some(_) if file.path != Path::new("-") => file.read(&no_context),
                _ => Err(error),
            })
        };
        let mut tables = files.iter().map(read).collect::<Result<Vec<_>>>()?;
        if let Some(name) = args
            .table
            .context_column
            .as_ref()
            .filter(|_| tables.iter().all(|table| table.columns.context.is_none()))
        {
            bail!("{}: no context column {name:?} among {:?}", files[0], tables[0].header);
        }
        unify_labels(
            tables.iter_mut().flat_map(|table| &mut table.rows).filter_map(|row| row.label.as_mut()),
        );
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
        let benign = labels::benign(&labels, args.benign.as_deref())?;
        let extras = extra_classes(&tables, args.extra_column.as_deref())?;
        let mut corpus =
            Self { labels, benign, extras, rows: Vec::new(), background: Vec::new(), validation: Vec::new() };
        for (index, (table, file)) in tables.iter().zip(&files).enumerate() {
            ensure!(!table.rows.is_empty(), "{file} has no rows");
            let extra_column = args.extra_column.as_ref().and_then(|name| table.column(name));
            let rows = corpus.sourced(table, index, extra_column).with_context(|| file.to_string())?;
            if index < args.train.len() { &mut corpus.rows } else { &mut corpus.validation }.extend(rows);
        }
        if let Some(path) = &args.background {
            let sourced = |(index, example)| Sourced {
                example,
                file: files.len(),
                source: format!("background {index}"),
            };
            corpus.background =
                read_unlabelled(path, &args.table, benign)?.into_iter().enumerate().map(sourced).collect();
        }
        Ok(corpus)
    }

    /// How many of `others` are among the training rows.
    pub fn count_copies(&self, others: &[Example]) -> usize {
        let keys: BTreeSet<_> = self.rows.iter().map(|row| row.example.key()).collect();
        others.iter().filter(|other| keys.contains(&other.key())).count()
    }

    /// Another labelled file, with this corpus's labels.
    pub fn read_test(&self, file: &LabelledFile, args: &TableArgs) -> Result<Vec<Example>> {
        let rows = self.sourced(&file.read(args)?, 0, None).with_context(|| file.to_string())?;
        ensure!(!rows.is_empty(), "{file} has no rows");
        Ok(rows.into_iter().map(|row| row.example).collect())
    }

    fn sourced(&self, table: &Table, file: usize, extra_column: Option<usize>) -> Result<Vec<Sourced>> {
        let source_column = table.column(SOURCE_COLUMN);
        let sourced = |(index, row): (usize, &Row)| {
            let name = row.label.as_deref().unwrap_or_default();
            let label = self.labels.iter().position(|known| label_key(known) == label_key(name));
            let label = label
                .with_context(|| format!("line {}: no training row has the label {name:?}", row.line))?;
            let source = match cell(row, source_column) {
                Some(cell) => format!("{file} source {cell}"),
                None => format!("{file} row {index}"),
            };
            let extra = cell(row, extra_column).and_then(|cell| self.extras.binary_search(&cell).ok());
            Ok(Sourced { example: Example { extra, ..Example::new(row, label)? }, file, source })
        };
        table.rows.iter().enumerate().map(sourced).collect()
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

/// The texts of a file, each given `label`.
pub fn read_unlabelled(path: &Path, args: &TableArgs, label: LabelId) -> Result<Vec<Example>> {
    // The options name the labelled files' columns, which this file need not share.
    let own_columns = TableArgs { encoding: args.encoding.clone(), ..TableArgs::default() };
    let table = read_table(path, args, Labels::Ignored)
        .or_else(|_| read_table(path, &own_columns, Labels::Ignored))?;
    ensure!(table.rows.iter().any(|row| !row.text.trim().is_empty()), "{} has no texts", path.display());
    table
        .rows
        .iter()
        .map(|row| Example::new(row, label))
        .collect::<Result<_>>()
        .with_context(|| path.display().to_string())
}

/// What the encoder reads of each example.
pub fn sequences(
    examples: &[Example],
    normaliser: &Normaliser,
    tokeniser: &Tokeniser,
) -> Result<Vec<Sequence>> {
    let sequence = |example: &Example| {
        let context = normaliser.normalise(example.context.as_deref().unwrap_or_default()).text;
        Ok(tokeniser.truncated(&normaliser.normalise(&example.text).text, &context)?)
    };
    examples.par_iter().map(sequence).collect()
}
