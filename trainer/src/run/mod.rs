//! A whole run and its folder: from the user's rows to a checkpoint, and from that to a bundle and reports.

mod begin;
mod digest;
mod finish;
mod lock;
mod scores;
mod stages;
mod transformers;
mod trial;
mod vectors;

use std::path::Path;

use anyhow::{Result, ensure};
use candle_core::Device;

use crate::data::matching::MatchingData;
use crate::energy::{EnergyArgs, Meter};
use crate::files::{clear_stale_drafts, refuse_to_replace};
use crate::pretrained::Pretrained;
use crate::terminal;
use crate::train::checkpoint::{Checkpoint, Plan, State};
use crate::train::network::{FrozenOutputs, Network};
use crate::train::{Trainer, interrupt};
use begin::{Request, begin_or_resume};
use finish::{finish, write_bundle};
pub use lock::FolderLock;
pub use stages::{Stage, Stages};
pub use transformers::export_transformers;
pub use trial::SharedEncoder;

/// Whether the folder already holds this very run, trained to its end and exported.
fn is_done(request: &Request) -> Result<bool> {
    let checkpoint = Checkpoint::of(request.folder);
    if !(request.resume && checkpoint.exists() && request.folder.join("model.claimsift").exists()) {
        return Ok(false);
    }
    Ok(begin::resume(request)?.0.recipe.schedule.is_finished(&checkpoint.load_state()?.progress.history))
}

/// Trains to the end, and writes the bundle and the reports.
fn train(request: Request, device: &Device, energy: &EnergyArgs) -> Result<()> {
    let (folder, checkpoint) = (request.folder, Checkpoint::of(request.folder));
    let _training = FolderLock::for_training(folder)?;
    clear_stale_drafts(checkpoint.folder());
    let meter = Meter::start(energy);
    let (plan, pretrained) = begin_or_resume(request, device)?;
    let data = &plan.data;
    terminal::tell(format!(
        "{} training and {} validation texts, on {}; the benign label is {:?}",
        data.train.len(),
        data.validation.len(),
        if device.is_cuda() { "CUDA" } else { "the CPU" },
        data.labels[data.benign]
    ));
    data.split.iter().for_each(terminal::tell);

    if let Some(MatchingData { pairs, triples, texts, .. }) = &data.matching {
        let [pairs, triples, texts] = [pairs.len(), triples.len(), texts.len()];
        terminal::tell(format!(
            "its matcher learns from {pairs} pairs, {triples} triples and the vectors of {texts} texts"
        ));
    }

    let mut state = checkpoint.load_state()?;
    let earlier = state.progress.energy.clone();
    // A run's texts are counted once, however often it is resumed.
    let texts = if state.progress.history.steps.is_empty() { data.train.len() } else { 0 };
    let network = Network::new(&pretrained, &plan.recipe, data, plan.seed, device)?;
    let trainer = Trainer::new(&plan, &pretrained, &network, &mut FrozenOutputs::default())?;
    interrupt::deferred_during(|| {
        trainer.run(&mut state, |state| {
            state.progress.energy = earlier.clone() + meter.so_far(texts);
            checkpoint.save_state(state)
        })
    })?;
    drop(trainer);
    drop(network);
    let _results = FolderLock::for_results(folder)?;
    finish(folder, &plan, &pretrained, &state, device)
}

/// Writes the best epoch so far: the bundle alone to `output`, or else with the reports into the run's folder.
pub fn export(folder: &Path, output: Option<&Path>, max_changed: Option<f64>, device: &Device) -> Result<()> {
    let checkpoint = Checkpoint::of(folder);
    let rewrites_results = output.is_none() && checkpoint.exists();
    let _results = rewrites_results.then(|| FolderLock::for_results(folder)).transpose()?;
    let (plan, pretrained, state) = load(folder, max_changed)?;
    output.iter().try_for_each(|path| refuse_to_replace(path, checkpoint.files()))?;
    match output {
        Some(path) => write_bundle(path, &plan, &pretrained, &state, device).map(drop),
        None => finish(folder, &plan, &pretrained, &state, device),
    }
}

/// A run's checkpoint, with `max_changed` in place of its recipe's.
fn load(folder: &Path, max_changed: Option<f64>) -> Result<(Plan, Pretrained, State)> {
    let checkpoint = Checkpoint::of(folder);
    ensure!(
        checkpoint.exists(),
        "{} has no checkpoint; give the folder that `train --out` made",
        folder.display()
    );
    // A new run may replace a start that has no state yet, but never one that has. Read in this order,
    // the two belong together without a lock.
    let state = checkpoint.load_state()?;
    let (mut plan, pretrained) = checkpoint.load_start()?;
    plan.recipe.export.max_changed = max_changed.unwrap_or(plan.recipe.export.max_changed);
    Ok((plan, pretrained, state))
}
