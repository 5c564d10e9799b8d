use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use candle_core::Device;
use claimsift_core::{Classifier, LabelOptions};
use serde_json::json;

use crate::data::Example;
use crate::device::DeviceChoice;
use crate::export::{Exported, export};
use crate::files::{refuse_to_replace, write_whole};
use crate::pretrained::Pretrained;
use crate::report::{Judged, Run, write_run};
use crate::terminal;
use crate::train::checkpoint::{Checkpoint, Plan, State};
use crate::tuning::baselines;

const FEW_TEXTS: usize = 100;

/// Write a bundle from the best epoch in a run's checkpoint
#[derive(clap::Args)]
#[command(after_help = "Example:\n  claimsift export runs/mine --output mine.claimsift")]
pub struct Args {
    /// The folder that `train --out` made
    #[arg(value_name = "DIR")]
    run: PathBuf,
    /// Write just the bundle, here [default: the bundle and the reports, in DIR]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The share of validation labels that quantising may change [default: the recipe's]
    #[arg(long, value_name = "SHARE", value_parser = crate::models::share)]
    max_changed: Option<f32>,
    #[arg(long, default_value = "auto")]
    device: DeviceChoice,
}

pub fn run(args: Args) -> Result<()> {
    let (device, checkpoint) = (args.device.open()?, Checkpoint::of(&args.run));
    let ((mut plan, pretrained), state) = (checkpoint.load_start()?, checkpoint.load_state()?);
    plan.recipe.export.max_changed = args.max_changed.map_or(plan.recipe.export.max_changed, f64::from);
    args.output.iter().try_for_each(|path| refuse_to_replace(path, checkpoint.files()))?;
    match args.output {
        Some(path) => write_bundle(&path, &plan, &pretrained, &state, &device).map(drop),
        None => finish(&args.run, &plan, &pretrained, &state, &device),
    }
}

fn write_bundle(
    path: &Path,
    plan: &Plan,
    pretrained: &Pretrained,
    state: &State,
    device: &Device,
) -> Result<(Exported, Classifier)> {
    let epoch = state
        .progress
        .history
        .best_epoch
        .context("the run has not finished an epoch; go on with `train --resume`")?;
    terminal::tell(format!("quantising the weights of epoch {epoch}"));
    let exported = export(plan, pretrained, &state.best, device)?;
    let classifier = Classifier::from_bytes(&exported.bytes)?;
    write_whole(path, &exported.bytes)?;
    terminal::tell(format!(
        "wrote {} ({:.1} MiB); it gives the float model's label on {:.1}% of the validation texts, with {} layers kept wide",
        path.display(),
        exported.bytes.len() as f64 / f64::from(1 << 20),
        100.0 * (1.0 - exported.changed),
        exported.wide_layers
    ));
    if classifier.manifest().thresholds.flag >= 1.0 {
        terminal::warn(
            "the model will flag nothing, since no score was right often enough on the validation texts",
        );
    }
    if plan.data.validation.len() < FEW_TEXTS {
        terminal::warn(format!(
            "with under {FEW_TEXTS} validation texts, the scores and thresholds are rough"
        ));
    }
    Ok((exported, classifier))
}

/// Writes a run's bundle, and the reports on that bundle.
pub(super) fn finish(
    folder: &Path,
    plan: &Plan,
    pretrained: &Pretrained,
    state: &State,
    device: &Device,
) -> Result<()> {
    let (exported, classifier) =
        write_bundle(&folder.join("model.claimsift"), plan, pretrained, state, device)?;
    let examples = &plan.data.validation;
    let verdicts =
        classifier.label(&examples.iter().map(Example::post).collect::<Vec<_>>(), LabelOptions::default())?;
    let judged = |(example, verdict): (&Example, _)| Judged {
        text: example.text.clone(),
        truth: example.label,
        verdict,
    };
    let facts = [
        ("training_texts", json!(plan.data.train.len())),
        ("validation_texts", json!(examples.len())),
        ("seed", json!(plan.seed)),
        ("device", json!(if device.is_cuda() { "cuda" } else { "cpu" })),
        ("labels_changed_by_quantising", json!(exported.changed)),
        ("wide_layers", json!(exported.wide_layers)),
    ];
    let run = Run {
        manifest: classifier.manifest(),
        history: &state.progress.history,
        settings: &plan.recipe.to_toml()?,
        validation: &examples.iter().zip(verdicts).map(judged).collect::<Vec<_>>(),
        baselines: &baselines(&plan.recipe, &plan.data),
        energy: &state.progress.energy,
        facts: &facts.map(|(name, value)| (name.to_owned(), value)),
    };
    write_run(folder, &run)?;
    terminal::tell(format!("wrote {}\nenergy: {}", folder.join("report.html").display(), run.energy));
    Ok(())
}
