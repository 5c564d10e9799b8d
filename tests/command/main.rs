//! End-to-end tests of the `claimsift` command.

mod augment;
mod context;
mod distill;
mod encoders;
mod eval;
mod harness;
mod help;
mod label;
mod label_output;
mod output_folders;
mod recipes;
mod resume;
mod train;
mod training_files;
mod tuning;
