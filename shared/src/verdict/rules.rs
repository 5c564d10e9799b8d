//! What a caller may change about verdicts without running the model again.

use std::sync::Arc;

use super::{Corrections, Dismissals};
use crate::matching::ClaimList;
use crate::{Error, Result};

/// Cheap to clone. The default is the model's own cuts and prevalence, and no corrections, claims or dismissals.
#[derive(Clone, Default)]
pub struct Rules {
    pub threshold: Option<Threshold>,
    pub prevalence: Option<Prevalence>,
    pub corrections: Arc<Corrections>,
    pub claims: Option<Arc<ClaimList>>,
    pub dismissals: Arc<Dismissals>,
    /// How many of the best claims each verdict lists, however poor. At most [`MAX_CANDIDATES`](crate::matching::MAX_CANDIDATES).
    pub candidates: usize,
    /// Whether the whole model answers for every post, and its shortcut for none.
    pub in_full: bool,
}

impl Rules {
    pub fn without_shortcut(self) -> Self {
        Self { in_full: true, ..self }
    }
}

/// A score that replaces all of a model's cuts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Threshold(f32);

impl Threshold {
    pub fn new(score: f32) -> Result<Self> {
        if !(0.0..=1.0).contains(&score) {
            return Err(Error::Input(format!(
                "the threshold is {score}, and must be from 0 to 1, such as 0.8"
            )));
        }
        Ok(Self(score))
    }

    pub fn get(self) -> f32 {
        self.0
    }
}

/// The share of a feed that is expected not to be benign.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prevalence(f32);

impl Prevalence {
    pub fn new(share: f32) -> Result<Self> {
        if !(share > 0.0 && share < 1.0) {
            return Err(Error::Input(format!(
                "the prevalence is {share}, and must lie between 0 and 1: 0.01 means 1%"
            )));
        }
        Ok(Self(share))
    }

    pub fn get(self) -> f32 {
        self.0
    }
}
