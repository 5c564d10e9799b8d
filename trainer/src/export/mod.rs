//! From a checkpoint's best weights to a bundle that is known to agree with them.

mod drift;
mod imported;
mod matcher;
mod quantise;
mod shortcut;
mod stored;
mod widen;

use std::sync::Arc;

use anyhow::{Context, Result};
use candle_core::Device;
use claimsift_core::backend::cpu::CpuEngine;
use claimsift_core::bundle::{Bundle, SeenTexts};
use claimsift_core::embedder::Embedder;
use claimsift_core::scoring::{Familiarity, Scorer, TextGroup};
use claimsift_core::text::TextKey;

use crate::data::{Example, OrdinaryPosts, sequences};
use crate::pretrained::Pretrained;
use crate::recipe::Precision;
use crate::terminal;
use crate::train::checkpoint::{Plan, Tensors};
use crate::train::engine::FloatEngine;
use crate::train::network::Network;
use crate::tuning::{CleanedTexts, EncodedText, Tuning};
pub use imported::{Imported, MIN_OF_A_SIDE, MIN_TEXTS, OwnTexts, import};
pub use stored::narrow_engine;
use stored::{GUIDING_TEXTS, Quantiser};

/// Training texts that the summary of familiar texts is made from.
const SUMMARISED_TEXTS: usize = 3000;

pub struct Exported {
    pub bytes: Vec<u8>,
    /// The share of validation texts whose label differs from the float model's.
    pub changed: f64,
    pub wide_layers: usize,
    /// Built-in harmless posts that nothing was fitted on.
    pub unseen_ordinary: Vec<Example>,
}

/// The trained network in full precision, with nothing left to learn.
pub fn float_network(
    plan: &Plan,
    pretrained: &Pretrained,
    weights: &Tensors,
    device: &Device,
) -> Result<Network> {
    let network = frozen_network(plan, &pretrained.with(weights), device)?;
    network.set_weights(weights)?;
    Ok(network)
}

/// Its head has yet to be given its weights.
fn frozen_network(plan: &Plan, trained: &Pretrained, device: &Device) -> Result<Network> {
    let mut recipe = plan.recipe.clone();
    (recipe.encoder.trained_layers, recipe.encoder.train_embeddings) = (0, false);
    recipe.optimiser.precision = Precision::F32;
    Network::new(trained, &recipe, &plan.data, plan.seed, device)
}

pub fn export(plan: &Plan, pretrained: &Pretrained, weights: &Tensors, device: &Device) -> Result<Exported> {
    let Plan { recipe, data, .. } = plan;
    let (trained, network) = (pretrained.with(weights), float_network(plan, pretrained, weights, device)?);
    let mut tuning = Tuning::new(plan, &trained, network.stored_head()?);
    let embedder = Embedder::new(&tuning.manifest, &trained.description.tokeniser)?;
    let validation = CleanedTexts::new(&embedder, &data.validation);
    let in_float = validation.encode(&FloatEngine::new(&network, None))?;
    tuning.calibrate(&in_float)?;
    tuning.set_thresholds(&in_float)?;
    let float_labels = tuning.labels(&in_float)?;

    let guides = evenly_spread(data.labelled(), GUIDING_TEXTS);
    let mut guides = sequences(&guides, &recipe.text, &trained.description.tokeniser()?)?;
    if let Some(matching) = &data.matching {
        guides.extend(matcher::guiding_pairs(&trained, matching, GUIDING_TEXTS / 2)?);
    }
    let quantiser = Quantiser::new(&trained, &guides, recipe.export.word_bits)?;
    // Among few texts, one near tie is no sign of damage.
    let limit = recipe.export.max_changed.max(1.0 / data.validation.len() as f64);
    let changed = |wide: &[usize]| {
        let labels = tuning.labels(&validation.encode(&CpuEngine::new(quantiser.stored(wide)?))?)?;
        Ok(labels.iter().zip(&float_labels).filter(|(a, b)| a != b).count() as f64 / labels.len() as f64)
    };
    let (wide, changed) = widen::widen(limit, || quantiser.damages(), changed).context(
        "no bundle was written, but the checkpoint is kept (`claimsift export --max-changed` sets another limit)",
    )?;

    let encoder = quantiser.stored(&wide)?;
    let (engine, known) = (CpuEngine::new(encoder.clone()), evenly_spread(data.labelled(), SUMMARISED_TEXTS));
    let (known, validation) = (CleanedTexts::new(&embedder, &known), validation.encode(&engine)?);
    tuning.calibrate(&validation)?;
    let ordinary = OrdinaryPosts::for_run(data);
    let wants_subject_test = recipe.verdict.subject_test == Some(true);
    if wants_subject_test && ordinary.cover_the_run {
        tuning.keep_to_subject(&ordinary, &validation, (&embedder, &engine))?;
    } else if wants_subject_test {
        terminal::warn(
            "claimsift has no ordinary posts in this language, so the model may flag harmless ones on other subjects unless it learns some from --background",
        );
    }
    tuning.scorer.familiarity =
        familiarity(&tuning.scorer, &known.encode(&engine)?, &validation, recipe.verdict.unfamiliar_share)?;
    tuning.set_thresholds(&validation)?.into_iter().for_each(terminal::warn);

    let parts =
        (Arc::new(Embedder::new(&tuning.manifest, &trained.description.tokeniser)?), Arc::new(engine));
    let matcher =
        data.matching.as_ref().map(|data| matcher::export_matcher(&trained, (data, &recipe.matcher), parts));
    let matcher = matcher.transpose()?;

    let Tuning { manifest, scorer: Scorer { head, ngrams, familiarity, subject, .. }, .. } = tuning;
    let seen = SeenTexts::new(data.train.iter().map(|example| TextKey::of(&example.text)));
    let tokeniser = &trained.description.tokeniser;
    let mut bundle = Bundle {
        manifest,
        tokeniser,
        encoder,
        head,
        ngrams,
        familiarity,
        subject,
        matcher,
        shortcut: None,
        seen,
    };
    bundle.shortcut = shortcut::export_shortcut(&bundle, data, &ordinary)?;
    Ok(Exported {
        bytes: bundle.to_bytes()?,
        changed,
        wide_layers: wide.len(),
        unseen_ordinary: ordinary.held_out,
    })
}

/// `count` of them, or all if there are fewer.
fn evenly_spread(examples: &[Example], count: usize) -> Vec<Example> {
    let count = count.min(examples.len());
    (0..count).map(|at| examples[at * examples.len() / count].clone()).collect()
}

/// Benign and suspect texts each have their own tail, since the suspect ones are often far more varied.
fn familiarity(
    scorer: &Scorer,
    known: &[EncodedText],
    held_out: &[EncodedText],
    share: f64,
) -> Result<Familiarity> {
    let vectors = |texts: &[EncodedText], is_benign: bool| -> Result<Vec<_>> {
        let chosen = texts.iter().filter(|text| (text.example.label == scorer.benign) == is_benign);
        chosen.map(|text| Ok(scorer.deciding_windows(&text.windows)?[0].0.vectors.clone())).collect()
    };
    let group = |is_benign| -> Result<_> {
        Ok(TextGroup { known: vectors(known, is_benign)?, held_out: vectors(held_out, is_benign)? })
    };
    Ok(Familiarity::fit(&[group(true)?, group(false)?], share as f32))
}
