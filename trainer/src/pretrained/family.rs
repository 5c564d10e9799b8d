//! What each family of encoders calls its settings and tensors in Python's transformers.
//!
//! Each table pairs our name with theirs, so it serves for reading a checkpoint and for writing one.

mod table;

use anyhow::{Context, Result};
use claimsift_core::model::Design;

use table::FAMILIES;

pub struct Family {
    pub name: &'static str,
    /// As in `config.json`.
    pub model_type: &'static str,
    /// Its sequence classifier's class, and that one's head.
    pub classifier: &'static str,
    pub(super) head: &'static [HeadPart],
    /// What stands before the encoder's tensor names in a checkpoint that has a head.
    pub prefix: &'static str,
    /// Fields of [`EncoderConfig`](claimsift_core::model::EncoderConfig), with their keys in `config.json`.
    pub keys: &'static [(&'static str, &'static str)],
    /// Keys of `config.json` that may have only one value, with that value in JSON.
    pub fixed: &'static [(&'static str, &'static str)],
    /// Where `config.json` gives none.
    pub norm_epsilon: f32,
    /// Without its rotary positions, which `config.json` describes.
    pub design: Design,
    /// Whether the rows of the position table up to `pad_token_id` are never used.
    pub positions_follow_padding: bool,
    pub(super) has_biases: bool,
    /// Our tables and parts outside the layers, each with its published module.
    modules: &'static [(&'static str, &'static str)],
    /// What stands before a layer's number.
    layers: &'static str,
    /// Our parts of a layer. Several modules for one part are stacked by their outputs, in this order.
    layer_modules: &'static [(&'static str, &'static str)],
}

/// A module of a published head, by its name.
pub(super) enum HeadPart {
    /// With the name of its activation.
    Hidden(&'static str, &'static str),
    /// With the key of `config.json` that names its activation.
    HiddenWithSetting(&'static str, &'static str),
    Norm(&'static str),
    Output(&'static str),
}

impl Family {
    pub fn all() -> &'static [Self] {
        &FAMILIES
    }

    pub fn of(model_type: &str) -> Result<&'static Self> {
        FAMILIES.iter().find(|family| family.model_type == model_type).with_context(|| {
            let known = FAMILIES.each_ref().map(|family| family.name).join(", ");
            format!("it is a {model_type:?} model; claimsift knows these encoders: {known}")
        })
    }

    /// The key in `config.json` of one of our fields.
    pub fn key(&self, field: &str) -> Option<&'static str> {
        theirs(self.keys, field).next()
    }

    /// The published tensors, without the prefix, that one of ours is stacked from. If the family has none, ours is
    /// all zeros and never trained.
    pub fn tensor_names(&self, ours: &str) -> Vec<String> {
        let (part, kind) = ours.rsplit_once('.').unwrap_or((ours, "weight"));
        if kind == "bias" && !self.has_biases {
            return Vec::new();
        }
        match part.strip_prefix("layers.").and_then(|rest| rest.split_once('.')) {
            Some((layer, part)) => theirs(self.layer_modules, part)
                .map(|module| format!("{}.{layer}.{module}.{kind}", self.layers))
                .collect(),
            None => theirs(self.modules, part).map(|module| format!("{module}.{kind}")).collect(),
        }
    }

    pub fn has_tensor(&self, ours: &str) -> bool {
        !self.tensor_names(ours).is_empty()
    }
}

fn theirs(table: &'static [(&str, &str)], ours: &str) -> impl Iterator<Item = &'static str> {
    table.iter().filter(move |pair| pair.0 == ours).map(|pair| pair.1)
}
