//! Contexts for a model that was trained with them. Without them it gives other answers, so it goes without
//! only where the user says so.

use anyhow::Result;
use claimsift_core::table::find_column;

use super::table::{CONTEXT_REMEDY, HEADING, TableArgs};
use crate::usage::Usage;

const USUAL_COLUMN: &str = "context";

#[derive(Debug, Clone, Copy, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ContextArgs {
    /// Score texts that have no context with a model that was trained with one
    #[arg(long, help_heading = HEADING)]
    pub no_context: bool,
}

impl ContextArgs {
    /// Whether texts without a context column must be refused.
    pub fn is_required(self, model_reads_context: bool) -> bool {
        model_reads_context && !self.no_context
    }

    /// How to read files for a model: with the usual context column, if one is required and the user named none.
    pub fn table_args(self, given: &TableArgs, model_reads_context: bool) -> Result<TableArgs> {
        let mut args =
            TableArgs { is_context_required: self.is_required(model_reads_context), ..given.clone() };
        if args.is_context_required && args.context_column.is_none() {
            if find_column(args.text_column.as_slice(), USUAL_COLUMN).is_some() {
                return Err(Usage::error(format!(
                    "the column {USUAL_COLUMN:?} holds the texts; {CONTEXT_REMEDY}"
                )));
            }
            args.context_column = Some(USUAL_COLUMN.into());
        }
        Ok(args)
    }
}
