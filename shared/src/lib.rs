//! Text in, verdict out: the model, preprocessing and file formats of claimsift.
//!
//! The crate touches no file, network or JavaScript, so the command and the page run the same code.
//!
//! ```no_run
//! use claimsift_core::{Classifier, LabelOptions};
//!
//! let classifier = Classifier::from_bytes(&std::fs::read("tweets.claimsift")?)?;
//! let verdicts = classifier.label(&["The moon landing was staged".into()], LabelOptions::default())?;
//! println!("{} {:.2}", verdicts[0].label, verdicts[0].score);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod backend;
pub mod bundle;
mod classifier;
mod error;
pub mod model;
mod parallel;
#[cfg(feature = "table")]
pub mod table;
pub mod text;
pub mod verdict;

pub use classifier::{Classifier, LabelOptions};
pub use error::{Error, Result};
pub use text::Post;
pub use verdict::{Correction, Decision, Reading, Reason, Span, Verdict};
