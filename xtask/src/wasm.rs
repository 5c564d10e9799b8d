//! Builds each wasm module, with its JavaScript glue and types, into `target/web/NAME/`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::Result;

use crate::shell::{Run, cargo_target, command, root};
use crate::tools::{self, WASM_TARGET};

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Effort {
    Quick,
    Full,
}

pub struct Module {
    name: &'static str,
    pub package: &'static str,
    folder: &'static str,
    pub relaxed_simd: bool,
}

pub const MODULES: &[Module] = &[
    Module { name: "simd", package: "claimsift-web", folder: "web", relaxed_simd: false },
    Module { name: "relaxed-simd", package: "claimsift-web", folder: "web", relaxed_simd: true },
    Module { name: "table", package: "claimsift-web-table", folder: "web-table", relaxed_simd: false },
];

pub const RELAXED_SIMD: &str = "-Ctarget-feature=+relaxed-simd";
const WRAPPER_SWITCH: &str = "XTASK_WRAPS_RUSTC";
/// Besides a module's own folder.
const SOURCES: &[&str] =
    &["Cargo.toml", "Cargo.lock", ".cargo", "shared/Cargo.toml", "shared/src", "xtask/src/wasm.rs"];

pub fn build(effort: Effort) -> Result<()> {
    for module in MODULES {
        let out = root().join("target/web").join(module.name);
        let (stamp_file, stamp) = (out.join("stamp"), stamp(module, effort)?);
        if fs::read_to_string(&stamp_file).is_ok_and(|built| built == stamp) {
            continue;
        }
        if out.exists() {
            fs::remove_dir_all(&out)?;
        }
        if effort == Effort::Full || !module.relaxed_simd {
            compile(module, effort, &out)?;
            fs::write(stamp_file, stamp)?;
        }
    }
    Ok(())
}

fn compile(module: &Module, effort: Effort, out: &Path) -> Result<()> {
    tools::wasm_target()?;
    tools::wasm_bindgen()?;
    let Module { package, .. } = module;
    let profile = if effort == Effort::Full { "wasm" } else { "wasm-quick" };
    let compiled = cargo_target().join(format!("{WASM_TARGET}/{profile}/{}.wasm", package.replace('-', "_")));
    // Both builds of a package are linked to one path, where cargo would take either for the other.
    for stale in [&compiled, &compiled.with_file_name("deps").join(compiled.file_name().unwrap_or_default())]
    {
        if stale.exists() {
            fs::remove_file(stale)?;
        }
    }
    let mut cargo = command(&format!("cargo build -p {package} --target {WASM_TARGET} --profile {profile}"));
    cargo.arg("--target-dir").arg(cargo_target());
    if module.relaxed_simd {
        // RUSTFLAGS would compile every dependency again; a wrapper reaches only our own crates.
        cargo.env("RUSTC_WORKSPACE_WRAPPER", env::current_exe()?).env(WRAPPER_SWITCH, "1");
    }
    cargo.run()?;

    command("wasm-bindgen --target web --omit-default-module-path --remove-name-section --no-demangle")
        .args(["--out-name", "module", "--out-dir"])
        .args([out, &compiled])
        .run()?;
    if effort == Effort::Full {
        eprintln!("Optimising {}", module.name);
        let wasm = out.join("module_bg.wasm");
        // A browser optimises one whole function at a time, so huge ones would keep the kernels slow for longer.
        command("node node_modules/binaryen/bin/wasm-opt -O2 --one-caller-inline-max-function-size 20")
            .arg(&wasm)
            .arg("-o")
            .arg(&wasm)
            .run()?;
    }
    Ok(())
}

/// Changes whenever the module would.
fn stamp(module: &Module, effort: Effort) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    (effort, command("rustc --version").read(), env::var_os("RUSTFLAGS")).hash(&mut hasher);
    for source in SOURCES.iter().chain([&module.folder]) {
        hash_tree(&root().join(source), &mut hasher)?;
    }
    Ok(format!("{:016x}", hasher.finish()))
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> Result<()> {
    path.file_name().hash(hasher);
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash_tree(entry, hasher))
}

pub fn is_compiler_wrapper() -> bool {
    env::var_os(WRAPPER_SWITCH).is_some()
}

/// Runs the rustc command that cargo gave as arguments, with relaxed SIMD where it targets wasm.
pub fn wrap_compiler() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let mut rustc = Command::new(arguments.next().unwrap_or("rustc".into()));
    rustc.args(arguments);
    if rustc.get_args().any(|argument| argument == WASM_TARGET) {
        rustc.arg(RELAXED_SIMD);
    }
    match rustc.status() {
        Ok(status) if status.success() => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}
