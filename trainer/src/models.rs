//! Finds the model that a user names.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use claimsift_core::bundle::Bundle;
use claimsift_core::{Classifier, Prevalence, Rules, Threshold};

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

/// Without its subject test, which would replace the answers that a student is to learn.
pub fn load_teacher(model: &str) -> Result<Classifier> {
    let load = |bytes: &[u8]| Classifier::new(Bundle { subject: None, ..Bundle::parse(bytes)? });
    load(&bytes(model)?).with_context(|| model.to_owned())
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
    /// The score from which a text is flagged, and below which it passes [default: the model's own cuts]
    #[arg(long, value_name = "SCORE", value_parser = threshold)]
    pub threshold: Option<Threshold>,
}

pub fn share(argument: &str) -> Result<f32, &'static str> {
    let share = argument.parse().ok().filter(|share| *share > 0.0 && *share < 1.0);
    share.ok_or("give a number between 0 and 1, such as 0.01 for 1%")
}

fn threshold(argument: &str) -> Result<Threshold, &'static str> {
    let threshold = argument.parse().ok().and_then(|score| Threshold::new(score).ok());
    threshold.ok_or("give a number from 0 to 1, such as 0.8")
}

impl ModelArgs {
    pub fn load(&self) -> Result<(Classifier, Rules)> {
        let classifier = load(&self.model)?;
        let corrections = match &self.corrections {
            Some(path) => {
                classifier.learn(crate::files::read_corrections(path, classifier.manifest())?)?.into()
            }
            None => Default::default(),
        };
        let prevalence = self.prevalence.map(Prevalence::new).transpose()?;
        Ok((classifier, Rules { threshold: self.threshold, prevalence, corrections }))
    }

    /// The files that [`load`](Self::load) reads, which no output may replace.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let is_path = BUILT_IN.iter().all(|(name, _)| *name != self.model);
        is_path.then(|| Path::new(&self.model)).into_iter().chain(self.corrections.as_deref())
    }
}
