//! Scores of predictions against true labels, defined as scikit-learn defines them.

mod confusion;
mod curve;

pub use confusion::{Confusion, Scores};
pub use curve::{CurvePoint, best_f1, precision_recall_curve};
