//! A run that keeps only its scores, for comparing settings.

use anyhow::Result;
use candle_core::Device;
use claimsift_core::embedder::Embedder;

use crate::data::Example;
use crate::metrics::Confusion;
use crate::pretrained::Pretrained;
use crate::recipe::Recipe;
use crate::train::checkpoint::{Plan, State};
use crate::train::engine::FloatEngine;
use crate::train::network::{FrozenOutputs, Network};
use crate::train::{Trainer, start};
use crate::tuning::{CleanedTexts, EncodedText, Tuning};

/// What runs on the same encoder have in common.
pub struct SharedEncoder<'a> {
    recipe: &'a Recipe,
    pretrained: Pretrained,
    frozen: FrozenOutputs,
}

impl<'a> SharedEncoder<'a> {
    pub fn load(recipe: &'a Recipe) -> Result<Self> {
        Ok(Self { recipe, pretrained: start::load_encoder(recipe)?, frozen: FrozenOutputs::default() })
    }

    pub fn serves(&self, other: &Recipe) -> bool {
        let inputs = |recipe: &Recipe| {
            (recipe.encoder.clone(), recipe.text, recipe.export.word_bits, recipe.optimiser.precision)
        };
        inputs(self.recipe) == inputs(other)
    }

    /// The float model's answers on the validation texts, and on each set of `tests`.
    pub fn trial(
        &mut self,
        plan: &Plan,
        tests: &[&[Example]],
        device: &Device,
    ) -> Result<(Confusion, Vec<Confusion>)> {
        let Plan { recipe, data, seed, .. } = plan;
        // A trimmed vocabulary's ids depend on the split, and a partly frozen encoder's outputs are large.
        if recipe.encoder.vocabulary > 0 || recipe.encoder.trained_layers > 0 {
            self.frozen = FrozenOutputs::default();
        }
        let pretrained = start::fit_vocabulary(self.pretrained.clone(), recipe, data)?;
        let network = Network::new(&pretrained, recipe, data, *seed, device)?;
        let mut state = State::default();
        Trainer::new(plan, &pretrained, &network, &mut self.frozen)?.quiet().run(&mut state, |_| Ok(()))?;
        network.set_weights(&state.best)?;
        let mut tuning = Tuning::new(plan, &pretrained, network.stored_head()?);
        let embedder = Embedder::new(&tuning.manifest, &pretrained.description.tokeniser)?;
        let engine = FloatEngine::new(&network, Some(&mut self.frozen));
        let validation = CleanedTexts::new(&embedder, &data.validation);
        let validation = validation.encode(&engine)?;
        tuning.calibrate(&validation)?;
        tuning.set_thresholds(&validation)?;
        let confusion = |texts: &[EncodedText]| -> Result<Confusion> {
            let truth = texts.iter().map(|text| text.example.label);
            Ok(Confusion::new(data.labels.len(), truth.zip(tuning.labels(texts)?)))
        };
        let on_test = |test: &&[Example]| confusion(&CleanedTexts::new(&embedder, test).encode(&engine)?);
        Ok((confusion(&validation)?, tests.iter().map(on_test).collect::<Result<_>>()?))
    }
}
