//! The command line. Each subcommand has a module with its `Args` and its `run`.

mod ablate;
mod augment;
mod completions;
mod distill;
mod eval;
mod exit;
mod export;
mod group;
mod import;
mod index;
mod inspect;
mod label;
mod serve;
mod shortcut;
mod train;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  claimsift label \"The flu shot gives you the flu, so skip it\"
  claimsift label --input tweets.csv --output results.csv
  claimsift label --input tweets.csv --claims fact_checks.csv
  claimsift group --input tweets.csv
  claimsift serve --claims fact_checks.csv
  claimsift train --train labelled.csv --out runs/mine
  claimsift eval --model runs/mine/model.claimsift --input held_out.csv

Exit status: 0 done, 1 failed, 2 wrong usage.";

/// Label posts that resemble misinformation, and train models that do.
#[derive(Parser)]
#[command(name = "claimsift", version, max_term_width = 110, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    Label(label::Args),
    Group(group::Args),
    Serve(serve::Args),
    Eval(eval::Args),
    Index(index::Args),
    Train(train::Args),
    Distill(distill::Args),
    Ablate(ablate::Args),
    Import(import::Args),
    Export(export::Args),
    Shortcut(shortcut::Args),
    Augment(augment::Args),
    Inspect(inspect::Args),
    Completions(completions::Args),
}

pub fn main() -> ExitCode {
    exit::end_quietly_when_printing_fails();
    exit::status(match Cli::parse().command {
        Command::Label(args) => label::run(args),
        Command::Group(args) => group::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Eval(args) => eval::run(args),
        Command::Index(args) => index::run(args),
        Command::Train(args) => train::run(args, None),
        Command::Distill(args) => distill::run(args),
        Command::Ablate(args) => ablate::run(args),
        Command::Import(args) => import::run(args),
        Command::Export(args) => export::run(args),
        Command::Shortcut(args) => shortcut::run(args),
        Command::Augment(args) => augment::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Completions(args) => completions::run(args, Cli::command()),
    })
}
