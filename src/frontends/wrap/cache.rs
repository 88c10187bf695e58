//! Where translated files wait for the compiler.
//!
//! A folder is named by the hash of all that is in it, and each file appears in one step. So any number of
//! compiles can write one folder at once, with no lock, and none ever reads a stale file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use crate::error::{Error, Result};
use crate::fs::{Attempt, Fingerprint, write_if_changed};

/// Holds the layout's version.
const UNITS: &str = "units-1";
/// Its timestamp says when a folder was last used, or the cache last swept.
const STAMP: &str = "_hipify-stamp";
const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);
const SWEPT_EVERY: Duration = Duration::from_secs(3600);
const HELP: &str = "set HIPIFY_CACHE to a folder that you can write";

/// Files and empty folders, by their paths from the top.
#[derive(Default)]
pub struct Contents {
    pub files: BTreeMap<String, Vec<u8>>,
    pub folders: BTreeSet<String>,
}

/// Returns the absolute path of a folder that holds the contents.
pub fn store(contents: &Contents) -> Result<String> {
    let mut all = Fingerprint::default();
    for (name, bytes) in &contents.files {
        all.bytes(name).bytes(bytes);
    }
    let units = root()?.join(UNITS);
    let top = units.join(all.finish().to_string());
    let write = || {
        fs::create_dir_all(&top).writing(&top)?;
        fs::write(top.join(STAMP), "\n").writing(&top)?;
        for folder in &contents.folders {
            fs::create_dir_all(top.join(folder)).writing(&top.join(folder))?;
        }
        contents
            .files
            .iter()
            .try_for_each(|(name, bytes)| write_if_changed(&top.join(name), bytes).map(drop))?;
        // gcc resolves links in the names of system headers.
        fs::canonicalize(&top).reading(&top)
    };
    let top = write().map_err(|error| error.help(HELP))?;
    sweep(&units);
    top.into_os_string().into_string().map_err(|top| Error::at(top, "the name is not UTF-8").help(HELP))
}

fn root() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
    variable("HIPIFY_CACHE").or_else(|| Some(shared?.join("hipify-rs"))).ok_or_else(|| {
        Error::new("there is no folder for translated files, since HOME is not set").help(HELP)
    })
}

/// Removes the folders that no compile has used lately. A failure costs only space.
fn sweep(units: &Path) {
    let age = |folder: &Path| fs::metadata(folder.join(STAMP)).ok()?.modified().ok()?.elapsed().ok();
    if age(units).is_some_and(|age| age < SWEPT_EVERY) || fs::write(units.join(STAMP), "\n").is_err() {
        return;
    }
    let _ = fs::write(units.join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n");
    for entry in fs::read_dir(units).into_iter().flatten().flatten() {
        if age(&entry.path()).is_some_and(|age| age > KEPT_FOR) {
            // Out of the way first, so that a compile that starts meanwhile writes a whole new folder.
            let doomed = entry.path().with_extension("old");
            let _ = fs::rename(entry.path(), &doomed).and_then(|()| fs::remove_dir_all(&doomed));
        }
    }
}

/// Whether a path leads into some cache.
pub fn holds(path: &str) -> bool {
    path.split('/').any(|folder| folder == UNITS)
}
