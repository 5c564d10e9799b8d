//! The start of a run: a new plan, or the checkpoint's if it is for the same request.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use candle_core::Device;
use claimsift_core::bundle::label_key;
use claimsift_core::matching::pair;
use claimsift_core::text::Normaliser;

use super::digest::corpus_digest;
use super::vectors;
use crate::data::matching::MatchingCorpus;
use crate::data::{Corpus, Teachers};
use crate::files::write_whole;
use crate::pretrained::Pretrained;
use crate::recipe::Recipe;
use crate::terminal;
use crate::train::checkpoint::{Checkpoint, Plan};
use crate::train::network::{EMBEDDING_HEAD, Network};
use crate::train::start;

/// What the user asked to have trained.
pub struct Request<'a> {
    pub folder: &'a Path,
    pub recipe: Recipe,
    pub seed: u64,
    pub corpus: &'a Corpus,
    pub matching: Option<&'a MatchingCorpus>,
    pub teachers: Option<&'a Teachers>,
    /// The folder of a finished run, whose encoder stands in for the recipe's.
    pub start: Option<&'a Path>,
    /// Go on from the folder's checkpoint, if it has one.
    pub resume: bool,
}

pub(super) fn begin_or_resume(request: Request, device: &Device) -> Result<(Plan, Pretrained)> {
    if request.resume && Checkpoint::of(request.folder).exists() {
        resume(&request)
    } else {
        begin(request, device)
    }
}

pub(super) fn resume(request: &Request) -> Result<(Plan, Pretrained)> {
    let (mut plan, pretrained) = Checkpoint::of(request.folder).load_start()?;
    // A run that began before this setting existed takes it from the request: it has no part in training.
    plan.recipe.verdict.subject_test =
        plan.recipe.verdict.subject_test.or(request.recipe.verdict.subject_test);
    let same = [
        (plan.recipe == request.recipe, "recipe"),
        (plan.seed == request.seed, "seed"),
        (plan.data.group_column() == request.corpus.group_column.as_deref(), "--group-column"),
        (plan.corpus_digest == corpus_digest(request)?, "set of rows"),
    ];
    for (is_same, what) in same {
        ensure!(
            is_same,
            "the run in {} began with another {what}; repeat its command, or choose another --out",
            request.folder.display()
        );
    }
    Ok((plan, pretrained))
}

/// Prepares the texts and the encoder, and writes the start of the checkpoint.
fn begin(request: Request, device: &Device) -> Result<(Plan, Pretrained)> {
    let corpus_digest = corpus_digest(&request)?;
    let Request { folder, recipe, seed, corpus, matching, teachers, start, resume } = request;
    refuse_to_overwrite(folder)?;
    if resume {
        terminal::warn(format!("{} has no checkpoint, so the run starts afresh", folder.display()));
    }
    Network::check(&recipe, corpus.labels.len(), matching.is_some())?;
    for name in recipe
        .labels
        .keys()
        .filter(|name| corpus.labels.iter().all(|label| label_key(label) != label_key(name)))
    {
        terminal::warn(format!("the recipe describes a label {name:?} that no row has"));
    }
    let checkpoint = Checkpoint::of(folder);
    let encoder = start.map_or_else(|| start::load_encoder(&recipe), start::trained_encoder)?;
    std::fs::create_dir_all(checkpoint.folder())
        .with_context(|| format!("cannot create {}", folder.display()))?;
    let journal = checkpoint.folder().join("translations.jsonl");
    let mut data = corpus.dataset(&recipe, seed, teachers, device, &journal)?;
    if let Some(teachers) = teachers {
        teachers.teach(&mut data, &recipe, seed)?;
    }
    if let Some(matching) = matching {
        ensure!(
            recipe.text == Normaliser::default()
                && data.train.iter().all(|example| example.context.is_none()),
            "a run with pairs needs the default [text] settings and no context; train the matcher on its own"
        );
        let draft = matching.draft(&recipe.matcher, corpus.background_texts(), seed)?;
        data.matching = Some(vectors::teach(draft, &recipe)?);
    }
    let mut pretrained =
        if start.is_some() { encoder } else { start::fit_vocabulary(encoder, &recipe, &data)? };
    let has_heads = pretrained.tensors.contains_key(&format!("head.{EMBEDDING_HEAD}.weight"));
    if let Some(matching) = data.matching.as_ref().filter(|_| !has_heads) {
        pretrained.add_segments(pair::SEGMENTS)?;
        vectors::fit_embedding_head(&mut pretrained, matching)?;
    }
    let plan = Plan { recipe, seed, corpus_digest, data };

    checkpoint.save_start(&plan, &pretrained)?;
    write_whole(&folder.join("recipe.toml"), plan.recipe.to_toml()?.as_bytes())?;
    Ok((plan, pretrained))
}

pub(super) fn refuse_to_overwrite(folder: &Path) -> Result<()> {
    let checkpoint = Checkpoint::of(folder);
    // A run that failed before it learned anything leaves only its recipe, which may be replaced.
    let ours = ["model.claimsift", "report.html", "metrics.json"]
        .into_iter()
        .chain((!checkpoint.exists()).then_some("recipe.toml"));
    ensure!(
        !checkpoint.has_progress() && !ours.into_iter().any(|name| folder.join(name).exists()),
        "{} already holds a run; go on with it by --resume, or choose another --out",
        folder.display()
    );
    Ok(())
}
