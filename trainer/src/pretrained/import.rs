//! Reads a checkpoint in the layout of Python's transformers.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, anyhow, bail, ensure};
use candle_core::{DType, Tensor};
use claimsift_core::model::{Encoder, EncoderConfig, Pooling};
use serde::Deserialize;

#[derive(Deserialize)]
struct Family {
    model_type: String,
}

#[derive(Deserialize)]
struct Published {
    vocab_size: usize,
    max_position_embeddings: usize,
    type_vocab_size: usize,
    embedding_size: Option<usize>,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    layer_norm_eps: Option<f32>,
    pad_token_id: Option<usize>,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
}

/// The encoder's shape, and how many rows at the start of its position table are never used.
pub fn config(json: &str, pooling: Pooling) -> Result<(EncoderConfig, usize)> {
    let Family { model_type } = serde_json::from_str(json).context("config.json")?;
    if !["bert", "roberta", "xlm-roberta", "electra"].contains(&model_type.as_str()) {
        bail!("it is a {model_type:?} model; claimsift trains BERT, RoBERTa, XLM-R and ELECTRA encoders");
    }
    let from: Published = serde_json::from_str(json).context("config.json")?;
    ensure!(from.hidden_act.is_none_or(|name| name == "gelu"), "its activation is not gelu");
    ensure!(
        from.position_embedding_type.is_none_or(|kind| kind == "absolute"),
        "its positions are not absolute"
    );
    let skipped = if model_type.ends_with("roberta") { from.pad_token_id.unwrap_or(1) + 1 } else { 0 };
    let config = EncoderConfig {
        vocabulary: from.vocab_size,
        positions: from.max_position_embeddings.saturating_sub(skipped),
        segments: from.type_vocab_size,
        embedding_width: from.embedding_size.unwrap_or(from.hidden_size),
        width: from.hidden_size,
        inner_width: from.intermediate_size,
        layers: from.num_hidden_layers,
        heads: from.num_attention_heads,
        norm_epsilon: from.layer_norm_eps.unwrap_or(1e-12),
        pooling,
    };
    config.check().map_err(|cause| anyhow!(cause))?;
    Ok((config, skipped))
}

/// The published modules that one of ours is stacked from.
fn published_names(name: &str) -> Vec<String> {
    let Some((layer, part)) = name.strip_prefix("layers.").and_then(|rest| rest.split_once('.')) else {
        return vec![if name == "projection" { "embeddings_project" } else { "embeddings.LayerNorm" }.into()];
    };
    let modules: &[&str] = match part {
        "qkv" => &["attention.self.query", "attention.self.key", "attention.self.value"],
        "attention_out" => &["attention.output.dense"],
        "attention_norm" => &["attention.output.LayerNorm"],
        "expand" => &["intermediate.dense"],
        "contract" => &["output.dense"],
        _ => &["output.LayerNorm"],
    };
    modules.iter().map(|module| format!("encoder.layer.{layer}.{module}")).collect()
}

/// The encoder's tensors under our names, in f32, with their shapes checked.
pub fn tensors(
    published: HashMap<String, Tensor>,
    config: EncoderConfig,
    skipped: usize,
) -> Result<BTreeMap<String, Tensor>> {
    let plain = |name: String| {
        let bare = ["bert.", "roberta.", "electra."].iter().find_map(|prefix| name.strip_prefix(prefix));
        bare.unwrap_or(&name).replace(".gamma", ".weight").replace(".beta", ".bias")
    };
    let published: HashMap<_, _> =
        published.into_iter().map(|(name, tensor)| (plain(name), tensor)).collect();
    let stack = |modules: &[String], kind: &str, shape: &[usize]| -> Result<Tensor> {
        let part = |module: &String| {
            let tensor = published.get(&format!("{module}.{kind}"));
            Ok(tensor.with_context(|| format!("its weights lack {module}.{kind}"))?.to_dtype(DType::F32)?)
        };
        let tensor = Tensor::cat(&modules.iter().map(part).collect::<Result<Vec<_>>>()?, 0)?;
        ensure!(
            tensor.dims() == shape,
            "{}.{kind} does not have the shape that config.json gives",
            modules[0]
        );
        Ok(tensor.contiguous()?)
    };
    let affine = |name: &str, shape: &[usize]| -> Result<_> {
        let modules = published_names(name);
        let (weight, bias) = (stack(&modules, "weight", shape)?, stack(&modules, "bias", &shape[..1])?);
        Ok([(format!("{name}.weight"), weight), (format!("{name}.bias"), bias)])
    };
    let parts = Encoder::build(
        config,
        (),
        |name, shape| affine(name, &[shape.outputs, shape.inputs]),
        |name, width| affine(name, &[width]),
    )?;
    let mut tensors: BTreeMap<_, _> = parts.linears().chain(parts.norms()).flatten().cloned().collect();
    let table = |kind: &str, rows| {
        stack(&[format!("embeddings.{kind}_embeddings")], "weight", &[rows, config.embedding_width])
    };
    tensors.insert("words".into(), table("word", config.vocabulary)?);
    tensors.insert(
        "positions".into(),
        table("position", config.positions + skipped)?.narrow(0, skipped, config.positions)?,
    );
    tensors.insert("segments".into(), table("token_type", config.segments)?);
    Ok(tensors)
}
