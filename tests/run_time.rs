//! `hipify_rs::translate`, with the real hipRTC as the judge.

mod common;

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::process::Command;

use common::{Rocm, files_under, repository, run};

/// The compatibility headers that need more than hipRTC has built in, by the starts of their names.
const NEED_ROCMS_HEADERS: &[&str] = &[
    "device/rocm_fp",
    "device/bf16",
    "device/fp6",
    "device/fp8",
    "device/half_",
    "device/tiny_floats",
    "wmma",
];
const NEED_THE_STANDARD_LIBRARY: &[&str] = &["libcudacxx/", "cub/", "device/rand.h", "device/rocm_fp6"];

fn translated(source: &str) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(hipify_rs::translate(source).unwrap().code().as_bytes()).unwrap();
    file.rewind().unwrap();
    file
}

/// Compiles with no standard header in reach.
fn hiprtc(source: &str, options: &[&str]) -> Result<String, String> {
    let mut command = Command::new(repository("tools/hiprtc"));
    run(command.args(["--offload-arch=gfx90a", "-nostdinc"]).args(options).stdin(translated(source)))
}

fn rocms_headers() -> String {
    format!("-I{}", Rocm::newest().include().display())
}

#[test]
fn plain_cpp_stays_and_problems_are_reported() {
    assert_eq!(hipify_rs::translate("int x;").unwrap().code(), "int x;");
    assert_eq!(hipify_rs::translate("").unwrap().code(), "");
    let hip = hipify_rs::translate("#include <cuda.h>\nauto table = cuGetExportTable;\n").unwrap();
    let found: Vec<_> = hip.diagnostics().iter().map(|it| (it.code(), it.file(), it.line())).collect();
    assert_eq!(found, [("unsupported-name", "kernel.cu", 2)]);
}

#[test]
#[ignore = "needs hipRTC"]
fn a_kernel_compiles_with_hiprtc_and_with_hipcc() {
    let source = fs::read_to_string(repository("fixtures/run-time/kernel.cu")).unwrap();
    assert!(hipify_rs::translate(&source).unwrap().diagnostics().is_empty());
    hiprtc(&source, &["-Wall", "-Werror"]).unwrap_or_else(|error| panic!("{error}"));
    let vectors = fs::read_to_string(repository("fixtures/run-time/vectors.cu")).unwrap();
    hiprtc(&vectors, &[]).unwrap_or_else(|error| panic!("{error}"));
    let narrow = fs::read_to_string(repository("fixtures/run-time/narrow-floats.cu")).unwrap();
    hiprtc(&narrow, &[&rocms_headers()]).unwrap_or_else(|error| panic!("{error}"));
    let mut hipcc = Rocm::newest().hipcc("gfx1100");
    run(hipcc.args(["-fsyntax-only", "-"]).stdin(translated(&source)))
        .unwrap_or_else(|error| panic!("{error}"));

    // The headers are really out of reach.
    assert!(hiprtc("#include <type_traits>\n", &[]).unwrap_err().contains("file not found"));
}

#[test]
#[ignore = "needs hipRTC"]
fn the_compatibility_code_needs_no_standard_header() {
    let including_all_but = |lists: &[&[&str]]| -> String {
        let names =
            files_under(&repository("include/hipify")).into_iter().map(|name| name.display().to_string());
        let names = names.filter(|name| !lists.concat().iter().any(|start| name.starts_with(start)));
        names.map(|name| format!("#include \"_hipify/include/hipify/{name}\"\n")).collect()
    };
    let alone = including_all_but(&[NEED_ROCMS_HEADERS, NEED_THE_STANDARD_LIBRARY]);
    hiprtc(&alone, &[]).unwrap_or_else(|error| panic!("{error}"));
    let with_rocm = including_all_but(&[NEED_THE_STANDARD_LIBRARY]);
    hiprtc(&with_rocm, &[&rocms_headers()]).unwrap_or_else(|error| panic!("{error}"));
}
