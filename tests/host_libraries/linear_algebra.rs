use crate::common::Rocm;
use crate::{Work, double, succeed};

/// Builds a translated program with the doubles, and runs it. It checks its own results.
fn passes(program: &str, doubles: &[&str], libraries: &[&str]) {
    let work = Work::new();
    let mut gcc = work.host_compiler("g++", Rocm::newest());
    gcc.args(["-D__HIP_PLATFORM_AMD__", "-fsanitize=address", "-Wno-switch", "-o", "program"]);
    gcc.arg(format!("out/linear-algebra/{program}")).args(doubles.iter().map(|name| double(name)));
    succeed(gcc.args(libraries));
    succeed(work.command(work.path("program")).env("ASAN_OPTIONS", "detect_leaks=0"));
}

#[test]
#[ignore = "needs g++ and ROCm's headers"]
fn cublas_modes_and_extensions_compute() {
    passes("blas.cpp", &["hipblas.cpp"], &[]);
}

#[test]
#[ignore = "needs gcc, g++ and ROCm's headers"]
fn the_legacy_api_of_cublas_computes_in_c_and_cxx() {
    let work = Work::new();
    for language in ["-xc++", "-xc"] {
        let mut gcc = work.host_compiler("gcc", Rocm::newest());
        gcc.args(["-D__HIP_PLATFORM_AMD__", "-Wno-switch", "-Wno-unused-result", "-o", "program", language]);
        gcc.args(["out/linear-algebra/legacy.c", "-xc++"]).arg(double("hipblas.cpp"));
        succeed(gcc.arg(double("hipblas_classic.cpp")).args(["-lstdc++", "-lm"]));
        succeed(&mut work.command(work.path("program")));
    }
}

#[test]
#[ignore = "needs g++ and ROCm's headers"]
fn cublaslt_descriptors_and_handles_work() {
    passes("blaslt.cpp", &["hipblas.cpp", "hipblaslt.cpp"], &[]);
}

#[test]
#[ignore = "needs g++, LAPACKE and ROCm's headers"]
fn cusolvers_generic_calls_compute() {
    passes("solver.cpp", &["hipsolver.cpp"], &["-llapacke"]);
}
