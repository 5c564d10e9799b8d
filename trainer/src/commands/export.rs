use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::device::DeviceChoice;
use crate::files::output_folder;
use crate::run;
use crate::usage::Usage;

const EXAMPLES: &str = "\
Examples:
  claimsift export runs/mine --output mine.claimsift
  claimsift export runs/mine --format transformers --output mine-for-python";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A .claimsift file
    Bundle,
    /// A folder for Python's transformers, with the network alone
    Transformers,
}

/// Write a bundle, or a folder for Hugging Face transformers, from the best epoch of a run
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that `train --out` made
    #[arg(value_name = "DIR")]
    run: PathBuf,
    /// What to write
    #[arg(long, default_value = "bundle")]
    format: Format,
    /// Where to write just the bundle (- for standard output), or the folder for transformers [default: the bundle
    /// and the reports, in DIR]
    #[arg(long, value_name = "FILE|DIR", required_if_eq("format", "transformers"))]
    output: Option<PathBuf>,
    /// The share of validation labels that quantising may change [default: the recipe's]
    #[arg(long, value_name = "SHARE", value_parser = crate::models::share)]
    max_changed: Option<f32>,
    #[arg(long, default_value = "auto")]
    device: DeviceChoice,
}

pub fn run(args: Args) -> Result<()> {
    let (output, max_changed) = (args.output.as_deref(), args.max_changed.map(f64::from));
    match (args.format, output) {
        (Format::Transformers, Some(folder)) => {
            let folder = output_folder(folder.into()).map_err(Usage::error)?;
            run::export_transformers(&args.run, &folder, max_changed, &args.device.open()?)
        }
        _ if output == Some(Path::new("-")) && std::io::stdout().is_terminal() => Err(Usage::error(
            "a bundle is no text for a terminal; redirect it, or give --output a file's name",
        )),
        _ => run::export(&args.run, output, max_changed, &args.device.open()?),
    }
}
