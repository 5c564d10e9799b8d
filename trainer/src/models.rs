//! Finds the model that a user names, and the rules that go with it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use claimsift_core::bundle::Bundle;
use claimsift_core::matching::Matcher;
use claimsift_core::{Classifier, Prevalence, Rules, Threshold};

use crate::claim_lists::{ListName, Lists};
use crate::files::{ClaimTableArgs, read_corrections};

/// The default model. It comes with the built-in claims, and lends its matcher to models that have none.
pub const TWEETS: &str = "tweets";

static BUILT_IN: [(&str, &[u8]); 2] = [
    (TWEETS, include_bytes!("../../www/models/tweets.claimsift")),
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

/// `None` for a built-in model.
pub fn path(model: &str) -> Option<&Path> {
    BUILT_IN.iter().all(|(name, _)| *name != model).then(|| Path::new(model))
}

pub fn load(model: &str) -> Result<Classifier> {
    Classifier::from_bytes(&bytes(model)?).with_context(|| model.to_owned())
}

/// Without its subject test, which would replace the answers that a student is to learn.
pub fn load_teacher(model: &str) -> Result<Classifier> {
    let load = |bytes: &[u8]| Classifier::new(Bundle { subject: None, ..Bundle::parse(bytes)? });
    load(&bytes(model)?).with_context(|| model.to_owned())
}

/// The matcher of the model that is `named`, else the classifier's own, else that of `tweets`.
pub fn choose_matcher(named: Option<&str>, classifier: &Classifier) -> Result<Arc<Matcher>> {
    if let (None, Some(own)) = (named, classifier.matcher()) {
        return Ok(own.clone());
    }
    let model = named.unwrap_or(TWEETS);
    load(model)?.matcher().cloned().with_context(|| {
        format!("{model} has no matcher; give --matcher a model that has one, as `claimsift inspect` shows")
    })
}

/// Which model to use, and how to adjust it.
#[derive(Debug, Clone, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ModelArgs {
    /// tweets, climate, or the path of a .claimsift file
    #[arg(long, short, default_value = TWEETS)]
    pub model: String,
    /// Fact-checked claims to match texts with: a table, a feed or an index; may be repeated
    /// [default: builtin with tweets, else none]
    #[arg(long, value_name = "FILE|builtin|none", value_hint = clap::ValueHint::FilePath)]
    pub claims: Vec<ListName>,
    /// The model that compares texts with claims and corrections [default: the model itself if it has a matcher,
    /// else tweets]
    #[arg(long, value_name = "MODEL")]
    pub matcher: Option<String>,
    /// A table of texts with their right labels: text, label, and optionally note and link
    #[arg(long, value_name = "FILE")]
    pub corrections: Option<PathBuf>,
    /// The share of your texts that you expect not to be benign, such as 0.01 [default: the model's own]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub prevalence: Option<f32>,
    /// The score from which a text is flagged, and below which it passes [default: the model's own cuts]
    #[arg(long, value_name = "SCORE", value_parser = threshold)]
    pub threshold: Option<Threshold>,
    /// Run the whole model on plainly ordinary texts too, whose scores are otherwise estimates; slower
    #[arg(long)]
    no_shortcut: bool,
    #[command(flatten)]
    claim_columns: ClaimTableArgs,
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
        let rules = self.rules(&classifier)?;
        Ok((classifier, rules))
    }

    /// The slow half of [`load`](Self::load): it encodes the corrections, and the claims that have no index.
    pub fn rules(&self, classifier: &Classifier) -> Result<Rules> {
        let mut rules = self.cuts()?;
        let lists = (!self.lists().is_empty()).then(|| self.read_lists()).transpose()?;
        let corrections = self
            .corrections
            .as_ref()
            .map(|path| read_corrections(path, classifier.manifest()))
            .transpose()?;
        if lists.is_none() && corrections.is_none() {
            return Ok(rules);
        }
        let matcher = self.matcher(classifier)?;
        if let Some(corrections) = corrections {
            rules.corrections = classifier.learn(corrections, Some(matcher.clone()))?.into();
        }
        if let Some(lists) = lists {
            rules.claims = Some(lists.into_list(&matcher)?.into());
        }
        Ok(rules)
    }

    /// The rules that come from no file: the threshold, the prevalence and whether to take the shortcut.
    pub fn cuts(&self) -> Result<Rules> {
        let prevalence = self.prevalence.map(Prevalence::new).transpose()?;
        Ok(Rules { threshold: self.threshold, prevalence, in_full: self.no_shortcut, ..Rules::default() })
    }

    pub fn read_lists(&self) -> Result<Lists> {
        Lists::read(self.lists(), &self.claim_columns)
    }

    /// `classifier` is that of `--model`. This loads a second model where the matcher is not its own.
    pub fn matcher(&self, classifier: &Classifier) -> Result<Arc<Matcher>> {
        choose_matcher(self.matcher.as_deref(), classifier)
    }

    /// The lists of claims that are in force.
    pub fn lists(&self) -> &[ListName] {
        match &self.claims[..] {
            [] if self.model == TWEETS => &[ListName::BuiltIn],
            names if names.iter().all(|name| *name == ListName::None) => &[],
            names => names,
        }
    }

    /// The files that [`load`](Self::load) reads, which no output may replace.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let bundles = self.matcher.iter().chain([&self.model]).filter_map(|model| path(model));
        bundles.chain(self.corrections.as_deref()).chain(self.claims.iter().filter_map(ListName::path))
    }
}
