use anyhow::Result;

use super::{Usage, train};
use crate::data::{Teachers, Unlabelled, read_unlabelled};
use crate::files::LabelledFile;

const EXAMPLES: &str = "\
Example:
  claimsift train --train labelled.csv --encoder FacebookAI/roberta-base --out runs/teacher
  claimsift distill --teacher runs/teacher/model.claimsift --train labelled.csv --unlabelled feed.csv --out runs/student";

/// Train a small model towards a larger one's answers
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct Args {
    /// A model to learn from; it must have the training files' labels. May repeat
    #[arg(long, value_name = "MODEL", required = true)]
    teacher: Vec<String>,
    /// A file of texts for the teachers to label; MODEL=FILE gives it to one of them. May repeat
    #[arg(long, value_name = "[MODEL=]FILE")]
    unlabelled: Vec<LabelledFile>,
    #[command(flatten)]
    train: train::Args,
}

pub fn run(args: Args) -> Result<()> {
    let mut unlabelled = Vec::new();
    for LabelledFile { label, path } in &args.unlabelled {
        let place = |name: &String| {
            let place = args.teacher.iter().position(|teacher| teacher == name);
            place
                .ok_or_else(|| Usage::error(format!("--unlabelled names {name:?}, which is not a --teacher")))
        };
        let teacher = label.as_ref().map(place).transpose()?;
        unlabelled.push(Unlabelled { teacher, examples: read_unlabelled(path, &args.train.data.table, 0)? });
    }
    let load = |name: String| crate::models::load(&name).map(|model| (name, model));
    let models = args.teacher.into_iter().map(load).collect::<Result<_>>()?;
    train::run(args.train, Some(&Teachers { models, unlabelled }))
}
