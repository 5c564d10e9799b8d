//! The rows to score, checked before the model runs.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, anyhow, bail, ensure};
use claimsift_core::bundle::{LabelId, Manifest};

use super::Args;
use crate::files::{
    Group, Input, LabelledFile, Row, Table, TableArgs, find_group_column, refuse_several_labels,
};
use crate::metrics::Grouping;
use crate::usage::Usage;

/// Past this, the column is an id or a text rather than a category.
const MAX_BY_VALUES: usize = 1000;
const USUAL_CLAIM_ID_COLUMN: &str = "claim_id";

pub struct Examples {
    pub all: Vec<Example>,
    /// The names that the examples' truths stand for.
    pub labels: Vec<String>,
    /// As the files spell it.
    pub group_column: Option<String>,
}

impl Examples {
    pub fn grouping(&self) -> Option<Grouping> {
        Grouping::new(self.group_column.as_ref()?, self.all.iter().map(|example| example.group.as_ref()))
    }
}

pub struct Example {
    pub row: Row,
    /// Its file's place among the inputs.
    pub file: usize,
    /// Either every example has one, or none has.
    pub truth: Option<LabelId>,
    /// The claims that it is about, where its file has that column and claims are in force.
    pub right_ids: Option<Vec<String>>,
    /// Its cell in the `--by` column, where its file has that column.
    pub by_value: Option<String>,
    pub group: Option<Group>,
}

/// `manifest` gives the labels, which all the models share.
pub fn read(args: &Args, manifest: &Manifest, reads_context: bool) -> Result<Examples> {
    let models = &args.models.0;
    let has_claims = models.iter().any(|model| !model.lists().is_empty());
    if args.claim_id_column.is_some() && !has_claims {
        return Err(Usage::error("--claim-id-column needs a list of claims; name one with --claims"));
    }
    let table_args =
        TableArgs { are_labels_optional: true, ..args.context.table_args(&args.table, reads_context)? };
    let read =
        if args.context.no_context { LabelledFile::read_with_optional_context } else { LabelledFile::read };
    let tables = args.input.iter().map(|file| read(file, &table_args)).collect::<Result<Vec<_>>>()?;
    let is_any_labelled = tables.iter().flat_map(|table| &table.rows).any(|row| row.label.is_some());
    let wants_labels = is_any_labelled || models.len() > 1 || args.mistakes.is_some();
    let named_tables = Vec::from_iter(args.input.iter().map(|file| Input::name(&file.path)).zip(&tables));
    let group_column =
        args.group_column.as_ref().map(|name| find_group_column(name, &named_tables)).transpose()?;
    let mut examples = Vec::new();
    for (place, (file, table)) in args.input.iter().zip(tables).enumerate() {
        let name = Input::name(&file.path);
        ensure!(!table.rows.is_empty(), "{name} has no rows to score");
        let id_column = claim_id_column(&table, args.claim_id_column.as_deref(), &name)?;
        // The default list alone is no sign that the labels were left out on purpose.
        let can_score_claims = has_claims && (id_column.is_some() || !models[0].claims.is_empty());
        let needs_labels = wants_labels || !can_score_claims;
        if needs_labels && file.label.is_none() && table.columns.label.is_none() {
            let remedy = match id_column {
                Some(_) if !has_claims => "name the list that its claim ids refer to with --claims",
                _ => "name it with --label-column, or give all rows one label with --input LABEL=FILE",
            };
            bail!("{name}: no label column among {}; {remedy}", table.column_names());
        }
        let known = manifest.labels.iter().map(|label| label.name.as_str()).chain(file.label.as_deref());
        refuse_several_labels(&[(name.clone(), &table)], known)?;
        let by = args.by.as_deref().map(|by| by_column(&table, by, &name)).transpose()?.flatten();
        let group_at = group_column.as_ref().and_then(|name| table.column(name));
        for mut row in table.rows {
            let group = Group::of(&row, group_at);
            let truth = needs_labels.then(|| truth(&row, file, manifest)).transpose()?;
            let cells = std::mem::take(&mut row.cells);
            let cell = |at: usize| cells.get(at).map_or("", |cell| cell.trim());
            let right_ids = id_column.filter(|_| has_claims).map(|at| distinct_ids(cell(at)));
            let by_value = by.map(|at| cell(at).to_owned());
            examples.push(Example { row, file: place, truth, right_ids, by_value, group });
        }
    }
    let values = examples.iter().map(|example| &example.by_value).collect::<HashSet<_>>().len();
    ensure!(
        values <= MAX_BY_VALUES,
        "the --by column has {values} values; choose one with at most {MAX_BY_VALUES}"
    );
    let labels = manifest.labels.iter().map(|label| label.name.clone()).collect();
    let examples = Examples { all: examples, labels, group_column };
    ensure!(
        examples.group_column.is_none() || examples.grouping().is_some(),
        "all rows are in one group, so there are none to resample; choose a finer --group-column, or leave it out"
    );
    Ok(examples)
}

fn truth(row: &Row, file: &LabelledFile, manifest: &Manifest) -> Result<LabelId> {
    let place = || format!("{}, line {}", Input::name(&file.path), row.line);
    let Some(label) = &row.label else {
        bail!("{}: this row has no label; give it one, or remove the row", place());
    };
    manifest.label_id(label).map_err(|error| match file.label {
        Some(_) => anyhow!("{file}: {error}"),
        None => anyhow!("{}: {error}; rename it with --label-map FROM=TO", place()),
    })
}

fn distinct_ids(cell: &str) -> Vec<String> {
    BTreeSet::from_iter(cell.split_whitespace()).into_iter().map(str::to_owned).collect()
}

fn claim_id_column(table: &Table, named: Option<&str>, file: &str) -> Result<Option<usize>> {
    let column = table.column(named.unwrap_or(USUAL_CLAIM_ID_COLUMN));
    if let (None, Some(named)) = (column, named) {
        bail!(
            "{file}: no column {named:?} among {}; give --claim-id-column one of them",
            table.column_names()
        );
    }
    Ok(column)
}

fn by_column(table: &Table, by: &str, file: &str) -> Result<Option<usize>> {
    let column = table.column(by);
    if column.is_none() && !by.eq_ignore_ascii_case("language") {
        bail!("{file}: no column {by:?} among {}; give --by one of them, or language", table.column_names());
    }
    Ok(column)
}
