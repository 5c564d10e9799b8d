//! One archive that checks a machine's GPU, and needs no network there.

use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::package::copy;
use crate::shell::{Run, cargo_target, command, find, root};

const NAME: &str = "claimsift-gpu-check";
const MOST_BYTES: u64 = 60_000_000;
/// The oldest that CUDA 13 supports. The driver compiles candle's kernels for any later card.
const COMPUTE_CAPABILITY: &str = "75";

/// In cargo's release folder.
const PROGRAMS: [&str; 2] = ["claimsift", "examples/gpu_check"];
const FILES: [&str; 6] = [
    "trainer/examples/gpu_check/check.sh",
    "trainer/examples/gpu_check/pytorch_steps.py",
    "tests/fixtures/encoders/bert",
    "tests/fixtures/encoders/modernbert",
    "tests/fixtures/tiny.toml",
    "tests/fixtures/toy_train.csv",
];

pub fn write() -> Result<()> {
    find("nvcc").context("nvcc is not on the PATH; docs/gpu.md says how to install the CUDA toolkit")?;
    command("cargo build --release --features cuda --bin claimsift --example gpu_check")
        .env("CUDA_COMPUTE_CAP", env::var_os("CUDA_COMPUTE_CAP").unwrap_or(COMPUTE_CAPABILITY.into()))
        .run()?;

    let out = root().join("target/gpu-check");
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }
    let programs = PROGRAMS.map(|program| cargo_target().join("release").join(program));
    for from in programs.iter().chain(&FILES.map(|file| root().join(file))) {
        copy(from, &out.join(NAME).join(from.file_name().expect("each path names a file")))?;
    }
    command("strip claimsift gpu_check").current_dir(out.join(NAME)).run()?;
    command(&format!("tar -cJf {NAME}.tar.xz {NAME}")).current_dir(&out).run()?;
    fs::remove_dir_all(out.join(NAME))?;

    let bytes = fs::metadata(out.join(format!("{NAME}.tar.xz")))?.len();
    ensure!(bytes < MOST_BYTES, "the archive has {bytes} bytes, and must stay under {MOST_BYTES}");
    eprintln!("Unpack target/gpu-check/{NAME}.tar.xz ({} MB) and run {NAME}/check.sh", bytes / 1_000_000);
    Ok(())
}
