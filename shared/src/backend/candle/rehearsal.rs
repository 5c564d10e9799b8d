//! Training on generated weights and tokens, which are the same on any device, to compare and time kernels.

use std::cell::RefCell;

use candle_core::{Device, Tensor};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Adam, AdamSettings, Affine, FloatEncoder, Mode, Parameter, Pass, Stage, Tables};
use crate::Result;
use crate::model::{Batch, Encoder, EncoderConfig, Sequence};

/// The limit makes clipping act. With a smaller epsilon, rounding would choose the sign of a first step.
const SETTINGS: AdamSettings =
    AdamSettings { betas: [0.9, 0.999], epsilon: 1e-3, weight_decay: 0.01, clip: Some(0.5) };
const LEARNING_RATE: f64 = 2e-3;

pub struct Rehearsal {
    encoder: FloatEncoder,
    parameters: Vec<Parameter>,
    adam: Adam,
    steps: usize,
    mode: Mode,
    batch: Batch,
    labels: Tensor,
}

/// What one step computed, by name.
pub struct Outcome(Vec<(String, Vec<f32>)>);

impl Rehearsal {
    /// On one batch, whose texts have these `lengths`.
    pub fn new(config: EncoderConfig, lengths: &[usize], device: &Device, mode: Mode) -> Result<Self> {
        let made = RefCell::new(Vec::new());
        let parameter = |name: String, shape: &[usize], centre: f32| -> Result<Parameter> {
            let draws = draws(made.borrow().len(), 2001).take(shape.iter().product());
            let values = draws.map(|draw| centre + 4e-5 * (draw as f32 - 1000.0)).collect();
            let parameter = Parameter::trained(name, &Tensor::from_vec(values, shape, device)?)?;
            made.borrow_mut().push(parameter.clone());
            Ok(parameter)
        };
        let affine = |name: &str, shape: &[usize], centre| -> Result<Affine> {
            let weight = parameter(format!("{name}.weight"), shape, centre)?;
            Ok(Affine { weight, bias: parameter(format!("{name}.bias"), &shape[..1], 0.0)? })
        };
        let table = |name: &str, rows| parameter(name.into(), &[rows, config.embedding_width], 0.0);
        let tables = Tables {
            words: table("words", config.vocabulary)?,
            positions: table("positions", config.positions)?,
            segments: table("segments", config.segments)?,
        };
        let encoder = Encoder::build(
            config,
            tables,
            |name, shape| affine(name, &[shape.outputs, shape.inputs], 0.0),
            |name, width| affine(name, &[width], 1.0),
        )?;
        let sequence = |(text, &length): (usize, &usize)| Sequence {
            ids: draws(text, config.vocabulary).take(length).collect(),
            segments: draws(!text, config.segments).take(length).map(|segment| segment as u8).collect(),
        };
        let parameters = made.into_inner();
        Ok(Self {
            adam: Adam::new(&parameters, SETTINGS, mode.kernels)?,
            steps: 0,
            batch: Batch::pack(&lengths.iter().enumerate().map(sequence).collect::<Vec<_>>()),
            labels: Tensor::from_iter((0..lengths.len() as u32).map(|text| text % 2), device)?,
            mode: Mode { learns: true, ..mode },
            encoder,
            parameters,
        })
    }

    /// Returns the loss, which stays on the device.
    pub fn step(&mut self) -> Result<Tensor> {
        let loss = self.gather_gradients()?;
        self.apply_gradients()?;
        Ok(loss)
    }

    /// Takes a step, and reads back everything that it computed.
    pub fn outcome(&mut self) -> Result<Outcome> {
        let mut parts = vec![("the output".to_owned(), self.output()?)];
        self.gather_gradients()?;
        let mut before = Vec::new();
        for parameter in &self.parameters {
            before.push(parameter.value().detach().copy()?);
            if let Some(gradient) = parameter.gradient() {
                parts.push((format!("the gradient of {}", parameter.name()), values(gradient)?));
            }
        }
        self.apply_gradients()?;
        for (parameter, before) in self.parameters.iter().zip(before) {
            let change = (parameter.value().detach() - before)?;
            parts.push((format!("the change of {}", parameter.name()), values(&change)?));
        }
        parts.push(("the output after the step".to_owned(), self.output()?));
        Ok(Outcome(parts))
    }

    fn output(&self) -> Result<Vec<f32>> {
        let mode = Mode { learns: false, ..self.mode };
        values(&Pass::run(&self.encoder, &self.batch, Stage::Whole, mode)?.output)
    }

    /// The pooled vectors' channels stand for logits.
    fn gather_gradients(&self) -> Result<Tensor> {
        let pass = Pass::run(&self.encoder, &self.batch, Stage::Whole, self.mode)?;
        let loss = candle_nn::loss::cross_entropy(&pass.output, &self.labels)?;
        pass.backward(&loss, &self.parameters)?;
        Ok(loss.detach())
    }

    fn apply_gradients(&mut self) -> Result<()> {
        self.steps += 1;
        self.adam.step(self.steps, |_| LEARNING_RATE)
    }
}

impl Outcome {
    /// The part that is furthest from `expected`, and its distance as a share of the expected length.
    /// A NaN is the furthest of all.
    pub fn worst_gap(&self, expected: &Self) -> (&str, f64) {
        let gaps = self.0.iter().zip(&expected.0).map(|((name, found), (_, expected))| {
            let distance = length(found.iter().zip(expected).map(|(found, expected)| found - expected));
            (name.as_str(), (distance / (length(expected.iter().copied()) + 1e-12)).abs())
        });
        gaps.max_by(|a, b| a.1.total_cmp(&b.1)).expect("an outcome has an output")
    }
}

fn length(values: impl Iterator<Item = f32>) -> f64 {
    values.map(|value| f64::from(value).powi(2)).sum::<f64>().sqrt()
}

fn values(tensor: &Tensor) -> Result<Vec<f32>> {
    Ok(tensor.flatten_all()?.to_vec1()?)
}

/// Random numbers below `limit`.
fn draws(seed: usize, limit: usize) -> impl Iterator<Item = u32> {
    (0u64..).map(move |at| (xxh3_64_with_seed(&at.to_le_bytes(), seed as u64) % limit as u64) as u32)
}
