use std::io::Read;

use super::warnings::Warnings;
use super::{
    Columns, Labels, MAX_CELLS, MAX_COLUMNS, Opened, Options, Record, Result, Row, Source, TableError, format,
};
use crate::text::MAX_TEXT_BYTES;

/// The rows of a file, in order and as its bytes arrive. It ends after its first error.
pub struct Reader<'a> {
    name: String,
    options: Options,
    header: Vec<String>,
    columns: Columns,
    source: Option<Box<dyn Source + 'a>>,
    count: u64,
    warnings: Warnings,
}

impl<'a> Reader<'a> {
    /// Reads as far as the header. `name` is for messages, and its extension hints at the format.
    pub fn open(bytes: impl Read + 'a, name: &str, options: &Options) -> Result<Self> {
        let warnings = Warnings::default();
        let opened = format::open(bytes, name, options, &warnings).map_err(|error| error.in_file(name))?;
        Self::new(opened, name, options, warnings)
    }

    /// For a format that is parsed elsewhere.
    pub fn from_records(
        header: Vec<String>,
        records: impl Iterator<Item = Result<Record>> + 'a,
        name: &str,
        options: &Options,
    ) -> Result<Self> {
        if header.len() > MAX_COLUMNS {
            return Err(TableError::too_many_columns(1).in_file(name));
        }
        let records =
            records.filter(|record| !record.as_ref().is_ok_and(|record| record.filled_cells() == 0));
        let opened = Opened { header: Record { line: 1, cells: header }, source: Box::new(records) };
        Self::new(opened, name, options, Warnings::default())
    }

    fn new(
        Opened { header, source }: Opened<'a>,
        name: &str,
        options: &Options,
        warnings: Warnings,
    ) -> Result<Self> {
        let columns = Columns::find(&header.cells, options, &warnings)
            .map_err(|error| error.at(header.line).in_file(name))?;
        let (name, options) = (name.to_owned(), options.clone());
        Ok(Self { name, options, header: header.cells, columns, source: Some(source), count: 0, warnings })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// In JSON it grows when a post brings a new member; earlier rows then have fewer cells.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    pub fn columns(&self) -> Columns {
        self.columns
    }

    /// What has been assumed since the last call. Show these to the user.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.warnings.take(&self.name)
    }

    /// All the rows that are left, each as wide as the header, with one spelling for each label.
    pub fn read_all(&mut self) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        while let Some(row) = self.next().transpose()? {
            if (rows.len() + 1) * self.header.len() > MAX_CELLS {
                let cause = format!("it has more than {} million cells", MAX_CELLS / 1_000_000);
                let error = TableError::new(cause, "remove the columns that you do not need");
                return Err(error.at(row.line).in_file(&self.name));
            }
            rows.push(row);
        }
        rows.iter_mut().for_each(|row| row.cells.resize(self.header.len(), String::new()));
        super::unify_labels(rows.iter_mut().filter_map(|row| row.label.as_mut()));
        Ok(rows)
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        let width = self.header.len();
        let Some(source) = &mut self.source else { return Ok(None) };
        let Some(record) = source.next_record(&mut self.header)? else { return Ok(None) };
        let line = record.line;
        if self.header.len() > width {
            self.columns =
                Columns::find(&self.header, &self.options, &self.warnings).map_err(|error| error.at(line))?;
        }
        self.count += 1;
        self.row(record).map(Some).map_err(|error| error.at(line))
    }

    fn row(&self, Record { line, mut cells }: Record) -> Result<Row> {
        let (width, found) = (self.header.len(), cells.len());
        let miscount = || format!("the header has {width} columns and this row has {found}");
        if found <= self.columns.text || cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            let remedy = "put quotes around a text that holds the separator or a line break";
            return Err(TableError::new(miscount(), remedy));
        }
        if self.header.iter().skip(found).any(|name| !name.is_empty()) {
            self.warnings.add("short", Some(line), || format!("{}; the rest are read as empty", miscount()));
        }
        cells.resize(width, String::new());

        let filled =
            |column: Option<usize>| column.map(|at| &cells[at]).filter(|cell| !cell.trim().is_empty());
        let row = Row {
            id: self.columns.id.map_or_else(|| self.count.to_string(), |at| cells[at].trim().to_owned()),
            text: cells[self.columns.text].clone(),
            context: filled(self.columns.context).cloned(),
            label: filled(self.columns.label).map(|label| label.trim().to_owned()),
            line,
            cells,
        };
        if row.label.is_none() && self.options.labels == Labels::Required {
            return Err(TableError::new("this row has no label", "give it one, or remove the row"));
        }
        if let Err(crate::Error::TextTooLong { bytes, .. }) = row.post().check_length(0) {
            let cause = format!("this text has {bytes} bytes, and the limit is {MAX_TEXT_BYTES}");
            return Err(TableError::new(cause, "split it into shorter texts"));
        }
        if row.id.contains('.') && row.id.contains(['e', 'E']) && row.id.parse::<f64>().is_ok() {
            self.warnings.add("rounded", Some(line), || {
                format!("the id {} was rounded by a spreadsheet; import ids there as text", row.id)
            });
        }
        Ok(row)
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.next_row().map_err(|error| error.in_file(&self.name)).transpose();
        if !matches!(row, Some(Ok(_))) {
            self.source = None;
        }
        row
    }
}
