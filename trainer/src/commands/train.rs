use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use candle_core::Device;
use claimsift_core::bundle::label_key;

use super::export::finish;
use crate::data::{Corpus, DataArgs, Teachers};
use crate::device::DeviceChoice;
use crate::energy::{EnergyArgs, Meter};
use crate::files::write_whole;
use crate::pretrained::Pretrained;
use crate::recipe::{Recipe, RecipeArgs};
use crate::terminal;
use crate::train::checkpoint::{Checkpoint, Plan};
use crate::train::network::{FrozenOutputs, Network};
use crate::train::{Trainer, interrupt, start};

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
    #[arg(long, value_name = "DIR")]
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
    let recipe = args.recipe.resolve(&[])?;
    let (device, checkpoint) = (args.device.open()?, Checkpoint::of(&args.out));
    let corpus = Corpus::read(&args.data)?;
    let corpus_digest = digest(&corpus, teachers)?;
    let meter = Meter::start(&args.energy);
    let (plan, pretrained) = if args.resume && checkpoint.exists() {
        let (plan, pretrained) = checkpoint.load_start()?;
        let same = [
            (plan.recipe == recipe, "recipe"),
            (plan.seed == args.seed, "seed"),
            (plan.corpus_digest == corpus_digest, "set of rows"),
        ];
        for (is_same, what) in same {
            ensure!(
                is_same,
                "the run in {} began with another {what}; repeat its command, or choose another --out",
                args.out.display()
            );
        }
        (plan, pretrained)
    } else {
        begin(&args, recipe, (&corpus, corpus_digest), teachers, &device)?
    };
    let data = &plan.data;
    terminal::tell(format!(
        "{} training and {} validation texts, on {}; the benign label is {:?}",
        data.train.len(),
        data.validation.len(),
        if device.is_cuda() { "CUDA" } else { "the CPU" },
        data.labels[data.benign]
    ));

    let mut state = checkpoint.load_state()?;
    let earlier = state.progress.energy.clone();
    // A run's texts are counted once, however often it is resumed.
    let texts = if state.progress.history.steps.is_empty() { data.train.len() } else { 0 };
    let network = Network::new(&pretrained, &plan.recipe, data, plan.seed, &device)?;
    let trainer = Trainer::new(&plan, &pretrained, &network, &mut FrozenOutputs::default())?;
    interrupt::deferred_during(|| {
        trainer.run(&mut state, |state| {
            state.progress.energy = earlier.clone() + meter.so_far(texts);
            checkpoint.save_state(state)
        })
    })?;
    drop(trainer);
    drop(network);
    finish(&args.out, &plan, &pretrained, &state, &device)
}

/// Checkpoints keep this, so the same inputs must give the same digest in every release.
fn digest(corpus: &Corpus, teachers: Option<&Teachers>) -> Result<String> {
    let first = teachers.map(|Teachers { models, unlabelled }| {
        (models[0].1.manifest(), Vec::from_iter(unlabelled.iter().flat_map(|file| &file.examples)))
    });
    let mut bytes = serde_json::to_vec(&(corpus, first))?;
    if let Some(Teachers { models, unlabelled }) = teachers.filter(|teachers| teachers.models.len() > 1) {
        let manifests = Vec::from_iter(models.iter().map(|(_, model)| model.manifest()));
        let readers = Vec::from_iter(unlabelled.iter().map(|file| file.teacher));
        bytes.extend(serde_json::to_vec(&(manifests, readers))?);
    }
    Ok(format!("{:032x}", xxhash_rust::xxh3::xxh3_128(&bytes)))
}

/// Prepares the texts and the encoder, and writes the start of the checkpoint.
fn begin(
    args: &Args,
    recipe: Recipe,
    (corpus, corpus_digest): (&Corpus, String),
    teachers: Option<&Teachers>,
    device: &Device,
) -> Result<(Plan, Pretrained)> {
    refuse_to_overwrite(&args.out)?;
    if args.resume {
        terminal::warn(format!("{} has no checkpoint, so the run starts afresh", args.out.display()));
    }
    Network::check(&recipe, corpus.labels.len())?;
    for name in recipe
        .labels
        .keys()
        .filter(|name| corpus.labels.iter().all(|label| label_key(label) != label_key(name)))
    {
        terminal::warn(format!("the recipe describes a label {name:?} that no row has"));
    }
    let checkpoint = Checkpoint::of(&args.out);
    let encoder = start::load_encoder(&recipe)?;
    std::fs::create_dir_all(checkpoint.folder())
        .with_context(|| format!("cannot create {}", args.out.display()))?;
    let mut data = corpus.dataset(
        &recipe,
        args.seed,
        teachers,
        device,
        &checkpoint.folder().join("translations.jsonl"),
    )?;
    if let Some(teachers) = teachers {
        teachers.teach(&mut data, &recipe, args.seed)?;
    }
    let pretrained = start::fit_vocabulary(encoder, &recipe, &data)?;
    let plan = Plan { recipe, seed: args.seed, corpus_digest, data };

    checkpoint.save_start(&plan, &pretrained)?;
    write_whole(&args.out.join("recipe.toml"), plan.recipe.to_toml()?.as_bytes())?;
    Ok((plan, pretrained))
}

fn refuse_to_overwrite(out: &Path) -> Result<()> {
    let checkpoint = Checkpoint::of(out);
    // A run that failed before it learned anything leaves only its recipe, which may be replaced.
    let ours = ["model.claimsift", "report.html", "metrics.json"]
        .into_iter()
        .chain((!checkpoint.exists()).then_some("recipe.toml"));
    ensure!(
        !checkpoint.has_progress() && !ours.into_iter().any(|name| out.join(name).exists()),
        "{} already holds a run; go on with it by --resume, or choose another --out",
        out.display()
    );
    Ok(())
}
