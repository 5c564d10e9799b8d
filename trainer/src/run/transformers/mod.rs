//! A run's float network as a folder for Python's transformers, with what leaving the bundle costs.

mod card;
mod cost;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use candle_core::Device;
use claimsift_core::Classifier;

use super::load;
use crate::export::{export, float_network};
use crate::files::WholeFile;
use crate::pretrained::Published;
use crate::terminal;
use card::Card;
use cost::Cost;

const README: &str = "README.md";

/// Adds its files to `output`, and replaces none.
pub fn export_transformers(
    run: &Path,
    output: &Path,
    max_changed: Option<f64>,
    device: &Device,
) -> Result<()> {
    let paths = Vec::from_iter(Published::FILES.iter().chain([&README]).map(|name| output.join(name)));
    let refuse_to_replace = || {
        paths.iter().try_for_each(|path| {
            let is_free = path.symlink_metadata().is_err();
            ensure!(is_free, "{} exists already; move it away, or choose another --output", path.display());
            Ok(())
        })
    };
    ensure!(!output.is_file(), "{} is a file, and this format needs a folder", output.display());
    refuse_to_replace()?;
    let (plan, pretrained, state) = load(run, max_changed)?;
    let history = &state.progress.history;
    let epoch =
        history.best_epoch.context("the run has not finished an epoch; go on with `train --resume`")?;

    let (trained, network) =
        (pretrained.with(&state.best), float_network(&plan, &pretrained, &state.best, device)?);
    let published = Published::new(&trained, &network.stored_head()?, &plan.data.labels, plan.data.benign)
        .context("cannot export this run for transformers")?;
    terminal::tell(format!("comparing the weights of epoch {epoch} with their bundle"));
    let finished =
        std::fs::read(run.join("model.claimsift")).ok().filter(|_| plan.recipe.schedule.is_finished(history));
    let bundle =
        finished.map_or_else(|| export(&plan, &pretrained, &state.best, device).map(|new| new.bytes), Ok)?;
    let bundle = Classifier::from_bytes(&bundle)?;
    let cost = Cost::measure(&plan, &trained.description.tokeniser()?, &network, &bundle)?;
    let card = Card { recipe: &plan.recipe, model: bundle.manifest(), published: &published, cost: &cost };

    refuse_to_replace()?;
    std::fs::create_dir_all(output).with_context(|| format!("cannot create {}", output.display()))?;
    let readme = card.readme().into_bytes();
    let draft = |(path, bytes): (&PathBuf, &Vec<u8>)| {
        let mut file = WholeFile::create(path)?;
        file.append(bytes).map(|()| file)
    };
    let drafts = paths.iter().zip(published.files.iter().chain([&readme])).map(draft);
    drafts.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(WholeFile::finish)?;
    terminal::tell(format!(
        "wrote {}: the float network, for {}\n\n{}",
        output.display(),
        published.class,
        card.what_stays_behind()
    ));
    Ok(())
}
