//! Parquet, one row group at a time.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::Result;
use claimsift_core::table::{Options, Reader, Record, TableError};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::{Field, Row};

pub(super) fn open(file: File, name: &str, options: &Options) -> Result<Reader<'static>> {
    let file = attempt(|| SerializedFileReader::new(file))
        .map_err(|error| TableError { file: name.to_owned(), ..error })?;
    let fields = file.metadata().file_metadata().schema().get_fields();
    let header = fields.iter().map(|field| field.name().to_owned()).collect();
    let mut rows = file.into_iter();
    let records = (1..).map_while(move |line| {
        let record = |row: Row| Record {
            line,
            cells: row.into_columns().into_iter().map(|(_, field)| cell(field)).collect(),
        };
        attempt(|| Ok(rows.next().transpose()?.map(record))).transpose()
    });
    Ok(Reader::from_records(header, records, name, options)?)
}

/// The library panics on some damaged pages. Nothing of it is used again after an error.
fn attempt<T>(read: impl FnOnce() -> parquet::errors::Result<T>) -> Result<T, TableError> {
    let cause = match catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it is damaged".to_owned(),
    };
    Err(TableError::new(
        format!("it is not readable as Parquet ({cause})"),
        "get it again, or save it as CSV",
    ))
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
