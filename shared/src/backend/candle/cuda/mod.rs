//! Training on an NVIDIA card. Products go through cuBLAS, and what lies between two of them is one kernel in
//! each direction. Each file here launches the kernels in the file of its name in `kernels/`.
//!
//! The residual stream, its gradient and every sum are in f32. Only what a product reads or writes is narrower.

mod activation;
pub(super) mod adam;
mod attention;
mod buffer;
mod card;
#[cfg(feature = "cuda")]
mod driver;
mod embedding;
mod guard;
mod linear;
mod norm;
mod pool;
mod queue;
mod sums;

use candle_core::{Device, Tensor};

use attention::Heads;
pub(super) use buffer::Buffer;
pub use card::{Card, Format, Launch, Matrices, Product, Span};
use queue::Queue;
use sums::Sums;

use super::dropout::Mask;
use super::tape::{Gradients, Origin, Tape};
use super::{Affine, Mode, Parameter, Pass, Tables};
use crate::model::{Activation, Attention, Backend, Batch, EncoderConfig, Pooling};
use crate::{Error, Result};

/// The card behind a CUDA device. It lasts as long as the process.
pub fn open(device: &Device) -> Result<&'static dyn Card> {
    match device {
        #[cfg(feature = "cuda")]
        Device::Cuda(cuda) => Ok(Box::leak(Box::new(driver::Driver::new(cuda)?))),
        _ => Err(Error::Gpu("this is not a CUDA device".into())),
    }
}

/// Their gradient has the format of `values`.
pub(super) struct Rows {
    values: Buffer,
    /// A copy for products, where the kernel that made the values wrote one.
    rounded: Option<Buffer>,
    /// What has yet to be added to a product.
    bias: Option<Parameter>,
    origin: Origin,
}

impl Rows {
    pub fn constant(card: &dyn Card, x: &Tensor) -> Result<Self> {
        Ok(Self { values: Buffer::of(card, x)?, rounded: None, bias: None, origin: None })
    }

    fn biases(&self, queue: Queue) -> Result<Option<Buffer>> {
        self.bias.as_ref().map(|bias| queue.value(bias)).transpose()
    }
}

/// An operation's backward pass, given its output's gradient, which it may overwrite.
type Step = Box<dyn FnOnce(Buffer, &mut Gradients<Buffer>, &mut Sums) -> Result<()>>;

pub(super) struct Cuda<'a> {
    queue: Queue,
    config: EncoderConfig,
    batch: &'a Batch,
    mode: Mode,
    heads: Heads,
    turns: Vec<(Attention, Buffer)>,
    awaits_projection: bool,
    tape: Tape<Step>,
}

impl<'a> Cuda<'a> {
    pub fn new(card: &'static dyn Card, config: EncoderConfig, batch: &'a Batch, mode: Mode) -> Result<Self> {
        let queue = Queue::new(card, mode.precision);
        let (heads, tape) = (Heads::new(queue, &config, batch)?, Tape::new(mode.learns));
        Ok(Self { queue, config, batch, mode, heads, turns: Vec::new(), awaits_projection: false, tape })
    }

    pub fn into_pass(self, output: Rows) -> Result<Pass> {
        let (Self { queue, config, tape, .. }, origin) = (self, output.origin);
        Pass::taped(output.values.to_matrix(config.width)?, origin, move |gradient| {
            let gradient = Buffer::of(queue.card, &(gradient.detach() * f64::from(queue.gradient_scale()))?)?;
            let mut sums = Sums::new(queue);
            tape.play_back(origin, gradient, |step, dy, gradients| step(dy, gradients, &mut sums))?;
            sums.finish()
        })
    }

    fn record(
        &mut self,
        values: Buffer,
        needs_gradient: bool,
        backward: impl FnOnce(Buffer, &mut Gradients<Buffer>, &mut Sums) -> Result<()> + 'static,
    ) -> Rows {
        Rows {
            values,
            rounded: None,
            bias: None,
            origin: self.tape.record(needs_gradient, Box::new(backward)),
        }
    }
}

impl Backend for Cuda<'_> {
    type Rows = Rows;
    type Embeddings = Tables;
    type Linear = Affine;
    type Norm = Affine;

    fn embed(&mut self, tables: &Tables, norm: &Affine) -> Result<Rows> {
        self.awaits_projection = self.config.embedding_width != self.config.width;
        let (sum, mask) = (self.look_up(tables)?, self.mode.dropout.hidden_mask());
        self.sum_and_norm(None, Some(&sum), Some(norm), mask)
    }

    fn linear(&mut self, x: &Rows, layer: &Affine, activation: Activation) -> Result<Rows> {
        let product = self.multiply(x, layer)?;
        // The embeddings' projection starts the residual stream, so no later kernel would add its bias.
        let is_projection = std::mem::take(&mut self.awaits_projection);
        match activation {
            Activation::Gelu => self.activate(product),
            Activation::None if is_projection => {
                self.sum_and_norm(Some((product, Mask::NONE)), None, None, Mask::NONE)
            }
            Activation::None => Ok(product),
        }
    }

    fn attention(&mut self, qkv: Rows, kind: Attention) -> Result<Rows> {
        self.attend(qkv, kind)
    }

    fn gate(&mut self, x: Rows) -> Result<Rows> {
        self.activate(x)
    }

    fn add_norm(&mut self, update: Rows, residual: Rows, norm: &Affine) -> Result<Rows> {
        let mask = self.mode.dropout.hidden_mask();
        self.sum_and_norm(Some((update, mask)), Some(&residual), Some(norm), Mask::NONE)
    }

    fn add(&mut self, update: Rows, residual: Rows) -> Result<Rows> {
        let mask = self.mode.dropout.hidden_mask();
        self.sum_and_norm(Some((update, mask)), Some(&residual), None, Mask::NONE)
    }

    fn norm(&mut self, x: &Rows, norm: &Affine) -> Result<Rows> {
        self.sum_and_norm(None, Some(x), Some(norm), Mask::NONE)
    }

    fn pool(&mut self, x: &Rows, pooling: Pooling) -> Result<Rows> {
        self.average(x, pooling)
    }
}
