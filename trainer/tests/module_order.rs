//! The trainer's modules import each other in one direction only: that of `lib.rs`.

use std::fs;
use std::path::{Path, PathBuf};

/// The files of the module at `path`, which has no extension.
fn source_files(path: &Path) -> Vec<PathBuf> {
    let mut files = Vec::from_iter(Some(path.with_extension("rs")).filter(|file| file.is_file()));
    for entry in fs::read_dir(path).into_iter().flatten() {
        files.extend(source_files(&entry.unwrap().path().with_extension("")));
    }
    files
}

/// The word after each path to the crate's root, in a file that lies `depth` modules below it.
/// `crate::{a, b}` gives an empty word, and so is refused.
fn imported_modules(source: &str, depth: usize) -> Vec<String> {
    let code = Vec::from_iter(source.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n");
    // Inside a module of tests, `super` is the file itself.
    let outside_tests = code.split("mod tests {").next().unwrap();
    let supers = "super::".repeat(depth);
    let paths = code.split("crate::").skip(1).chain(outside_tests.split(&supers).skip(1));
    paths.map(|path| path.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect()).collect()
}

#[test]
fn each_module_imports_only_those_above_it_in_lib_rs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let declarations = fs::read_to_string(root.join("lib.rs")).unwrap();
    let order: Vec<&str> = declarations
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    assert_eq!(order.last(), Some(&"commands"));

    for (place, module) in order.iter().enumerate() {
        let files = source_files(&root.join(module));
        assert!(!files.is_empty(), "{module} has no source");
        for file in files {
            let name = file.strip_prefix(&root).unwrap();
            let depth = name.components().count() - usize::from(name.ends_with("mod.rs"));
            for imported in imported_modules(&fs::read_to_string(&file).unwrap(), depth) {
                assert!(
                    order[..=place].contains(&imported.as_str()),
                    "{} imports crate::{imported}, which is not above {module} in lib.rs",
                    name.display()
                );
            }
        }
    }
}

#[test]
fn an_import_is_seen_however_its_path_is_written() {
    let source = "use crate::data::Example;
        // crate::comment
        use super::sibling;
        fn f() { crate::commands::main(); super::super::report::write(); }
        mod tests { use super::super::sibling; use crate::{run}; }";
    assert_eq!(imported_modules(source, 2), ["data", "commands", "", "report"]);
}
