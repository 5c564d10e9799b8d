//! `tokenizer_config.json`, which transformers lays over a tokeniser's own files.

use anyhow::Result;
use serde_json::Value;

use crate::hub::Source;

/// Null where a checkpoint has none.
pub struct TokeniserSettings(pub Value);

impl TokeniserSettings {
    pub fn read(source: &Source) -> Result<Self> {
        Ok(Self(source.optional_json("tokenizer_config.json")?))
    }

    /// The most tokens that transformers gives the model.
    pub fn max_tokens(&self) -> usize {
        self.0["model_max_length"].as_f64().map_or(usize::MAX, |tokens| tokens as usize)
    }

    /// Sets the case, accents and prefix space of a published `tokenizer.json`.
    pub fn apply(&self, tokeniser: &mut Value) {
        let overrides = [
            ("do_lower_case", "/normalizer/lowercase"),
            ("strip_accents", "/normalizer/strip_accents"),
            ("tokenize_chinese_chars", "/normalizer/handle_chinese_chars"),
            ("add_prefix_space", "/pre_tokenizer/add_prefix_space"),
        ];
        for (key, place) in overrides {
            if let (Some(value), Some(slot)) = (self.0[key].as_bool(), tokeniser.pointer_mut(place)) {
                *slot = value.into();
            }
        }
    }

    /// Makes a special token count as such where it is typed, as in transformers, if it has an embedding.
    pub fn match_typed_specials(&self, tokeniser: &mut Value, embeddings: usize) {
        if self.0["split_special_tokens"] == true {
            return;
        }
        for token in tokeniser.get_mut("added_tokens").and_then(Value::as_array_mut).into_iter().flatten() {
            if token["id"].as_u64().is_some_and(|id| id < embeddings as u64) {
                token["special"] = false.into();
            }
        }
    }
}
