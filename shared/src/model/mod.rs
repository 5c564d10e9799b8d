//! The model, written once for every backend: an encoder over packed sequences, then a head.

mod batch;
mod config;
mod encoder;
mod head;

pub use batch::{Batch, Sequence};
pub use config::{Activation, EncoderConfig, Pooling};
pub use encoder::{Backend, Encoder, Layer, LinearShape, Vectors};
pub use head::{Head, HeadBackend, HeadStep};
