//! The set-up, build, test, benchmark and packaging commands: `cargo xtask`.

mod bench;
mod check;
mod gpu_check;
mod package;
mod shell;
mod site;
mod tools;
mod wasm;

use std::process::ExitCode;

use anyhow::Result;

use wasm::Effort;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  serve [--quick] [--port PORT]  build the page and serve it on 127.0.0.1:8080
  site [--quick]                 write the static site to dist/
  test                           run every test, the browser's too
  lint                           run the formatters' checks, the linters and the type checker
  bench [--input FILE] [--help]  measure beside transformers.js, onnxruntime and PyTorch
  package                        write the release archive and the npm tarball to target/package/
  gpu-check                      write an archive that checks a GPU to target/gpu-check/; needs nvcc

Each command installs the other tools that it lacks.
--quick is for development: it skips link-time optimisation, wasm-opt and the relaxed SIMD build.";

fn main() -> ExitCode {
    if wasm::is_compiler_wrapper() {
        return wasm::wrap_compiler();
    }
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match run(arguments.iter().map(String::as_str).collect()) {
        Some(Ok(())) => ExitCode::SUCCESS,
        Some(Err(error)) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        None => {
            eprintln!("{USAGE}");
            ExitCode::from(2)
        }
    }
}

/// `None` is wrong usage.
fn run(mut arguments: Vec<&str>) -> Option<Result<()>> {
    let effort = if arguments.contains(&"--quick") { Effort::Quick } else { Effort::Full };
    arguments.retain(|argument| *argument != "--quick");
    Some(match (&arguments[..], effort) {
        (["serve"], _) => site::serve(effort, 8080),
        (["serve", "--port", port], _) => site::serve(effort, port.parse().ok()?),
        (["site"], _) => site::build(effort),
        (["test"], Effort::Full) => check::test(),
        (["lint"], Effort::Full) => check::lint(),
        (["bench", rest @ ..], Effort::Full) => bench::run(rest),
        (["package"], Effort::Full) => package::write(),
        (["gpu-check"], Effort::Full) => gpu_check::write(),
        (["help" | "--help" | "-h"], _) => {
            println!("{USAGE}");
            Ok(())
        }
        _ => return None,
    })
}
