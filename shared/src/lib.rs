//! Text in, verdict out: the model, preprocessing and file formats of claimsift.
//!
//! The crate touches no file, network or JavaScript, so the command and the page run the same code.
//!
//! ```no_run
//! use claimsift_core::{Classifier, Rules};
//!
//! let classifier = Classifier::from_bytes(&std::fs::read("tweets.claimsift")?)?;
//! let verdicts = classifier.label(&["The moon landing was staged".into()], &Rules::default())?;
//! println!("{} {:.2}", verdicts[0].label, verdicts[0].score);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod backend;
pub mod bundle;
mod classifier;
pub mod confusion;
mod container;
mod distinct;
pub mod embedder;
mod error;
mod link;
pub mod matching;
pub mod maths;
pub mod model;
mod parallel;
pub mod scoring;
#[cfg(feature = "table")]
pub mod table;
pub mod text;
pub mod verdict;

pub use classifier::Classifier;
pub use error::{Error, Result};
pub use scoring::{Reading, Span};
pub use text::Post;
pub use verdict::{Correction, Corrections, Decision, Match, Prevalence, Reason, Rules, Threshold, Verdict};
