//! `claimsift import`: a bundle from a classifier of Python's transformers.

mod benign;
mod texts;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use claimsift_core::Classifier;
use claimsift_core::bundle::{About, Thresholds};

use crate::export::{Imported, MIN_OF_A_SIDE, MIN_TEXTS, OwnTexts, import};
use crate::files::{Labels, TableArgs, WholeFile, public_name, read_table, refuse_to_replace};
use crate::pretrained::FineTuned;
use crate::terminal;
use crate::usage::Usage;

const EXAMPLES: &str = "\
Examples:
  claimsift import distilbert/distilbert-base-uncased-finetuned-sst-2-english --output sst2.claimsift
  claimsift import ./my-model --output mine.claimsift --benign real --texts held_out.csv";

/// Make a bundle from a fine-tuned Hugging Face classifier
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A sequence classifier on the Hugging Face Hub, or the folder that save_pretrained wrote
    #[arg(value_name = "HUB_ID|DIR")]
    model: String,
    /// The bundle to write
    #[arg(long, short, value_name = "FILE.claimsift")]
    output: PathBuf,
    /// The label that needs no action [default: chosen by its name, else the first]
    #[arg(long, value_name = "LABEL")]
    benign: Option<String>,
    /// Texts like those that it will label, to check quantising and to learn what is familiar; with labels,
    /// they also set the thresholds
    #[arg(long, value_name = "FILE")]
    texts: Option<PathBuf>,
    /// The share of labels that quantising may change, and of probability that it may move
    #[arg(long, value_name = "SHARE", default_value_t = 0.005)]
    max_changed: f64,
    #[command(flatten)]
    table: TableArgs,
}

pub fn run(args: Args) -> Result<()> {
    if args.output == Path::new("-") {
        return Err(Usage::error("give --output a file's name, such as mine.claimsift"));
    }
    if !(0.0..=1.0).contains(&args.max_changed) {
        return Err(Usage::error("--max-changed must be from 0 to 1"));
    }
    if args.table.context_column.is_some() && args.texts.is_none() {
        return Err(Usage::error("--context-column names a column of --texts; give a file with some pairs"));
    }
    let folder = Path::new(&args.model);
    let model_files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let model_files = model_files.filter(|path| path.extension().is_none_or(|end| end != "claimsift"));
    refuse_to_replace(&args.output, model_files.chain(args.texts.clone()))?;
    let mut output = WholeFile::create(&args.output)?;
    output.discard_on_interrupt()?;
    let table =
        args.texts.as_ref().map(|path| read_table(path, &args.table, Labels::Optional)).transpose()?;

    let failed = || format!("cannot import {}", args.model);
    let model = FineTuned::load(&args.model).with_context(failed)?;
    let benign = benign::choose(&model, args.benign.as_deref())?;
    let own = match table {
        Some(table) => texts::own_texts(&table.rows, &model.labels, benign)?,
        None => OwnTexts::default(),
    };
    let name = if folder.is_dir() { public_name(folder) } else { args.model.clone() };
    let description = "Imported from Hugging Face transformers.".to_owned();
    let about = About { name: name.clone(), description, base_model: name, ..About::default() };
    let imported = import(&model, about, benign, &own, args.max_changed).with_context(failed)?;
    Classifier::from_bytes(&imported.bytes).with_context(failed)?;
    output.append(&imported.bytes)?;
    output.finish()?;
    tell(&args.output, &imported);
    Ok(())
}

fn tell(path: &Path, imported: &Imported) {
    let Imported { checked: [own, built_in], thresholds: Thresholds { flag, review, .. }, .. } = *imported;
    terminal::tell(format!(
        "wrote {} ({:.1} MiB); it gives the float model's label on {:.1}% of {} texts ({own} of yours and \
         {built_in} built-in), with {} layers kept wide",
        path.display(),
        imported.bytes.len() as f64 / f64::from(1 << 20),
        100.0 * (1.0 - imported.changed),
        own + built_in,
        imported.wide_layers
    ));
    let cuts = format!("review from {review:.2}, flag from {flag:.2}");
    terminal::tell(match imported.has_fitted_thresholds {
        true => format!("thresholds, fitted on your labels: {cuts}"),
        false => format!(
            "unset: thresholds, so the defaults hold ({cuts}); they need --texts with {MIN_TEXTS} labelled texts \
             of three words or more, at least {MIN_OF_A_SIDE} benign and {MIN_OF_A_SIDE} not"
        ),
    });
    terminal::tell(match &imported.tested_languages[..] {
        [] => format!(
            "unset: familiarity and tested languages, so a text on any subject and in any language can be \
             flagged; they need --texts with {MIN_TEXTS} texts of three words or more"
        ),
        tested => format!(
            "texts unlike yours, or not in {}, keep their label but are never flagged",
            tested.join(" or ")
        ),
    });
    if flag >= 1.0 {
        terminal::warn("the model will flag nothing, since no score was right often enough on your texts");
    }
}
