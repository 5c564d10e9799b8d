use std::path::PathBuf;

use anyhow::Result;

use crate::device::DeviceChoice;
use crate::run;

/// Write a bundle from the best epoch in a run's checkpoint
#[derive(clap::Args)]
#[command(after_help = "Example:\n  claimsift export runs/mine --output mine.claimsift")]
pub struct Args {
    /// The folder that `train --out` made
    #[arg(value_name = "DIR")]
    run: PathBuf,
    /// Write just the bundle, here [default: the bundle and the reports, in DIR]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The share of validation labels that quantising may change [default: the recipe's]
    #[arg(long, value_name = "SHARE", value_parser = crate::models::share)]
    max_changed: Option<f32>,
    #[arg(long, default_value = "auto")]
    device: DeviceChoice,
}

pub fn run(args: Args) -> Result<()> {
    run::export(&args.run, args.output.as_deref(), args.max_changed.map(f64::from), &args.device.open()?)
}
