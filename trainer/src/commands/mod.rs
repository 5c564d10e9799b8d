//! The command line. Each subcommand has a module with its `Args` and its `run`.

mod inspect;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Label posts that resemble misinformation, and train models that do.
#[derive(Parser)]
#[command(name = "claimsift", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Inspect(inspect::Args),
}

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Inspect(args) => inspect::run(args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
