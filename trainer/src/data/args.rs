//! The options that name a run's files and their columns.

use std::path::PathBuf;

use crate::files::{LabelledFile, TableArgs};
use crate::recipe::RecipeFiles;

#[derive(Default, clap::Args)]
pub struct DataArgs {
    /// A labelled file; LABEL=FILE gives all of a file one label. May repeat
    #[arg(long, value_name = "[LABEL=]FILE")]
    pub train: Vec<LabelledFile>,
    /// Validate on this file, rather than on a part of the training files. May repeat
    #[arg(long, value_name = "[LABEL=]FILE")]
    pub validation: Vec<LabelledFile>,
    /// A file of ordinary texts to learn as benign
    #[arg(long, value_name = "FILE")]
    pub background: Option<PathBuf>,
    /// The label that needs no action
    #[arg(long, value_name = "LABEL")]
    pub benign: Option<String>,
    /// A column of finer labels to learn beside the real ones, in the files that have it
    #[arg(long, value_name = "NAME")]
    pub extra_column: Option<String>,
    /// Keep the rows that share a value of this column, such as an event, thread or author, on one side of every split
    #[arg(long, value_name = "NAME")]
    pub group_column: Option<String>,
    #[command(flatten)]
    pub table: TableArgs,
}

impl DataArgs {
    /// With the recipe's choices where the command line makes none.
    pub fn with_files(mut self, files: &RecipeFiles) -> Self {
        self.train.extend(files.labelled.iter().cloned());
        self.background = self.background.or(files.background.clone());
        self.extra_column = self.extra_column.or(files.extra_column.clone());
        self.group_column = self.group_column.or(files.group_column.clone());
        self
    }
}
