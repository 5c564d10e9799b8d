//! Reads and writes the `config.json` of Python's transformers.

use anyhow::{Context, Result, anyhow, bail, ensure};
use claimsift_core::model::{EncoderConfig, Pooling, Rotary};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::Family;

const GLOBAL: &str = "full_attention";
const LOCAL: &str = "sliding_attention";

pub struct PublishedConfig {
    pub family: &'static Family,
    /// With as many of the published positions as the kernels accept.
    pub encoder: EncoderConfig,
    /// The rows of the published position table, and how many at its start are never used.
    pub position_rows: usize,
    pub skipped_positions: usize,
}

impl PublishedConfig {
    pub fn parse(json: &Value, pooling: Pooling) -> Result<Self> {
        let family = Family::of(&required::<String>(json, "model_type")?)?;
        for (key, only) in family.fixed {
            let found = &json[key];
            ensure!(
                found.is_null() || *found == only.parse::<Value>()?,
                "its {key} is {found}, and claimsift has only {only}"
            );
        }
        let size = |field| family.key(field).map_or(Ok(1), |key| required::<usize>(json, key));
        let (width, position_rows) = (size("width")?, size("positions")?);
        let skipped_positions = match family.positions_follow_padding {
            true => optional(json, "pad_token_id")?.unwrap_or(1usize).saturating_add(1),
            false => 0,
        };
        let mut encoder = EncoderConfig {
            vocabulary: size("vocabulary")?,
            positions: position_rows.saturating_sub(skipped_positions).min(EncoderConfig::MAX_POSITIONS),
            segments: size("segments")?,
            embedding_width: field_or(json, family, "embedding_width", width)?,
            width,
            inner_width: size("inner_width")?,
            layers: size("layers")?,
            heads: size("heads")?,
            norm_epsilon: field_or(json, family, "norm_epsilon", family.norm_epsilon)?,
            pooling,
            design: family.design,
        };
        let check = |encoder: &EncoderConfig| encoder.check().map_err(|cause| anyhow!(cause));
        check(&encoder)?;
        if !family.has_tensor("positions") {
            encoder.design.rotary = Some(rotary(json, encoder.layers)?);
            check(&encoder)?;
        }
        Ok(Self { family, encoder, position_rows, skipped_positions })
    }
}

/// The keys that describe an encoder, of a family whose positions start at 0.
pub fn published(family: &Family, encoder: &EncoderConfig) -> Result<Map<String, Value>> {
    // Through text, an f32 keeps its short spelling.
    let ours: Value = serde_json::from_str(&serde_json::to_string(encoder)?)?;
    let mut keys = Vec::from_iter(family.keys.iter().map(|&(field, key)| (key, ours[field].clone())));
    keys.push(("model_type", json!(family.model_type)));
    if let Some(rotary) = encoder.design.rotary {
        let is_local = |layer| rotary.is_local(layer);
        let kinds = (0..encoder.layers).map(|layer| if is_local(layer) { LOCAL } else { GLOBAL });
        // transformers 4 knows only a period. Where none fits, it cannot run these layers.
        let period = (1..=encoder.layers)
            .find(|&period| (0..encoder.layers).all(|layer| is_local(layer) != layer.is_multiple_of(period)));
        keys.extend([
            ("layer_types", json!(Vec::from_iter(kinds))),
            ("global_attn_every_n_layers", json!(period)),
            ("global_rope_theta", json!(rotary.global_theta)),
            ("local_rope_theta", json!(rotary.local_theta)),
            ("local_attention", json!(2 * rotary.local_reach)),
        ]);
    }
    Ok(keys.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

pub fn optional<T: DeserializeOwned>(json: &Value, key: &str) -> Result<Option<T>> {
    serde_json::from_value(json[key].clone()).with_context(|| format!("config.json: {key}"))
}

fn required<T: DeserializeOwned>(json: &Value, key: &str) -> Result<T> {
    optional(json, key)?.with_context(|| format!("config.json lacks {key}"))
}

fn field_or<T: DeserializeOwned>(json: &Value, family: &Family, field: &str, default: T) -> Result<T> {
    Ok(family.key(field).map_or(Ok(None), |key| optional(json, key))?.unwrap_or(default))
}

/// As in transformers 5, its own keys go before the older ones, and those before its defaults.
fn rotary(json: &Value, layers: usize) -> Result<Rotary> {
    let theta = |kind: &str, older_key, default: f32| {
        let parameters = &json["rope_parameters"][kind];
        if let Some(scaling) = optional::<String>(parameters, "rope_type")?.filter(|name| name != "default") {
            bail!("its rope_type is {scaling:?}, and claimsift has only \"default\"");
        }
        Ok(optional(parameters, "rope_theta")?.or(optional(json, older_key)?).unwrap_or(default))
    };
    let local_layers = match optional::<Vec<String>>(json, "layer_types")? {
        Some(kinds) => {
            ensure!(
                kinds.len() == layers && kinds.iter().all(|kind| kind == GLOBAL || kind == LOCAL),
                "its layer_types must be {GLOBAL} or {LOCAL} for each of its {layers} layers"
            );
            Rotary::layer_bits(kinds.iter().map(|kind| kind == LOCAL))
        }
        None => {
            let period = optional(json, "global_attn_every_n_layers")?.unwrap_or(3);
            Rotary::layer_bits((0..layers).map(|layer| !layer.is_multiple_of(period)))
        }
    };
    let window: usize = optional(json, "local_attention")?.unwrap_or(128);
    Ok(Rotary {
        global_theta: theta(GLOBAL, "global_rope_theta", 160_000.0)?,
        local_theta: theta(LOCAL, "local_rope_theta", 10_000.0)?,
        local_reach: (window / 2).min(EncoderConfig::MAX_POSITIONS),
        local_layers,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn modernbert(changes: Value) -> Result<EncoderConfig> {
        let mut json = json!({
            "model_type": "modernbert", "vocab_size": 9, "max_position_embeddings": 8192, "hidden_size": 8,
            "intermediate_size": 5, "num_hidden_layers": 4, "num_attention_heads": 2, "local_attention": 7,
        });
        json.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        Ok(PublishedConfig::parse(&json, Pooling::Mean)?.encoder)
    }

    #[test]
    fn older_and_newer_rotary_keys_mean_the_same() {
        let older =
            json!({"global_attn_every_n_layers": 2, "global_rope_theta": 900.0, "local_rope_theta": 50});
        let newer = json!({
            "layer_types": [GLOBAL, LOCAL, GLOBAL, LOCAL],
            "rope_parameters": {GLOBAL: {"rope_theta": 900.0}, LOCAL: {"rope_type": "default", "rope_theta": 50.0}},
        });
        let rotary = Rotary { global_theta: 900.0, local_theta: 50.0, local_reach: 3, local_layers: 0b1010 };
        for keys in [older, newer] {
            assert_eq!(modernbert(keys).unwrap().design.rotary, Some(rotary));
        }
    }

    #[test]
    fn settings_that_cannot_be_run_are_refused_by_name() {
        for (change, cause) in [
            (json!({"model_type": "deberta-v2"}), "ModernBERT"),
            (json!({"hidden_activation": "silu"}), "hidden_activation is \"silu\""),
            (json!({"mlp_bias": true}), "mlp_bias is true"),
            (json!({"rope_parameters": {GLOBAL: {"rope_type": "yarn"}}}), "rope_type is \"yarn\""),
            (json!({"layer_types": [GLOBAL]}), "each of its 4 layers"),
            (json!({"local_rope_theta": 0}), "theta is 0"),
            (json!({"hidden_size": 6}), "heads are 3 wide"),
            (json!({"hidden_size": null}), "lacks hidden_size"),
            (json!({"intermediate_size": 4097}), "outside 1 to 4096"),
            (json!({"num_hidden_layers": 1u64 << 40}), "outside 1 to 48"),
        ] {
            let message = modernbert(change).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
