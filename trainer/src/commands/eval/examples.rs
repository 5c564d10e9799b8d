//! The rows to score, checked before the model runs.

use std::collections::HashSet;

use anyhow::{Result, anyhow, bail, ensure};
use claimsift_core::bundle::{LabelId, Manifest};

use crate::files::{ContextArgs, Input, LabelledFile, Row, Table, TableArgs, refuse_several_labels};

/// Past this, the column is an id or a text rather than a category.
const MAX_GROUPS: usize = 1000;

pub struct Example {
    pub row: Row,
    pub truth: LabelId,
    /// Its cell in the `--by` column, where its file has that column.
    pub group: Option<String>,
}

pub fn read(
    files: &[LabelledFile],
    args: &TableArgs,
    context: ContextArgs,
    by: Option<&str>,
    manifest: &Manifest,
) -> Result<Vec<Example>> {
    let args = context.table_args(args, manifest.reads_context)?;
    let read = if context.no_context { LabelledFile::read_with_optional_context } else { LabelledFile::read };
    let mut examples = Vec::new();
    for file in files {
        let (name, table) = (Input::name(&file.path), read(file, &args)?);
        ensure!(!table.rows.is_empty(), "{name} has no rows to score");
        let known = manifest.labels.iter().map(|label| label.name.as_str()).chain(file.label.as_deref());
        refuse_several_labels(&[(name.clone(), &table)], known)?;
        let column = by.map(|by| group_column(&table, by, &name)).transpose()?.flatten();
        for mut row in table.rows {
            let truth = manifest.label_id(row.label.as_deref().unwrap_or_default());
            let truth = truth.map_err(|error| match file.label {
                Some(_) => anyhow!("{file}: {error}"),
                None => anyhow!("{name}, line {}: {error}; rename it with --label-map FROM=TO", row.line),
            })?;
            let cells = std::mem::take(&mut row.cells);
            let group = column.map(|at| cells.get(at).map_or("", |cell| cell.trim()).to_owned());
            examples.push(Example { row, truth, group });
        }
    }
    let groups = examples.iter().map(|example| &example.group).collect::<HashSet<_>>().len();
    ensure!(
        groups <= MAX_GROUPS,
        "the --by column has {groups} values; choose one with at most {MAX_GROUPS}"
    );
    Ok(examples)
}

fn group_column(table: &Table, by: &str, file: &str) -> Result<Option<usize>> {
    let column = table.column(by);
    if column.is_none() && !by.eq_ignore_ascii_case("language") {
        let known: Vec<String> = table.header.iter().map(|name| format!("{name:?}")).collect();
        bail!("{file}: no column {by:?} among {}; give --by one of them, or language", known.join(", "));
    }
    Ok(column)
}
