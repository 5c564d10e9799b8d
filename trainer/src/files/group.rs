//! The column that says which event, thread or author a row belongs to.

use std::cmp::Ordering;
use std::fmt;

use anyhow::{Result, bail, ensure};
use claimsift_core::bundle::label_key;
use claimsift_core::table::ABSENT;
use serde::{Deserialize, Serialize};

use super::{Row, Table};
use crate::terminal::warn;

/// A value of that column. Spellings that differ in letter case or spacing, or as `12` and `12.0`, are equal.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Group {
    name: String,
    key: String,
}

impl Group {
    /// None without a column, or for a cell that is empty or says so.
    pub fn of(row: &Row, column: Option<usize>) -> Option<Self> {
        let cell = row.cells.get(column?)?.trim();
        (!cell.is_empty() && !ABSENT.contains(&cell)).then(|| cell.to_owned().into())
    }

    /// The same for all its spellings.
    pub fn key(&self) -> &str {
        &self.key
    }
}

impl From<String> for Group {
    fn from(name: String) -> Self {
        Self { key: label_key(&name).replace(' ', ""), name }
    }
}

impl From<Group> for String {
    fn from(group: Group) -> Self {
        group.name
    }
}

impl fmt::Display for Group {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)
    }
}

impl Ord for Group {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl PartialOrd for Group {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Group {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Group {}

/// The column's name as the files spell it. One of the named `tables` must have it, and rows without a group get a warning.
pub fn find_group_column(name: &str, tables: &[(String, &Table)]) -> Result<String> {
    let spelling = |(_, table): &(_, &Table)| Some(table.header[table.column(name)?].clone());
    let Some(name) = tables.iter().find_map(spelling) else {
        let (file, table) = &tables[0];
        bail!("{file}: no column {name:?} among {}; give --group-column one of them", table.column_names());
    };
    let in_groups = |table: &Table| {
        let column = table.column(&name);
        table.rows.iter().filter(|row| Group::of(row, column).is_some()).count()
    };
    ensure!(
        tables.iter().any(|(_, table)| in_groups(table) > 0),
        "no row has a value in the column {name:?}, so there are no groups"
    );
    for (file, table) in tables {
        if table.column(&name).is_none() {
            warn(format!("{file} has no column {name:?}, so its rows belong to no group"));
        } else if let empty @ 1.. = table.rows.len() - in_groups(table) {
            warn(format!("rows of {file} that belong to no group, since their {name:?} is empty: {empty}"));
        }
    }
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_r_and_python_write_for_a_missing_value_is_no_group() {
        let row = |cell: &str| Row {
            id: "1".into(),
            text: "a".into(),
            context: None,
            label: None,
            line: 2,
            cells: vec![cell.into()],
        };
        let group = |cell| Group::of(&row(cell), Some(0));
        assert_eq!([" ", "NA", "nan", "Nan"].map(|cell| group(cell).is_some()), [false, false, false, true]);
    }

    #[test]
    fn spellings_of_one_id_are_one_group() {
        let group = |name: &str| Group::from(name.to_owned());
        assert_eq!([group("EN 01"), group("12.0")], [group("en01"), group("12")]);
        assert_ne!(group("1498000000000000001"), group("1498000000000000002"));
    }
}
