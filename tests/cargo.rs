//! The crate as the real Cargo meets it: installed in each way, and as a build dependency.
//!
//! The tests share one target folder and the debug profile, so that the dependencies are built once.

#![cfg(unix)]

mod common;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs};

use common::{files_under, repository, run};
use tempfile::{TempDir, tempdir};

const CRATES_IO_LIMIT: u64 = 10_000_000;

fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cargo")
}

/// `cargo install` moves the program out of the target folder, so the tests take turns.
fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cargo(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(folder).env("CARGO_TARGET_DIR", target_folder()).env("CARGO_INCREMENTAL", "0");
    command
}

fn must(command: &mut Command) -> String {
    run(command).unwrap_or_else(|error| panic!("{error}"))
}

fn copy(from: &Path, to: &Path, names: impl IntoIterator<Item = PathBuf>) {
    for name in names.into_iter().filter(|name| from.join(name).is_file()) {
        fs::create_dir_all(to.join(&name).parent().unwrap()).unwrap();
        fs::copy(from.join(&name), to.join(&name)).unwrap();
    }
}

/// What a clone would hold, with the edits that aren't committed yet. The sources need not be in Git.
fn checkout() -> TempDir {
    let (root, copied) = (repository(""), TempDir::with_prefix("hipify-rs-test-").unwrap());
    let is_kept = |entry: &walkdir::DirEntry| entry.file_name() != "target" && entry.file_name() != ".git";
    let entries = walkdir::WalkDir::new(&root).into_iter().filter_entry(is_kept);
    copy(&root, copied.path(), entries.map(|entry| entry.unwrap().relative_path().to_owned()));
    copied
}

/// Cargo keeps what it clones, under the repository's name.
fn forget_clones_of(repository: &Path) {
    let home =
        env::var_os("CARGO_HOME").map_or_else(|| env::home_dir().unwrap().join(".cargo"), PathBuf::from);
    let start = format!("{}-", repository.file_name().unwrap().display());
    let folders =
        ["git/db", "git/checkouts"].into_iter().filter_map(|name| fs::read_dir(home.join(name)).ok());
    for clone in folders.flatten().map(Result::unwrap) {
        if clone.file_name().to_string_lossy().starts_with(&start) {
            fs::remove_dir_all(clone.path()).unwrap();
        }
    }
}

/// Installs from a source, removes that source, and has the program do its work somewhere else.
fn install_and_use(source: TempDir, arguments: &[&str]) {
    let work = tempdir().unwrap();
    let mut install = cargo(source.path());
    install.args(["install", "--debug", "--locked", "--root"]).arg(work.path()).args(arguments);
    must(&mut install);
    forget_clones_of(source.path());
    drop(source);

    let demo = repository("fixtures/demo");
    copy(&demo, &work.path().join("src"), files_under(&demo));
    let installed = |arguments: &[&str]| {
        must(Command::new(work.path().join("bin/hipify-rs")).args(arguments).current_dir(&work).env_clear())
    };
    installed(&["src"]);
    let output = work.path().join("build/hip/src");
    assert!(fs::read_to_string(output.join("main.cu")).unwrap().contains("hipMalloc"));
    assert!(output.join("_hipify/include/hipify/warp.h").is_file());
    assert!(output.join("_hipify/report.html").is_file());
    assert!(installed(&["explain", "unsupported-name"]).contains("unsupported-name"));
    assert!(installed(&["completions", "bash"]).contains("verify"));
    assert!(installed(&["man"]).contains(".TH"));
}

#[test]
#[ignore = "builds the crate again"]
fn install_from_a_path() {
    let _turn = turn();
    install_and_use(checkout(), &["--path", "."]);
}

#[test]
#[ignore = "builds the crate again, and needs git"]
fn install_from_git() {
    let _turn = turn();
    let source = checkout();
    for arguments in ["init -q", "add -A", "-c user.name=test -c user.email=test@example.com commit -qm test"]
    {
        must(
            Command::new("git")
                .args(arguments.split(' '))
                .current_dir(&source)
                .env("GIT_CONFIG_GLOBAL", "/dev/null"),
        );
    }
    // Cargo never reruns the build script of a crate from git, so an earlier run's list of headers would stay.
    must(cargo(source.path()).args(["clean", "--locked", "-p", "hipify-rs"]));
    let url = format!("file://{}", source.path().display());
    install_and_use(source, &["--git", &url]);
}

#[test]
#[ignore = "builds the crate again"]
fn install_from_the_package() {
    let _turn = turn();
    must(cargo(&repository("")).args(["package", "--locked", "--allow-dirty", "--no-verify"]));
    let package = target_folder().join(concat!("package/hipify-rs-", env!("CARGO_PKG_VERSION"), ".crate"));
    assert!(fs::metadata(&package).unwrap().len() < CRATES_IO_LIMIT);
    let source = tempdir().unwrap();
    must(Command::new("tar").arg("-xzf").arg(&package).arg("--strip-components=1").current_dir(&source));
    install_and_use(source, &["--path", "."]);
}

/// A copy of the example crate, and a ROCm whose GPU is the wavefront model.
struct Example {
    folder: TempDir,
    rocm: PathBuf,
}

impl Example {
    fn new() -> Self {
        let rocm = must(&mut Command::new(repository("tools/rocm-runtime"))).trim().into();
        let (example, original) =
            (Self { folder: tempdir().unwrap(), rocm }, repository("examples/cuda-or-rocm"));
        let names = files_under(&original).into_iter().filter(|name| !name.starts_with("target"));
        copy(&original, example.folder.path(), names);
        example.edit("Cargo.toml", "\"../..\"", &format!("{:?}", env!("CARGO_MANIFEST_DIR")));
        fs::copy(repository("Cargo.lock"), example.path("Cargo.lock")).unwrap();
        example
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(old), "{name} lacks {old}");
        fs::write(self.path(name), text.replace(old, new)).unwrap();
    }

    fn cargo(&self, verb: &str) -> Command {
        let mut command = cargo(self.folder.path());
        command.args([verb, "--example", "sum", "--features", "rocm"]);
        command.env_remove("HIPCXX").env("ROCM_PATH", &self.rocm);
        command.envs(["AMDGPU_TARGETS", "ARCH"].map(|name| (name, "gfx1100")));
        command.env("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER", self.rocm.join("bin/run"));
        command
    }

    /// Whether `cargo run` succeeds, and all that it prints.
    fn run(&self) -> (bool, String) {
        let mut command = self.cargo("run");
        let done = command.env("CARGO_TERM_COLOR", "never").output().unwrap();
        (done.status.success(), String::from_utf8_lossy(&[done.stderr, done.stdout].concat()).into_owned())
    }

    fn expect(&self, succeeds: bool, texts: &[&str]) -> String {
        let (success, said) = self.run();
        assert!(success == succeeds && texts.iter().all(|text| said.contains(text)), "{texts:?}:\n{said}");
        said
    }
}

#[test]
#[ignore = "needs a HIP compiler"]
fn the_example_builds_for_rocm() {
    let _turn = turn();
    let example = Example::new();
    let launch = ["the sum is 500", "module has"];
    let said = example.expect(true, &launch);
    assert!(!said.contains("warning"), "{said}");
    assert!(!example.expect(true, &launch).contains("Compiling"));
    let dependencies = must(cargo(example.folder.path()).args(["tree", "--features", "rocm"]));
    assert!(dependencies.contains("hipify-rs") && !dependencies.contains("clap"));
    must(example.cargo("clippy").args(["--lib", "--", "-D", "warnings"]));

    // Cargo notices a new file, and shows its warning and its error at the original's line.
    fs::write(example.path("kernels/new.cpp"), "#include <cuda.h>\nauto table = cuGetExportTable;\n")
        .unwrap();
    let warning = "cuda-or-rocm@0.1.0: kernels/new.cpp:2:14: ";
    example.expect(false, &[warning, "[unsupported-name]", "cannot compile kernels/new.cpp"]);
    fs::remove_file(example.path("kernels/new.cpp")).unwrap();

    // Relocatable code reaches a device function in another file.
    fs::write(example.path("kernels/twice.cu"), "__device__ float twice(float x) { return 2 * x; }\n")
        .unwrap();
    example.edit("kernels/sum.cu", "__global__", "__device__ float twice(float);\n__global__");
    example.edit("kernels/sum.cu", "(total, part)", "(total, twice(part))");
    example.edit("build.rs", ".compile(", ".flag(\"-fgpu-rdc\").compile(");
    example.expect(true, &["the sum is 1000"]);

    // It notices an edit to a header outside the source folder too.
    example.edit("include/reduce.cuh", "return value;", "return absent;");
    example.expect(false, &[" include/reduce.cuh:5:10: error: use of undeclared identifier 'absent'"]);
}
