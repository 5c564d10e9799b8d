//! The encoder that a run starts from.

use anyhow::Result;

use crate::data::{Dataset, sequences};
use crate::pretrained::Pretrained;
use crate::recipe::Recipe;

pub fn load_encoder(recipe: &Recipe) -> Result<Pretrained> {
    let settings = &recipe.encoder;
    let mut pretrained = Pretrained::load(&settings.model, settings.pooling, settings.max_tokens)?;
    if !settings.layers.is_empty() {
        pretrained.keep_layers(&settings.layers)?;
    }
    Ok(pretrained)
}

/// Gives a loaded encoder the vocabulary that the recipe and the training texts call for.
pub fn fit_vocabulary(mut pretrained: Pretrained, recipe: &Recipe, data: &Dataset) -> Result<Pretrained> {
    let settings = &recipe.encoder;
    if settings.vocabulary > 0 {
        let texts = sequences(data.labelled(), &recipe.text, &pretrained.description.tokeniser()?)?;
        let needed = texts.into_iter().flat_map(|sequence| sequence.ids).collect();
        pretrained.trim_vocabulary(needed, settings.vocabulary, &settings.alphabets)?;
    }
    if recipe.text.uses_placeholders() {
        pretrained.add_placeholders()?;
    }
    if recipe.export.word_bits == 4 {
        pretrained.round_words(4)?;
    }
    Ok(pretrained)
}
