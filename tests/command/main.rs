//! End-to-end tests of the `claimsift` command.

mod augment;
mod eval;
mod harness;
mod help;
