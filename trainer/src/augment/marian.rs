//! One Marian model, decoded greedily.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use candle_core::{D, DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::marian::{Config, MTModel};
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::Xxh3;

use super::pieces::Pieces;
use crate::hub::Source;

const BATCH: usize = 32;

/// One matrix under four names, of which a checkpoint may keep any.
const EMBEDDINGS: [&str; 4] = [
    "model.shared.weight",
    "model.encoder.embed_tokens.weight",
    "model.decoder.embed_tokens.weight",
    "lm_head.weight",
];

pub struct Marian {
    /// Never run itself, so its clones start with empty caches.
    model: MTModel,
    config: Config,
    pieces: Pieces,
    device: Device,
    /// Tells this model's translations from another's.
    pub fingerprint: u64,
}

impl Marian {
    pub fn load(name: &str, device: &Device) -> Result<Self> {
        let source = Source::new(name)?;
        let config = parse_config(&source.text("config.json")?).context("config.json")?;
        let pieces = Pieces::new(&std::fs::read(source.file("source.spm")?)?, &source.text("vocab.json")?)?;
        let mut tensors = source.tensors()?;
        let fingerprint = complete(&mut tensors, &config)?;
        let model = MTModel::new(&config, VarBuilder::from_tensors(tensors, DType::F32, device))?;
        Ok(Self { model, config, pieces, device: device.clone(), fingerprint })
    }

    /// `None` for a sentence that is too long for the model, or whose translation never ends.
    /// `advance` is told how many sentences each batch held.
    pub fn translate(&self, sentences: &[&str], advance: impl Fn(usize)) -> Result<Vec<Option<String>>> {
        let sources = sentences.iter().map(|text| self.encode(text)).collect::<Result<Vec<_>>>()?;
        let targets = self.generate(&sources, advance)?;
        Ok(targets.into_iter().map(|target| Some(self.pieces.decode(&target?))).collect())
    }

    fn encode(&self, sentence: &str) -> Result<Vec<u32>> {
        Ok([self.pieces.encode(sentence)?, vec![self.config.eos_token_id]].concat())
    }

    /// candle's Marian cannot mask padding, so a batch holds sources of one length only.
    fn generate(&self, sources: &[Vec<u32>], advance: impl Fn(usize)) -> Result<Vec<Option<Vec<u32>>>> {
        let mut by_length = BTreeMap::<usize, Vec<usize>>::new();
        sources
            .iter()
            .enumerate()
            .for_each(|(at, source)| by_length.entry(source.len()).or_default().push(at));
        let mut targets = vec![None; sources.len()];
        for (_, members) in by_length.range(..=self.config.max_position_embeddings) {
            for members in members.chunks(BATCH) {
                let batch: Vec<&[u32]> = members.iter().map(|&at| sources[at].as_slice()).collect();
                members
                    .iter()
                    .zip(self.generate_batch(&batch)?)
                    .for_each(|(&at, target)| targets[at] = target);
                advance(members.len());
            }
        }
        Ok(targets)
    }

    fn generate_batch(&self, batch: &[&[u32]]) -> Result<Vec<Option<Vec<u32>>>> {
        let Config { decoder_start_token_id, eos_token_id, max_position_embeddings, .. } = self.config;
        let (mut model, length) = (self.model.clone(), batch[0].len());
        let source = Tensor::from_vec(batch.concat(), (batch.len(), length), &self.device)?;
        let encoded = model.encoder().forward(&source, 0)?;
        let mut targets = vec![Vec::new(); batch.len()];
        let mut last = vec![decoder_start_token_id; batch.len()];
        let has_ended = |target: &Vec<u32>| target.last() == Some(&eos_token_id);
        // A translation three times as long as its source has fallen into repeating itself.
        for position in 0..max_position_embeddings.min(3 * length + 10) {
            let tokens = Tensor::from_slice(&last, (batch.len(), 1), &self.device)?;
            last = model.decode(&tokens, &encoded, position)?.argmax(D::Minus1)?.flatten_all()?.to_vec1()?;
            let open = targets.iter_mut().zip(&last).filter(|(target, _)| !has_ended(target));
            open.for_each(|(target, &token)| target.push(token));
            if targets.iter().all(has_ended) {
                break;
            }
        }
        Ok(targets.into_iter().map(|target| Some(target).filter(has_ended)).collect())
    }
}

fn parse_config(text: &str) -> Result<Config> {
    let mut fields: Map<String, Value> = serde_json::from_str(text)?;
    ensure!(fields.get("model_type") == Some(&json!("marian")), "it does not describe a Marian model");
    // Older files leave out what is at transformers' default.
    let defaults = [
        ("activation_function", json!("gelu")),
        ("scale_embedding", json!(false)),
        ("share_encoder_decoder_embeddings", json!(true)),
        ("is_encoder_decoder", json!(true)),
        ("use_cache", json!(true)),
        ("forced_eos_token_id", json!(0)),
    ];
    fields.retain(|_, value| !value.is_null());
    for (name, default) in defaults {
        fields.entry(name).or_insert(default);
    }
    let config: Config = serde_json::from_value(fields.into())?;
    ensure!(
        config.share_encoder_decoder_embeddings,
        "separate source and target vocabularies are not supported"
    );
    ensure!(
        config.encoder_attention_heads.min(config.decoder_attention_heads) > 0,
        "it has no attention heads"
    );
    Ok(config)
}

/// Puts the tensors in the form that candle expects, and returns a digest of the model.
fn complete(tensors: &mut HashMap<String, Tensor>, config: &Config) -> Result<u64> {
    let embeddings = EMBEDDINGS.iter().find_map(|name| tensors.get(*name)).context("it has no embeddings")?;
    tensors.insert(EMBEDDINGS[0].to_owned(), embeddings.clone());

    let mut bias = match tensors.get("final_logits_bias") {
        Some(bias) => values(bias)?,
        None => vec![0.0; config.vocab_size],
    };
    // Marian has no padding token: transformers adds one, and forbids it in `bad_words_ids`.
    *bias.get_mut(config.pad_token_id as usize).context("its padding token is not in its vocabulary")? =
        f32::NEG_INFINITY;
    tensors.insert("final_logits_bias".to_owned(), Tensor::new(bias, &Device::Cpu)?.unsqueeze(0)?);

    let mut digest = Xxh3::new();
    for tensor in BTreeMap::from_iter(tensors.iter()).values() {
        digest.update(bytemuck::cast_slice(&values(tensor)?));
    }
    Ok(digest.digest())
}

fn values(tensor: &Tensor) -> Result<Vec<f32>> {
    Ok(tensor.to_dtype(DType::F32)?.flatten_all()?.to_vec1()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/marian");

    #[derive(serde::Deserialize)]
    struct Case {
        text: String,
        source: Vec<u32>,
        target: Vec<u32>,
        translation: String,
    }

    fn load(name: &str) -> Marian {
        Marian::load(&format!("{FIXTURES}/{name}"), &Device::Cpu).unwrap()
    }

    #[test]
    fn tokens_equal_those_of_transformers_on_a_padded_batch() {
        for name in ["forward", "backward"] {
            let lines = std::fs::read_to_string(format!("{FIXTURES}/{name}/expected.jsonl")).unwrap();
            let cases: Vec<Case> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
            let marian = load(name);
            let sources: Vec<_> = cases.iter().map(|case| marian.encode(&case.text).unwrap()).collect();
            let targets = marian.generate(&sources, |_| ()).unwrap();
            assert!(cases.len() > 30);
            for ((case, source), target) in cases.iter().zip(sources).zip(targets) {
                assert_eq!(source, case.source, "{name}: {}", case.text);
                assert_eq!(target.as_ref(), Some(&case.target), "{name}: {}", case.text);
                assert_eq!(marian.pieces.decode(&case.target), case.translation);
            }
        }
    }

    #[test]
    fn a_sentence_too_long_for_the_model_has_no_translation() {
        let translations = load("forward").translate(&[&"sun ".repeat(60), "the sun."], |_| ()).unwrap();
        assert_eq!(translations, [None, Some("el sol.".to_owned())]);
    }

    #[test]
    fn a_translation_that_never_ends_is_not_used() {
        let mut marian = load("forward");
        let source = marian.encode("the sun.").unwrap();
        marian.config.eos_token_id = marian.config.pad_token_id;
        assert_eq!(marian.generate(&[source], |_| ()).unwrap(), [None]);
    }

    #[test]
    fn a_config_may_leave_out_its_defaults() {
        let text = std::fs::read_to_string(format!("{FIXTURES}/forward/config.json")).unwrap();
        let mut fields: Map<String, Value> = serde_json::from_str(&text).unwrap();
        for name in
            ["share_encoder_decoder_embeddings", "use_cache", "forced_eos_token_id", "decoder_vocab_size"]
        {
            fields.remove(name).unwrap();
        }
        assert!(parse_config(&Value::from(fields).to_string()).unwrap().scale_embedding);
    }
}
