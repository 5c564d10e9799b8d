//! Which label of an imported model needs no action. A guess is safe here, since it changes no label.

use anyhow::Result;
use claimsift_core::bundle::LabelId;

use crate::data::benign_label;
use crate::pretrained::FineTuned;
use crate::terminal;

/// Names that are likely to be benign, likeliest first, beyond those that `train` is sure of.
const LIKELY: [&str; 10] =
    ["safe", "normal", "clean", "ham", "ok", "none", "reliable", "neutral", "true", "positive"];

pub fn choose(model: &FineTuned, named: Option<&str>) -> Result<LabelId> {
    let labels = &model.labels;
    let benign = match named {
        Some(_) => benign_label(labels, named)?,
        None => benign_label(labels, model.benign.as_deref()).unwrap_or_else(|_| guess(labels)),
    };
    terminal::tell(format!(
        "of its labels {labels:?}, {:?} {}",
        labels[benign],
        match named {
            Some(_) => "is benign",
            None => "was chosen as benign, which needs no action; name another with --benign",
        }
    ));
    Ok(benign)
}

fn guess(labels: &[String]) -> LabelId {
    let names = Vec::from_iter(labels.iter().map(|label| label.to_lowercase()));
    let denies = |name: &String| {
        let first_word = name.split(|c: char| !c.is_alphabetic()).next();
        matches!(first_word, Some("no" | "non" | "not"))
    };
    let likely = || LIKELY.iter().find_map(|likely| names.iter().position(|name| name == likely));
    names.iter().position(denies).or_else(likely).unwrap_or(0)
}
