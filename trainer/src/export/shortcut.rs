//! A run's shortcut, from the texts that the run has.

use std::sync::Arc;

use anyhow::Result;
use claimsift_core::bundle::Bundle;
use claimsift_core::matching::ClaimList;
use claimsift_core::scoring::Shortcut;
use claimsift_core::{Classifier, Post};

use crate::data::{Dataset, Example, OrdinaryPosts};
use crate::terminal;
use crate::tuning::{ShortcutTexts, fit_shortcut};

/// Each costs a pass of the encoder.
const MOST_TRAINING_TEXTS: usize = 10_000;

pub fn export_shortcut(
    bundle: &Bundle,
    data: &Dataset,
    ordinary: &OrdinaryPosts,
) -> Result<Option<Shortcut>> {
    let own = data.train.iter().step_by(data.train.len().div_ceil(MOST_TRAINING_TEXTS));
    let mut texts = ShortcutTexts {
        lessons: own.chain(ordinary.languages.iter().flatten()).map(Example::post).collect(),
        validation: data.validation.iter().chain(&ordinary.held_out).map(Example::post).collect(),
        checked: Vec::new(),
    };
    if let Some((matching, matcher)) = data.matching.as_ref().zip(Classifier::new(bundle.clone())?.matcher())
    {
        for list in &matching.held_out {
            let posts = list.posts.iter().map(|post| Post::from(&*post.text)).collect();
            texts.checked.push((Arc::new(ClaimList::encode(matcher, list.claims.clone())?), posts));
        }
    }
    let fitted = fit_shortcut(bundle, &texts)?;
    Ok(fitted.inspect_err(|cause| terminal::tell(format_args!("the model gets no shortcut: {cause}"))).ok())
}
