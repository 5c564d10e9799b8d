use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::device::DeviceChoice;
use crate::run;
use crate::usage::Usage;

/// Write a bundle from the best epoch in a run's checkpoint
#[derive(clap::Args)]
#[command(after_help = "Example:\n  claimsift export runs/mine --output mine.claimsift")]
pub struct Args {
    /// The folder that `train --out` made
    #[arg(value_name = "DIR")]
    run: PathBuf,
    /// Write just the bundle, here; - for standard output [default: the bundle and the reports, in DIR]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The share of validation labels that quantising may change [default: the recipe's]
    #[arg(long, value_name = "SHARE", value_parser = crate::models::share)]
    max_changed: Option<f32>,
    #[arg(long, default_value = "auto")]
    device: DeviceChoice,
}

pub fn run(args: Args) -> Result<()> {
    if args.output.as_deref() == Some(Path::new("-")) && std::io::stdout().is_terminal() {
        return Err(Usage::error(
            "a bundle is no text for a terminal; redirect it, or give --output a file's name",
        ));
    }
    run::export(&args.run, args.output.as_deref(), args.max_changed.map(f64::from), &args.device.open()?)
}
