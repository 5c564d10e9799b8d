//! From a checkpoint's best weights to a bundle that is known to agree with them.

mod quantise;
mod widen;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use candle_core::Device;
use claimsift_core::backend::Engine;
use claimsift_core::backend::cpu::CpuEngine;
use claimsift_core::backend::plain::PlainHead;
use claimsift_core::bundle::{
    About, Bundle, Embeddings, Label, Manifest, StoredEncoder, label_key, text_digest,
};
use claimsift_core::model::{Sequence, Vectors};
use claimsift_core::scoring::Familiarity;
use claimsift_core::text::detect_language;

use crate::data::{Dataset, sequences};
use crate::pretrained::Pretrained;
use crate::recipe::{Precision, Recipe};
use crate::terminal;
use crate::train::checkpoint::{Plan, Tensors};
use crate::train::network::{Network, stored_norm, values};
use crate::tuning::Tuning;
use quantise::Forms;

/// Training texts that guide quantising, and that the summary of familiar texts is made from.
const GUIDING_TEXTS: usize = 200;
const SUMMARISED_TEXTS: usize = 3000;
/// A language counts as tested with this many validation texts, or with half as many as the commonest.
const TESTED_TEXTS: usize = 50;

pub struct Exported {
    pub bytes: Vec<u8>,
    /// The share of validation texts whose label differs from the float model's.
    pub changed: f64,
    pub wide_layers: usize,
}

/// The trained network in full precision, with nothing left to learn.
pub fn float_network(
    plan: &Plan,
    pretrained: &Pretrained,
    weights: &Tensors,
    device: &Device,
) -> Result<Network> {
    let mut recipe = plan.recipe.clone();
    (recipe.encoder.trained_layers, recipe.encoder.train_embeddings) = (0, false);
    recipe.optimiser.precision = Precision::F32;
    let network = Network::new(&pretrained.with(weights), &recipe, &plan.data, plan.seed, device)?;
    network.set_weights(weights)?;
    Ok(network)
}

pub fn export(plan: &Plan, pretrained: &Pretrained, weights: &Tensors, device: &Device) -> Result<Exported> {
    let Plan { recipe, data, .. } = plan;
    let (trained, network) = (pretrained.with(weights), float_network(plan, pretrained, weights, device)?);
    let tokeniser = trained.description.tokeniser()?;
    let labelled = data.labelled();
    let spread: Vec<_> =
        labelled.iter().step_by(labelled.len().div_ceil(SUMMARISED_TEXTS)).cloned().collect();
    let known = sequences(&spread, &recipe.text, &tokeniser)?;
    let validation = sequences(&data.validation, &recipe.text, &tokeniser)?;
    let float_logits = network.logits(&validation.clone().into())?;
    let tuning = Tuning::fit(recipe, data, &float_logits);
    let float_labels = tuning.labels(&data.validation, &float_logits);

    let float = trained.encoder(&Device::Cpu, |_| false)?;
    let guides: Vec<_> = known.iter().step_by(known.len().div_ceil(GUIDING_TEXTS)).cloned().collect();
    let inputs = quantise::observe(&float, &guides)?;
    let forms = float
        .linears()
        .zip(&inputs)
        .map(|(layer, inputs)| Forms::new(layer, inputs))
        .collect::<Result<Vec<_>>>()?;
    let embeddings = Embeddings {
        words: trained.word_table(recipe.export.word_bits)?,
        positions: values(&float.embeddings.positions)?,
        segments: values(&float.embeddings.segments)?,
    };
    let stored = |wide: &[usize]| -> Result<StoredEncoder<'static>> {
        let mut chosen = forms
            .iter()
            .enumerate()
            .map(|(at, forms)| if wide.contains(&at) { &forms.wide } else { &forms.narrow });
        float.convert(
            embeddings.clone(),
            |name, _| chosen.next().cloned().context(name.to_owned()),
            |_, norm| stored_norm(norm),
        )
    };
    let head = network.stored_head()?;
    let damages = || forms.iter().zip(&inputs).map(|(forms, inputs)| Ok(forms.damage(inputs))).collect();
    // Among few texts, one near tie is no sign of damage.
    let limit = recipe.export.max_changed.max(1.0 / validation.len() as f64);
    let (wide, changed) = widen::widen(limit, damages, |wide| {
        let logits = encode(stored(wide)?, &validation)?
            .into_iter()
            .map(|vectors| head.forward(&mut PlainHead, vectors.pooled));
        let labels = tuning.labels(&data.validation, &logits.collect::<Result<Vec<_>, _>>()?);
        Ok(labels.iter().zip(&float_labels).filter(|(a, b)| a != b).count() as f64 / labels.len() as f64)
    })?;

    let encoder = stored(&wide)?;
    let (known, held_out) = (encode(encoder.clone(), &known)?, encode(encoder.clone(), &validation)?);
    let mut seen: Vec<u32> =
        data.train.iter().map(|example| text_digest(&recipe.text.normalise(&example.text).text)).collect();
    seen.sort_unstable();
    seen.dedup();
    let bundle = Bundle {
        manifest: manifest(plan, &trained, &tuning),
        tokeniser: &trained.description.tokeniser,
        encoder,
        head,
        ngrams: tuning.ngrams,
        familiarity: Familiarity::fit(&known, &held_out, recipe.verdict.unfamiliar_share as f32),
        seen,
    };
    Ok(Exported { bytes: bundle.to_bytes()?, changed, wide_layers: wide.len() })
}

fn encode(encoder: StoredEncoder, sequences: &[Sequence]) -> Result<Vec<Vectors>> {
    Ok(pollster::block_on(CpuEngine::new(encoder).encode(sequences))?)
}

fn tested_languages(recipe: &Recipe, data: &Dataset) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for example in &data.validation {
        *counts.entry(detect_language(&recipe.text.normalise(&example.text).prose)).or_default() += 1;
    }
    let needed = counts.values().max().map_or(0, |most| TESTED_TEXTS.min(most.div_ceil(2)));
    for (language, count) in
        counts.iter().filter(|&(_, &count)| count < needed && 10 * count >= data.validation.len())
    {
        terminal::warn(format!(
            "texts in {language:?} will never be flagged: it has {count} validation texts, and needs {needed}"
        ));
    }
    counts
        .into_iter()
        .filter(|(_, count)| *count >= needed)
        .map(|(language, _)| language.to_owned())
        .collect()
}

fn manifest(Plan { recipe, data, .. }: &Plan, trained: &Pretrained, tuning: &Tuning) -> Manifest {
    let label = |name: &String| {
        let wording = recipe.labels.iter().find(|(key, _)| label_key(key) == label_key(name));
        let wording = wording.map(|(_, wording)| wording.clone()).unwrap_or_default();
        let display = if wording.display.is_empty() { name.clone() } else { wording.display };
        Label { name: name.clone(), display, description: wording.description }
    };
    // A folder's full path would give away the trainer's user name with every copy of the bundle.
    let folder =
        Some(std::path::Path::new(&recipe.encoder.model)).filter(|path| path.is_absolute() || path.is_dir());
    let base_model =
        folder.and_then(|path| path.file_name()?.to_str()).unwrap_or(&recipe.encoder.model).to_owned();
    Manifest {
        about: if recipe.about.base_model.is_empty() {
            About { base_model, ..recipe.about.clone() }
        } else {
            recipe.about.clone()
        },
        labels: data.labels.iter().map(label).collect(),
        benign: data.benign,
        normaliser: recipe.text,
        template: trained.description.template.clone(),
        encoder: trained.description.config,
        calibration: tuning.calibration.clone(),
        thresholds: tuning.thresholds,
        tested_languages: tested_languages(recipe, data),
        reads_context: data.train.iter().any(|example| example.context.is_some()),
    }
}
