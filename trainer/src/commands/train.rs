use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::data::{Corpus, DataArgs, Teachers};
use crate::device::DeviceChoice;
use crate::energy::EnergyArgs;
use crate::files::output_folder;
use crate::recipe::RecipeArgs;
use crate::run::{self, Request};

const EXAMPLES: &str = "\
Examples:
  claimsift train --train labelled.csv --background ordinary.csv --out runs/mine
  claimsift train --train misinfo=false.csv --train nonmisinfo=other.csv --recipe weighted --out runs/weighted
  claimsift train --train labelled.csv --set schedule.epochs=2 --out runs/quick";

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
    #[command(flatten)]
    pub(super) data: DataArgs,
    #[command(flatten)]
    energy: EnergyArgs,
}

pub fn run(args: Args, teachers: Option<&Teachers>) -> Result<()> {
    let (recipe, device) = (args.recipe.resolve(&[])?, args.device.open()?);
    let corpus = Corpus::read(&args.data)?;
    let request = Request {
        folder: &args.out,
        recipe,
        seed: args.seed,
        corpus: &corpus,
        teachers,
        resume: args.resume,
    };
    run::train(request, &device, &args.energy)
}
