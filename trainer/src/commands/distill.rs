use std::path::{Path, PathBuf};

use anyhow::Result;

use super::train;
use crate::data::{Teachers, Unlabelled, read_unlabelled};
use crate::usage::Usage;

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
    unlabelled: Vec<PathBuf>,
    #[command(flatten)]
    train: train::Args,
}

pub fn run(args: Args) -> Result<()> {
    let mut unlabelled = Vec::new();
    for argument in &args.unlabelled {
        let (teacher, path) = route(argument, &args.teacher)?;
        unlabelled.push(Unlabelled { teacher, examples: read_unlabelled(path, &args.train.data.table, 0)? });
    }
    let load = |name: String| crate::models::load(&name).map(|model| (name, model));
    let models = args.teacher.into_iter().map(load).collect::<Result<_>>()?;
    train::run(args.train, Some(&Teachers { models, unlabelled }))
}

/// Takes `[MODEL=]FILE` apart. Either part may contain `=`.
fn route<'a>(argument: &'a Path, teachers: &[String]) -> Result<(Option<usize>, &'a Path)> {
    let Some(text) = argument.to_str().filter(|text| text.contains('=') && !argument.exists()) else {
        return Ok((None, argument));
    };
    let own =
        |(at, name): (usize, &String)| Some((Some(at), Path::new(text.strip_prefix(&format!("{name}="))?)));
    teachers.iter().enumerate().find_map(own).ok_or_else(|| {
        Usage::error(format!(
            "--unlabelled {text:?} is no file, and does not start with a --teacher and \"=\""
        ))
    })
}
