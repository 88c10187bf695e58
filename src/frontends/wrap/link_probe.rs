//! Answers a build system's question whether one of CUDA's libraries has a function.
//!
//! `AC_CHECK_LIB([cufft], [cufftPlan1d])` links `char cufftPlan1d();` with no header. That is not translated, and
//! ROCm's library has no such symbol, so the build would turn the feature off. The program is never run.

use std::collections::BTreeSet;
use std::fs;

use crate::engine::mapping::{Mappings, is_vendor_name};
use crate::engine::tree_path;
use crate::toolchain::gcc::{Argument, Call};

/// What autoconf, CMake and Meson call the program of a probe.
fn is_probe(output: &str) -> bool {
    let name = tree_path::file_name(output);
    name == "conftest"
        || name.starts_with("cmTC_")
        || (name == "output.exe" && output.contains("meson-private/"))
}

/// Whether a call compiles such a question. Translated, its false prototype would meet the true one.
pub fn is_question(call: &Call) -> bool {
    let is_cmakes =
        |it: &Argument| matches!(it, Argument::Define(text) if text.starts_with("CHECK_FUNCTION_EXISTS="));
    let declares_falsely = |line: &str| {
        let declared = line.trim_start().strip_prefix("char ").and_then(|rest| rest.split_once('('));
        declared.is_some_and(|(name, _)| is_vendor_name(name.as_bytes()))
    };
    let asks = |(path, _)| fs::read_to_string(path).is_ok_and(|text| text.lines().any(declares_falsely));
    call.arguments.iter().any(is_cmakes)
        || (call.value("-o").is_some_and(is_probe) && !call.is_hip() && call.sources().any(asks))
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
    let names: BTreeSet<_> = names.filter_map(|name| str::from_utf8(name).ok()).filter(is_answered).collect();
    names.into_iter().map(|name| format!("-Wl,--defsym={name}=main")).collect()
}
