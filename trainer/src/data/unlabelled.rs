//! Reads a file of texts whose labels, if it has any, do not count.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use claimsift_core::bundle::LabelId;

use super::example::Example;
use crate::files::{Labels, TableArgs, read_table};

/// The texts of a file, each given `label`.
pub fn read_unlabelled(path: &Path, args: &TableArgs, label: LabelId) -> Result<Vec<Example>> {
    read_unlabelled_in_groups(path, args, label, None)
}

/// As [`read_unlabelled`], with each text's group if the file has that column.
pub fn read_unlabelled_in_groups(
    path: &Path,
    args: &TableArgs,
    label: LabelId,
    group_column: Option<&str>,
) -> Result<Vec<Example>> {
    // The options name the labelled files' columns, which this file need not share, but for a required context.
    let own_columns = TableArgs {
        encoding: args.encoding.clone(),
        context_column: args.context_column.clone().filter(|_| args.is_context_required),
        is_context_required: args.is_context_required,
        ..TableArgs::default()
    };
    let table = match read_table(path, args, Labels::Ignored) {
        Err(error) if args.is_context_required && args.is_missing_context(&error) => return Err(error),
        outcome => outcome.or_else(|_| read_table(path, &own_columns, Labels::Ignored))?,
    };
    ensure!(table.rows.iter().any(|row| !row.text.trim().is_empty()), "{} has no texts", path.display());
    let group_column = group_column.and_then(|name| table.column(name));
    let examples = table.rows.iter().map(|row| Example::new(row, label, group_column));
    examples.collect::<Result<_>>().with_context(|| path.display().to_string())
}
