use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::data::{DataArgs, Teachers};
use crate::device::DeviceChoice;
use crate::energy::EnergyArgs;
use crate::files::output_folder;
use crate::recipe::{PairFiles, RecipeArgs, RecipeFiles};
use crate::run::{Stage, Stages};

const EXAMPLES: &str = "\
Examples:
  claimsift train --train labelled.csv --background ordinary.csv --out runs/mine
  claimsift train --train misinfo=false.csv --train nonmisinfo=other.csv --recipe weighted --out runs/weighted
  claimsift train --train labelled.csv --group-column event --out runs/by-event
  claimsift train --train labelled.csv --set schedule.epochs=2 --out runs/quick
  claimsift train --pairs pairs.csv --background ordinary.csv --out runs/matcher";

/// Train a model on labelled files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder for the model, its report and its checkpoint
    #[arg(long, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(output_folder))]
    out: PathBuf,
    #[command(flatten)]
    recipe: RecipeArgs,
    #[arg(long, default_value = "auto")]
    device: DeviceChoice,
    /// The same seed, files and machine give the same model
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Go on from the checkpoint in DIR
    #[arg(long)]
    resume: bool,
    /// Train a matcher too, on a table of text, claim and stance. May repeat
    #[arg(long, value_name = "FILE")]
    pairs: Vec<PathBuf>,
    /// Unlabelled texts, whose vectors the matcher learns from its teachers. May repeat
    #[arg(long, value_name = "FILE")]
    texts: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) data: DataArgs,
    #[command(flatten)]
    energy: EnergyArgs,
}

impl Args {
    fn recipe_files(&self) -> Result<RecipeFiles> {
        self.recipe.files(!self.data.train.is_empty() || !self.pairs.is_empty())
    }

    pub(super) fn group_column(&self) -> Result<Option<String>> {
        Ok(self.data.group_column.clone().or(self.recipe_files()?.group_column))
    }
}

pub fn run(args: Args, teachers: Option<Teachers>) -> Result<()> {
    let (recipe, device) = (args.recipe.resolve(&[])?, args.device.open()?);
    let mut files = args.recipe_files()?;
    files
        .pairs
        .extend((!args.pairs.is_empty()).then(|| PairFiles { posts: args.pairs, ..PairFiles::default() }));
    files.texts.extend(args.texts);
    let stages = Stages {
        data_folder: args.recipe.data_folder.as_deref(),
        seed: args.seed,
        resume: args.resume,
        device: &device,
        energy: &args.energy,
    };
    stages.train(Stage { folder: args.out, recipe, files, data: args.data, teachers })
}
