//! What an evaluation says about its model and its files.

use std::path::Path;

use super::Args;
use crate::claim_lists::ListName;
use crate::files::{LabelledFile, public_name};
use crate::models::ModelArgs;
use crate::report::Fact;

/// A bundle that lies in its run's folder goes by the run's name, since all of those are `model.claimsift`.
pub fn model_name(model: &str) -> String {
    let path = Path::new(model);
    let is_of_run = path.ends_with("model.claimsift") && path.with_file_name("recipe.toml").exists();
    public_name(&if is_of_run { path.with_file_name(".") } else { path.to_owned() })
}

pub fn facts(args: &Args, model: &ModelArgs) -> Vec<Fact> {
    let input = |file: &LabelledFile| {
        (file.to_string(), LabelledFile { path: public_name(&file.path).into(), ..file.clone() }.to_string())
    };
    let list = |list: &ListName| (list.to_string(), list.path().map_or(list.to_string(), public_name));
    let bundle = |name, model: &str| Fact::shown_as(name, model, model_name(model));
    let facts = [
        Some(bundle("model", &model.model)),
        Some(Fact::list("inputs", args.input.iter().map(input))),
        (!model.lists().is_empty()).then(|| Fact::list("claims", model.lists().iter().map(list))),
        model.matcher.as_deref().map(|matcher| bundle("matcher", matcher)),
        model
            .corrections
            .as_deref()
            .map(|path| Fact::shown_as("corrections", path.to_string_lossy(), public_name(path))),
        model.threshold.map(|threshold| Fact::new("threshold", as_typed(threshold.get()))),
        model.prevalence.map(|share| Fact::new("prevalence", as_typed(share))),
    ];
    facts.into_iter().flatten().collect()
}

/// Widening alone would turn 0.01 into 0.009999999776.
pub fn as_typed(share: f32) -> f64 {
    share.to_string().parse().unwrap_or(share.into())
}
