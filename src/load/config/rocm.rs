//! Which ROCm release to translate for.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::engine::options::{DEFAULT_ROCM, NEWEST_ROCM, OLDEST_ROCM};
use crate::engine::version::Version;
use crate::error::{Error, Result};

/// The release before 10.0.
const LAST_OF_7: Version = Version::new(7, 14);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RocmChoice {
    Release(Version),
    /// `auto`: the one on this machine.
    Installed,
}

impl RocmChoice {
    /// A release later than the tables know becomes the newest that they do, with a note.
    pub fn resolve(self, note: &mut dyn FnMut(String)) -> Result<Version> {
        let release = match self {
            Self::Release(release) => release,
            Self::Installed => installed()?,
        };
        if release < OLDEST_ROCM {
            return Err(Error::new(format!(
                "ROCm {release} is too old: the oldest release supported is {OLDEST_ROCM}"
            )));
        }
        if matches!(release.major, 8 | 9) {
            note(format!("ROCm {release} is no release known here, so the tables of {LAST_OF_7} are used"));
            return Ok(LAST_OF_7);
        }
        if Version::new(release.major, release.minor) <= NEWEST_ROCM {
            return Ok(release);
        }
        note(format!(
            "ROCm {release} is later than any release known here, so the tables of {NEWEST_ROCM} are used"
        ));
        Ok(NEWEST_ROCM)
    }
}

fn installed() -> Result<Version> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    if let Some(root) = variable("ROCM_PATH").map(PathBuf::from) {
        let missing =
            || Error::new(format!("ROCM_PATH is {}, which holds no ROCm version file", root.display()));
        return release_at(&root).ok_or_else(missing);
    }
    let search_path = variable("PATH").unwrap_or_default();
    let on_path = env::split_paths(&search_path).map(|folder| folder.join("hipcc"));
    let compilers = variable("HIPCXX").map(PathBuf::from).into_iter().chain(on_path);
    // A compiler lies in `bin`, `llvm/bin` or `lib/llvm/bin` of its installation.
    let of_compiler =
        |compiler: PathBuf| fs::canonicalize(compiler).ok()?.ancestors().skip(2).take(3).find_map(release_at);
    compilers.filter_map(of_compiler).next().or_else(|| release_at(Path::new("/opt/rocm"))).ok_or_else(|| {
        Error::new(
            "the ROCm version is `auto`, and no ROCm was found through ROCM_PATH, HIPCXX, PATH or /opt/rocm",
        )
        .help(format!("set ROCM_PATH, or name a release such as {DEFAULT_ROCM}"))
    })
}

/// HIP went on counting when ROCm jumped to 10.0, which has HIP 7.15.
fn release_with_hip(hip: Version) -> Version {
    match hip.minor.checked_sub(15).filter(|_| hip.major == 7) {
        Some(minor) => Version::new(10, minor),
        None => Version::new(hip.major, hip.minor),
    }
}

fn release_at(root: &Path) -> Option<Version> {
    let read = |name| {
        fs::read_to_string(root.join(name)).or_else(|_| fs::read_to_string(root.join("usr").join(name))).ok()
    };
    let from_header = |name, prefix: &str| {
        let header = read(name)?;
        let number = |part| {
            let mut words =
                header.split_whitespace().skip_while(|word| word.strip_prefix(prefix) != Some(part));
            words.nth(1)?.parse().ok()
        };
        Some(Version {
            major: number("MAJOR")?,
            minor: number("MINOR")?,
            patch: number("PATCH").unwrap_or(0),
        })
    };
    read(".info/version")
        .and_then(|text| text.trim().split('-').next()?.parse().ok())
        .or_else(|| from_header("include/rocm-core/rocm_version.h", "ROCM_VERSION_"))
        // HIP's patch number counts builds, not releases.
        .or_else(|| from_header("include/hip/hip_version.h", "HIP_VERSION_").map(release_with_hip))
}
