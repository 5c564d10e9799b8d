//! Which label needs no action. It is never guessed from frequency, which could invert every flag.

use anyhow::Result;
use claimsift_core::bundle::{LabelId, label_key};

use crate::usage::Usage;

/// Compared by their letters alone. `true`, `0` and `negative` are absent, since they cut both ways.
const USUAL: [&str; 10] = [
    "nonmisinfo",
    "notmisinfo",
    "nonmisinformation",
    "notmisinformation",
    "real",
    "notrelevant",
    "benign",
    "harmless",
    "genuine",
    "notfake",
];

pub fn benign_label(labels: &[String], named: Option<&str>) -> Result<LabelId> {
    let matches = |label: &String| match named {
        Some(name) => label_key(name) == label_key(label),
        None => USUAL.contains(&label.to_lowercase().replace(|c: char| !c.is_alphabetic(), "").as_str()),
    };
    match (&(0..labels.len()).filter(|&id| matches(&labels[id])).collect::<Vec<_>>()[..], named) {
        ([only], _) => Ok(*only),
        (_, Some(name)) => Err(Usage::error(format!("--benign {name:?} is not among the labels {labels:?}"))),
        (_, None) => Err(Usage::error(format!(
            "which of the labels {labels:?} needs no action? Name it with --benign, and merge any stray spelling \
             with --label-map"
        ))),
    }
}
