//! `claimsift eval`: models' scores on files that have labels or the ids of the right claims.

mod examples;
mod facts;
mod mistakes;
mod models;
mod results;
mod summary;

use std::path::{Path, PathBuf};

use anyhow::Result;

use self::models::SeveralModelArgs;
use self::results::Results;
use crate::energy::EnergyArgs;
use crate::files::{
    ContextArgs, LabelledFile, TableArgs, refuse_to_replace, refuse_to_share_standard_input, write_whole,
};
use crate::models::ModelArgs;
use crate::report::Comparison;
use crate::terminal::{safe_json, warn};
use crate::usage::Usage;

const EXAMPLES: &str = "\
Examples:
  claimsift eval --input held_out.csv --by language
  claimsift eval --model runs/mine/model.claimsift --input held_out.csv --report held_out.html
  claimsift eval --model old.claimsift --model new.claimsift --input held_out.csv --group-column event
  claimsift eval --input held_out.csv --mistakes mistakes.csv
  claimsift eval --input misinfo=rumours.csv --input nonmisinfo=everyday.csv --json
  claimsift eval --claims fact_checks.csv --input posts_with_claim_ids.csv";

/// Score or compare models on labelled files, and score their matches with claims
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("no_shortcut", |arg| arg.hide(true)))]
pub struct Args {
    /// A file with a label or claim_id column, or LABEL=FILE to give all its rows one label; may be repeated
    #[arg(long, short, value_name = "[LABEL=]FILE", required = true)]
    input: Vec<LabelledFile>,
    #[command(flatten)]
    models: SeveralModelArgs,
    /// The column with the ids of the claims that each text is about, separated by spaces [default: claim_id]
    #[arg(long, value_name = "NAME")]
    claim_id_column: Option<String>,
    /// Also score each value of this column; `language` is detected where a file has no such column
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Draw intervals by resampling whole groups of this column, such as events, threads or authors
    #[arg(long, value_name = "NAME")]
    group_column: Option<String>,
    /// Print every score as JSON
    #[arg(long)]
    json: bool,
    /// Also write a page with plots and the most confident mistakes
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write every text that got a wrong label, with its id
    #[arg(long, value_name = "FILE.csv")]
    mistakes: Option<PathBuf>,
    #[command(flatten)]
    energy: EnergyArgs,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    context: ContextArgs,
}

pub fn run(args: Args) -> Result<()> {
    check_paths(&args)?;
    let classifiers = args.models.load()?;
    let reads_context = classifiers.iter().any(|classifier| classifier.manifest().reads_context);
    if args.table.context_column.is_some() && !reads_context {
        warn("this model was trained without a context, so it ignores --context-column");
    }
    let examples = examples::read(&args, classifiers[0].manifest(), reads_context)?;
    let models = args.models.0.iter().zip(&classifiers);
    let results = models.map(|(model, classifier)| Results::measure(&args, model, classifier, &examples));
    let results = results.collect::<Result<Vec<_>>>()?;
    let checked = Vec::from_iter(results.iter().map(Results::checked));

    if let Some(report) = results[0].unlabelled_report(&checked[0]) {
        let scores = if args.json { safe_json(&report.json()?) } else { summary::render_unlabelled(&report) };
        return show(&args, &scores, || Ok(report.html()), report.warnings());
    }
    let reports = results.iter().zip(&checked).map(|(results, checked)| results.report(checked));
    let reports = reports.collect::<Result<Vec<_>>>()?;
    let mistakes =
        args.mistakes.as_deref().map(|path| write_whole(path, &mistakes::csv(&args, &examples, &results)?));
    if let [report] = &reports[..] {
        let scores = if args.json { safe_json(&report.json()?) } else { summary::render(report) };
        show(&args, &scores, || report.html(), report.warnings())?;
    } else {
        let all = Comparison::new(&reports)?;
        let scores = if args.json { safe_json(&all.json()?) } else { summary::render_comparison(&all) };
        show(&args, &scores, || all.html(), all.warnings())?;
    }
    mistakes.unwrap_or(Ok(()))
}

/// Files are written first so that a closed pipe cannot lose them, and fail last so that they cannot lose the scores.
fn show(
    args: &Args,
    scores: &str,
    page: impl FnOnce() -> Result<String>,
    warnings: Vec<String>,
) -> Result<()> {
    let written = args.report.as_deref().map(|path| write_whole(path, page()?.as_bytes()));
    print!("{scores}");
    warnings.into_iter().for_each(warn);
    written.unwrap_or(Ok(()))
}

fn check_paths(args: &Args) -> Result<()> {
    let inputs = || {
        let of_models = args.models.0.iter().flat_map(ModelArgs::inputs);
        args.input.iter().map(|file| file.path.as_path()).chain(of_models)
    };
    refuse_to_share_standard_input(inputs())?;
    refuse_to_replace(Path::new("-"), inputs())?;
    for (option, output) in [("--report", &args.report), ("--mistakes", &args.mistakes)] {
        if output.as_deref() == Some(Path::new("-")) {
            return Err(Usage::error(format!(
                "the scores go to standard output; give {option} a file's name"
            )));
        }
        output.iter().try_for_each(|output| refuse_to_replace(output, inputs()))?;
    }
    let Some(mistakes) = &args.mistakes else { return Ok(()) };
    if mistakes.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("csv")) {
        return Err(Usage::error("--mistakes writes CSV; give it a name that ends in .csv"));
    }
    if args.report.as_deref().map(std::path::absolute).transpose()? == Some(std::path::absolute(mistakes)?) {
        return Err(Usage::error("--report and --mistakes name the same file"));
    }
    Ok(())
}
