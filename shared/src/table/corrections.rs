//! Files of corrections, for the command, the page and the element alike.

use super::{Reader, Remedy, Result, Row, TableError, find_column};
use crate::Correction;
use crate::bundle::Label;
use crate::verdict::Corrections;

/// Reads every row as a correction for a model with `labels`, which it spells as the model does.
///
/// Besides a text and a label, a row may have a `note` and a `link`. Open the reader with
/// [`Labels::Required`](super::Labels::Required).
pub fn read_corrections(reader: &mut Reader, labels: &[Label]) -> Result<Vec<Correction>> {
    let rows = reader.read_all()?;
    let refusal = |error: crate::Error| {
        TableError::with_remedy(error.to_string(), Remedy::InCause).in_file(reader.name())
    };
    Corrections::check_count(rows.len()).map_err(refusal)?;
    let [note, link] = ["note", "link"].map(|name| find_column(reader.header(), name));
    let correction = |Row { text, label, line, cells, .. }| {
        let filled = |column: Option<usize>| {
            column.map(|at| cells[at].trim().to_owned()).filter(|cell| !cell.is_empty())
        };
        let given =
            Correction { text, label: label.unwrap_or_default(), note: filled(note), link: filled(link) };
        let label = given.check(labels).map_err(|error| refusal(error).at(line))?;
        Ok(Correction { label: labels[label].name.clone(), ..given })
    };
    rows.into_iter().map(correction).collect()
}

impl TableError {
    /// For a file of corrections, whose columns and encoding no option names.
    pub fn without_options(self) -> Self {
        let remedy = match self.remedy {
            Remedy::NameColumn { .. } => Remedy::Other("call its columns text and label"),
            Remedy::NameEncoding => Remedy::Other("save it as UTF-8"),
            other => other,
        };
        Self { remedy, ..self }
    }
}
