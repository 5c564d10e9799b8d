//! The model, written once for every backend: an encoder over packed sequences, then a head.

mod batch;
mod config;
mod design;
mod encoder;
mod head;
mod parts;

pub use batch::{Batch, Sequence};
pub use config::{Activation, EncoderConfig, Pooling};
pub use design::{Attention, Design, Rotary};
pub use encoder::{Backend, Encoder, Layer, Vectors};
pub use head::{Head, HeadBackend, HeadStep, PYTORCH_NORM_EPSILON};
pub use parts::LinearShape;
