use std::path::PathBuf;

use anyhow::Result;

use super::train;
use crate::data::{Teacher, read_unlabelled};

const EXAMPLES: &str = "\
Example:
  claimsift train --train labelled.csv --encoder FacebookAI/roberta-base --out runs/teacher
  claimsift distill --teacher runs/teacher/model.claimsift --train labelled.csv --unlabelled feed.csv --out runs/student";

/// Train a small model towards a larger one's answers
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct Args {
    /// The model to learn from; it must have the training files' labels
    #[arg(long, value_name = "MODEL")]
    teacher: String,
    /// A file of texts for the teacher to label. May repeat
    #[arg(long, value_name = "FILE")]
    unlabelled: Vec<PathBuf>,
    #[command(flatten)]
    train: train::Args,
}

pub fn run(args: Args) -> Result<()> {
    let mut teacher = Teacher { classifier: crate::models::load(&args.teacher)?, unlabelled: Vec::new() };
    for path in &args.unlabelled {
        teacher.unlabelled.extend(read_unlabelled(path, &args.train.data.table, 0)?);
    }
    train::run(args.train, Some(&teacher))
}
