//! `hipify_rs::Build`, called directly. `tests/cargo.rs` has what needs Cargo.

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use hipify_rs::{Build, Output, Warp};
use tempfile::TempDir;

struct Package(TempDir);

impl Package {
    fn new(files: &[(&str, &str)]) -> Self {
        let package = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| package.write(name, text));
        package
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn build(&self, source: &str) -> Build {
        Build::new().source(self.path(source)).out_dir(self.path("out")).cargo_metadata(false).clone()
    }
}

fn names(output: &Output, paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| path.strip_prefix(output.root()).unwrap().display().to_string()).collect()
}

fn read(output: &Output, name: &str) -> String {
    fs::read_to_string(output.root().join(name)).unwrap()
}

#[test]
fn the_tree_holds_the_sources_and_what_they_include() {
    let package = Package::new(&[
        ("kernels/a.cu", "#include \"part.cu\"\n#include <api/fft.h>\n#include \"../common/b.h\"\n"),
        ("kernels/part.cu", ""),
        ("kernels/host.cpp", "#include <cuda_runtime.h>\n"),
        ("kernels/tests/t.cu", ""),
        ("common/b.h", "#include <cuda_runtime.h>\ncudaStream_t stream;\n"),
        ("include/api/fft.h", "#include <cufft.h>\n"),
        ("include/unused.h", ""),
        ("toolkit/crt/host_config.h", ""),
        ("toolkit/cuda_runtime.h", ""),
    ]);
    let mut build = package.build("kernels");
    build.include(package.path("toolkit")).include(package.path("include")).exclude("tests");
    let output = build.translate().unwrap();
    assert_eq!(names(&output, output.sources()), ["kernels/a.cu", "kernels/host.cpp"]);
    assert_eq!(names(&output, output.include_dirs()), ["include", "kernels"]);
    assert_eq!(output.libraries(), ["amdhip64", "hipfft"]);
    assert!(read(&output, "common/b.h").contains("hipStream_t"));
    assert!(!output.root().join("include/unused.h").exists() && !output.root().join("toolkit").exists());

    // A run that finds nothing changed gives the same answer.
    assert_eq!(format!("{:?}", build.translate().unwrap()), format!("{output:?}"));
}

#[test]
fn methods_override_the_settings_file() {
    let source = "#include <cuda.h>\nauto table = cuGetExportTable;\n__global__ void k(int* x) { *x = __activemask(); }\n";
    let package = Package::new(&[("a.cu", source), ("mine.toml", "cuda-arch = 700\nallow = ['warnings']\n")]);
    let mut build = package.build("a.cu");
    let output = build.translate().unwrap();
    let found: Vec<_> = output.diagnostics().iter().map(|it| (it.code(), it.file(), it.line())).collect();
    assert_eq!(found, [("unsupported-name", "a.cu", 2)]);

    let output = build.config(package.path("mine.toml")).translate().unwrap();
    assert!(output.diagnostics().is_empty());
    assert!(read(&output, "_hipify/include/hipify/config.h").contains("HIPIFY_TARGET_ARCH 700"));
    let output = build.cuda_arch(860).warp(Warp::Native).translate().unwrap();
    let settings = read(&output, "_hipify/include/hipify/config.h");
    assert!(settings.contains("HIPIFY_TARGET_ARCH 860") && settings.contains("HIPIFY_WARP_NATIVE 1"));
}

#[test]
fn bad_input_is_a_clear_error() {
    let package = Package::new(&[("kernels/a.cu", ""), ("mine/a.cu", "// the user's")]);
    let error = |build: &Build| format!("{:?}", build.translate().unwrap_err());
    assert!(error(&Build::new()).contains("nothing to translate"));
    assert!(error(&package.build("absent")).contains("absent: No such file"));
    assert!(error(package.build("kernels").rocm_version("5.7")).contains("too old"));
    assert!(error(package.build("kernels").cuda_arch(7)).contains("not a CUDA architecture"));
    assert!(error(package.build("kernels").out_dir(package.path("kernels"))).contains("would overwrite"));
    assert!(
        error(package.build("kernels").out_dir(package.path("mine"))).contains("not written by hipify-rs")
    );
    assert!(package.build("kernels").compile("../a").unwrap_err().to_string().contains("not a name"));
}

/// Runs a test again in a process of its own, with the HIP compiler in its environment.
fn is_with_compiler(test: &str) -> bool {
    let compiler = common::Rocm::newest().root.join("bin/hipcc");
    if std::env::var_os("HIPCXX").is_some_and(|set| set == compiler) {
        return true;
    }
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.args(["--ignored", "--exact", "--nocapture", test]).env("HIPCXX", compiler);
    assert!(
        common::run(again.env_remove("AMDGPU_TARGETS").env_remove("GPU_TARGETS"))
            .unwrap()
            .contains("1 passed")
    );
    false
}

#[test]
#[ignore = "needs a HIP compiler"]
fn code_objects_follow_their_sources() {
    if !is_with_compiler("code_objects_follow_their_sources") {
        return;
    }
    let kernel = |name: &str| format!("extern \"C\" __global__ void {name}(int* x) {{ *x = VALUE; }}\n");
    let package =
        Package::new(&[("k/a.cu", &kernel("first")), ("k/sub/b.cu", &kernel("second")), ("k/c.cpp", "")]);
    let mut build = package.build("k");
    let objects = build.define("VALUE", "7").arch("gfx942").arch("gfx1030").code_objects().unwrap();
    assert_eq!(objects, [package.path("out/a.hsaco"), package.path("out/sub/b.hsaco")]);
    let text = |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    for part in ["__CLANG_OFFLOAD_BUNDLE__", "amdhsa--gfx942", "amdhsa--gfx1030", "second.kd"] {
        assert!(text(&objects[1]).contains(part), "{part}");
    }

    let written = |path: &Path| fs::metadata(path).unwrap().modified().unwrap();
    let before = written(&objects[1]);
    package.write("k/a.cu", &kernel("renamed"));
    build.code_objects().unwrap();
    assert!(text(&objects[0]).contains("renamed.kd"));
    assert_eq!(written(&objects[1]), before);

    fs::remove_file(package.path("k/a.cu")).unwrap();
    assert_eq!(build.code_objects().unwrap(), objects[1..]);
    assert!(!objects[0].exists());
}

#[test]
#[ignore = "needs a HIP compiler"]
fn rust_code_calls_the_runtime_by_cudas_names() {
    if !is_with_compiler("rust_code_calls_the_runtime_by_cudas_names") {
        return;
    }
    let caller = r#"
        unsafe extern "C" { safe fn launch(); safe fn cudaDeviceSynchronize() -> i32; safe fn cudaSetDevice(device: i32) -> i32; }
        fn main() { launch(); println!("{} {}", cudaDeviceSynchronize(), cudaSetDevice(9)); }
    "#;
    let kernel = "__global__ void k() {}\nextern \"C\" void launch() { k<<<1, 1>>>(); }\n";
    let package = Package::new(&[("k/a.cu", kernel), ("main.rs", caller)]);
    package
        .build("k")
        .cudart(true)
        .arch("gfx90a")
        .flag("-Xclang")
        .flag("-fembed-bitcode=all")
        .compile("kernels")
        .unwrap();

    let script = r#"
        . "$("$0")/env" && rustc --edition 2024 main.rs -L out/_hipify/objects -L "$ROCM_PATH/lib" -l static=kernels \
            -l static=cudart -l amdhip64 -l stdc++ -C "link-arg=$WAVEFRONT_LDFLAGS" && ./main
    "#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).arg(common::repository("tools/rocm-runtime")).current_dir(package.path(""));
    assert_eq!(common::run(&mut shell).unwrap(), "0 101\n");
}
