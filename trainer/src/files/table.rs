//! A table that is read whole, and the options for reading one.

use std::path::Path;

use anyhow::Result;
use claimsift_core::bundle::label_key;
use claimsift_core::table::{
    Columns, Header, Labels, Options, Reader, Remedy, Role, Row, TableError, find_column, unify_labels,
};

use super::input::Input;

/// How to read a table. Every command that reads one takes these options.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct TableArgs {
    /// The column with the text, by name or number [default: text, tweet, quote, full_text or content]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub text_column: Option<String>,
    /// The column with the label [default: label]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub label_column: Option<String>,
    /// The column with the id [default: id or tweet_id, else the row's number]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub id_column: Option<String>,
    /// The column with a linked article's title or a quoted post
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub context_column: Option<String>,
    /// The file starts with a header, whatever its first row looks like
    #[arg(long, conflicts_with = "no_header", help_heading = HEADING)]
    pub header: bool,
    /// The file has no header; give its columns by number, from 1
    #[arg(long, help_heading = HEADING)]
    pub no_header: bool,
    /// The workbook's sheet, by name or number [default: the first with a text column]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub sheet: Option<String>,
    /// The file's encoding, such as windows-1251 [default: detected]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub encoding: Option<String>,
    /// Rename a label; may be repeated
    #[arg(long, value_name = "FROM=TO", value_parser = renaming, help_heading = HEADING)]
    pub label_map: Vec<(String, String)>,
    /// Set for a model that reads contexts, unless the user has said that there are none.
    #[arg(skip)]
    pub is_context_required: bool,
    /// Set where a file without labels is of use too. A caller then checks that no row lacks its label.
    #[arg(skip)]
    pub are_labels_optional: bool,
}

pub(super) const HEADING: &str = "Reading files";
pub(super) const CONTEXT_REMEDY: &str = "the model was trained with a context, so name that column with --context-column, or \
                                         give --no-context if these texts have none";

fn renaming(argument: &str) -> Result<(String, String), &'static str> {
    match argument.split_once('=').map(|(from, to)| (from.trim(), to.trim())) {
        Some((from, to)) if !from.is_empty() && !to.is_empty() => Ok((from.to_owned(), to.to_owned())),
        _ => Err("write it as FROM=TO, such as fake=misinfo"),
    }
}

pub(super) fn header(is_present: bool, is_absent: bool) -> Header {
    match (is_present, is_absent) {
        (true, _) => Header::Present,
        (_, true) => Header::Absent,
        _ => Header::Find,
    }
}

impl TableArgs {
    fn options(&self, labels: Labels) -> Options {
        let Self { text_column, label_column, id_column, context_column, sheet, encoding, .. } = self.clone();
        Options {
            text_column,
            label_column,
            id_column,
            context_column,
            header: header(self.header, self.no_header),
            sheet,
            encoding,
            labels,
            ..Options::default()
        }
    }

    pub fn reader(&self, input: Input, labels: Labels) -> Result<Reader<'static>> {
        input.into_reader(&self.options(labels)).map_err(|error| self.explain_missing_context(error))
    }

    /// Where `error` is that a file lacks a required context, says why it is needed and how to go without.
    pub fn explain_missing_context(&self, mut error: anyhow::Error) -> anyhow::Error {
        if self.is_context_required
            && self.is_missing_context(&error)
            && let Some(TableError { remedy, .. }) = error.downcast_mut()
        {
            *remedy = Remedy::Other(CONTEXT_REMEDY);
        }
        error
    }

    pub fn is_missing_context(&self, error: &anyhow::Error) -> bool {
        match error.downcast_ref::<TableError>().map(|error| &error.remedy).zip(self.context_column.as_ref())
        {
            Some((Remedy::NameColumn { role: Role::Context, among }, name)) => {
                find_column(among, name).is_none()
            }
            Some((remedy, _)) => *remedy == Remedy::Other(CONTEXT_REMEDY),
            None => false,
        }
    }

    /// The labels that `--label-map` gives.
    pub fn mapped_labels(&self) -> impl Iterator<Item = &str> {
        self.label_map.iter().map(|(_, to)| to.as_str())
    }

    /// Applies `--label-map`.
    pub fn rename(&self, label: &mut String) {
        if let Some((_, to)) = self.label_map.iter().find(|(from, _)| label_key(from) == label_key(label)) {
            label.clone_from(to);
        }
    }
}

#[derive(Debug, Clone)]
pub struct Table {
    pub header: Vec<String>,
    pub columns: Columns,
    pub rows: Vec<Row>,
}

impl Table {
    /// Finds a column whatever its letter case.
    pub fn column(&self, name: &str) -> Option<usize> {
        find_column(&self.header, name)
    }

    /// For a message.
    pub fn column_names(&self) -> String {
        Vec::from_iter(self.header.iter().map(|name| format!("{name:?}"))).join(", ")
    }
}

/// A whole file, or standard input for `-`. Labels are renamed, and each has one spelling.
pub fn read_table(path: &Path, args: &TableArgs, labels: Labels) -> Result<Table> {
    let mut reader = args.reader(Input::open(path)?, labels)?;
    let rows = reader.read_all();
    reader.take_warnings().iter().for_each(crate::terminal::warn);
    let mut rows = rows?;
    rows.iter_mut().filter_map(|row| row.label.as_mut()).for_each(|label| args.rename(label));
    unify_labels(rows.iter_mut().filter_map(|row| row.label.as_mut()));
    Ok(Table { header: reader.header().to_vec(), columns: reader.columns(), rows })
}
