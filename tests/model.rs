//! Whole programs on AMD's runtime over the wavefront model.

mod common;

use std::path::PathBuf;
use std::process::Command;

use common::{hipify_rs, repository, run};

#[test]
#[ignore = "needs the HIP compiler"]
fn the_model_behaves_as_a_gpu() {
    let work = tempfile::tempdir().unwrap();
    let root = run(&mut Command::new(repository("tools/rocm-runtime"))).unwrap();
    let source = |name: &str| repository("fixtures/model").join(name);
    let build = || {
        let mut clang = Command::new(format!("{}/bin/amdclang++", root.trim()));
        clang.current_dir(work.path()).args(["-x", "hip", "-w", "-O2", "--offload-arch=gfx90a,gfx1100"]);
        clang
    };
    run(build().arg(source("module.hip")).args(["--offload-device-only", "-o", "module.co"])).unwrap();
    run(build().args([source("features.hip"), source("other_unit.hip")]).args(["-fgpu-rdc", "-lamdhip64"]))
        .unwrap();
    for arch in ["gfx90a", "gfx1100"] {
        let mut program = Command::new(work.path().join("a.out"));
        program.current_dir(work.path()).arg("module.co").env("ARCH", arch).env("WAVEFRONT_GPUS", "2");
        let printed = run(&mut program).unwrap_or_else(|error| panic!("on {arch}: {error}"));
        assert!(printed.starts_with("thread 3\n"), "{printed}");
    }
}

#[test]
#[ignore = "needs the HIP compiler"]
fn host_calls_do_what_they_did_on_an_nvidia_gpu() {
    let mut comparison = Command::new(repository("tools/host-calls"));
    run(comparison.args(["check", env!("CARGO_BIN_EXE_hipify-rs")]))
        .unwrap_or_else(|error| panic!("{error}"));
}

/// Translates a folder of the fixtures, and gives what one of its programs prints with 64 lanes and then with 32.
fn printed_by(folder: &str, main: &str, others: &[PathBuf]) -> String {
    let work = tempfile::tempdir().unwrap();
    run(hipify_rs().arg(repository(folder)).args(["-o", "out"]).current_dir(&work)).unwrap();
    let mut program = Command::new(repository("tools/program-run"));
    program.current_dir(&work).env("ARCH", "gfx90a,gfx1100").arg(format!("out/{main}")).args(others);
    run(program.arg("@out/_hipify/clang.rsp")).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
#[ignore = "needs the HIP compiler"]
fn the_demo_computes() {
    let printed = printed_by("fixtures/demo", "main.cu", &[repository("fixtures/model/dot.c")]);
    assert_eq!(printed.matches("kernel 2000, library 2000, 400 positive").count(), 2, "{printed}");
}

#[test]
#[ignore = "needs the HIP compiler"]
fn the_trainers_kernels_compute() {
    assert_eq!(printed_by("fixtures/trainer", "check.cu", &[]), "");
}
