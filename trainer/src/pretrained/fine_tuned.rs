//! A `…ForSequenceClassification` of Python's transformers: an encoder, a trained head and its labels.

use anyhow::{Context, Result, bail, ensure};
use claimsift_core::bundle::{Dense, Norm, StoredHead};
use claimsift_core::model::{Activation, HeadStep, Pooling};
use serde_json::Value;

use super::config::{PublishedConfig, optional};
use super::family::HeadPart;
use super::import::Weights;
use super::labels::{Labels, UNTRAINED};
use super::tokeniser::{self, TokeniserSettings};
use super::{Description, Pretrained};
use crate::hub::Source;

/// The key of `config.json` in which an exported model names its benign label.
pub(super) const BENIGN_KEY: &str = "benign_label";

pub struct FineTuned {
    pub encoder: Pretrained,
    pub head: StoredHead,
    pub labels: Vec<String>,
    /// The label that needs no action, where the checkpoint says.
    pub benign: Option<String>,
}

impl FineTuned {
    /// Loads a Hugging Face id or a folder. What `config.json` rules out is refused before any weights are fetched.
    pub fn load(name: &str) -> Result<Self> {
        let source = Source::new(name)?;
        let config = source.json("config.json")?;
        let mut published = PublishedConfig::parse(&config, pooling(&config)?)?;
        let labels = Labels::parse(&config)?;

        let (mut tokeniser, settings) = (tokeniser::read(&source)?, TokeniserSettings::read(&source)?);
        ensure!(
            settings.0["truncation_side"] != "left",
            "it reads the end of a long text, and a bundle would read the start; if that will do, remove \
             truncation_side from its tokenizer_config.json"
        );
        settings.apply(&mut tokeniser);
        settings.match_typed_specials(&mut tokeniser, published.encoder.vocabulary);
        published.encoder.positions = published.encoder.positions.min(settings.max_tokens());
        let description = Description::new(&published, tokeniser)?;

        let weights = Weights::read(&source, published.family)?;
        Ok(Self {
            head: head(&weights, &published, &config, &labels)?,
            encoder: Pretrained { description, tensors: weights.encoder(&published)? },
            labels: labels.names,
            benign: optional(&config, BENIGN_KEY)?,
        })
    }
}

/// Only ModernBERT has a choice.
fn pooling(config: &Value) -> Result<Pooling> {
    let chosen = optional::<String>(config, "classifier_pooling")?;
    match chosen.as_deref().filter(|_| config["model_type"] == "modernbert") {
        None | Some("cls") => Ok(Pooling::First),
        Some("mean") => Ok(Pooling::Mean),
        Some(other) => bail!("its classifier_pooling is {other:?}, and claimsift has only cls and mean"),
    }
}

fn head(weights: &Weights, from: &PublishedConfig, config: &Value, labels: &Labels) -> Result<StoredHead> {
    let (parts, width) = (from.family.head, from.encoder.width);
    let values = |module: &str, kind: &str, shape: &[usize]| -> Result<Vec<f32>> {
        let name = format!("{module}.{kind}");
        if kind == "bias" && !weights.has(&name) && !from.family.has_biases {
            return Ok(vec![0.0; shape[0]]);
        }
        let tensor = weights.get(&name).with_context(|| format!("it {UNTRAINED}"))?;
        ensure!(tensor.dims() == shape, "{name} does not have the shape that config.json gives");
        Ok(tensor.flatten_all()?.to_vec1()?)
    };
    let dense = |module, outputs| {
        let (weights, bias) =
            (values(module, "weight", &[outputs, width])?, values(module, "bias", &[outputs])?);
        anyhow::Ok(Dense { weights, bias })
    };
    let mut steps = Vec::new();
    for part in parts {
        match *part {
            HeadPart::Hidden(module, activation) => {
                steps.extend(activated(dense(module, width)?, activation)?)
            }
            HeadPart::HiddenWithSetting(module, key) => {
                let activation = optional::<String>(config, key)?;
                steps.extend(activated(dense(module, width)?, activation.as_deref().unwrap_or("gelu"))?);
            }
            HeadPart::Norm(module) => {
                let (gain, bias) = (values(module, "weight", &[width])?, values(module, "bias", &[width])?);
                steps.push(HeadStep::Norm(Norm { gain, bias }, from.encoder.norm_epsilon));
            }
            HeadPart::Output(module) if labels.is_sigmoid => {
                // Beside a zero, a logit's softmax is its sigmoid.
                let Dense { weights, bias } = dense(module, 1)?;
                let pair = Dense { weights: [vec![0.0; width], weights].concat(), bias: vec![0.0, bias[0]] };
                steps.push(HeadStep::Linear(pair, Activation::None));
            }
            HeadPart::Output(module) => {
                steps.push(HeadStep::Linear(dense(module, labels.names.len())?, Activation::None));
            }
        }
    }
    Ok(StoredHead { steps })
}

fn activated(layer: Dense, activation: &str) -> Result<Vec<HeadStep<Dense, Norm>>> {
    Ok(match activation {
        "gelu" => vec![HeadStep::Linear(layer, Activation::Gelu)],
        "tanh" => vec![HeadStep::Linear(layer, Activation::None), HeadStep::Tanh],
        "relu" => vec![HeadStep::Linear(layer, Activation::None), HeadStep::Relu],
        other => bail!("its head's activation is {other:?}, and claimsift has only gelu, tanh and relu"),
    })
}
