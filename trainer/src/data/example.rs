//! A text with its label, and a run's texts once they are split.

use anyhow::{Context, Result};
use claimsift_core::Post;
use claimsift_core::bundle::LabelId;
use claimsift_core::model::Sequence;
use claimsift_core::text::{Normaliser, TextKey, Tokeniser};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::groups::Groups;
use super::matching::MatchingData;
use super::split_record::SplitRecord;
use super::targets::one_hot;
use crate::files::{Group, Row};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub text: String,
    pub context: Option<String>,
    pub label: LabelId,
    /// Its class in the extra column.
    pub extra: Option<usize>,
    /// The probabilities to learn, where a teacher has a say in them.
    pub target: Option<Vec<f32>>,
    /// Its event, thread or author, in a run with a group column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<Group>,
}

impl Example {
    pub(super) fn new(row: &Row, label: LabelId, group_column: Option<usize>) -> Result<Self> {
        let example = Self {
            text: row.text.clone(),
            context: row.context.clone(),
            label,
            group: Group::of(row, group_column),
            ..Self::default()
        };
        example.post().check_length(0).with_context(|| format!("line {}", row.line))?;
        Ok(example)
    }

    /// The probability to learn for each label.
    pub fn shares(&self, labels: usize) -> Vec<f32> {
        self.target.clone().unwrap_or_else(|| one_hot(Some(self.label), labels, 1.0))
    }

    pub fn post(&self) -> Post<'_> {
        Post { text: &self.text, context: self.context.as_deref() }
    }

    pub fn is_in(&self, groups: &Groups) -> bool {
        self.group.as_ref().is_some_and(|group| groups.contains(group))
    }

    pub fn key(&self) -> TextKey {
        TextKey::of_post(self.post())
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Dataset {
    pub labels: Vec<String>,
    pub benign: LabelId,
    pub extra_classes: usize,
    pub train: Vec<Example>,
    pub validation: Vec<Example>,
    /// How many texts at the end of `train` have only a teacher's label.
    #[serde(default)]
    pub added: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matching: Option<MatchingData>,
    /// Absent in a checkpoint from before it was recorded.
    #[serde(default)]
    pub split: Option<SplitRecord>,
}

impl Dataset {
    /// The training texts that the user labelled.
    pub fn labelled(&self) -> &[Example] {
        &self.train[..self.train.len().saturating_sub(self.added)]
    }

    pub fn group_column(&self) -> Option<&str> {
        self.split.as_ref()?.group_column.as_deref()
    }

    /// Whether a text shares its group with a validation text, so that nothing may learn from it.
    pub fn is_in_validation_group(&self, example: &Example) -> bool {
        self.split.as_ref().is_some_and(|split| example.is_in(&split.validation_groups))
    }
}

/// What the encoder reads of each example.
pub fn sequences(
    examples: &[Example],
    normaliser: &Normaliser,
    tokeniser: &Tokeniser,
) -> Result<Vec<Sequence>> {
    let sequence = |example: &Example| {
        let context = normaliser.normalise(example.context.as_deref().unwrap_or_default()).text;
        Ok(tokeniser.truncated(&normaliser.normalise(&example.text).text, &context)?)
    };
    examples.par_iter().map(sequence).collect()
}
