//! From the encoder's vectors to a [`Reading`]: all that the model has to say about a text.

pub(crate) mod explain;
mod familiarity;
mod reading;
mod scorer;
pub(crate) mod shortcut;
pub(crate) mod signature;
mod subject;

pub use explain::Span;
pub use familiarity::{Familiarity, TextGroup};
pub(crate) use reading::Estimate;
pub use reading::{Reading, Standing, WindowScore};
pub use scorer::Scorer;
pub use shortcut::{ClaimScreen, Glance, Shortcut};
pub use subject::SubjectTest;
