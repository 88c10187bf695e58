//! Translated programs that use NVML, NVTX, cuDNN and the host API run over doubles of AMD's libraries.

#[path = "../common/mod.rs"]
mod common;
mod cudnn;
mod host_api;
mod libhipcxx;
mod linear_algebra;
mod missing_names;
mod nvml;
mod nvtx;
mod trainer;

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use common::{Rocm, hipify_rs, repository};

/// A folder to build in, whose `out` holds the translation of `fixtures/host-libraries`.
struct Work(TempDir);

impl Work {
    fn new() -> Self {
        let work = Self(TempDir::new().unwrap());
        succeed(hipify_rs().arg(repository("fixtures/host-libraries")).arg("-o").arg(work.path("out")));
        work
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path());
        command
    }

    /// gcc or g++, with ROCm's headers.
    fn host_compiler(&self, program: &str, rocm: &Rocm) -> Command {
        let mut command = self.command(program);
        command.args(["-Wall", "-Werror", "-isystem"]).arg(rocm.include());
        command
    }
}

/// The doubles are AMD's side, so they are built untranslated.
fn double(name: &str) -> PathBuf {
    repository("fixtures/host-libraries/doubles").join(name)
}

/// Gives the standard output.
fn succeed(command: &mut Command) -> String {
    common::run(command).unwrap_or_else(|error| panic!("{error}"))
}
