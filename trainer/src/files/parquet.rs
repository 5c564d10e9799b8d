//! Parquet, one row group at a time.

use std::fmt::Display;
use std::fs::File;

use anyhow::Result;
use claimsift_core::table::{Options, Reader, Record, TableError};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

pub(super) fn open(file: File, name: &str, options: &Options) -> Result<Reader<'static>> {
    let file = SerializedFileReader::new(file)
        .map_err(|error| TableError { file: name.to_owned(), ..unreadable(error) })?;
    let fields = file.metadata().file_metadata().schema().get_fields();
    let header = fields.iter().map(|field| field.name().to_owned()).collect();
    let records = file.into_iter().zip(1..).map(|(row, line)| {
        let columns = row.map_err(unreadable)?.into_columns();
        Ok(Record { line, cells: columns.into_iter().map(|(_, field)| cell(field)).collect() })
    });
    Ok(Reader::from_records(header, records, name, options)?)
}

fn unreadable(error: impl Display) -> TableError {
    TableError::new(format!("it is not readable as Parquet ({error})"), "get it again, or save it as CSV")
}

fn cell(field: Field) -> String {
    match field {
        Field::Null => String::new(),
        Field::Str(text) => text,
        // Some writers do not mark their strings as such.
        Field::Bytes(bytes) => String::from_utf8_lossy(bytes.data()).into_owned(),
        other => other.to_string(),
    }
}
