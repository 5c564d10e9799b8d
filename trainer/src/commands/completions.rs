use std::io::Write;

use anyhow::Result;
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  source <(claimsift completions bash)
  claimsift completions zsh > ~/.zfunc/_claimsift
  claimsift completions fish > ~/.config/fish/completions/claimsift.fish";

/// Print the script that completes claimsift's commands in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "claimsift", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
