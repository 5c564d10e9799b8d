//! The static site: wasm by cargo, scripts by esbuild, and the page around them by trunk.

use std::process::Command;

use anyhow::Result;

use crate::shell::{Run, command};
use crate::wasm::Effort;
use crate::{tools, wasm};

pub fn build(effort: Effort) -> Result<()> {
    prepare(effort)?;
    trunk("build").run()?;
    eprintln!("The site is in dist/");
    Ok(())
}

pub fn serve(effort: Effort, port: u16) -> Result<()> {
    prepare(effort)?;
    eprintln!("Serving on http://127.0.0.1:{port}/");
    trunk(&format!("serve --port {port}")).run()
}

fn prepare(effort: Effort) -> Result<()> {
    tools::npm_packages()?;
    tools::trunk()?;
    wasm::build(effort)?;
    command("node xtask/scripts/bundle.js").run()
}

fn trunk(action: &str) -> Command {
    let mut trunk =
        command(&format!("trunk --skip-version-check --log error {action} --config www/Trunk.toml"));
    // trunk refuses the usual value, 1.
    trunk.env_remove("NO_COLOR");
    trunk
}
