//! A table's row as a post, where a flattening tool has made each path the name of a column.

use super::shape::{Fields, Shape};
use super::{Role, find_column};
use crate::table::Options;

/// What R, Python and databases write where a post has nothing at a path.
pub const ABSENT: [&str; 6] = ["NA", "NaN", "nan", "None", "NULL", "null"];

pub(super) struct Cells<'a> {
    pub header: &'a [String],
    pub cells: &'a [String],
}

impl Cells<'_> {
    /// The shape that a header shows by itself.
    pub fn shape_of(header: &[String], options: &Options) -> Option<&'static Shape> {
        let texts = Vec::from_iter(Role::Text.by_name(header, options).into_iter().map(|at| &*header[at]));
        Shape::of(&Cells { header, cells: &[] }, &texts, options)
    }
}

impl Fields for Cells<'_> {
    fn has(&self, path: &str) -> bool {
        let is_under = |name: &String| name.strip_prefix(path).is_some_and(|rest| rest.starts_with('.'));
        self.header.iter().any(is_under) || find_column(self.header, path).is_some()
    }

    fn text(&self, path: &str) -> Option<String> {
        let cell = self.cells.get(find_column(self.header, path)?);
        Some(cell.filter(|cell| !ABSENT.contains(&cell.as_str())).cloned().unwrap_or_default())
    }
}
