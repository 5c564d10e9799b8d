use std::path::{Path, PathBuf};

use anyhow::Result;

use super::train;
use crate::data::{Teachers, Unlabelled, read_unlabelled_in_groups};
use crate::files::ContextArgs;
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
    #[command(flatten)]
    context: ContextArgs,
}

pub fn run(mut args: Args) -> Result<()> {
    let routes = args.unlabelled.iter().map(|argument| route(argument, &args.teacher));
    let routes = routes.collect::<Result<Vec<_>>>()?;
    let load = |name: String| crate::models::load_teacher(&name).map(|model| (name, model));
    let models: Vec<_> = args.teacher.into_iter().map(load).collect::<Result<_>>()?;
    // Of one teacher, or of any.
    let reads_context = |teacher: Option<usize>| {
        let readers = teacher.map_or(&models[..], |at| &models[at..=at]);
        readers.iter().any(|(_, model)| model.manifest().reads_context)
    };
    let (mut unlabelled, group_column) = (Vec::new(), args.train.group_column()?);
    for (teacher, path) in routes {
        let table = args.context.table_args(&args.train.data.table, reads_context(teacher))?;
        let examples = read_unlabelled_in_groups(path, &table, 0, group_column.as_deref())?;
        unlabelled.push(Unlabelled { teacher, examples });
    }
    args.train.data.table = args.context.table_args(&args.train.data.table, reads_context(None))?;
    train::run(args.train, Some(Teachers { models, unlabelled }))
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
