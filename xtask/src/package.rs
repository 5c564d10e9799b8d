//! The release archive and the npm tarball.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::shell::{Run, cargo_target, command, root};
use crate::site;
use crate::wasm::Effort;

/// Copied from the checkout. The models' cards hold their terms.
const DOCUMENTS: &[&str] = &[
    "README.md",
    "ARCHITECTURE.md",
    "LICENSE-MIT",
    "LICENSE-APACHE",
    "docs",
    "www/models/tweets.md",
    "www/models/climate.md",
    "www/models/builtin-claims.csv",
];

pub fn write() -> Result<()> {
    site::build(Effort::Full)?;
    command("cargo build --release").run()?;

    let out = root().join("target/package");
    let name = format!("claimsift-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let staged = out.join(&name);
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }
    let program = format!("claimsift{EXE_SUFFIX}");
    copy(&cargo_target().join("release").join(&program), &staged.join(program))?;
    copy(&root().join("dist"), &staged.join("site"))?;
    for document in DOCUMENTS {
        copy(&root().join(document), &staged.join(document))?;
    }
    command(&format!("tar -czf {name}.tar.gz {name}")).current_dir(&out).run()?;
    fs::remove_dir_all(staged)?;

    command("node xtask/scripts/pack.js").arg(&out).run()?;
    eprintln!("The release archive and the npm tarball are in target/package/");
    Ok(())
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(name))
        });
    }
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::copy(from, to).with_context(|| format!("could not copy {}", from.display()))?;
    Ok(())
}
