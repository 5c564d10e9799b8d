//! The models to score: `--model` may be repeated, and the other options then hold for each.

use std::collections::BTreeSet;

use anyhow::Result;
use claimsift_core::Classifier;
use claimsift_core::bundle::{Manifest, label_key};
use clap::{ArgAction, ArgMatches, Command, FromArgMatches};

use crate::models::{self, ModelArgs};
use crate::report::MAX_MODELS;
use crate::usage::Usage;

const OPTION: &str = "model";
const HELP: &str = "tweets, climate, or the path of a .claimsift file; repeat it to compare models";

/// At least one.
pub struct SeveralModelArgs(pub Vec<ModelArgs>);

impl clap::Args for SeveralModelArgs {
    fn augment_args(command: Command) -> Command {
        ModelArgs::augment_args(command).mut_arg(OPTION, |option| option.action(ArgAction::Append).help(HELP))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SeveralModelArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let with_model = |name: &String| {
            let mut args = ModelArgs::from_arg_matches(matches)?;
            args.model.clone_from(name);
            Ok(args)
        };
        matches.get_many(OPTION).into_iter().flatten().map(with_model).collect::<Result<_, _>>().map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|args| *self = args)
    }
}

impl SeveralModelArgs {
    /// Refuses models whose scores would not mean the same.
    pub fn load(&self) -> Result<Vec<Classifier>> {
        if self.0.len() > MAX_MODELS {
            return Err(Usage::error(format!("at most {MAX_MODELS} models can be compared at once")));
        }
        let classifiers = self.0.iter().map(|args| models::load(&args.model)).collect::<Result<Vec<_>>>()?;
        let task = |at: usize| {
            let Manifest { labels, benign, .. } = classifiers[at].manifest();
            (
                BTreeSet::from_iter(labels.iter().map(|label| label_key(&label.name))),
                label_key(&labels[*benign].name),
            )
        };
        let describe = |at: usize| {
            format!("{} has {:?}, of which {:?} is benign", self.0[at].model, task(at).0, task(at).1)
        };
        match (1..classifiers.len()).find(|&at| task(at) != task(0)) {
            Some(at) => Err(Usage::error(format!(
                "only models with the same labels can be compared: {}, and {}",
                describe(0),
                describe(at)
            ))),
            None => Ok(classifiers),
        }
    }
}
