//! Runs programs in the workspace's root, with the tools that xtask installed on the PATH.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Where cargo builds.
pub fn cargo_target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Where tools are installed, so that nothing outside the checkout changes.
pub fn tools_folder() -> PathBuf {
    root().join("target/tools")
}

fn search_path() -> Vec<PathBuf> {
    let ours = ["bin", "trunk/bin", "ruff/bin"].map(|folder| tools_folder().join(folder));
    ours.into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())).collect()
}

pub fn find(program: &str) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    let folders = search_path().into_iter();
    folders
        .flat_map(|folder| endings.iter().map(move |ending| folder.join(format!("{program}{ending}"))))
        .find(|path| path.is_file())
}

/// A command from words that are separated by spaces. Paths go in with `arg`.
pub fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let program = words.next().expect("a command has a program");
    let mut command = Command::new(find(program).unwrap_or(program.into()));
    command.args(words).current_dir(root());
    command.envs(env::join_paths(search_path()).map(|path| ("PATH", path)));
    // `cargo run` sets these for xtask. Build scripts that watch them would run again, and their
    // dependants be rebuilt, at each switch between xtask and plain cargo.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|n| n.starts_with("CARGO_PKG_") || n.starts_with("CARGO_MANIFEST_")) {
            command.env_remove(name);
        }
    }
    command
}

pub trait Run {
    fn run(&mut self) -> Result<()>;
    /// What it prints, if it starts and succeeds.
    fn read(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let program = Path::new(self.get_program()).file_name().unwrap_or_default();
        let words: Vec<_> =
            [program].into_iter().chain(self.get_args()).map(|w| w.to_string_lossy()).collect();
        let line = words.join(" ");
        let status = self.status().with_context(|| format!("could not start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed");
        Ok(())
    }

    fn read(&mut self) -> Option<String> {
        let output = self.output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}
