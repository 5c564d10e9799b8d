//! What happened during training, for checkpoints and reports.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub steps: Vec<StepRecord>,
    pub epochs: Vec<EpochRecord>,
    /// The epoch whose weights were kept, from 1.
    pub best_epoch: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StepRecord {
    /// The optimiser step, from 1.
    pub step: usize,
    pub learning_rate: f32,
    /// Each training loss by name, before its weight is applied.
    pub losses: BTreeMap<String, f32>,
}

/// Scores on the validation texts. With two labels, precision, recall and F1 are those of the one
/// that is not benign; with more, they are means over the labels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EpochRecord {
    pub epoch: usize,
    pub step: usize,
    pub loss: f32,
    pub accuracy: f32,
    pub precision: f32,
    pub recall: f32,
    pub f1: f32,
    pub seconds: f32,
}
