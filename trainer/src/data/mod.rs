//! From users' files to the training and validation texts of one run.

mod args;
mod benign;
mod corpus;
mod example;
mod groups;
mod keyed;
pub mod matching;
mod ordinary;
mod retweets;
mod sample;
mod sides;
mod splice;
mod split;
mod split_record;
mod targets;
mod teacher;
mod unlabelled;

pub use args::DataArgs;
pub use benign::benign_label;
pub use corpus::Corpus;
pub use example::{Dataset, Example, sequences};
pub use groups::{Groups, name_groups};
pub use ordinary::OrdinaryPosts;
pub use split_record::SplitRecord;
pub use targets::{class_weights, one_hot};
pub use teacher::{Teachers, Unlabelled};
pub use unlabelled::{read_unlabelled, read_unlabelled_in_groups};
