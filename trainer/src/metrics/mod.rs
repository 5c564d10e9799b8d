//! Scores of predictions against true labels, defined as scikit-learn defines them.

mod alarm;
mod bootstrap;
mod calibration;
mod claim_scores;
mod comparison;
mod curve;
mod evaluation;
mod grouping;
mod labelling;
mod measure;

pub use alarm::Alarm;
pub use bootstrap::{Interval, RESAMPLES};
pub use calibration::{Bin, Reliability};
pub use claim_scores::{Checked, ClaimScores, IdScores, RANKS, Share, id_key};
pub use claimsift_core::confusion::{Confusion, Scores};
pub use comparison::{Answers, Difference, PairedScores, compare};
pub use curve::{CurvePoint, best_f1, precision_recall_curve, roc_auc};
pub use evaluation::{Evaluation, FEED_PREVALENCE, Judged};
pub use grouping::Grouping;
pub use labelling::{Labelling, ScoreRow};
pub use measure::Measure;

#[cfg(test)]
mod tests;
