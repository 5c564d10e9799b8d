//! How a run's validation texts were chosen, which it tells its user and its report.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::groups::{Groups, name_groups};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SplitRecord {
    /// Whether the user gave them, with `--validation`.
    pub from_files: bool,
    pub group_column: Option<String>,
    pub validation_groups: Groups,
    pub training_groups: usize,
    /// A column that seems to hold groups, where none was named.
    pub unused_column: Option<String>,
}

impl SplitRecord {
    pub fn warning(&self) -> Option<String> {
        self.unused_column.as_deref().map(flattery_warning)
    }
}

pub(super) fn flattery_warning(column: &str) -> String {
    format!(
        "validation and training texts share values of the column {column:?}, so the scores will flatter the model \
         on new ones; keep each on one side with --group-column {column:?}"
    )
}

impl fmt::Display for SplitRecord {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let held = self.validation_groups.len();
        out.write_str("the validation texts ")?;
        match (self.from_files, self.group_column.as_ref().filter(|_| held > 0)) {
            (true, None) => out.write_str("are those of the --validation files"),
            (false, None) => out.write_str("were drawn at random from each label of each file"),
            (true, Some(column)) => write!(
                out,
                "are those of the --validation files, whose {held} groups of {column:?} are not learned from"
            ),
            (false, Some(column)) => {
                let all = held + self.training_groups;
                write!(out, "were chosen by {column:?}, and {held} of its {all} groups are held out")?;
                name_groups(&self.validation_groups).map_or(Ok(()), |names| write!(out, ": {names}"))
            }
        }
    }
}
