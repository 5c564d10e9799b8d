//! From a classifier that was trained elsewhere to a bundle that gives its labels.
//!
//! Nothing that could change a label is fitted: no n-gram term, calibration, cut on the label or subject test.

use anyhow::{Context, Result};
use candle_core::Device;
use claimsift_core::backend::cpu::CpuEngine;
use claimsift_core::bundle::{About, Bundle, LabelId, SeenTexts, Thresholds};
use claimsift_core::embedder::Embedder;
use claimsift_core::scoring::Scorer;
use claimsift_core::text::{Normaliser, Substance};

use super::drift::{Drift, probabilities};
use super::stored::{GUIDING_TEXTS, Quantiser};
use super::widen::widen;
use super::{SUMMARISED_TEXTS, evenly_spread, familiarity, frozen_network};
use crate::data::{Dataset, Example, OrdinaryPosts, sequences};
use crate::pretrained::FineTuned;
use crate::recipe::Recipe;
use crate::terminal;
use crate::train::checkpoint::Plan;
use crate::train::engine::FloatEngine;
use crate::tuning::{CleanedTexts, Tuning};

/// Texts on which the bundle is compared with the float model. Some are always built-in, since a user's file may be
/// of one narrow kind.
const CHECKED_TEXTS: usize = 600;
const MAX_OWN_CHECKED: usize = 400;
/// Familiarity and the tested languages need this many texts that are long enough to be flagged.
pub const MIN_TEXTS: usize = 50;
/// Thresholds need this many of those that are benign, and as many that are not.
pub const MIN_OF_A_SIDE: usize = 10;
const UNFITTED: Thresholds = Thresholds { label: None, flag: 0.9, review: 0.5 };
/// One text in this many sets the limit of familiarity, and is left out of its summary.
const HELD_OUT_EVERY: usize = 5;

/// Texts like those that the model will label. There may be none.
#[derive(Default)]
pub struct OwnTexts {
    pub examples: Vec<Example>,
    /// Otherwise each has the benign label, which means nothing.
    pub are_labelled: bool,
}

pub struct Imported {
    pub bytes: Vec<u8>,
    /// How many of the user's texts and how many built-in ones it was checked on.
    pub checked: [usize; 2],
    /// The share of those whose label differs from the float model's.
    pub changed: f64,
    pub wide_layers: usize,
    pub thresholds: Thresholds,
    pub has_fitted_thresholds: bool,
    /// Without any, it has no test of familiarity either.
    pub tested_languages: Vec<String>,
}

/// `max_changed` limits each measure of [`Drift`].
pub fn import(
    model: &FineTuned,
    about: About,
    benign: LabelId,
    own: &OwnTexts,
    max_changed: f64,
) -> Result<Imported> {
    let (mut plan, trained) = (plan(model, about, benign, own)?, &model.encoder);
    let built_in = OrdinaryPosts::for_run(&plan.data).languages.concat();
    let mut checked = evenly_spread(&own.examples, MAX_OWN_CHECKED);
    let own_checked = checked.len();
    checked.extend(evenly_spread(&built_in, CHECKED_TEXTS - own_checked));
    // Corrections and highlights need to know which words are rare.
    plan.data.train.extend(built_in);

    terminal::tell(format!("quantising, and comparing the labels of {} texts", checked.len()));
    let mut tuning = Tuning::new(&plan, trained, model.head.clone());
    let embedder = Embedder::new(&tuning.manifest, &trained.description.tokeniser)?;
    let guides = evenly_spread(&checked, GUIDING_TEXTS);
    let guiding = sequences(&guides, &plan.recipe.text, &trained.description.tokeniser()?)?;
    let quantiser = Quantiser::new(trained, &guiding, plan.recipe.export.word_bits)?;
    let (texts, network) =
        (CleanedTexts::new(&embedder, &checked), frozen_network(&plan, trained, &Device::Cpu)?);
    let in_float = probabilities(&tuning.scorer, &texts.encode(&FloatEngine::new(&network, None))?)?;
    let mut changed = 0.0;
    let harm = |wide: &[usize]| {
        let encoded = texts.encode(&CpuEngine::new(quantiser.stored(wide)?))?;
        let drift = Drift::between(&in_float, &probabilities(&tuning.scorer, &encoded)?);
        changed = drift.labels;
        Ok(drift.labels.max(drift.probability))
    };
    let (wide, _) = widen(max_changed, || quantiser.damages(), harm)
        .context("quantising changes too much; a higher --max-changed allows that")?;
    let encoder = quantiser.stored(&wide)?;

    let is_long = |text: &&Example| embedder.clean(text.post()).text.substance == Substance::Enough;
    let long = evenly_spread(&Vec::from_iter(own.examples.iter().filter(is_long).cloned()), SUMMARISED_TEXTS);
    let has_enough = long.len() >= MIN_TEXTS;
    // Corrections need the texts' mean vector even where nothing is held out to set a limit.
    let summarised = CleanedTexts::new(&embedder, if has_enough { &long } else { &guides });
    let (mut known, mut held_out) = (Vec::new(), Vec::new());
    for (at, text) in summarised.encode(&CpuEngine::new(encoder.clone()))?.into_iter().enumerate() {
        if has_enough && at % HELD_OUT_EVERY == 0 { &mut held_out } else { &mut known }.push(text);
    }
    tuning.scorer.familiarity =
        familiarity(&tuning.scorer, &known, &held_out, plan.recipe.verdict.unfamiliar_share)?;
    if has_enough {
        known.extend(held_out);
        tuning.set_thresholds(&known)?.into_iter().for_each(terminal::warn);
    }
    let suspect = long.iter().filter(|text| text.label != benign).count();
    let has_fitted_thresholds =
        own.are_labelled && has_enough && suspect.min(long.len() - suspect) >= MIN_OF_A_SIDE;
    if !has_fitted_thresholds {
        tuning.manifest.thresholds = UNFITTED;
    }

    let Tuning { manifest, scorer: Scorer { head, ngrams, familiarity, subject, .. }, .. } = tuning;
    let (thresholds, tested_languages) = (manifest.thresholds, manifest.tested_languages.clone());
    let (tokeniser, seen) = (&trained.description.tokeniser, SeenTexts::new([]));
    let bundle = Bundle {
        manifest,
        tokeniser,
        encoder,
        head,
        ngrams,
        familiarity,
        subject,
        matcher: None,
        shortcut: None,
        seen,
    };
    Ok(Imported {
        bytes: bundle.to_bytes()?,
        checked: [own_checked, checked.len() - own_checked],
        changed,
        wide_layers: wide.len(),
        thresholds,
        has_fitted_thresholds,
        tested_languages,
    })
}

/// The run that would have nothing left to do but tuning.
fn plan(model: &FineTuned, about: About, benign: LabelId, own: &OwnTexts) -> Result<Plan> {
    let mut recipe = Recipe { about, text: Normaliser::AS_WRITTEN, ..Recipe::resolve("default", &[])? };
    recipe.verdict.ngrams = false;
    let data = Dataset {
        labels: model.labels.clone(),
        benign,
        extra_classes: 0,
        train: evenly_spread(&own.examples, SUMMARISED_TEXTS),
        validation: Vec::new(),
        added: 0,
        matching: None,
        split: None,
    };
    Ok(Plan { recipe, seed: 0, corpus_digest: String::new(), data })
}
