//! The HIP compiler of this machine, and the GPUs to compile for.

#[cfg(feature = "cli")]
pub mod gcc;
mod jobs;
mod language;
#[cfg(feature = "cli")]
pub mod nvcc;
#[cfg(feature = "cli")]
pub mod response_files;
mod search;
mod targets;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use jobs::Jobs;
pub use language::Language;
pub use targets::Targets;

use crate::engine::version::Version;
use crate::error::Result;

/// The environment variables that choose the compiler, its libraries and the GPUs.
pub const VARIABLES: &[&str] =
    &["HIPCXX", "ROCM_PATH", "HIP_DEVICE_LIB_PATH", "AMDGPU_TARGETS", "GPU_TARGETS"];

/// What nvcc accepts and clang refuses or warns of, and what HIP's own declarations would add.
pub const LENIENCE: &[&str] = &[
    "-Wno-unknown-warning-option",
    "-Wno-unused-command-line-argument",
    "-Wno-ignored-optimization-argument",
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-dynamic-exception-spec",
    "-Wno-reserved-user-defined-literal",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-vla-cxx-extension",
    "-Wno-unused-result",
    "-Wno-unused-value",
    "-Wno-pass-failed",
];

/// hipcc, amdclang++ or a plain clang++. All three take clang's flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compiler {
    program: PathBuf,
    /// The words after the program in `HIPCXX`.
    flags: Vec<String>,
    rocm: Option<PathBuf>,
}

impl Compiler {
    /// Looks in `HIPCXX`, `ROCM_PATH`, `PATH` and `/opt/rocm`, in that order. Starts no process.
    pub fn find() -> Result<Self> {
        search::Search::of_this_process().compiler()
    }

    /// An absolute path, so that a command may run in any folder.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// The compiler, told where ROCm is and nothing more: the start of a link line.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.flags);
        // `/usr` is searched anyway, and naming it would put its headers before the C++ library's.
        if let Some(rocm) = self.rocm.as_ref().filter(|rocm| *rocm != Path::new("/usr")) {
            command.arg(joined("--rocm-path=", rocm));
        }
        command
    }

    /// Compiles the files that follow as HIP, for these GPUs only. C++17 is nvcc's default; a later `-std` wins.
    pub fn hip(&self, targets: &Targets) -> Command {
        let mut command = self.command();
        // A wrapper script may have named a GPU of its own.
        command.args(["-std=c++17", "--no-offload-arch=all"]);
        // AMD's hipcc looks for a GPU unless it sees the first spelling, which it moves ahead of the flag above.
        // It leaves the second where it stands.
        for flag in ["--offload-arch", "--cuda-gpu-arch"] {
            command.args(targets.iter().map(|target| format!("{flag}={target}")));
        }
        command.args(["-x", "hip"]);
        command
    }

    /// Where ROCm's headers are, for a host file that isn't compiled as HIP.
    pub fn include_folder(&self) -> Option<PathBuf> {
        // A wrapper script may lie beside unpacked packages.
        let unpacked = || {
            Some(self.program.parent()?.with_file_name("usr/include"))
                .filter(|path| path.join("hip").is_dir())
        };
        self.own_folders(&["include", "usr/include"]).next().or_else(unpacked)
    }

    /// The same, also where a compiler looks there anyway.
    pub fn headers(&self) -> Option<PathBuf> {
        self.include_folder()
            .or_else(|| Some(PathBuf::from("/usr/include")).filter(|folder| folder.join("hip").is_dir()))
    }

    /// That of HIP's headers.
    pub fn release(&self) -> Option<Version> {
        let header = std::fs::read_to_string(self.headers()?.join("hip/hip_version.h")).ok()?;
        let part = |name| u16::try_from(defined_number(&header, name)?).ok();
        Some(Version::new(part("HIP_VERSION_MAJOR")?, part("HIP_VERSION_MINOR")?))
    }

    /// Where ROCm's libraries are, unless the linker looks there anyway.
    pub fn library_folders(&self) -> Vec<PathBuf> {
        self.own_folders(&["lib", "lib64"]).collect()
    }

    /// The OpenMP runtime that this compiler's host code calls.
    #[cfg(feature = "cli")]
    pub fn openmp_library(&self) -> Option<PathBuf> {
        let asked = self.command().arg("-print-resource-dir").output().ok()?;
        let resources = PathBuf::from(String::from_utf8(asked.stdout).ok()?.trim_end());
        resources.ancestors().take(3).map(|folder| folder.join("libomp.so")).find(|file| file.is_file())
    }

    fn own_folders<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = PathBuf> + 'a {
        let rocm = self.rocm.iter().filter(|rocm| *rocm != Path::new("/usr"));
        rocm.flat_map(|rocm| names.iter().map(|name| rocm.join(name))).filter(|folder| folder.is_dir())
    }
}

/// A file that only a toolkit of ours has. It holds the settings that apply where a project's own don't say.
pub const TOOLKIT_SETTINGS: &str = "hipify-defaults.toml";

/// The folders of `PATH`, less those whose compilers are our own scripts.
pub fn outer_path() -> Vec<PathBuf> {
    outer_folders("PATH")
}

/// The same for any variable that lists folders of programs.
pub fn outer_folders(name: &str) -> Vec<PathBuf> {
    let folders = variable(name).into_iter().flat_map(|path| Vec::from_iter(env::split_paths(&path)));
    folders.filter(|folder| !folder.with_file_name(TOOLKIT_SETTINGS).is_file()).collect()
}

/// The one in `CC`, or else `cc`.
#[cfg(feature = "cli")]
pub fn c_compiler() -> Command {
    let named = env::var("CC").unwrap_or_default();
    let mut words = named.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or("cc"));
    command.args(words);
    command
}

/// A flag and its path as one argument, such as `-Iinclude`.
pub fn joined(flag: &str, path: &Path) -> OsString {
    let mut argument = OsString::from(flag);
    argument.push(path);
    argument
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// The value in a header's `#define NAME 12`.
pub fn defined_number(header: &str, name: &str) -> Option<u32> {
    header.lines().find_map(|line| {
        let mut words = line.trim_start().strip_prefix('#')?.split_whitespace();
        (words.next()? == "define" && words.next()? == name).then(|| words.next()?.parse().ok())?
    })
}
