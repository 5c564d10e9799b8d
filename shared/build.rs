//! Writes the table of look-alike letters and, with the `cuda` feature, compiles the kernels.

use std::io::{Error, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

const KERNELS: &str = "src/backend/candle/cuda/kernels";

/// Greek, Cyrillic and Armenian; Cherokee; Coptic; Lisu.
const SCRIPTS: [std::ops::RangeInclusive<char>; 4] =
    ['\u{370}'..='\u{58f}', '\u{13a0}'..='\u{13ff}', '\u{2c80}'..='\u{2cff}', '\u{a4d0}'..='\u{a4ff}'];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    if cfg!(feature = "cuda") {
        compile_kernels(&folder)?;
    }
    write_look_alikes(&folder)
}

/// To PTX for the oldest card that the toolkit knows, which the driver compiles for any later one.
fn compile_kernels(folder: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed={KERNELS}");
    for operand in ["F32", "Bf16", "F16"] {
        let status = Command::new("nvcc")
            .args([
                "--ptx",
                "-std=c++17",
                &format!("-DOPERAND={operand}"),
                &format!("{KERNELS}/module.cu"),
                "-o",
            ])
            .arg(folder.join(format!("{operand}.ptx")))
            .status()
            .map_err(|error| Error::other(format!("could not start nvcc: {error}")))?;
        if !status.success() {
            return Err(Error::other("nvcc could not compile the kernels"));
        }
    }
    Ok(())
}

/// Takes from Unicode's confusables the letters that look like Latin ones. The whole table would lengthen
/// the browser's download for the sake of a few hundred of its entries.
fn write_look_alikes(folder: &Path) -> Result<()> {
    let skeleton = |c: char| unicode_security::skeleton(&c.to_string()).collect::<String>();
    // Unicode likens the small Cyrillic в, к, м, н and т, and the Greek ε, to rare Latin letters.
    let near = [('ʙ', 'b'), ('ĸ', 'k'), ('ʍ', 'm'), ('ʜ', 'h'), ('ᴛ', 't'), ('ꞓ', 'e')];
    let plain = ('A'..='Z').chain('a'..='z').chain("ÄÇËÏÖäçëïöóáíèÈ".chars());
    let latin: Vec<_> = plain
        .map(|letter| (skeleton(letter), letter, true))
        .chain(near.map(|(rare, letter)| (skeleton(rare), letter, false)))
        .collect();
    let mut rows = String::new();
    for c in SCRIPTS.into_iter().flatten().filter(|c| c.is_alphabetic()) {
        let shape = skeleton(c);
        // `I` and `l` have one shape, so the case chooses.
        let alike = latin.iter().filter(|(other, ..)| *other == shape);
        if let Some((_, letter, is_exact)) = alike.min_by_key(|row| row.1.is_lowercase() != c.is_lowercase())
        {
            rows += &format!("LookAlike {{ letter: {c:?}, latin: {letter:?}, is_exact: {is_exact} }},\n");
        }
    }
    std::fs::write(folder.join("look_alikes.rs"), format!("&[{rows}]"))
}
