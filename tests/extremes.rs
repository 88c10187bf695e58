//! Inputs made to find quadratic work and deep recursion. Each takes under 10 CPU-seconds and 1 GiB.
//!
//! An unoptimised build gets a tenth of each. `cargo test --release --test extremes -- --nocapture` runs them
//! at full size and prints what they took.

#![cfg(all(feature = "cli", target_os = "linux"))]

mod common;

use std::fs;
use std::path::Path;
use std::process::Stdio;

const SCALE: usize = if cfg!(debug_assertions) { 10 } else { 1 };

/// Translates a folder, and returns the CPU-seconds and the MiB that it took.
fn measure(name: &str, work: &Path, flags: &[&str]) -> (f64, i64) {
    let mut command = common::hipify_rs();
    command.current_dir(work).args(["src", "-o", "out"]).args(flags).stderr(Stdio::null());
    let (status, usage) = wait_with_usage(command.spawn().unwrap().id());
    assert_eq!(status, 0, "{name}");
    let seconds: f64 = [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
        .sum();
    let mebibytes = usage.ru_maxrss >> 10;
    println!("{name}: {seconds:.2} s, {mebibytes} MiB");
    assert!(seconds < 10.0 && mebibytes < 1024, "{name} took {seconds:.1} s and {mebibytes} MiB");
    (seconds, mebibytes)
}

fn write(work: &Path, name: &str, text: &str) {
    let path = work.join("src").join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Translates a file with the reports written, and returns the output.
fn translate(name: &str, text: &str) -> String {
    let work = tempfile::tempdir().unwrap();
    write(work.path(), "main.cu", text);
    measure(name, work.path(), &[]);
    fs::read_to_string(work.path().join("out/main.cu")).unwrap()
}

/// Four times the programs may take at most eight times the time and six times the memory.
fn assert_linear(name: &str, write_programs: impl Fn(&Path, usize)) {
    let [small, large] = [2_500, 10_000].map(|count| {
        let work = tempfile::tempdir().unwrap();
        write_programs(work.path(), count / SCALE);
        measure(name, work.path(), &["--no-reports"])
    });
    assert!(large.0 < 8.0 * small.0 && large.1 < 6 * small.1, "{name}: {small:?} became {large:?}");
}

#[test]
fn headers_under_one_umbrella() {
    assert_linear("headers_under_one_umbrella", |work, count| {
        write(work, "base.h", "namespace m { int min(int, int); }\nstruct Context { int warpSize; };\n");
        write(work, "all.h", &(0..count).map(|n| format!("#include \"h{n}.cuh\"\n")).collect::<String>());
        for n in 0..count {
            let header =
                format!("#define ON{n} __device__\nON{n} int g{n}(int x) {{ return min(x, warpSize); }}");
            write(work, &format!("h{n}.cuh"), &format!("#include \"base.h\"\n{header}\n"));
            write(
                work,
                &format!("u{n}.cu"),
                &format!("#include \"all.h\"\nON{n} void u() {{ cudaFree(0); }}\n"),
            );
        }
    });
}

#[test]
fn programs_that_share_names_and_one_header() {
    assert_linear("programs_that_share_names_and_one_header", |work, count| {
        write(work, "base.h", "#include <cuda_runtime.h>\n");
        for n in 0..count {
            let header =
                format!("#include \"../base.h\"\nstruct C{n} {{ int warpSize; cudaError_t cudaError; }};\n");
            write(work, &format!("p{n}/common.h"), &header);
            let main = format!("int main() {{ C{n} c; c.cudaError = cudaFree(0); return c.warpSize; }}");
            write(work, &format!("p{n}/main.cu"), &format!("#include \"common.h\"\n{main}\n"));
        }
    });
}

#[test]
fn methods_that_call_a_missing_function() {
    assert_linear("methods_that_call_a_missing_function", |work, count| {
        let methods: String =
            (0..count).map(|n| format!("inline void C::m{n}() {{ cuCtxDetach(0); }}\n")).collect();
        write(work, "c.h", &format!("#include <cuda.h>\n{methods}"));
        let calls: String = (0..count).map(|n| format!("void f{n}(C c) {{ c.m{n}(); }}\n")).collect();
        write(work, "main.cu", &format!("#include \"c.h\"\n{calls}"));
    });
}

fn wait_with_usage(child: u32) -> (i32, libc::rusage) {
    let mut status = -1;
    // SAFETY: `rusage` is plain integers, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::wait4(child as i32, &mut status, 0, &mut usage);
        usage
    };
    (status, usage)
}

/// Each case is a count and some parts, of which the second, the fourth and so on are repeated.
macro_rules! extremes {
    ($($name:ident: $count:literal, $parts:expr;)*) => {$(
        #[test]
        fn $name() {
            let repeat = |(at, part): (usize, &&str)| part.repeat(if at % 2 == 1 { $count / SCALE } else { 1 });
            let text: String = $parts.iter().enumerate().map(repeat).collect();
            let output = translate(stringify!($name), &format!("cudaError_t first;\n{text}"));
            assert!(output.contains("hipError_t first;") && !output.contains("cudaFree"));
        }
    )*};
}

extremes! {
    nested_parentheses_in_a_launch: 100_000, ["void f() { k<<<", "(", "1", ")", ", 2>>>(); }"];
    nested_templates: 10_000, ["", "A<cudaError_t, ", "int", ">", " x; void f() { cudaEventCreate(", "B<a, ", "e", ">", "()); }"];
    nested_conditions: 10_000, ["", "#if __CUDA_ARCH__ > 1\n__device__ void f() { cudaFree(0); }\n", "", "#endif\n"];
    nested_amd_conditions: 10_000, ["", "#ifdef __HIP__\nint a;\n", "", "#else\ncudaFree(0);\n#endif\n"];
    one_long_chain: 100_000, ["#if A\n", "#elif __CUDA_ARCH__ == 1\nasm(\"x;\");\n", "#endif\n"];
    nested_blocks: 100_000, ["__device__ void f() {", "if (lane) { __shfl_sync(m, x, 0); while (a) {", "", "}}", "}"];
    nested_calls: 100_000, ["void f() { ", "cudaEventCreate(cudaMemcpyToSymbol(", "x", "))", "; }"];
    nested_casts: 100_000, ["#include <cublas_v2.h>\nint x = ", "(cublasOperation_t)(", "1", ")", ";"];
    nested_namespaces: 100_000, ["", "namespace a { using namespace cub; int cudaMalloc; ", "", "}"];
    unclosed_launches: 100_000, ["void f() { ", "k<<<", ""];
    unclosed_brackets: 100_000, ["", "cudaFree({[ ", ""];
    unclosed_raw_strings: 100_000, ["", "R\"a(\n", ""];
    unclosed_quotes: 500_000, ["", "'ab\\", ""];
    launches_in_one_function: 100_000, ["void f() {\n", "k<int, 2><< <g, b, 0, s>> >(x);\n", "}"];
    calls_on_one_line: 500_000, ["void f() { ", "cudaFree(p); ", "}"];
    warnings_on_one_line: 500_000, ["void f() { ", "cudaCtxResetPersistingL2Cache(); ", "}"];
    changed_lines: 500_000, ["void f() {\n", "cudaFree(p);\n", "}"];
    arguments_of_one_call: 200_000, ["void f(", "cudaError_t cudaMalloc, ", "int) { g(", "CUresult(a), ", "0); }"];
    declarators_in_one_statement: 200_000, ["int ", "cudaMalloc, ", "x;"];
    a_table: 4_000_000, ["const int table[] = {", "1234, ", "};"];
    a_table_of_names: 500_000, ["cudaError_t table[] = {", "cudaSuccess,\n", "};"];
    a_long_member_chain: 100_000, ["int x = prop", ".warpSize.major", ";"];
    a_long_string: 200_000, ["const char* s = ", "\"__global__ void f() { __ldg(p); }\"\n", ";"];
    labels_in_one_switch: 100_000, ["void f() { switch (x) {", "case cudaDevAttrGpuOverlap: case cudaDevAttrAsyncEngineCount:", ";}}"];
    includes: 100_000, ["", "#include <cuda_fp16.h>\n#include \"main.cu\"\n#include <mma.h>\n", ""];
    macros_that_paste: 50_000, ["", "#define CALL(x) cuda##x\nCALL(Malloc)\n", ""];
    operators: 100_000, ["", "#define O(T) T operator+(T a, T b);\nfloat4 operator+(float4 a, float4 b);\n", ""];
    asm_statements: 50_000, ["__device__ void f() {", "asm(\"add.u32 %0, %0, 1;\" : \"+r\"(x));\n", "}"];
    one_asm_statement: 100_000, ["__device__ void f() { asm(", "\"{ .reg .u32 t; add.u32 t, %0, 1;\"", "", "\"}\"", " : \"+r\"(x)); }"];
    waits_in_one_function: 20_000, ["__device__ void f(int* p) {", "while (*p); if (threadIdx.x) { __syncwarp(); } else { __syncwarp(); }\n", "}"];
    variables_of_one_name: 20_000, ["void f(cudaDeviceProp p) {", "{ int v = p.major; cudaMemcpyKind k = 1; if (v > 8 && k == 2) v = 0; }\n", "}"];
    one_long_else_chain: 50_000, ["__device__ void f() { ", "if (a) __syncwarp(); else ", "; }"];
    control_comments: 100_000, ["", "// hipify: off\na;\n// hipify: on\n// hipify: allow unsupported-name\ncudaCtxResetPersistingL2Cache();\n", ""];
}
