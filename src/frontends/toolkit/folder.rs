//! Writes a toolkit's files, and never touches one that it didn't write.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::fs::{Attempt, TreePath, absolute, real, write_if_changed};

const MANIFEST: &str = "hipify-toolkit.json";
const FORMAT: u32 = 1;
const CHOOSE_ANOTHER: &str = "name a new or empty folder";

#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    format: u32,
    files: BTreeSet<TreePath>,
}

enum Entry {
    File(Vec<u8>),
    Program(Vec<u8>),
    Link(String),
}

/// All that a toolkit holds, by path.
#[derive(Default)]
pub struct Plan(BTreeMap<TreePath, Entry>);

impl Plan {
    pub fn text(&mut self, path: &str, text: impl Into<Vec<u8>>) {
        self.add(path, Entry::File(text.into()));
    }

    pub fn program(&mut self, path: &str, text: impl Into<Vec<u8>>) {
        self.add(path, Entry::Program(text.into()));
    }

    pub fn link(&mut self, path: &str, target: impl Into<String>) {
        self.add(path, Entry::Link(target.into()));
    }

    fn add(&mut self, path: &str, entry: Entry) {
        self.0.extend(TreePath::new(Path::new(path)).map(|path| (path, entry)));
    }
}

/// A folder that is new, empty or already a toolkit of ours.
pub struct Folder {
    root: PathBuf,
    written: BTreeSet<TreePath>,
}

impl Folder {
    pub fn inspect(named: &Path) -> Result<Self> {
        let root = if named.exists() { real(named)? } else { absolute(named)? };
        // PATH, CMake's lists, pkg-config and linker scripts can't quote these.
        let is_unfit = |c: char| c.is_control() || ":;\"\\".contains(c);
        if root.to_str().is_none_or(|name| name.contains(is_unfit)) {
            return Err(Error::at(&root, "builds can't use a toolkit with this name")
                .help("choose a UTF-8 name without any of : ; \" \\"));
        }
        let is_empty = match fs::read_dir(&root) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => true,
            entries => entries.reading(named)?.next().is_none(),
        };
        let written = if is_empty { BTreeSet::new() } else { read_manifest(named)? };
        Ok(Self { root, written })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A file of the last run.
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        let path = TreePath::new(Path::new(path)).filter(|path| self.written.contains(path))?;
        fs::read(path.under(&self.root)).ok()
    }

    pub fn write(&self, plan: &Plan) -> Result<()> {
        let planned: BTreeSet<_> = plan.0.keys().cloned().collect();
        let both: BTreeSet<_> = planned.union(&self.written).cloned().collect();
        both.iter().try_for_each(|path| self.check(path))?;
        // The list comes first, so that a run that is stopped can be run again.
        self.record(both)?;
        for path in self.written.difference(&planned).map(|path| path.under(&self.root)) {
            remove(&path)?;
            path.ancestors().skip(1).take_while(|folder| fs::remove_dir(folder).is_ok()).for_each(drop);
        }
        for (path, entry) in &plan.0 {
            write_entry(&path.under(&self.root), entry)?;
        }
        self.record(planned)
    }

    fn check(&self, path: &TreePath) -> Result<()> {
        let full = path.under(&self.root);
        let mut folders = full.ancestors().skip(1).take_while(|folder| *folder != self.root);
        if let Some(link) = folders.find(|folder| folder.is_symlink()) {
            return Err(
                Error::at(link, "it is a link, and the toolkit's files go nowhere else").help("remove it")
            );
        }
        if !self.written.contains(path) && full.symlink_metadata().is_ok() {
            return Err(
                Error::at(full, "hipify-rs didn't write this file, so it won't replace it").help("move it")
            );
        }
        Ok(())
    }

    fn record(&self, files: BTreeSet<TreePath>) -> Result<()> {
        let path = self.root.join(MANIFEST);
        let text = serde_json::to_vec_pretty(&Manifest { format: FORMAT, files });
        write_if_changed(&path, &text.map_err(|cause| Error::at(&path, cause))?).map(drop)
    }
}

fn read_manifest(folder: &Path) -> Result<BTreeSet<TreePath>> {
    let path = folder.join(MANIFEST);
    if !path.is_file() {
        let is_toolkit = folder.join("bin/nvcc").exists();
        let cause = if is_toolkit {
            "it holds a CUDA toolkit that hipify-rs didn't make"
        } else {
            "it holds other files"
        };
        return Err(Error::at(folder, cause).help(CHOOSE_ANOTHER));
    }
    let failed = |cause: String| Error::at(&path, cause).help(CHOOSE_ANOTHER);
    let manifest: Manifest = serde_json::from_slice(&fs::read(&path).reading(&path)?)
        .map_err(|cause| failed(cause.to_string()))?;
    if manifest.format != FORMAT {
        return Err(failed(format!(
            "it has format {}, and this release reads only {FORMAT}",
            manifest.format
        )));
    }
    Ok(manifest.files)
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.failed_to("remove", path),
    }
}

#[cfg(unix)]
fn write_entry(path: &Path, entry: &Entry) -> Result<()> {
    use std::os::unix::fs::{PermissionsExt, symlink};

    if let Entry::Link(target) = entry {
        if fs::read_link(path).is_ok_and(|old| old == Path::new(target)) {
            return Ok(());
        }
        remove(path)?;
        return path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| symlink(target, path))
            .writing(path);
    }
    if path.is_symlink() {
        remove(path)?;
    }
    match entry {
        Entry::Program(bytes) => {
            write_if_changed(path, bytes)?;
            // Whoever may read it may run it.
            let mode = fs::metadata(path).reading(path)?.permissions().mode();
            fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2)).writing(path)
        }
        Entry::File(bytes) => write_if_changed(path, bytes).map(drop),
        Entry::Link(_) => Ok(()),
    }
}

#[cfg(not(unix))]
fn write_entry(path: &Path, _: &Entry) -> Result<()> {
    Err(Error::at(path, "a toolkit can be made only on Linux"))
}
