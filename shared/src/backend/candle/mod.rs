//! The float, differentiable model. Its weights are candle tensors, on the CPU or a CUDA device.
//!
//! The encoder has three implementations, which [`Kernels`] lists.

mod capability;
pub mod cuda;
mod dropout;
mod fused;
mod head;
mod optimiser;
mod parameter;
mod rehearsal;
mod stock;
mod tape;

use candle_core::{Tensor, Var};

pub use dropout::Dropout;
pub use head::StockHead;
pub use optimiser::{Adam, AdamSettings};
pub use parameter::Parameter;
pub use rehearsal::{Outcome, Rehearsal};

use crate::Result;
use crate::model::{Backend, Batch, Encoder, Head};

pub type FloatEncoder = Encoder<Tables, Affine, Affine>;
pub type FloatHead = Head<Affine, Affine>;

#[derive(Clone)]
pub struct Tables {
    pub words: Parameter,
    pub positions: Parameter,
    pub segments: Parameter,
}

impl Tables {
    /// Each table with the row that each token takes from it.
    fn with_rows<'a>(&'a self, batch: &'a Batch) -> [(&'a Parameter, &'a [u32]); 3] {
        [(&self.words, &batch.ids), (&self.positions, &batch.positions), (&self.segments, &batch.segments)]
    }
}

/// A linear layer, whose weight is `outputs × inputs`, or a layer norm, whose weight is its gain.
#[derive(Clone)]
pub struct Affine {
    pub weight: Parameter,
    pub bias: Parameter,
}

impl Affine {
    fn is_trained(&self) -> bool {
        self.weight.is_trained() || self.bias.is_trained()
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Kernels {
    /// candle's own operations and autograd, on any device.
    Stock,
    /// Our own forward and backward passes for the CPU.
    Fused,
    /// The same for an NVIDIA card.
    Cuda(&'static dyn cuda::Card),
}

/// The type that linear layers multiply in. Weights, sums and everything else stay in f32.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    F32,
    /// 16 bits where that is faster: bf16 or f16 on a card, and integers on a CPU with AVX2.
    Half,
}

/// How to run one pass.
#[derive(Debug, Clone, Copy)]
pub struct Mode {
    pub kernels: Kernels,
    pub precision: Precision,
    pub dropout: Dropout,
    /// Whether to keep what the backward pass needs.
    pub learns: bool,
}

impl Mode {
    pub fn inference(kernels: Kernels, precision: Precision) -> Self {
        Self { kernels, precision, dropout: Dropout::OFF, learns: false }
    }
}

/// Which part of the encoder to run, so that a frozen part's output can be cached.
pub enum Stage {
    /// From tokens to pooled vectors.
    Whole,
    /// From tokens to the input of this layer.
    Below(usize),
    /// From the input of this layer, which is given, to pooled vectors.
    From(usize, Tensor),
}

/// The result of a forward pass, and the way back through it.
pub struct Pass {
    pub output: Tensor,
    way_back: Option<WayBack>,
}

/// Adds to the encoder's gradients, given that of its output.
type WayBack = Box<dyn FnOnce(&Tensor) -> Result<()>>;

impl From<Tensor> for Pass {
    /// Vectors that came from no trainable weight, or whose way back autograd knows.
    fn from(output: Tensor) -> Self {
        Self { output, way_back: None }
    }
}

impl Pass {
    pub fn run(encoder: &FloatEncoder, batch: &Batch, stage: Stage, mode: Mode) -> Result<Self> {
        let config = encoder.config;
        match mode.kernels {
            Kernels::Stock => {
                let device = encoder.embeddings.words.value().device();
                let mut on = stock::Stock::new(config, batch, mode, device)?;
                run_stage(encoder, &mut on, stage, Ok).map(Self::from)
            }
            Kernels::Fused => {
                let mut on = fused::Fused::new(config, batch, mode);
                let rows = run_stage(encoder, &mut on, stage, |x| fused::Rows::constant(&x))?;
                on.into_pass(rows)
            }
            Kernels::Cuda(card) => {
                let mut on = cuda::Cuda::new(card, config, batch, mode)?;
                let rows = run_stage(encoder, &mut on, stage, |x| cuda::Rows::constant(card, &x))?;
                on.into_pass(rows)
            }
        }
    }

    /// As a variable, the output collects the gradient with which a tape then starts.
    fn taped(
        output: Tensor,
        origin: tape::Origin,
        way_back: impl FnOnce(&Tensor) -> Result<()> + 'static,
    ) -> Result<Self> {
        Ok(match origin {
            Some(_) => {
                Self { output: Var::from_tensor(&output)?.into_inner(), way_back: Some(Box::new(way_back)) }
            }
            None => output.into(),
        })
    }

    /// Adds the gradient of `loss`, a scalar computed from the output, to each parameter's.
    pub fn backward(self, loss: &Tensor, parameters: &[Parameter]) -> Result<()> {
        let gradients = loss.backward()?;
        for parameter in parameters {
            gradients.get(parameter.value()).map(|gradient| parameter.add_gradient(gradient)).transpose()?;
        }
        match (self.way_back, gradients.get(&self.output)) {
            (Some(way_back), Some(gradient)) => way_back(gradient),
            _ => Ok(()),
        }
    }
}

fn run_stage<B>(
    encoder: &FloatEncoder,
    on: &mut B,
    stage: Stage,
    rows: impl FnOnce(Tensor) -> Result<B::Rows>,
) -> Result<B::Rows>
where
    B: Backend<Embeddings = Tables, Linear = Affine, Norm = Affine>,
{
    match stage {
        Stage::Whole => Ok(encoder.forward(on)?.pooled),
        Stage::Below(layer) => {
            let x = encoder.embed(on)?;
            encoder.layers[..layer].iter().try_fold(x, |x, layer| layer.forward(on, x))
        }
        Stage::From(layer, values) => {
            let x =
                encoder.layers[layer..].iter().try_fold(rows(values)?, |x, layer| layer.forward(on, x))?;
            encoder.pool(on, &x)
        }
    }
}

/// Runs an encoder on the CPU, showing `see` each linear layer's input in the order of [`Encoder::linears`].
pub fn watch_linears(encoder: &FloatEncoder, batch: &Batch, see: &mut dyn FnMut(&[f32])) -> Result<()> {
    let mode = Mode::inference(Kernels::Fused, Precision::F32);
    encoder.forward(&mut fused::Fused::new(encoder.config, batch, mode).watched_by(see)).map(drop)
}
