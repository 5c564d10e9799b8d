//! A pretrained encoder with its tokeniser, the changes that a recipe makes before training, and whole
//! classifiers on their way from and to Python's transformers.

mod config;
mod family;
mod fine_tuned;
mod import;
mod labels;
mod publish;
mod shrink;
mod tokeniser;

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use candle_core::{DType, Device, Tensor};
use claimsift_core::backend::candle::{Affine, FloatEncoder, Parameter, Tables};
use claimsift_core::bundle::WordTable;
use claimsift_core::model::{Encoder, EncoderConfig, Pooling};
use claimsift_core::text::{PLACEHOLDERS, Template, Tokeniser};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::hub::Source;
use config::PublishedConfig;
pub use family::Family;
pub use fine_tuned::FineTuned;
use import::Weights;
pub use publish::Published;

/// All of an encoder but its weights.
#[derive(Clone, Serialize, Deserialize)]
pub struct Description {
    pub config: EncoderConfig,
    pub template: Template,
    /// A `tokenizer.json` in canonical form.
    pub tokeniser: String,
    /// Names the [`Family`]. Checkpoints of older releases lack it.
    model_type: Option<String>,
}

impl Description {
    /// `tokeniser` is a published `tokenizer.json`.
    fn new(published: &PublishedConfig, tokeniser: Value) -> Result<Self> {
        let (config, model_type) = (published.encoder, Some(published.family.model_type.to_owned()));
        ensure!(
            config.positions >= Template::MIN_TOKENS,
            "it reads fewer than {} tokens",
            Template::MIN_TOKENS
        );
        let canonical = tokeniser::canonical(tokeniser)?;
        let tokeniser = canonical.to_string();
        let parsed = tokeniser::parse(&tokeniser)?;
        let template = tokeniser::template(&canonical["post_processor"], &parsed, &config)?;
        tokeniser::check_token_ids(&parsed, &template, config.vocabulary)?;
        Ok(Self { config, template, tokeniser, model_type })
    }

    /// Where none was recorded, one that computes the same.
    pub fn family(&self) -> Result<&'static Family> {
        Family::of(match &self.model_type {
            Some(model_type) => model_type,
            None if self.config.embedding_width != self.config.width => "electra",
            None if self.template.doubled_separator => "roberta",
            None => "bert",
        })
    }

    pub fn tokeniser(&self) -> Result<Tokeniser> {
        Ok(Tokeniser::new(&self.tokeniser, self.template.clone())?)
    }
}

#[derive(Clone)]
pub struct Pretrained {
    pub description: Description,
    /// `words`, `positions`, `segments`, and `.weight` and `.bias` of each part that [`Encoder::build`] names,
    /// without those that the family lacks.
    pub tensors: BTreeMap<String, Tensor>,
}

impl Pretrained {
    /// Loads a Hugging Face id or a folder, for sequences of at most `max_tokens`.
    pub fn load(name: &str, pooling: Pooling, max_tokens: usize) -> Result<Self> {
        let load = || {
            let source = Source::new(name)?;
            let mut published = PublishedConfig::parse(&source.json("config.json")?, pooling)?;
            published.encoder.positions = published.encoder.positions.min(max_tokens);
            let description = Description::new(&published, tokeniser::read(&source)?)?;
            let tensors = Weights::read(&source, published.family)?.encoder(&published)?;
            anyhow::Ok(Self { description, tensors })
        };
        load().with_context(|| format!("cannot use the encoder {name}"))
    }

    /// Makes `[URL]`, `[USER]` and `[HASHTAG]` tokens, each starting from the mean embedding of its word.
    pub fn add_placeholders(&mut self) -> Result<()> {
        let before = self.description.tokeniser()?;
        let mut json: Value = serde_json::from_str(&self.description.tokeniser)?;
        let mut added = json["added_tokens"].as_array().cloned().unwrap_or_default();
        added.extend(PLACEHOLDERS.map(|content| {
            json!({"id": 0, "content": content, "single_word": false, "lstrip": true, "rstrip": false,
                   "normalized": false, "special": false, "control": false})
        }));
        json["added_tokens"] = added.into();
        self.description.tokeniser = json.to_string();
        let after = self.description.tokeniser()?;
        let (old, config) = (self.tensors["words"].clone(), &mut self.description.config);
        let width = config.embedding_width;
        let mut words = old.flatten_all()?.to_vec1::<f32>()?;
        for placeholder in PLACEHOLDERS {
            let id = *after.ids(placeholder)?.first().context("the tokeniser refuses new tokens")? as usize;
            let spelling = before.ids(&placeholder.trim_matches(['[', ']']).to_lowercase())?;
            let mean =
                old.index_select(&Tensor::new(spelling, &Device::Cpu)?, 0)?.mean(0)?.to_vec1::<f32>()?;
            config.vocabulary = config.vocabulary.max(id + 1);
            words.resize(config.vocabulary * width, 0.0);
            words[id * width..][..width].copy_from_slice(&mean);
        }
        self.tensors
            .insert("words".into(), Tensor::from_vec(words, (config.vocabulary, width), &Device::Cpu)?);
        Ok(())
    }

    /// Adds segment embeddings, each starting as a copy of the first.
    pub fn add_segments(&mut self, count: usize) -> Result<()> {
        let EncoderConfig { segments, embedding_width, .. } = self.description.config;
        let (old, config) =
            (&self.tensor("segments", &[segments, embedding_width])?, &mut self.description.config);
        let segments = Tensor::cat(&[old, &old.narrow(0, 0, 1)?.repeat((count, 1))?], 0)?;
        config.segments += count;
        config.check().map_err(|cause| anyhow!("the encoder cannot be a matcher: {cause}"))?;
        self.tensors.insert("segments".into(), segments);
        Ok(())
    }

    /// The same encoder with `weights` in place of its own of the same names.
    pub fn with(&self, weights: &BTreeMap<String, Tensor>) -> Self {
        let mut changed = self.clone();
        changed.tensors.extend(weights.clone());
        changed
    }

    pub fn word_table(&self, bits: u8) -> Result<WordTable> {
        let words = self.tensors["words"].flatten_all()?.to_vec1()?;
        Ok(WordTable::quantise(&words, self.description.config.embedding_width, bits))
    }

    /// Rounds the word embeddings as the bundle will, so that training adapts to the rounded ones.
    pub fn round_words(&mut self, bits: u8) -> Result<()> {
        let (table, shape) = (self.word_table(bits)?, self.tensors["words"].shape().clone());
        let mut words = vec![0.0; shape.elem_count()];
        words.chunks_mut(table.width).enumerate().for_each(|(id, row)| table.row(id, row));
        self.tensors.insert("words".into(), Tensor::from_vec(words, shape, &Device::Cpu)?);
        Ok(())
    }

    /// One of [`Self::tensors`], or zeros of this shape if the family has no such tensor.
    fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        if let Some(tensor) = self.tensors.get(name) {
            return Ok(tensor.clone());
        }
        ensure!(!self.description.family()?.has_tensor(name), "the weights lack {name}");
        Ok(Tensor::zeros(shape, DType::F32, &Device::Cpu)?)
    }

    /// The encoder on a device. `trains` says, by name, which of [`Self::tensors`] learn.
    pub fn encoder(&self, device: &Device, trains: impl Fn(&str) -> bool) -> Result<FloatEncoder> {
        let config = self.description.config;
        let parameter = |name: &str, shape: &[usize]| -> Result<Parameter> {
            let tensor = self.tensor(name, shape)?.to_device(device)?;
            Ok(if trains(name) && self.tensors.contains_key(name) {
                Parameter::trained(name, &tensor)?
            } else {
                Parameter::frozen(name, &tensor)?
            })
        };
        let affine = |name: &str, shape: &[usize]| {
            Ok(Affine {
                weight: parameter(&format!("{name}.weight"), shape)?,
                bias: parameter(&format!("{name}.bias"), &shape[..1])?,
            })
        };
        let table = |name, rows| parameter(name, &[rows, config.embedding_width]);
        let tables = Tables {
            words: table("words", config.vocabulary)?,
            positions: table("positions", config.positions)?,
            segments: table("segments", config.segments)?,
        };
        Encoder::build(
            config,
            tables,
            |name, shape| affine(name, &[shape.outputs, shape.inputs]),
            |name, width| affine(name, &[width]),
        )
    }
}

/// Every parameter of an encoder, frozen or not.
pub fn parameters(encoder: &FloatEncoder) -> Vec<Parameter> {
    let Tables { words, positions, segments } = &encoder.embeddings;
    let parts = encoder.linears().chain(encoder.norms()).flat_map(|part| [&part.weight, &part.bias]);
    [words, positions, segments].into_iter().chain(parts).cloned().collect()
}
