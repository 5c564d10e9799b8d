//! Users' files on disk: tables in, whole files out.

mod labelled;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};

pub use labelled::LabelledFile;

/// How to read a table. Every command that reads one takes these options.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct TableArgs {
    /// The column with the text
    #[arg(long, value_name = "NAME")]
    pub text_column: Option<String>,
    /// The column with the label
    #[arg(long, value_name = "NAME")]
    pub label_column: Option<String>,
    /// The column with a linked article's title or a quoted post
    #[arg(long, value_name = "NAME")]
    pub context_column: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    /// Every row must have one.
    Required,
    Ignored,
}

#[derive(Debug, Clone)]
pub struct Row {
    pub id: String,
    pub text: String,
    pub context: Option<String>,
    /// Trimmed, and renamed by `--label-map`.
    pub label: Option<String>,
    pub line: u64,
    /// Every cell, in the header's order.
    pub cells: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Row>,
}

impl Table {
    /// Finds a column whatever its letter case.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|known| known.trim().eq_ignore_ascii_case(name))
    }
}

pub fn read_table(path: &Path, args: &TableArgs, labels: Labels) -> Result<Table> {
    let mut reader = csv::Reader::from_path(path).with_context(|| path.display().to_string())?;
    let mut table = Table { header: reader.headers()?.iter().map(str::to_owned).collect(), rows: Vec::new() };
    let find = |named: &Option<String>, usual: &[&str]| match named {
        Some(name) => table.column(name),
        None => usual.iter().find_map(|name| table.column(name)),
    };
    let text = find(&args.text_column, &["text", "quote"]).context("no text column")?;
    let (label, context) = (find(&args.label_column, &["label"]), find(&args.context_column, &[]));
    if label.is_none() && labels == Labels::Required {
        bail!("{}: no label column", path.display());
    }
    for (index, record) in reader.records().enumerate() {
        let record = record?;
        table.rows.push(Row {
            id: (index + 1).to_string(),
            text: record[text].to_owned(),
            context: context.map(|at| record[at].to_owned()),
            label: label.filter(|_| labels == Labels::Required).map(|at| record[at].trim().to_owned()),
            line: record.position().map_or(0, csv::Position::line),
            cells: record.iter().map(str::to_owned).collect(),
        });
    }
    Ok(table)
}

/// Writes a file so that it appears whole or not at all.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(())
}
