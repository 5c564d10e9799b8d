//! Lays out a trained network as one of transformers' stock classifiers, with the same logits.

mod affine;
mod blocks;
mod electra;
mod enlarge;
mod modernbert;

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use candle_core::Tensor;
use claimsift_core::bundle::{LabelId, StoredHead};
use claimsift_core::model::Pooling;
use serde_json::{Map, Value, json};

use super::fine_tuned::BENIGN_KEY;
use super::tokeniser::for_python;
use super::{Family, Pretrained, config};
use blocks::Blocks;

type Tensors = BTreeMap<String, Tensor>;

/// A folder that `AutoModelForSequenceClassification` loads.
pub struct Published {
    pub class: &'static str,
    /// Layers that only do the work of the pooling or of the head.
    pub added_layers: usize,
    /// How many times wider the encoder was made, to hold the head.
    pub channel_copies: usize,
    /// The contents of each of [`Self::FILES`].
    pub files: [Vec<u8>; 4],
}

impl Published {
    pub const FILES: [&str; 4] =
        ["model.safetensors", "tokenizer.json", "tokenizer_config.json", "config.json"];

    pub fn new(trained: &Pretrained, head: &StoredHead, labels: &[String], benign: LabelId) -> Result<Self> {
        let (ours, is_bert) = (trained.description.config, trained.description.config.design.is_bert());
        let family = Family::of(if is_bert { "electra" } else { "modernbert" })?;
        let (mut encoder, blocks) = (laid_out_for(family, trained)?, Blocks::of(head, ours.width)?);
        let mut tensors = if is_bert {
            electra::head(&mut encoder, blocks)?
        } else {
            modernbert::head(&mut encoder, blocks)?
        };
        for (name, tensor) in &encoder.tensors {
            let names = family.tensor_names(name);
            let parts = names.iter().zip(tensor.chunk(names.len(), 0)?);
            tensors.extend(parts.map(|(name, part)| (format!("{}{name}", family.prefix), part)));
        }
        for tensor in tensors.values_mut() {
            *tensor = tensor.force_contiguous()?;
        }

        let (theirs, tokeniser) = (encoder.description.config, for_python(&trained.description)?);
        let (template, mut config) = (&trained.description.template, config::published(family, &theirs)?);
        let numbered = || labels.iter().enumerate();
        let own = [
            ("architectures", json!([family.classifier])),
            ("problem_type", json!("single_label_classification")),
            ("id2label", Map::from_iter(numbered().map(|(id, name)| (id.to_string(), json!(name)))).into()),
            ("label2id", Map::from_iter(numbered().map(|(id, name)| (name.clone(), json!(id)))).into()),
            (BENIGN_KEY, json!(labels[benign])),
            ("dtype", json!("float32")),
            ("pad_token_id", json!(tokeniser.padding_id)),
        ];
        let of_modernbert = [
            ("classifier_pooling", json!(if ours.pooling == Pooling::Mean { "mean" } else { "cls" })),
            ("classifier_bias", json!(true)),
            ("bos_token_id", json!(template.start)),
            ("cls_token_id", json!(template.start)),
            ("eos_token_id", json!(template.end)),
            ("sep_token_id", json!(template.end)),
        ];
        let settings = own.into_iter().chain(of_modernbert.into_iter().filter(|_| !is_bert));
        config.extend(settings.map(|(key, value)| (key.to_owned(), value)));
        Ok(Self {
            class: family.classifier,
            added_layers: theirs.layers - ours.layers,
            channel_copies: theirs.width / ours.width,
            files: [
                safetensors::serialize(&tensors, Some(HashMap::from([("format".into(), "pt".into())])))?,
                serde_json::to_vec(&tokeniser.definition)?,
                serde_json::to_vec_pretty(&tokeniser.settings)?,
                serde_json::to_vec_pretty(&Value::Object(config))?,
            ],
        })
    }
}

/// With exactly the tensors that `family` has.
fn laid_out_for(family: &Family, trained: &Pretrained) -> Result<Pretrained> {
    let (mut encoder, config) = (trained.clone(), trained.description.config);
    let segments = trained.tensor("segments", &[config.segments, config.embedding_width])?;
    if !family.has_tensor("segments") {
        // A matcher trains such a table in any family. Every token of a classified text has its first row.
        let words = trained.tensors["words"].broadcast_add(&segments.narrow(0, 0, 1)?)?;
        encoder.tensors.insert("words".into(), words);
    }
    encoder.tensors.insert("segments".into(), segments);
    encoder.tensors.retain(|name, _| family.has_tensor(name));
    Ok(encoder)
}
