//! The compatibility headers compile without a warning: alone, all together, and under gcc.

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use tempfile::TempDir;

use common::precompiled::{Pass, after_runtime_header};
use common::{ARCHS, Rocm, files_under, releases, repository, run};

const STRICT: [&str; 4] = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only"];

/// GPUs for which only the headers are compiled.
const NEWER_ARCHS: [&str; 3] = ["gfx950", "gfx1151", "gfx1201"];

fn headers() -> Vec<PathBuf> {
    let root = repository("include");
    let headers: Vec<PathBuf> = files_under(&root).into_iter().map(|name| root.join(name)).collect();
    assert!(!headers.is_empty());
    headers
}

/// The headers that translated code can include itself: those that the mappings or the rules name.
fn entry_points() -> Vec<PathBuf> {
    let mut text = String::new();
    for folder in ["mappings", "src"].map(repository) {
        text.extend(files_under(&folder).iter().map(|name| fs::read_to_string(folder.join(name)).unwrap()));
    }
    let root = repository("include");
    let mut named = files_under(&root);
    named.retain(|name| text.contains(&format!("\"{}\"", name.display())));
    assert!(!named.is_empty());
    named.iter().map(|name| root.join(name)).collect()
}

/// Writes a source file that includes the headers twice over, which needs their guards.
fn source_including(headers: &[PathBuf], work: &Path, name: &str) -> PathBuf {
    let includes: String =
        headers.iter().map(|header| format!("#include \"{}\"\n", header.display())).collect();
    let source = work.join(name);
    fs::write(&source, includes.repeat(2)).unwrap();
    source
}

fn assert_all_compile(compilers: Vec<Command>) {
    let failures: Vec<String> =
        compilers.into_par_iter().filter_map(|mut compiler| run(compiler.args(STRICT)).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn with(mut command: Command, flags: &[&str], source: &Path) -> Command {
    command.args(flags).arg(source);
    command
}

/// The runtime header comes first in translated HIP, so it is precompiled once for all of these.
#[test]
#[ignore = "needs the HIP compiler"]
fn each_entry_point_compiles_alone() {
    let work = TempDir::new().unwrap();
    let compilers = entry_points().into_iter().enumerate().map(|(index, header)| {
        let source = source_including(&[header], work.path(), &format!("{index}.cu"));
        with(after_runtime_header(Rocm::newest(), Pass::Device(ARCHS[0])).unwrap(), &[], &source)
    });
    assert_all_compile(compilers.collect());
}

#[test]
#[ignore = "needs the HIP compiler"]
fn all_compile_together() {
    let work = TempDir::new().unwrap();
    let source = source_including(&headers(), work.path(), "all.cu");
    let mut compilers = Vec::new();
    for rocm in releases().into_iter().map(Rocm::get) {
        compilers.push(with(rocm.hipcc(ARCHS[0]), &["--offload-host-only"], &source));
        let archs = if rocm.is_tested_in_full() { &ARCHS[..] } else { &ARCHS[..1] };
        // The clang of ROCm 6.4 doesn't know gfx950.
        let newer = if rocm.release == "6.4" { &[] } else { &NEWER_ARCHS[..] };
        for &arch in archs.iter().chain(newer) {
            // gfx942 has 64 lanes like gfx90a, so it can take the other settings.
            let settings: &[&str] =
                if arch == "gfx942" { &["-DHIPIFY_WARP_NATIVE=1", "-std=c++20"] } else { &[] };
            let mut hipcc = with(rocm.hipcc(arch), settings, &source);
            hipcc.arg("--offload-device-only");
            compilers.push(hipcc);
        }
    }
    for compiler in &mut compilers {
        compiler.arg("-Wno-unused-command-line-argument");
    }
    assert_all_compile(compilers);
}

#[test]
#[ignore = "needs gcc, g++ and ROCm's headers"]
fn none_breaks_a_host_file_that_gcc_builds() {
    let work = TempDir::new().unwrap();
    let mut compilers = Vec::new();
    for (compiler, standard, name) in [("gcc", "-std=c11", "all.c"), ("g++", "-std=c++17", "all.cpp")] {
        let source = source_including(&headers(), work.path(), name);
        for release in releases() {
            let mut gcc = with(Command::new(compiler), &[standard], &source);
            gcc.arg("-isystem").arg(Rocm::get(release).include());
            compilers.push(gcc);
        }
    }
    assert_all_compile(compilers);
}

/// What AMD's change log announces for ROCm 10.2, put over the newest headers that can be had.
#[test]
#[ignore = "needs gcc, g++ and ROCm's headers"]
fn the_host_api_survives_a_later_hip() {
    let work = TempDir::new().unwrap();
    let later = work.path().join("later.h");
    let announced = "#define __HIP_PLATFORM_AMD__\n#include <hip/hip_runtime_api.h>\n#include <hip/hip_version.h>\n\
        #undef HIP_VERSION_MINOR\n#define HIP_VERSION_MINOR 17\n#define hipMemAdvise hipMemAdvise_v2\n";
    fs::write(&later, announced).unwrap();
    let headers = ["memory.h", "driver_memory.h", "launch_config.h"];
    let headers = headers.map(|name| repository("include/hipify/host_api").join(name));
    let compilers = [("gcc", "later.c"), ("g++", "later.cpp")].map(|(compiler, name)| {
        let mut gcc = with(Command::new(compiler), &[], &source_including(&headers, work.path(), name));
        gcc.arg("-include").arg(&later).arg("-isystem").arg(Rocm::get("7.2").include());
        gcc
    });
    assert_all_compile(compilers.into());
}
