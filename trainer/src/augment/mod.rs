//! Balancing classes by sampling the large ones down and back-translating the small ones.

mod balance;
mod journal;
mod marian;
mod pieces;
mod translator;

pub use balance::{Balanced, balance};
pub use translator::BackTranslator;

/// Rows that agree in this column are one original and its rewordings, which no split may part.
pub const SOURCE_COLUMN: &str = "source_row";
