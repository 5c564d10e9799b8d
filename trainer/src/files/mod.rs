//! Users' files on disk: tables in, whole files out.

mod corrections;
mod input;
mod labelled;
mod output;
mod parquet;
mod table;

pub use claimsift_core::table::{Labels, Row};

pub use corrections::read_corrections;
pub use input::Input;
pub use labelled::LabelledFile;
pub use output::{WholeFile, refuse_to_replace, write_whole};
pub use table::{Table, TableArgs, read_table};
