//! Finds the HIP compiler, and the ROCm installation that goes with it.

use std::env::consts::EXE_SUFFIX;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use super::{Compiler, variable};
use crate::error::{Error, Result};

/// hipcc comes last, because it hands its arguments to a shell.
const IN_ROCM: &[&str] = &["bin/amdclang++", "llvm/bin/clang++", "lib/llvm/bin/clang++", "bin/hipcc"];
const ON_PATH: &[&str] = &["amdclang++", "hipcc"];

/// The versions that a distribution's `clang++-N` may have. ROCm 6.0 came with 17.
const CLANG_VERSIONS: std::ops::RangeInclusive<u32> = 17..=30;

const HELP: &str =
    "install ROCm, then set ROCM_PATH to its folder or HIPCXX to its hipcc, amdclang++ or clang++";

/// Where to look.
#[derive(Default)]
pub(super) struct Search {
    hipcxx: Option<OsString>,
    rocm_path: Option<PathBuf>,
    path: Vec<PathBuf>,
    /// Where ROCm is installed by default.
    usual_roots: Vec<PathBuf>,
}

impl Search {
    pub fn of_this_process() -> Self {
        Self {
            hipcxx: variable("HIPCXX"),
            rocm_path: variable("ROCM_PATH").map(|path| absolute(path.into())),
            path: super::outer_path(),
            usual_roots: vec!["/opt/rocm".into(), "/usr".into()],
        }
    }

    pub fn compiler(&self) -> Result<Compiler> {
        if let Some(root) = self.rocm_path.as_ref().filter(|root| !root.is_dir()) {
            return Err(Error::new(format!("ROCM_PATH is {}, which is no folder", root.display())).help(HELP));
        }
        let (program, flags) = match &self.hipcxx {
            Some(value) => self.named(value)?,
            None => (self.unnamed()?, Vec::new()),
        };
        let program = absolute(program);
        let rocm = self
            .rocm_path
            .clone()
            .or_else(|| installation_of(&program))
            .or_else(|| behind_launcher(&program));
        Ok(Compiler { program, flags, rocm })
    }

    /// As in CMake, flags may follow the program.
    fn named(&self, value: &OsStr) -> Result<(PathBuf, Vec<String>)> {
        let with_flags = || {
            let mut words = value.to_str()?.split_whitespace();
            Some((self.locate(words.next()?.as_ref())?, words.map(String::from).collect()))
        };
        self.locate(value.as_ref()).map(|program| (program, Vec::new())).or_else(with_flags).ok_or_else(
            || Error::new(format!("HIPCXX is {}, which is no program", value.display())).help(HELP),
        )
    }

    fn unnamed(&self) -> Result<PathBuf> {
        let in_root = |root: &PathBuf| IN_ROCM.iter().find_map(|name| program_at(root.join(name)));
        if let Some(root) = &self.rocm_path {
            let found = in_root(root).or_else(|| self.plain_clang().filter(|_| has_hip(root)));
            return found.ok_or_else(|| {
                Error::new(format!("ROCM_PATH is {}, which holds no HIP compiler", root.display())).help(HELP)
            });
        }
        // Without HIP's headers, a clang++ is only a C++ compiler.
        let reaches_hip = |clang: &PathBuf| {
            installation_of(clang).is_some() || self.usual_roots.iter().any(|root| has_hip(root))
        };
        (ON_PATH.iter().find_map(|name| self.locate(name.as_ref())))
            .or_else(|| self.usual_roots.iter().take(1).find_map(in_root))
            .or_else(|| self.plain_clang().filter(reaches_hip))
            .ok_or_else(|| {
                Error::new("no HIP compiler was found through HIPCXX, ROCM_PATH, PATH or /opt/rocm")
                    .help(HELP)
            })
    }

    fn plain_clang(&self) -> Option<PathBuf> {
        let versioned = CLANG_VERSIONS.rev().map(|version| format!("clang++-{version}"));
        ["clang++".to_owned()].into_iter().chain(versioned).find_map(|name| self.locate(name.as_ref()))
    }

    /// A bare name is looked up on `PATH`.
    fn locate(&self, program: &Path) -> Option<PathBuf> {
        if program.components().count() > 1 {
            return program_at(program.to_owned());
        }
        self.path.iter().find_map(|folder| program_at(folder.join(program)))
    }
}

fn program_at(path: PathBuf) -> Option<PathBuf> {
    let mut with_suffix = path.clone().into_os_string();
    with_suffix.push(EXE_SUFFIX);
    [path, with_suffix.into()].into_iter().find(|path| fs::metadata(path).is_ok_and(|found| can_run(&found)))
}

#[cfg(unix)]
fn can_run(metadata: &fs::Metadata) -> bool {
    metadata.is_file() && std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0
}

#[cfg(not(unix))]
fn can_run(metadata: &fs::Metadata) -> bool {
    metadata.is_file()
}

/// Links stay, because clang reads its own name.
fn absolute(path: PathBuf) -> PathBuf {
    std::path::absolute(&path).unwrap_or(path)
}

fn has_hip(root: &Path) -> bool {
    root.join("include/hip/hip_runtime.h").is_file()
}

/// A compiler lies in `bin`, `llvm/bin` or `lib/llvm/bin` of its installation.
fn installation_of(program: &Path) -> Option<PathBuf> {
    fs::canonicalize(program).ok()?.ancestors().skip(2).take(3).find(|root| has_hip(root)).map(Path::to_owned)
}

/// pip puts a script into `bin`, and ROCm among the packages. Only the `devel` one has every header and library.
fn behind_launcher(program: &Path) -> Option<PathBuf> {
    let prefix = fs::canonicalize(program).ok()?.parent()?.parent()?.to_owned();
    let inside =
        |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_python = |folder: &PathBuf| {
        folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"python3"))
    };
    let pythons = ["lib", "lib64"].into_iter().flat_map(|name| inside(prefix.join(name))).filter(is_python);
    let sites: Vec<_> =
        pythons.flat_map(|python| ["site-packages", "dist-packages"].map(|name| python.join(name))).collect();
    let mut roots = ["_rocm_sdk_devel", "_rocm_sdk_core"]
        .iter()
        .flat_map(|package| sites.iter().map(move |site| site.join(package)));
    roots.find(|root| has_hip(root))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_rocm_from_pip_is_found_behind_its_launcher() {
        let folder = tempfile::tempdir().unwrap();
        let prefix = folder.path().canonicalize().unwrap().join("[venv]");
        let package = |name| prefix.join("lib/python3.12/site-packages").join(name);
        fs::create_dir_all(prefix.join("bin")).unwrap();
        fs::write(prefix.join("bin/amdclang++"), "#!/bin/python\n").unwrap();
        fs::set_permissions(prefix.join("bin/amdclang++"), fs::Permissions::from_mode(0o755)).unwrap();
        for name in ["_rocm_sdk_core", "_rocm_sdk_devel"] {
            fs::create_dir_all(package(name).join("include/hip")).unwrap();
            fs::write(package(name).join("include/hip/hip_runtime.h"), "").unwrap();
            let found = Search { path: vec![prefix.join("bin")], ..Search::default() }.compiler().unwrap();
            assert_eq!(found.include_folder(), Some(package(name).join("include")));
        }
    }

    #[test]
    fn the_compiler_is_found_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().canonicalize().unwrap().join(name);
        let programs = ["rocm/bin/hipcc", "rocm/llvm/bin/clang++", "amd/hipcc", "llvm/clang++-19", "my cc"];
        for name in
            programs.into_iter().chain(["rocm/include/hip/hip_runtime.h", "bare/include/hip/hip_runtime.h"])
        {
            fs::create_dir_all(at(name).parent().unwrap()).unwrap();
            fs::write(at(name), "").unwrap();
            fs::set_permissions(at(name), fs::Permissions::from_mode(0o755)).unwrap();
        }
        let find = |hipcxx: Option<OsString>, rocm: Option<&str>, path: &[&str]| {
            let path = path.iter().map(|name| at(name)).collect();
            Search { hipcxx, rocm_path: rocm.map(at), path, ..Search::default() }.compiler()
        };
        let program = |found: Result<Compiler>| found.unwrap().program;
        let error = |found: Result<Compiler>| found.unwrap_err().to_string();

        assert_eq!(program(find(Some(at("my cc").into()), Some("rocm"), &["amd"])), at("my cc"));
        assert_eq!(find(Some("clang++-19 -v".into()), None, &["llvm"]).unwrap().flags, ["-v"]);
        assert_eq!(program(find(None, Some("rocm"), &["amd"])), at("rocm/llvm/bin/clang++"));
        assert_eq!(program(find(None, Some("bare"), &["amd", "llvm"])), at("llvm/clang++-19"));
        assert_eq!(program(find(None, None, &["llvm", "amd"])), at("amd/hipcc"));
        assert_eq!(find(None, None, &["rocm/llvm/bin"]).unwrap().rocm, Some(at("rocm")));

        assert!(error(find(None, None, &["llvm"])).starts_with("no HIP compiler was found"));
        assert!(error(find(Some("absent".into()), None, &["amd"])).starts_with("HIPCXX is absent"));
        assert!(error(find(None, Some("amd"), &["llvm"])).contains("holds no HIP compiler"));
        assert!(error(find(None, Some("absent"), &["amd"])).contains("is no folder"));
    }
}
