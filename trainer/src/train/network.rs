//! The encoder with the heads that a recipe puts on it.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use candle_core::{Device, Tensor};
use claimsift_core::backend::candle::{
    Affine, Dropout, FloatEncoder, FloatHead, Kernels, Mode, Parameter, Pass, Precision, Stage, StockHead,
    cuda,
};
use claimsift_core::bundle::{Dense, LabelId, Norm, StoredHead};
use claimsift_core::matching::pair::RELATIONS;
use claimsift_core::model::{Activation, Batch, HeadStep, PYTORCH_NORM_EPSILON, Sequence};

use super::maker::Maker;
use crate::data::Dataset;
use crate::pretrained::{self, Pretrained};
use crate::recipe::{self, Recipe};
use crate::terminal;
use crate::usage::Usage;

/// Tokens in one pass that learns nothing.
pub const INFERENCE_TOKENS: usize = 1024;
/// The most numbers kept of frozen layers' outputs for each token: 1 GiB.
const CACHE_VALUES: usize = 1 << 28;

pub const EMBEDDING_HEAD: &str = "embedding";
pub const PAIR_HEAD: &str = "pair";

pub struct Network {
    pub encoder: FloatEncoder,
    /// Into the space of the contrastive loss; it may have no steps.
    projection: FloatHead,
    classifier: FloatHead,
    /// To the classes of the extra column. No bundle keeps it.
    extra: FloatHead,
    /// A matcher's heads. Without one, they have no steps.
    embedding: FloatHead,
    pair: FloatHead,
    reads_projection: bool,
    /// The label that a lone sigmoid output stands for.
    sigmoid_label: Option<LabelId>,
    /// The layers at the bottom through which no gradient passes.
    frozen_layers: usize,
    /// Those that are trained.
    pub parameters: Vec<Parameter>,
    pub inference: Mode,
    dropout: f32,
    pub device: Device,
}

/// Texts as the encoder reads them.
pub struct Inputs {
    pub sequences: Vec<Sequence>,
    /// What the frozen layers make of each, where that was kept.
    frozen: Option<Vec<Rc<[f32]>>>,
}

/// What one encoder's frozen layers have made of texts so far.
#[derive(Default)]
pub struct FrozenOutputs(HashMap<Sequence, Rc<[f32]>>);

impl From<Vec<Sequence>> for Inputs {
    fn from(sequences: Vec<Sequence>) -> Self {
        Self { sequences, frozen: None }
    }
}

impl Network {
    pub fn check(recipe: &Recipe, labels: usize, is_matcher: bool) -> Result<()> {
        if !(recipe.learns_labels() || is_matcher) {
            return Err(Usage::error("loss.classification or loss.contrastive must be above 0"));
        }
        ensure!(
            !recipe.head.sigmoid || labels == 2,
            "head.sigmoid needs two labels, not {labels}; add --set head.sigmoid=false"
        );
        Ok(())
    }

    pub fn new(
        pretrained: &Pretrained,
        recipe: &Recipe,
        data: &Dataset,
        seed: u64,
        device: &Device,
    ) -> Result<Self> {
        let (config, head, labels) = (pretrained.description.config, &recipe.head, data.labels.len());
        Self::check(recipe, labels, data.matching.is_some())?;
        let first_trained = config.layers.saturating_sub(recipe.encoder.trained_layers);
        // The pair model learns which words are shared through its own segment embeddings.
        let trains_segments = data.matching.is_some() && first_trained < config.layers;
        let encoder = pretrained.encoder(device, |name| match layer_of(name, config.layers) {
            Some(layer) => layer >= first_trained,
            None => recipe.encoder.train_embeddings || (trains_segments && name == "segments"),
        })?;
        let mut parameters = pretrained::parameters(&encoder);
        parameters.retain(Parameter::is_trained);

        let mut maker = Maker::new(seed, device);
        let mut projection = Vec::new();
        if head.projection > 0 {
            projection = vec![
                maker.linear("project_in", config.width, config.width, Activation::Gelu)?,
                HeadStep::Dropout(head.projection_dropout as f32),
                maker.linear("project_out", config.width, head.projection, Activation::None)?,
                HeadStep::Norm(
                    maker.affine(
                        "project_norm",
                        vec![1.0; head.projection],
                        &[head.projection],
                        vec![0.0; head.projection],
                    )?,
                    PYTORCH_NORM_EPSILON,
                ),
                HeadStep::UnitLength,
            ];
        }
        let mut width = if head.reads_projection { head.projection } else { config.width };
        let mut classifier = vec![HeadStep::Dropout(head.input_dropout as f32)];
        if head.hidden > 0 {
            classifier.push(maker.linear("hidden", width, head.hidden, Activation::Gelu)?);
            classifier.push(HeadStep::Dropout(head.hidden_dropout as f32));
            width = head.hidden;
        }
        classifier.push(maker.linear(
            "output",
            width,
            if head.sigmoid { 1 } else { labels },
            Activation::None,
        )?);
        let extra = (data.extra_classes > 0)
            .then(|| maker.linear("extra", config.width, data.extra_classes, Activation::None))
            .transpose()?;
        let (mut embedding, mut pair) = (Vec::new(), Vec::new());
        if let Some(matching) = &data.matching {
            embedding.push(maker.carried_over(
                pretrained,
                EMBEDDING_HEAD,
                matching.teacher_widths.iter().sum(),
            )?);
            pair.push(maker.carried_over(pretrained, PAIR_HEAD, RELATIONS)?);
        }
        parameters.extend(maker.made);

        let precision = match recipe.optimiser.precision {
            recipe::Precision::Auto => Precision::Half,
            recipe::Precision::F32 => Precision::F32,
        };
        let kernels = match device {
            Device::Cpu => Kernels::Fused,
            _ => Kernels::checked(device, cuda::open(device), config, precision, terminal::warn)
                .context("this card cannot train the model; --device cpu does without it")?,
        };
        Ok(Self {
            encoder,
            projection: FloatHead { steps: projection },
            classifier: FloatHead { steps: classifier },
            extra: FloatHead { steps: Vec::from_iter(extra) },
            embedding: FloatHead { steps: embedding },
            pair: FloatHead { steps: pair },
            reads_projection: head.reads_projection,
            sigmoid_label: head.sigmoid.then(|| 1 - data.benign),
            frozen_layers: if recipe.encoder.train_embeddings || trains_segments { 0 } else { first_trained },
            parameters,
            inference: Mode::inference(kernels, precision),
            dropout: recipe.encoder.dropout as f32,
            device: device.clone(),
        })
    }

    fn all_frozen(&self) -> bool {
        self.frozen_layers == self.encoder.config.layers
    }

    /// Runs the frozen layers once for all epochs, if their output fits the cache.
    pub fn prepare(&self, sequences: Vec<Sequence>, cache: &mut FrozenOutputs) -> Result<Inputs> {
        let config = self.encoder.config;
        let ids = || sequences.iter().flat_map(|sequence| &sequence.ids);
        ensure!(
            ids().all(|&id| (id as usize) < config.vocabulary),
            "the encoder's tokeniser does not fit its embeddings"
        );
        if self.frozen_layers == 0 || (!self.all_frozen() && ids().count() * config.width > CACHE_VALUES) {
            return Ok(sequences.into());
        }
        let missing: Vec<_> =
            sequences.iter().filter(|sequence| !cache.0.contains_key(sequence)).cloned().collect();
        let bar = terminal::progress_bar(missing.len(), "texts")?.with_message("frozen layers");
        for group in Batch::groups(&missing, INFERENCE_TOKENS) {
            let batch = Batch::pack(group);
            let stage = if self.all_frozen() { Stage::Whole } else { Stage::Below(self.frozen_layers) };
            let rows = Pass::run(&self.encoder, &batch, stage, self.inference)?.output.to_vec2::<f32>()?;
            for (index, (sequence, span)) in group.iter().zip(&batch.spans).enumerate() {
                let own = if self.all_frozen() { index..index + 1 } else { span.clone() };
                cache.0.insert(sequence.clone(), rows[own].concat().into());
            }
            bar.inc(group.len() as u64);
        }
        bar.finish_and_clear();
        let frozen = Some(sequences.iter().map(|sequence| cache.0[sequence].clone()).collect());
        Ok(Inputs { sequences, frozen })
    }

    /// The pooled vectors of the `chosen` inputs. With a seed, the pass drops out and learns.
    pub fn pool(&self, inputs: &Inputs, chosen: &[usize], seed: Option<u64>) -> Result<Pass> {
        let batch = Batch::pack(chosen.iter().map(|&index| &inputs.sequences[index]));
        let frozen = match &inputs.frozen {
            Some(frozen) => {
                let values = chosen.iter().map(|&index| &*frozen[index]).collect::<Vec<_>>().concat();
                Some(Tensor::from_vec(values, ((), self.encoder.config.width), &self.device)?)
            }
            None if self.frozen_layers > 0 && !self.all_frozen() => Some(
                Pass::run(&self.encoder, &batch, Stage::Below(self.frozen_layers), self.inference)?.output,
            ),
            None => None,
        };
        let stage = match frozen {
            Some(pooled) if self.all_frozen() => return Ok(pooled.into()),
            Some(rows) => Stage::From(self.frozen_layers, rows),
            None => Stage::Whole,
        };
        let dropout = |seed| Dropout { hidden: self.dropout, attention: self.dropout, seed };
        let mode = seed.map_or(self.inference, |seed| Mode {
            dropout: dropout(seed),
            learns: true,
            ..self.inference
        });
        Ok(Pass::run(&self.encoder, &batch, stage, mode)?)
    }

    /// One dropout view of the pooled vectors in the contrastive space.
    pub fn project(&self, pooled: &Tensor, on: &mut StockHead) -> Result<Tensor> {
        Ok(self.projection.forward(on, pooled.clone())?)
    }

    /// A logit for each label. A sigmoid's stands beside a zero, whose softmax is that sigmoid.
    pub fn classify(&self, pooled: &Tensor, on: &mut StockHead) -> Result<Tensor> {
        let input = if self.reads_projection { self.project(pooled, on)? } else { pooled.clone() };
        let output = self.classifier.forward(on, input)?;
        Ok(match self.sigmoid_label {
            Some(label) => output.pad_with_zeros(1, label, 1 - label)?,
            None => output,
        })
    }

    pub fn classify_extra(&self, pooled: &Tensor, on: &mut StockHead) -> Result<Tensor> {
        Ok(self.extra.forward(on, pooled.clone())?)
    }

    /// The teachers' vectors as the matcher has them, end to end.
    pub fn embed(&self, pooled: &Tensor, on: &mut StockHead) -> Result<Tensor> {
        Ok(self.embedding.forward(on, pooled.clone())?)
    }

    /// A logit for each relation of a post to a claim.
    pub fn relate(&self, pooled: &Tensor, on: &mut StockHead) -> Result<Tensor> {
        Ok(self.pair.forward(on, pooled.clone())?)
    }

    pub fn pooled(&self, inputs: &Inputs) -> Result<Vec<Vec<f32>>> {
        self.infer(inputs, Ok)
    }

    pub fn logits(&self, inputs: &Inputs) -> Result<Vec<Vec<f32>>> {
        self.infer(inputs, |pooled| self.classify(&pooled, &mut StockHead { seed: None }))
    }

    /// A row for each input: what `head` makes of its pooled vector.
    fn infer(&self, inputs: &Inputs, head: impl Fn(Tensor) -> Result<Tensor>) -> Result<Vec<Vec<f32>>> {
        let mut rows = Vec::new();
        for group in Batch::groups(&inputs.sequences, INFERENCE_TOKENS) {
            let chosen: Vec<_> = (rows.len()..).take(group.len()).collect();
            rows.extend(head(self.pool(inputs, &chosen, None)?.output)?.to_vec2::<f32>()?);
        }
        Ok(rows)
    }

    /// A copy of the trained weights, on the CPU.
    pub fn weights(&self) -> Result<BTreeMap<String, Tensor>> {
        let copy =
            |p: &Parameter| Ok((p.name().to_owned(), p.value().detach().to_device(&Device::Cpu)?.copy()?));
        self.parameters.iter().map(copy).collect()
    }

    pub fn set_weights(&self, weights: &BTreeMap<String, Tensor>) -> Result<()> {
        for parameter in &self.parameters {
            ensure!(weights.contains_key(parameter.name()), "the checkpoint lacks {}", parameter.name());
            parameter.set(&weights[parameter.name()])?;
        }
        Ok(())
    }

    /// The path from pooled vector to logits, as a bundle keeps it.
    pub fn stored_head(&self) -> Result<StoredHead> {
        let projection = self.projection.steps.iter().filter(|_| self.reads_projection);
        let mut steps = Vec::new();
        for step in projection.chain(&self.classifier.steps) {
            steps.push(match step {
                HeadStep::Linear(layer, activation) => HeadStep::Linear(
                    Dense { weights: values(&layer.weight)?, bias: values(&layer.bias)? },
                    *activation,
                ),
                HeadStep::Tanh => HeadStep::Tanh,
                HeadStep::Relu => HeadStep::Relu,
                HeadStep::Norm(norm, epsilon) => HeadStep::Norm(stored_norm(norm)?, *epsilon),
                HeadStep::UnitLength => HeadStep::UnitLength,
                HeadStep::Dropout(_) => continue,
            });
        }
        if let Some(label) = self.sigmoid_label {
            let weights = (0..2).map(|output| f32::from(output == label)).collect();
            steps.push(HeadStep::Linear(Dense { weights, bias: vec![0.0; 2] }, Activation::None));
        }
        Ok(StoredHead { steps })
    }
}

/// Which of an encoder's `layers` a parameter learns with. A final norm goes with the last.
pub fn layer_of(name: &str, layers: usize) -> Option<usize> {
    if name.starts_with("final_norm.") {
        return Some(layers - 1);
    }
    name.strip_prefix("layers.")?.split('.').next()?.parse().ok()
}

pub fn values(parameter: &Parameter) -> Result<Vec<f32>> {
    Ok(parameter.value().flatten_all()?.to_vec1()?)
}

pub fn stored_norm(norm: &Affine) -> Result<Norm> {
    Ok(Norm { gain: values(&norm.weight)?, bias: values(&norm.bias)? })
}
