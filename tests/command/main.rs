//! End-to-end tests of the `claimsift` command.

mod harness;
mod help;
