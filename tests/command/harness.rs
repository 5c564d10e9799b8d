//! Runs the built command in a folder of its own.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// The absolute path of a file under `tests/fixtures`.
pub fn fixture(name: &str) -> String {
    format!("{}/../tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// A small model with the labels `misinfo` and `nonmisinfo`.
pub fn tiny_model() -> String {
    fixture("tiny.claimsift")
}

/// The arguments of a quick run on the toy posts and a tiny encoder, then `more`.
pub fn toy_run(command: &str, more: &[&str]) -> Vec<String> {
    let defaults = [("--train", "toy_train.csv"), ("--encoder", "encoders/bert"), ("--recipe", "tiny.toml")];
    let missing = defaults.into_iter().filter(|(option, _)| !more.contains(option));
    let options = missing.flat_map(|(option, name)| [option.to_owned(), fixture(name)]);
    [command.to_owned()].into_iter().chain(options).chain(more.iter().map(|&word| word.to_owned())).collect()
}

/// A temporary working directory, so that tests name their files by relative paths.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The command with all three streams piped, for a test that drives them itself.
    pub fn command(&self, args: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_claimsift"));
        command.args(args).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[impl AsRef<OsStr>]) -> Outcome {
        self.pipe(args, "")
    }

    /// Runs the command with `input` on its standard input.
    pub fn pipe(&self, args: &[impl AsRef<OsStr>], input: impl AsRef<[u8]>) -> Outcome {
        let mut child = self.command(args).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        child.wait_with_output().unwrap().into()
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Outcome {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    /// Asserts the exit status, and that standard error holds each of `phrases`.
    #[track_caller]
    pub fn failed(self, status: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "{phrase:?} is not in {:?}", self.stderr);
        }
        self
    }

    /// Asserts success, and parses standard output as a run of JSON values.
    #[track_caller]
    pub fn json(self) -> Vec<Value> {
        let stdout = self.succeeded().stdout;
        serde_json::Deserializer::from_str(&stdout).into_iter().collect::<Result<_, _>>().unwrap()
    }
}
