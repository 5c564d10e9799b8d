//! `claimsift eval`: a model's scores on labelled files.

mod examples;
mod summary;

use std::path::{Path, PathBuf};

use anyhow::Result;
use claimsift_core::{Classifier, Post, Rules};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use self::examples::Example;
use crate::energy::{EnergyArgs, Meter};
use crate::files::{ContextArgs, LabelledFile, TableArgs, refuse_to_replace, write_whole};
use crate::metrics::{FEED_PREVALENCE, Judged};
use crate::models::ModelArgs;
use crate::report::Report;
use crate::terminal::{safe_json, warn};
use crate::usage::Usage;

/// Texts between two updates of the progress bar.
const CHUNK: usize = 512;

const EXAMPLES: &str = "\
Examples:
  claimsift eval --input held_out.csv --by language
  claimsift eval --model runs/mine/model.claimsift --input held_out.csv --report held_out.html
  claimsift eval --input misinfo=rumours.csv --input nonmisinfo=everyday.csv --json";

/// Score a model on labelled files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file with a label column, or LABEL=FILE to give all its rows one label; may be repeated
    #[arg(long, short, value_name = "[LABEL=]FILE", required = true)]
    input: Vec<LabelledFile>,
    #[command(flatten)]
    model: ModelArgs,
    /// Also score each value of this column; `language` is detected where a file has no such column
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Print every score as JSON
    #[arg(long)]
    json: bool,
    /// Also write a page with plots and the most confident mistakes
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    energy: EnergyArgs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    context: ContextArgs,
}

pub fn run(args: Args) -> Result<()> {
    check_paths(&args)?;
    let (classifier, rules) = args.model.load()?;
    let manifest = classifier.manifest();
    if args.table.context_column.is_some() && !manifest.reads_context {
        warn("this model was trained without a context, so it ignores --context-column");
    }
    let examples = examples::read(&args.input, &args.table, args.context, args.by.as_deref(), manifest)?;

    let meter = Meter::start(&args.energy);
    let judged = judge(&classifier, &rules, &examples)?;
    let energy = meter.finish(judged.len());

    let facts = facts(&args);
    let prevalence = args.model.prevalence.map_or(FEED_PREVALENCE, as_typed);
    let mut report = Report::new(manifest, &judged, prevalence, &energy, &facts)?;
    rules.threshold.into_iter().for_each(|threshold| report.set_threshold(threshold));
    report.seen_in_training = Some(judged.iter().filter(|text| classifier.has_seen(&text.text)).count());
    if let Some(column) = &args.by {
        let groups = examples.iter().zip(&judged);
        let groups = groups.map(|(example, text)| example.group.as_deref().unwrap_or(&text.verdict.language));
        report.break_down(column, groups)?;
    }

    // The page is written first so that a closed pipe cannot lose it, and fails last so that it cannot
    // lose the scores.
    let written = args.report.as_deref().map(|path| write_whole(path, report.html()?.as_bytes()));
    print!("{}", if args.json { safe_json(&report.json()?) } else { summary::render(&report) });
    report.warning().into_iter().for_each(warn);
    written.unwrap_or(Ok(()))
}

fn check_paths(args: &Args) -> Result<()> {
    let inputs = || args.input.iter().map(|file| file.path.as_path()).chain(args.model.inputs());
    if inputs().filter(|path| *path == "-").count() > 1 {
        return Err(Usage::error("only one file can come from standard input"));
    }
    if args.report.as_deref() == Some(Path::new("-")) {
        return Err(Usage::error("the scores go to standard output; give --report a file's name"));
    }
    let mut outputs = args.report.as_deref().into_iter().chain([Path::new("-")]);
    outputs.try_for_each(|output| refuse_to_replace(output, inputs()))
}

fn judge(classifier: &Classifier, rules: &Rules, examples: &[Example]) -> Result<Vec<Judged>> {
    let style = ProgressStyle::with_template("labelling {wide_bar} {pos}/{len} texts, {eta} left")?;
    let bar = ProgressBar::new(examples.len() as u64).with_style(style);
    let mut judged = Vec::with_capacity(examples.len());
    for chunk in examples.chunks(CHUNK) {
        let posts: Vec<Post> = chunk.iter().map(|example| example.row.post()).collect();
        for (example, verdict) in chunk.iter().zip(classifier.label(&posts, rules)?) {
            judged.push(Judged { text: example.row.text.clone(), truth: example.truth, verdict });
        }
        bar.inc(chunk.len() as u64);
    }
    bar.finish_and_clear();
    Ok(judged)
}

fn facts(args: &Args) -> Vec<(String, Value)> {
    let facts = [
        ("model", json!(args.model.model)),
        ("inputs", args.input.iter().map(LabelledFile::to_string).collect()),
        ("corrections", json!(args.model.corrections.as_deref().map(Path::to_string_lossy))),
        ("threshold", json!(args.model.threshold.map(|threshold| as_typed(threshold.get())))),
        ("prevalence", json!(args.model.prevalence.map(as_typed))),
    ];
    facts
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(name, value)| (name.into(), value))
        .collect()
}

/// Widening alone would turn 0.01 into 0.009999999776.
fn as_typed(share: f32) -> f64 {
    share.to_string().parse().unwrap_or(share.into())
}
