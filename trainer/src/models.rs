//! Finds the model that a user names.

use std::borrow::Cow;

use anyhow::{Context, Result};
use claimsift_core::Classifier;

static BUILT_IN: [(&str, &[u8]); 2] = [
    ("tweets", include_bytes!("../../www/models/tweets.claimsift")),
    ("climate", include_bytes!("../../www/models/climate.claimsift")),
];

/// The bytes of a built-in model or of a bundle on disk.
pub fn bytes(model: &str) -> Result<Cow<'static, [u8]>> {
    match BUILT_IN.iter().find(|(name, _)| *name == model) {
        Some((_, bytes)) => Ok(Cow::Borrowed(bytes)),
        None => std::fs::read(model).map(Cow::Owned).with_context(|| {
            format!("cannot read the model {model:?}; give tweets, climate or the path of a .claimsift file")
        }),
    }
}

pub fn load(model: &str) -> Result<Classifier> {
    Classifier::from_bytes(&bytes(model)?).with_context(|| model.to_owned())
}
