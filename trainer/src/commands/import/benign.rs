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
    // `not_toxic` is benign, and `not_safe` is not.
    let denies_harm = |name: &String| {
        let (first, rest) = name.split_once(|c: char| !c.is_alphabetic()).unwrap_or((name, ""));
        matches!(first, "no" | "non" | "not") && !LIKELY.contains(&rest)
    };
    let likely = || LIKELY.iter().find_map(|likely| names.iter().position(|name| name == likely));
    names.iter().position(denies_harm).or_else(likely).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_denial_is_benign_only_if_what_it_denies_is_not() {
        for labels in [["toxic", "non-toxic"], ["not_safe", "safe"], ["Not True", "True"], ["yes", "no"]] {
            assert_eq!(super::guess(&labels.map(String::from)), 1, "{labels:?}");
        }
    }
}
