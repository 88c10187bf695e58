//! What an output folder holds, seen without following any symbolic link in it.

use std::fs::{self, File, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::fs::{Attempt, Digest, Mode, TreePath};

/// What stands at a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Found {
    Nothing,
    File {
        digest: Digest,
        mode: Mode,
    },
    Folder,
    /// A symbolic link, a pipe or a device.
    Special,
    /// Something that is no folder stands where this folder of the name should be.
    Behind(TreePath),
}

pub(crate) struct OutputFolder {
    root: PathBuf,
    folders: Mutex<FxHashMap<TreePath, Found>>,
}

impl OutputFolder {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), folders: Mutex::default() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: &TreePath) -> PathBuf {
        name.under(&self.root)
    }

    /// Looks at a name, and hashes the file if it is one.
    pub fn look(&self, name: &TreePath) -> Result<Found> {
        match self.folder_of(name)? {
            Found::Folder => {}
            other => return Ok(other),
        }
        let path = self.path(name);
        Ok(match inspect(&path)? {
            None => Found::Nothing,
            Some(metadata) if metadata.is_dir() => Found::Folder,
            Some(metadata) if metadata.is_file() => Found::File {
                digest: File::open(&path)
                    .and_then(|file| Digest::of_file(file, metadata.len()))
                    .reading(&path)?,
                mode: Mode::of(&metadata),
            },
            Some(_) => Found::Special,
        })
    }

    /// Whether the name is a plain file with this content.
    pub fn holds(&self, name: &TreePath, content: Digest) -> bool {
        matches!(self.look(name), Ok(Found::File { digest, .. }) if digest == content)
    }

    /// Reads a plain file, if there is one.
    pub fn read(&self, name: &TreePath) -> Result<Option<Vec<u8>>> {
        let path = self.path(name);
        if self.folder_of(name)? != Found::Folder || !inspect(&path)?.is_some_and(|found| found.is_file()) {
            return Ok(None);
        }
        fs::read(&path).reading(&path).map(Some)
    }

    /// The state of the folder that holds a name: `Folder`, `Nothing` or `Behind`.
    pub fn folder_of(&self, name: &TreePath) -> Result<Found> {
        let Some(folder) = name.parent() else { return Ok(Found::Folder) };
        let known = || self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = known().get(&folder) {
            return Ok(found.clone());
        }
        let found = match self.folder_of(&folder)? {
            Found::Folder => match inspect(&self.path(&folder))? {
                None => Found::Nothing,
                Some(metadata) if metadata.is_dir() => Found::Folder,
                Some(_) => Found::Behind(folder.clone()),
            },
            other => other,
        };
        known().insert(folder, found.clone());
        Ok(found)
    }
}

fn inspect(path: &Path) -> Result<Option<Metadata>> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        found => found.reading(path).map(Some),
    }
}
