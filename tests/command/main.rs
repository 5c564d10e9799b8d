//! End-to-end tests of the `claimsift` command.

mod augment;
mod claims;
mod compare;
mod context;
mod distill;
mod encoders;
mod eval;
mod eval_claims;
mod group;
mod group_column;
mod harness;
mod help;
mod hugging_face;
mod index;
mod label;
mod label_output;
mod matcher_training;
mod output_folders;
mod recipes;
mod resume;
mod serve;
mod shortcut;
mod train;
mod training_files;
mod tuning;
