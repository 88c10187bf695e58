//! Imports point one way, as `docs/architecture.md` lists the folders.

#![cfg(feature = "cli")]

mod common;

use common::{files_under, repository};

/// From the top down.
const CRATE: [&str; 8] = ["cli", "frontends", "output", "report", "toolchain", "load", "fs", "engine"];
const ENGINE: [&str; 8] = ["rules", "semantic", "syntax", "ptx", "source", "preprocess", "mapping", "lex"];

/// The files under a folder that have any of some texts.
fn files_with(folder: &str, texts: &[String]) -> Vec<String> {
    let root = repository(folder);
    let has_text = |name: &std::path::PathBuf| {
        let code = std::fs::read_to_string(root.join(name)).unwrap();
        texts.iter().any(|text| code.contains(text))
    };
    files_under(&root)
        .into_iter()
        .filter(has_text)
        .map(|name| format!("{folder}/{}", name.display()))
        .collect()
}

#[test]
fn no_folder_imports_one_above_it() {
    for (root, path, layers) in [("src", "crate", CRATE), ("src/engine", "crate::engine", ENGINE)] {
        for (depth, layer) in layers.iter().enumerate() {
            let above: Vec<_> = layers[..depth].iter().map(|name| format!("{path}::{name}::")).collect();
            assert_eq!(files_with(&format!("{root}/{layer}"), &above), [""; 0]);
        }
    }
}

#[test]
fn one_file_names_tree_sitter() {
    assert_eq!(files_with("src", &["tree_sitter".into()]), ["src/engine/syntax/grammar.rs"]);
}

#[test]
fn the_engine_does_no_input_or_output() {
    let texts = ["std::fs", "std::process", "std::env", "println!"].map(String::from);
    let found = files_with("src/engine", &texts).into_iter().filter(|name| !name.ends_with("/tests.rs"));
    assert_eq!(found.collect::<Vec<_>>(), [""; 0]);
}
