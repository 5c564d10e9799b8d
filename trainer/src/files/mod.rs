//! Users' files on disk: tables in, whole files out.

mod claims;
mod context;
mod corrections;
mod draft;
mod group;
mod input;
mod labelled;
mod output;
mod parquet;
mod parts;
mod public_name;
mod several_labels;
mod table;

pub use claimsift_core::table::{Labels, Row};

pub use claims::{ClaimFile, ClaimTableArgs, has_index_extension, read_claim_file};
pub use context::ContextArgs;
pub use corrections::read_corrections;
pub use draft::clear_stale_drafts;
pub use group::{Group, find_group_column};
pub use input::{Input, Keeping, refuse_to_share_standard_input};
pub use labelled::LabelledFile;
pub use output::{WholeFile, output_folder, refuse_to_replace, write_standard_output, write_whole};
pub use parts::{Event, Gauge, Parts};
pub use public_name::public_name;
pub use several_labels::refuse_several_labels;
pub use table::{Table, TableArgs, read_table};
