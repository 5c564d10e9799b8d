//! The end of a run: its bundle, and the reports on that bundle.

use std::path::Path;

use anyhow::{Context, Result};
use candle_core::Device;
use claimsift_core::Classifier;

use super::scores::BundleScores;
use crate::export::{Exported, export};
use crate::files::{public_name, write_standard_output, write_whole};
use crate::pretrained::Pretrained;
use crate::recipe::Recipe;
use crate::report::tables::percent;
use crate::report::{Fact, Run, write_run};
use crate::terminal;
use crate::train::checkpoint::{Plan, State};
use crate::tuning::baselines;

const FEW_TEXTS: usize = 100;

/// `-` is standard output.
pub(super) fn write_bundle(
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
    let name = if path == "-" {
        write_standard_output(&exported.bytes)?;
        "the bundle to standard output".to_owned()
    } else {
        write_whole(path, &exported.bytes)?;
        path.display().to_string()
    };
    terminal::tell(format!(
        "wrote {name} ({:.1} MiB); it gives the float model's label on {:.1}% of the validation texts, with {} layers kept wide",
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
    let scores = BundleScores::measure(&classifier, &plan.data.validation, &exported.unseen_ordinary)?;
    let facts = [
        Fact::new("run", public_name(folder)),
        Fact::new("training_texts", plan.data.train.len()),
        Fact::new("validation_texts", plan.data.validation.len()),
        Fact::new("seed", plan.seed),
        Fact::new("device", if device.is_cuda() { "cuda" } else { "cpu" }),
        Fact::shown_as("labels_changed_by_quantising", exported.changed, percent(exported.changed)),
        Fact::new("wide_layers", exported.wide_layers),
    ];
    let run = Run {
        manifest: classifier.manifest(),
        history: &state.progress.history,
        settings: &without_folders(plan.recipe.clone()).to_toml()?,
        validation: &scores.validation,
        split: plan.data.split.as_ref(),
        baselines: &baselines(&plan.recipe, &plan.data),
        energy: &state.progress.energy,
        facts: &facts,
    };
    write_run(folder, &run)?;
    terminal::tell(format!("wrote {}\nenergy: {}", folder.join("report.html").display(), run.energy));
    scores.tell();
    Ok(())
}

/// For the reports, which people pass on: a model on disk goes by its own name. `recipe.toml` keeps its path.
fn without_folders(mut recipe: Recipe) -> Recipe {
    let Recipe { encoder, data, matcher, .. } = &mut recipe;
    for name in data.translators.iter_mut().chain(&mut matcher.teachers).chain([&mut encoder.model]) {
        // A matcher's teacher may have a language before it.
        let starts = [0, name.find('=').map_or(0, |at| at + 1)];
        let is_on_disk =
            |start: &usize| Path::new(&name[*start..]).is_absolute() || Path::new(&name[*start..]).is_dir();
        if let Some(start) = starts.into_iter().find(is_on_disk) {
            name.replace_range(start.., &public_name(Path::new(&name[start..])));
        }
    }
    recipe
}
