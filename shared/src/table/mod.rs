//! Users' files from bytes to rows and back, for the command and the page alike.
//!
//! ```
//! use claimsift_core::table::{Options, Reader};
//!
//! let file = "Tweet ID;Text\r\n1498000000000000001;The moon is hollow\r\n";
//! let rows = Reader::open(file.as_bytes(), "posts.csv", &Options::default())?.read_all()?;
//! assert_eq!((&*rows[0].id, &*rows[0].text), ("1498000000000000001", "The moon is hollow"));
//! # Ok::<(), claimsift_core::table::TableError>(())
//! ```

mod binary;
mod claims;
mod columns;
mod corrections;
mod decode;
mod delimited;
mod error;
mod format;
mod guard;
mod header;
mod headerless;
mod json;
mod labels;
mod number;
mod reader;
mod unpacked;
mod warnings;
mod write;
#[cfg(feature = "xlsx")]
mod xlsx;

pub use binary::{is_gzip, is_parquet, is_spreadsheet, is_zstd};
pub use claims::{ClaimOptions, ClaimsRead, read_claim_rows, read_claims};
pub use columns::{ABSENT, Columns, Role, find_column};
pub use corrections::{MARK_COLUMNS, read_corrections};
pub use error::{Remedy, TableError};
pub use json::cell as json_cell;
pub use labels::unify_labels;
pub use number::number_cell;
pub use reader::{BadRow, Reader};
pub use unpacked::Unpacked;
pub use warnings::{Setting, Warning};
pub use write::{CsvWriter, ExtraColumns, ResultColumns, variant_name};

use crate::Post;

/// The longest row of a delimited file, or line of a plain one.
pub const MAX_ROW_BYTES: usize = 4 << 20;
/// The longest JSON value. The items of a top-level array count one by one.
pub const MAX_JSON_BYTES: usize = 128 << 20;
pub const MAX_JSON_DEPTH: usize = 64;
pub const MAX_COLUMNS: usize = 1000;
/// For a table that is read whole. Short rows are filled up, so a small file can have this many.
pub const MAX_CELLS: usize = 50_000_000;
/// The most that a compressed file, and again its cells, may come to where it is read whole.
pub const MAX_UNPACKED_BYTES: usize = 512 << 20;
/// A header must be among this many rows from the top, blank ones aside.
pub const MAX_TITLE_ROWS: usize = 30;

/// How to read a table. A column is given by its name, or by its number from 1. One that is not given here
/// is found by its usual names.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub text_column: Option<String>,
    pub label_column: Option<String>,
    pub id_column: Option<String>,
    /// Numbers the rows, even where a column has the name of an id.
    pub no_id_column: bool,
    pub context_column: Option<String>,
    pub header: Header,
    /// A workbook's sheet, by name or number. By default it is the first that has a text column.
    pub sheet: Option<String>,
    /// A name such as `windows-1251`, to overrule the detected encoding.
    pub encoding: Option<String>,
    pub labels: Labels,
    pub content: Content,
}

impl Options {
    fn named_columns(&mut self) -> [&mut Option<String>; 4] {
        [&mut self.text_column, &mut self.label_column, &mut self.id_column, &mut self.context_column]
    }
}

/// Whether a delimited file or a sheet starts with the names of its columns. JSON and Parquet always have names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Header {
    /// A first row that reads like a post is never taken for the header.
    #[default]
    Find,
    /// The columns are named "1", "2" and so on.
    Absent,
    /// The row with a text column's name, under any title, or else the first.
    Present,
}

/// What a table's rows are, which decides the usual names of its columns.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Content {
    #[default]
    Posts,
    /// See [`ClaimOptions::table_options`].
    Claims,
}

impl Content {
    /// What a message calls one row, and the column with its text.
    fn row_and_role(self) -> (&'static str, Role) {
        match self {
            Self::Posts => ("post", Role::Text),
            Self::Claims => ("claim", Role::Claim),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Labels {
    /// Every row must have one.
    Required,
    /// Read where the file has them.
    Optional,
    #[default]
    Ignored,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// The row's number from 1, where the file has no ids.
    pub id: String,
    pub text: String,
    pub context: Option<String>,
    /// Trimmed, and never empty.
    pub label: Option<String>,
    /// Where the row starts in its file, from 1.
    pub line: u64,
    /// Every cell, in the header's order.
    pub cells: Vec<String>,
}

impl Row {
    pub fn post(&self) -> Post<'_> {
        Post { text: &self.text, context: self.context.as_deref() }
    }
}

/// A row's cells, before any has a meaning.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Record {
    fn filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }
}

/// A format's records, without the blank ones.
pub trait Source {
    /// A format whose records name their own columns adds new ones to the end of `header`.
    fn next_record(&mut self, header: &mut Vec<String>) -> Result<Option<Record>>;

    /// Whether the error that was just returned is one row's alone, so that the next call reads on after it.
    fn can_go_on(&self) -> bool {
        false
    }
}

impl<T: Iterator<Item = Result<Record>>> Source for T {
    fn next_record(&mut self, _: &mut Vec<String>) -> Result<Option<Record>> {
        self.next().transpose()
    }
}

/// A file's header, and what follows it.
struct Opened<'a> {
    header: Record,
    source: Box<dyn Source + 'a>,
}

/// Where in a file its table was found.
#[derive(Default)]
struct Framing {
    lacks_header: bool,
    /// Of a table without a header: the one column that reads like posts.
    text_column: Option<usize>,
    sheets: Vec<String>,
    sheet: Option<String>,
}

type Result<T> = std::result::Result<T, TableError>;
