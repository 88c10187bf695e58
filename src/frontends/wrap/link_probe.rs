//! Answers a build system's question whether one of CUDA's libraries has a function.
//!
//! `AC_CHECK_LIB([cufft], [cufftPlan1d])` links `char cufftPlan1d();` with no header. That is not translated, and
//! ROCm's library has no such symbol, so the build would turn the feature off. The program is never run.

use std::collections::BTreeSet;
use std::fs;

use crate::engine::mapping::{Mappings, is_vendor_name};
use crate::engine::tree_path;

/// What autoconf, CMake and Meson call the program of a probe.
fn is_probe(output: &str) -> bool {
    let name = tree_path::file_name(output);
    name == "conftest"
        || name.starts_with("cmTC_")
        || (name == "output.exe" && output.contains("meson-private/"))
}

/// Flags that define the names in a probe's inputs which translated code may call in the libraries on its line.
pub fn answers(words: &[String], mappings: &Mappings) -> Vec<String> {
    if !words.windows(2).any(|pair| pair[0] == "-o" && is_probe(&pair[1])) {
        return Vec::new();
    }
    let is_linked = |twin: &str| words.iter().any(|word| word.strip_prefix("-l") == Some(twin));
    let is_answered = |name: &&str| {
        let entry =
            mappings.lookup(name).filter(|entry| entry.target().is_some() && is_vendor_name(name.as_bytes()));
        entry.is_some_and(|entry| {
            mappings.library(entry.library).links.iter().any(|(_, twin)| is_linked(twin))
        })
    };
    let inputs = words.iter().filter(|word| tree_path::has_extension(word, &["c", "cc", "cpp", "cu", "o"]));
    let texts: Vec<_> = inputs.filter_map(|input| fs::read(input).ok()).collect();
    let names =
        texts.iter().flat_map(|text| text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_'));
    // A function that our headers supply is renamed with this prefix, and no library has that symbol either.
    let names =
        names.filter_map(|name| str::from_utf8(name).ok()).map(|name| name.trim_start_matches("hipify_"));
    let with_target = |name| {
        let target = mappings.lookup(name).and_then(|entry| entry.target());
        [name].into_iter().chain(target.filter(|target| target.starts_with("hipify_")))
    };
    let names: BTreeSet<_> = names.filter(is_answered).flat_map(with_target).collect();
    names.into_iter().map(|name| format!("-Wl,--defsym={name}=main")).collect()
}
