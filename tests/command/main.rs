//! End-to-end tests of the `claimsift` command.
