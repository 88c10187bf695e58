//! Where translated files wait for the compiler.
//!
//! A folder is named by the hash of all that is in it, and each file appears in one step. So any number of
//! compiles can write one folder at once, with no lock, and none ever reads a stale file.
//! Its files are hard links into one store, so a header takes its room once, however many compiles read it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use crate::engine::options::Options;
use crate::engine::{compat, tree_path};
use crate::error::{Error, Result};
use crate::fs::{Attempt, Digest, Fingerprint, write_if_changed};

/// Holds the layout's version.
const UNITS: &str = "units-1";
/// The folder of [`UNITS`] that has each text once, named by its hash.
const TEXTS: &str = "texts";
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

impl Contents {
    /// Adds these headers of ours, and all that they include.
    pub fn add_compat_headers(&mut self, headers: impl IntoIterator<Item = &'static str>, options: &Options) {
        for header in compat::closure(headers) {
            let text = compat::contents(header, options).into_owned();
            self.files.insert(format!("{}/{header}", compat::FOLDER), text.into());
        }
    }

    pub fn digest(&self) -> Digest {
        let mut all = Fingerprint::default();
        for (name, bytes) in &self.files {
            all.bytes(name).bytes(bytes);
        }
        all.finish()
    }
}

/// Returns the absolute path of a folder that holds the contents.
pub fn store(contents: &Contents) -> Result<String> {
    let units = root()?.join(UNITS);
    let (top, texts) = (units.join(contents.digest().to_string()), units.join(TEXTS));
    let write = || {
        fs::create_dir_all(&top).writing(&top)?;
        fs::write(top.join(STAMP), "\n").writing(&top)?;
        let holders = contents.files.keys().map(|name| tree_path::folder(name));
        for folder in BTreeSet::from_iter(holders.chain(contents.folders.iter().map(String::as_str))) {
            fs::create_dir_all(top.join(folder)).writing(&top.join(folder))?;
        }
        contents.files.iter().try_for_each(|(name, bytes)| place(&top.join(name), bytes, &texts))?;
        // gcc resolves links in the names of system headers.
        fs::canonicalize(&top).reading(&top)
    };
    let top = write().map_err(|error| error.help(HELP))?;
    sweep(&units);
    top.into_os_string().into_string().map_err(|top| Error::at(top, "the name is not UTF-8").help(HELP))
}

fn place(path: &Path, bytes: &[u8], texts: &Path) -> Result<()> {
    if !path.exists() {
        let text = texts.join(Digest::of(bytes).to_string());
        write_if_changed(&text, bytes)?;
        if fs::hard_link(&text, path).is_ok() {
            return Ok(());
        }
    }
    // Another compile was first, the file is damaged, or the file system has no hard links.
    write_if_changed(path, bytes).map(drop)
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
    for entry in fs::read_dir(units.join(TEXTS)).into_iter().flatten().flatten() {
        // A young one may be a draft, or about to get its link.
        let is_old = |text: &fs::Metadata| {
            text.modified().ok().and_then(|time| time.elapsed().ok()) > Some(SWEPT_EVERY)
        };
        if entry.metadata().is_ok_and(|text| is_unshared(&text) && is_old(&text)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(unix)]
fn is_unshared(text: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(text) == 1
}

/// A folder's links outlive the name in the store.
#[cfg(not(unix))]
fn is_unshared(_: &fs::Metadata) -> bool {
    true
}

/// Whether a path leads into some cache.
pub fn holds(path: &str) -> bool {
    path.split('/').any(|folder| folder == UNITS)
}
