//! Finds the model that a user names.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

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

/// Which model to use, and how to adjust it.
#[derive(Debug, Clone, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ModelArgs {
    /// tweets, climate, or the path of a .claimsift file
    #[arg(long, short, default_value = "tweets")]
    pub model: String,
    /// A table of texts with their right labels: text, label, and optionally note and link
    #[arg(long, value_name = "FILE")]
    pub corrections: Option<PathBuf>,
    /// The share of your texts that you expect not to be benign, such as 0.01 [default: the model's own]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub prevalence: Option<f32>,
}

pub fn share(argument: &str) -> Result<f32, &'static str> {
    let share = argument.parse().ok().filter(|share| *share > 0.0 && *share < 1.0);
    share.ok_or("give a number between 0 and 1, such as 0.01 for 1%")
}

impl ModelArgs {
    pub fn load(&self) -> Result<Classifier> {
        let mut classifier = load(&self.model)?;
        classifier.set_prevalence(self.prevalence)?;
        if let Some(path) = &self.corrections {
            classifier.set_corrections(crate::files::read_corrections(path, classifier.manifest())?)?;
        }
        Ok(classifier)
    }

    /// The files that [`load`](Self::load) reads, which no output may replace.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let is_path = BUILT_IN.iter().all(|(name, _)| *name != self.model);
        is_path.then(|| Path::new(&self.model)).into_iter().chain(self.corrections.as_deref())
    }
}
