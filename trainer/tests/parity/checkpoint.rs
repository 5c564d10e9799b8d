//! A checkpoint with its expected values, and a classifier made from it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use candle_core::{Device, Tensor};
use claimsift::pretrained::{Pretrained, parameters};
use claimsift_core::backend::candle::{
    Affine, FloatEncoder, FloatHead, Kernels, Mode, Parameter, Pass, Precision, Stage, StockHead,
};
use claimsift_core::model::{Activation, Batch, HeadStep, Pooling, Sequence};
use serde::Deserialize;

use crate::emulator::Emulator;

pub fn all_kernels() -> [Kernels; 3] {
    [Kernels::Stock, Kernels::Fused, Emulator::new(8).kernels()]
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/encoders").join(name)
}

pub fn families() -> impl Iterator<Item = Checkpoint> {
    ["bert", "roberta", "xlm-roberta", "electra", "distilbert", "camembert", "modernbert"]
        .into_iter()
        .map(Checkpoint::family)
}

pub fn learning(kernels: Kernels) -> Mode {
    Mode { learns: true, ..Mode::inference(kernels, Precision::F32) }
}

pub fn values(tensor: &Tensor) -> Vec<f32> {
    tensor.flatten_all().unwrap().to_vec1().unwrap()
}

/// The largest difference, as a share of the largest expected value. A NaN stays one.
pub fn gap(found: &Tensor, expected: &Tensor) -> f32 {
    let largest = |tensor| values(tensor).into_iter().map(f32::abs).max_by(f32::total_cmp).unwrap();
    largest(&(found - expected).unwrap()) / largest(expected)
}

#[derive(Deserialize)]
pub struct Case {
    pub text: String,
    context: String,
    label: u32,
    pub ids: Vec<u32>,
}

pub struct Checkpoint {
    pub name: String,
    pub pretrained: Pretrained,
    pub cases: Vec<Case>,
    /// The logits, the head's weights, and each parameter's gradient under the parameter's name.
    pub expected: HashMap<String, Tensor>,
}

impl Checkpoint {
    pub fn family(name: &str) -> Self {
        Self::load(&fixture(name))
    }

    pub fn load(folder: &Path) -> Self {
        Self {
            name: folder.file_name().unwrap().display().to_string(),
            pretrained: Pretrained::load(folder.to_str().unwrap(), Pooling::Mean, 512).unwrap(),
            cases: serde_json::from_slice(&std::fs::read(folder.join("cases.json")).unwrap()).unwrap(),
            expected: candle_core::safetensors::load(folder.join("expected.safetensors"), &Device::Cpu)
                .unwrap(),
        }
    }

    pub fn sequences(&self) -> Vec<Sequence> {
        let tokeniser = self.pretrained.description.tokeniser().unwrap();
        self.cases.iter().map(|case| tokeniser.truncated(&case.text, &case.context).unwrap()).collect()
    }

    /// `trains` picks among the encoder's tensors; the head always learns.
    pub fn model(&self, trains: impl Fn(&str) -> bool) -> Model {
        let encoder = self.pretrained.encoder(&Device::Cpu, trains).unwrap();
        let [weight, bias] = ["head.weight", "head.bias"]
            .map(|name| Parameter::trained(name, &self.expected[&format!("{name}.value")]).unwrap());
        Model {
            parameters: [parameters(&encoder), vec![weight.clone(), bias.clone()]].concat(),
            encoder,
            head: FloatHead { steps: vec![HeadStep::Linear(Affine { weight, bias }, Activation::None)] },
            batch: Batch::pack(&self.sequences()),
            labels: Tensor::from_iter(self.cases.iter().map(|case| case.label), &Device::Cpu).unwrap(),
        }
    }

    /// The trained parameter whose gradient is furthest from PyTorch's, and its gap.
    pub fn worst_gradient<'a>(&self, model: &'a Model) -> (&'a str, f32) {
        let gaps = model.gradients().map(|(name, found)| {
            let stored = &self.expected[name];
            let expected = match self.expected.get(&format!("{name}.rows")) {
                Some(rows) => found.zeros_like().unwrap().index_add(rows, stored, 0).unwrap(),
                None => stored.clone(),
            };
            (name, gap(&found, &expected))
        });
        gaps.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
    }
}

pub struct Model {
    pub encoder: FloatEncoder,
    pub parameters: Vec<Parameter>,
    pub batch: Batch,
    head: FloatHead,
    labels: Tensor,
}

impl Model {
    pub fn logits(&self, stage: Stage, mode: Mode) -> (Pass, Tensor) {
        let pass = Pass::run(&self.encoder, &self.batch, stage, mode).unwrap();
        let mut on = StockHead { seed: mode.learns.then_some(0) };
        let logits = self.head.forward(&mut on, pass.output.clone()).unwrap();
        (pass, logits)
    }

    pub fn loss(&self, logits: &Tensor) -> Tensor {
        candle_nn::loss::cross_entropy(logits, &self.labels).unwrap()
    }

    /// Gathers the gradients of the cross-entropy, and returns the logits.
    pub fn learn(&self, stage: Stage, mode: Mode) -> Tensor {
        let (pass, logits) = self.logits(stage, mode);
        pass.backward(&self.loss(&logits), &self.parameters).unwrap();
        logits
    }

    /// A copy of each trained parameter's gradient.
    pub fn gradients(&self) -> impl Iterator<Item = (&str, Tensor)> {
        let parameters = self.parameters.iter();
        parameters.filter_map(|one| Some((one.name(), one.gradient()?.detach().copy().unwrap())))
    }
}
