//! `claimsift ablate`: a grid of settings, each trained from several seeds, or cross-validated by group.

mod grid;
mod summary;
mod trials;

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::data::{Corpus, DataArgs, Example};
use crate::device::DeviceChoice;
use crate::files::{LabelledFile, output_folder, write_whole};
use crate::hub::Source;
use crate::recipe::RecipeArgs;
use crate::run::{FolderLock, SharedEncoder};
use crate::terminal;
use crate::train::network::Network;
use crate::usage::Usage;
use summary::case_name;
use trials::Trials;

const SEEDS: u64 = 5;
const FOLDS: usize = 5;

const EXAMPLES: &str = "\
Examples:
  claimsift ablate --train labelled.csv --group-column event
  claimsift ablate --train labelled.csv --vary optimiser.learning_rate=5e-5,1e-4 --vary schedule.epochs=2,4
  claimsift ablate --recipe contrastive --train labelled.csv --test held_out.csv --out runs/losses \\
      --vary loss.contrastive:loss.classification=0:1,1:0,0.5:0.5,1:1";

/// Compare settings over several seeds, or cross-validate them by group
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The values to try for one key, or for keys joined by colons. May repeat, for a grid
    #[arg(long, value_name = "KEY=A,B")]
    vary: Vec<grid::Axis>,
    /// How many seeds, from 0, each case is trained from [default: 5, or 1 with --group-column]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    seeds: Option<u64>,
    /// How many parts the groups of --group-column are dealt into, each of which is held out once [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=100))]
    folds: Option<u8>,
    /// Also score each run on this labelled file
    #[arg(long, value_name = "[LABEL=]FILE")]
    test: Option<LabelledFile>,
    /// A folder for ablation.json, which has every seed's scores and is updated after each case
    #[arg(long, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(output_folder))]
    out: Option<PathBuf>,
    #[arg(long, default_value = "auto")]
    device: DeviceChoice,
    #[command(flatten)]
    recipe: RecipeArgs,
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(mut args: Args) -> Result<()> {
    let files = args.recipe.files(!args.data.train.is_empty())?;
    args.data = args.data.with_files(&files);
    if args.data.train.is_empty() {
        return Err(Usage::error("there is nothing to train on; give --train"));
    }
    if files.start.is_some() || !files.teachers.is_empty() || !files.pairs.is_empty() {
        return Err(Usage::error("ablate cannot compare a recipe that has a start, teachers or pairs"));
    }
    if args.folds.is_some() && args.data.group_column.is_none() {
        return Err(Usage::error("--folds needs --group-column, whose groups it deals out"));
    }
    let settings = grid::cases(&args.vary).map_err(Usage::error)?;
    let recipes = settings.iter().map(|case| args.recipe.resolve(case)).collect::<Result<Vec<_>>>()?;
    let (device, corpus) = (args.device.open()?, Corpus::read(&args.data)?);
    let test = args.test.as_ref().map(|file| corpus.read_test(file, &args.data.table)).transpose()?;
    recipes.iter().try_for_each(|recipe| Network::check(recipe, corpus.labels.len(), false))?;
    for encoder in BTreeSet::from_iter(recipes.iter().map(|recipe| &recipe.encoder.model)) {
        Source::new(encoder)?.file("config.json")?;
    }
    warn_of_overlap(&corpus, test.as_deref().unwrap_or_default());
    let count = args.folds.map_or(FOLDS, usize::from);
    let folds = corpus.group_column.is_some().then(|| corpus.folds(count)).transpose()?;
    let seeds = args.seeds.unwrap_or(if folds.is_some() { 1 } else { SEEDS });
    let scratch = tempfile::tempdir()?;
    let folder = args.out.as_deref().unwrap_or(scratch.path());
    let _lock = FolderLock::for_training(folder)?;
    let results = folder.join("ablation.json");
    ensure!(!results.exists(), "{} exists; choose another --out", results.display());

    let journal = scratch.path().join("translations.jsonl");
    let trials = Trials { corpus: &corpus, test: test.as_deref(), seeds, device: &device, journal: &journal };
    let (mut cases, mut shared) = (Vec::new(), None::<SharedEncoder>);
    for (settings, recipe) in settings.into_iter().zip(&recipes) {
        let mut encoder = match shared.take().filter(|shared| shared.serves(recipe)) {
            Some(shared) => shared,
            None => SharedEncoder::load(recipe)?,
        };
        let title = format!("case {} of {} ({})", cases.len() + 1, recipes.len(), case_name(&settings));
        cases.push(match &folds {
            Some(folds) => trials.cross_validate(settings, recipe, folds, &mut encoder, &title)?,
            None => trials.repeat(settings, recipe, &mut encoder, &title)?,
        });
        print!("{}", summary::markdown_for_last(&cases));
        write_whole(&results, &serde_json::to_vec_pretty(&cases)?)?;
        shared = Some(encoder);
    }
    Ok(())
}

fn warn_of_overlap(corpus: &Corpus, test: &[Example]) {
    let overlaps = [
        (corpus.count_copies(test), "are in the training files"),
        (corpus.count_in_own_groups(test), "share their group with training texts"),
    ];
    for (count, overlap) in overlaps.into_iter().filter(|(count, _)| *count > 0) {
        terminal::warn(format!("{count} test texts {overlap}, so the test scores are too good"));
    }
}
