use std::path::Path;

use anyhow::{Context, Result};
use claimsift_core::Correction;
use claimsift_core::bundle::Manifest;
use claimsift_core::verdict::Corrections;

use super::{Input, Labels, Row, TableArgs, read_table};

/// Reads any table with `text` and `label`, and optionally `note` and `link`, and checks it against the model.
pub fn read_corrections(path: &Path, model: &Manifest) -> Result<Vec<Correction>> {
    let table = read_table(path, &TableArgs::default(), Labels::Required).map_err(without_options)?;
    Corrections::check_count(table.rows.len()).with_context(|| Input::name(path))?;
    if table.rows.is_empty() {
        crate::terminal::warn(format_args!("{} has no corrections", Input::name(path)));
    }
    let (note, link) = (table.column("note"), table.column("link"));
    let correction = |row: Row| {
        let filled = |column: Option<usize>| {
            column.map(|at| row.cells[at].trim().to_owned()).filter(|cell| !cell.is_empty())
        };
        let (note, link) = (filled(note), filled(link));
        let correction = Correction { text: row.text, label: row.label.unwrap_or_default(), note, link };
        correction.check(model).with_context(|| format!("{}, line {}", Input::name(path), row.line))?;
        Ok(correction)
    };
    table.rows.into_iter().map(correction).collect()
}

/// `--text-column` and its like apply to the input, so they are no remedy here.
fn without_options(mut error: anyhow::Error) -> anyhow::Error {
    use claimsift_core::table::{Remedy, TableError};
    if let Some(TableError { remedy, .. }) = error.downcast_mut() {
        match remedy {
            Remedy::NameColumn { .. } => *remedy = Remedy::Other("call its columns text and label"),
            Remedy::NameEncoding => *remedy = Remedy::Other("save it as UTF-8"),
            Remedy::Other(_) => {}
        }
    }
    error
}
