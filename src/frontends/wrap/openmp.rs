//! One OpenMP runtime for a program. The host code of a `.cu` file is clang's work, and needs clang's.
//!
//! That one also serves gcc's code. With both, `omp_get_thread_num` would ask a runtime that started no thread.

use std::fs;

use memchr::memmem;

use crate::engine::tree_path;

/// Begins the names that clang's code calls.
pub const CLANGS_CALLS: &[u8] = b"\0__kmpc_";

pub fn is_gccs_library(word: &str) -> bool {
    word == "-lgomp" || tree_path::file_name(word).starts_with("libgomp.")
}

/// Whether a link would bring gcc's runtime to a shared library of ours that has clang's.
pub fn meets_shared_library(words: &[String]) -> bool {
    let is_ours = |bytes: Vec<u8>| {
        [CLANGS_CALLS, b"\0libamdhip64"].iter().all(|text| memmem::find(&bytes, text).is_some())
    };
    let mut shared = words.iter().filter(|word| !word.starts_with('-') && word.contains(".so"));
    words.iter().any(|word| word == "-fopenmp" || is_gccs_library(word))
        && shared.any(|path| fs::read(path).is_ok_and(is_ours))
}
