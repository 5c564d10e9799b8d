//! From the encoder's vectors to a [`Reading`]: all that the model has to say about a text.

pub(crate) mod explain;
mod familiarity;
mod reading;
mod scorer;
pub(crate) mod signature;

pub use explain::Span;
pub use familiarity::{Familiarity, TextGroup};
pub use reading::{Reading, WindowScore};
pub use scorer::Scorer;
