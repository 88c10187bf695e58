//! Builds each project in `fixtures/toolkit` with its own build files, under a toolkit from `hipify-rs toolkit`.
//!
//! The ROCm is AMD's real compiler and runtime over the wavefront model. A project's `check.sh`, if it has one,
//! takes the place of the usual commands and checks more.

mod common;

use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use common::{repository, run};
use libtest_mimic::{Arguments, Failed, Trial};

const BUILD: &str = r#"
    if [ -f CMakeLists.txt ]; then cmake -G Ninja -B built && ninja -C built -j1; else make; fi
    if ls *.cu; then grep -raq --exclude-dir='CompilerId*' --exclude='*.bin' amdhsa--gfx90a .; fi
"#;

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let mut projects: Vec<_> =
        fs::read_dir(repository("fixtures/toolkit")).unwrap().map(|entry| entry.unwrap()).collect();
    projects.sort_by_key(|entry| entry.file_name());
    let trials = projects.into_iter().map(|entry| {
        let scratch = scratch.path().to_owned();
        Trial::test(entry.file_name().to_string_lossy(), move || build(&entry.path(), &scratch))
            .with_ignored_flag(true)
    });
    let conclusion = libtest_mimic::run(&Arguments::from_args(), trials.collect());
    drop(scratch);
    conclusion.exit();
}

fn build(project: &Path, scratch: &Path) -> Result<(), Failed> {
    static SET_UP: OnceLock<Result<String, String>> = OnceLock::new();
    let set_up = r#"
        rocm=$("$REPOSITORY/tools/rocm-runtime" libhiprtc7) && . "$rocm/env" && mkdir .git host
        # This runtime needs a newer C library than the system's, so every program is linked for that one.
        for name in cc c++ gcc g++; do
            printf '#!/bin/sh\ncase "$*" in -v) exec %s -v;; esac\nexec %s "$@" %s\n' \
                "$(command -v $name)" "$(command -v $name)" "$WAVEFRONT_LDFLAGS" >host/$name
            chmod +x host/$name
        done
        hipify-rs toolkit cuda 2>&1 | { ! grep warning >&2; }
        printf '. "%s/env"; PATH="%s/host:$PATH"; . "%s/cuda/activate"' "$rocm" "$PWD" "$PWD"
    "#;
    let start = SET_UP.get_or_init(|| run(&mut shell(set_up, scratch, scratch))).clone()?;
    run(Command::new("cp").arg("-R").arg(project).arg(scratch))?;
    let copy = scratch.join(project.file_name().ok_or("a project has a name")?);
    let script = fs::read_to_string(copy.join("check.sh")).unwrap_or_else(|_| BUILD.into());
    let done = shell(&format!("exec 2>&1; {start}\nset -x\n{script}"), &copy, scratch).output()?;
    if done.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&done.stdout).into()) }
}

fn shell(script: &str, folder: &Path, scratch: &Path) -> Command {
    let programs = Path::new(env!("CARGO_BIN_EXE_hipify-rs")).with_file_name("");
    let path = env::var_os("PATH").unwrap_or_default();
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(folder);
    command.env("PATH", env::join_paths([programs].into_iter().chain(env::split_paths(&path))).unwrap());
    command.env("REPOSITORY", repository("")).env("HIPIFY_CACHE", scratch.join("cache"));
    // Crates that a project needs are built once for all runs.
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("toolkit"));
    // Meson runs ccache wherever it is installed.
    command.env("CCACHE_DIR", scratch.join("ccache"));
    command.env_remove("ARCH");
    command
}
