//! Installs each tool where it is missing, or names the command that would.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, command, find, root, tools_folder};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const TRUNK_VERSION: &str = "0.21.14";

pub fn wasm_target() -> Result<()> {
    let libraries = command("rustc --print target-libdir --target").arg(WASM_TARGET).read();
    if libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(());
    }
    let install = format!("rustup target add {WASM_TARGET}");
    command(&install).run().with_context(|| format!("Rust's wasm target is missing; run `{install}`"))
}

/// The program must have exactly the version of the library.
pub fn wasm_bindgen() -> Result<()> {
    let lock = fs::read_to_string(root().join("Cargo.lock"))?;
    let version = lock
        .lines()
        .skip_while(|line| *line != r#"name = "wasm-bindgen""#)
        .nth(1)
        .and_then(|line| line.split('"').nth(1))
        .context("Cargo.lock has no wasm-bindgen")?;
    if command("wasm-bindgen --version").read().is_some_and(|found| found.ends_with(&format!(" {version}"))) {
        return Ok(());
    }
    cargo_install(&format!("wasm-bindgen-cli@{version} --bin wasm-bindgen"))
}

pub fn trunk() -> Result<()> {
    if command("trunk --version").read().is_some_and(|found| found.starts_with("trunk 0.21.")) {
        return Ok(());
    }
    conda_install("trunk", TRUNK_VERSION).or_else(|_| cargo_install(&format!("trunk@{TRUNK_VERSION}")))
}

pub fn ruff() -> Result<()> {
    if find("ruff").is_some() {
        return Ok(());
    }
    let folder = tools_folder().join("ruff");
    let install = command("python3 -m pip install --quiet ruff --target").arg(folder).run();
    install.context("ruff is missing; run `pipx install ruff`")
}

/// Also brings esbuild, wasm-opt (in binaryen) and Playwright.
pub fn npm_packages() -> Result<()> {
    ensure!(find("npm").is_some(), "npm is missing; install Node 20.19 or later from https://nodejs.org");
    let (lock, installed) = (root().join("package-lock.json"), root().join("node_modules/.installed-lock"));
    if fs::read(&installed).ok() != Some(fs::read(&lock)?) {
        command("npm ci --ignore-scripts --no-audit --no-fund").run()?;
        fs::copy(lock, installed)?;
    }
    Ok(())
}

pub fn browser() -> Result<()> {
    if command("node tests/browser/harness/has-browser.js").read().is_some() {
        return Ok(());
    }
    command("npx playwright install chromium").run().context(
        "no browser was found; run `sudo apt-get install chromium`, or set CLAIMSIFT_CHROMIUM to one",
    )
}

/// Takes seconds where compiling takes minutes.
fn conda_install(name: &str, version: &str) -> Result<()> {
    let mut install = command("micromamba create --yes --quiet --channel conda-forge --prefix");
    install.arg(tools_folder().join(name)).arg(format!("{name}={version}")).run()
}

/// Unoptimised, since these tools compile for much longer than they run.
fn cargo_install(what: &str) -> Result<()> {
    command(&format!("cargo install --locked --debug {what} --root"))
        .arg(tools_folder())
        .envs([("CARGO_PROFILE_DEV_DEBUG", "false"), ("CARGO_INCREMENTAL", "0")])
        .run()
        .with_context(|| format!("a tool is missing; run `cargo install --locked {what}`"))
}
