//! `claimsift shortcut`: gives a finished bundle its shortcut.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use claimsift_core::Classifier;
use claimsift_core::bundle::Bundle;

use crate::claim_lists::{ListName, Lists};
use crate::data::{Example, read_unlabelled};
use crate::files::{ContextArgs, TableArgs, refuse_to_replace, refuse_to_share_standard_input, write_whole};
use crate::models;
use crate::terminal::tell;
use crate::tuning::{ShortcutTexts, fit_shortcut};
use crate::usage::Usage;

const EXAMPLES: &str = "\
Examples:
  claimsift shortcut --model mine.claimsift --input feed.csv --validation labelled.csv --output faster.claimsift

No file needs labels, since the shortcut learns the model's own answers.";

/// Teach a model to pass plainly ordinary posts without running its encoder
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("label_column", |arg| arg.hide(true)), mut_arg("label_map", |arg| arg.hide(true)))]
pub struct Args {
    /// tweets, climate, or the path of a .claimsift file
    #[arg(long, short)]
    model: String,
    /// Texts to learn from, such as a sample of your feed
    #[arg(long, short, value_name = "FILE", num_args = 1.., required = true)]
    input: Vec<PathBuf>,
    /// Texts that show how far the shortcut can be trusted. Those that the model was trained on are learned from instead
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    validation: Vec<PathBuf>,
    /// Claims that many of the validation texts match, for a model with a matcher; may be repeated
    #[arg(long, value_name = "FILE|builtin", value_hint = clap::ValueHint::FilePath)]
    claims: Vec<ListName>,
    /// Write the model with its shortcut here
    #[arg(long, short, value_name = "FILE.claimsift")]
    output: PathBuf,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    missing_context: ContextArgs,
}

pub fn run(args: Args) -> Result<()> {
    if args.output == Path::new("-") {
        return Err(Usage::error("give --output a file's name, such as faster.claimsift"));
    }
    let tables = args.input.iter().chain(&args.validation).map(PathBuf::as_path);
    let inputs = tables.chain(args.claims.iter().filter_map(ListName::path));
    refuse_to_share_standard_input(inputs.clone())?;
    refuse_to_replace(&args.output, inputs.chain(models::path(&args.model)))?;

    let bytes = models::bytes(&args.model)?;
    let bundle = Bundle::parse(&bytes).with_context(|| args.model.clone())?;
    let model = Classifier::new(bundle.clone())?;
    let table = args.missing_context.table_args(&args.table, bundle.manifest.reads_context)?;
    let read = |paths: &[PathBuf]| -> Result<Vec<Example>> {
        let files = paths.iter().map(|path| read_unlabelled(path, &table, bundle.manifest.benign));
        Ok(files.collect::<Result<Vec<_>>>()?.concat())
    };
    let (input, given) = (read(&args.input)?, read(&args.validation)?);
    let (seen, validation): (Vec<_>, Vec<_>) =
        given.iter().map(Example::post).partition(|post| model.has_seen(post.text));
    let mut checked = Vec::new();
    if !args.claims.is_empty() {
        let matcher = model.matcher().context("the model has no matcher of its own; leave out --claims")?;
        let list = Lists::read(&args.claims, &Default::default())?.into_list(matcher)?;
        checked.push((Arc::new(list), validation.clone()));
    }
    let texts =
        ShortcutTexts { lessons: input.iter().map(Example::post).chain(seen).collect(), validation, checked };
    let shortcut =
        fit_shortcut(&bundle, &texts)?.map_err(|cause| anyhow!("the model gets no shortcut: {cause}"))?;
    write_whole(&args.output, &Bundle { shortcut: Some(shortcut), ..bundle }.to_bytes()?)?;
    tell(format_args!("wrote {}", args.output.display()));
    Ok(())
}
