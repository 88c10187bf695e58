//! Collects a run's files out of sight, then moves them into place.
//!
//! Until the commit the tree is untouched, so an error or a full disk leaves it as it was. A commit that
//! fails is undone. A folder that is new is built whole and moved with one call.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::folder::{Found, OutputFolder};
use crate::error::Result;
use crate::fs::{Attempt, Mode, OWN_FOLDER, TreePath, files};

pub(crate) struct Stage<'a> {
    output: &'a OutputFolder,
    /// The root of the sources, whose folders lend their permissions to new ones.
    sources: &'a Path,
    root: PathBuf,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Where each folder that the tree lacks is being built.
    folders: FxHashMap<TreePath, PathBuf>,
    moves: Vec<(PathBuf, TreePath)>,
    used: usize,
}

impl<'a> Stage<'a> {
    /// The caller holds the lock, and has made sure that the tree's own folder is a real one.
    pub fn new(output: &'a OutputFolder, sources: &'a Path) -> Result<Self> {
        let root = Self::clear(output);
        fs::create_dir(&root).writing(&root)?;
        Mode::PRIVATE_FOLDER.give_to_folder(&root);
        Ok(Self { output, sources, root, state: Mutex::default() })
    }

    /// Removes what a killed run left, and returns where that was.
    pub fn clear(output: &OutputFolder) -> PathBuf {
        let root = output.path(&TreePath::own("staging"));
        let _ = fs::remove_dir_all(&root).or_else(|_| fs::remove_file(&root));
        root
    }

    /// Creates the file that will have this name after the commit.
    pub fn create(&self, name: &TreePath, mode: Mode) -> Result<File> {
        let draft = self.place(&mut self.state(), name)?;
        files::create_new(&draft).inspect(|file| mode.give(file)).writing(&self.output.path(name))
    }

    pub fn is_empty(&self) -> bool {
        self.state().moves.is_empty()
    }

    /// A path for a file that the commit doesn't move.
    pub fn scratch(&self) -> PathBuf {
        self.fresh(&mut self.state())
    }

    /// Has the commit move a scratch file to this name, whose folder must exist.
    pub fn keep(&self, scratch: PathBuf, name: TreePath) {
        self.state().moves.push((scratch, name));
    }

    /// Writes a file into the tree at once, in one step.
    pub fn publish(&self, name: &TreePath, bytes: &[u8]) -> Result<()> {
        let (draft, path) = (self.scratch(), self.output.path(name));
        files::create_new(&draft)
            .and_then(|mut file| file.write_all(bytes))
            .and_then(|()| fs::rename(&draft, &path))
            .writing(&path)
    }

    /// Removes files and the folders that this empties, moves all that was staged into place, and ends with `last`.
    /// If any of that fails, the tree is put back as it was.
    pub fn commit(&self, removals: &BTreeSet<TreePath>, last: impl FnOnce() -> Result<()>) -> Result<()> {
        let mut done = Vec::new();
        if let Err(error) = self.swap(removals, &mut done).and_then(|()| last()) {
            for (now, before) in done.into_iter().rev() {
                let _ = fs::rename(&now, &before).or_else(|_| {
                    before
                        .parent()
                        .map_or(Ok(()), fs::create_dir_all)
                        .and_then(|()| fs::rename(&now, &before))
                });
            }
            return Err(error);
        }
        for folder in BTreeSet::from_iter(removals.iter().filter_map(TreePath::parent)) {
            std::iter::successors(Some(folder), TreePath::parent)
                .all(|folder| fs::remove_dir(self.output.path(&folder)).is_ok());
        }
        Ok(())
    }

    /// Adds to `done` the renames that undo each step.
    fn swap(&self, removals: &BTreeSet<TreePath>, done: &mut Vec<(PathBuf, PathBuf)>) -> Result<()> {
        for path in removals.iter().map(|name| self.output.path(name)) {
            let old = self.scratch();
            fs::rename(&path, &old).failed_to("remove", &path)?;
            done.push((old, path));
        }
        let moves = std::mem::take(&mut self.state().moves);
        for (draft, name) in moves {
            let (path, old) = (self.output.path(&name), self.scratch());
            // With a second link to the old file, its name never stands empty. Not every file system has links.
            let keeps_old = fs::symlink_metadata(&path).is_ok_and(|found| !found.is_dir());
            if keeps_old {
                fs::hard_link(&path, &old).or_else(|_| fs::copy(&path, &old).map(drop)).writing(&path)?;
            }
            fs::rename(&draft, &path)
                .or_else(
                    |error| if remove_empty_folders(&path) { fs::rename(&draft, &path) } else { Err(error) },
                )
                .writing(&path)?;
            done.push(if keeps_old { (old, path) } else { (path, draft) });
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fresh(&self, state: &mut State) -> PathBuf {
        state.used += 1;
        self.root.join(state.used.to_string())
    }

    /// Chooses where a file or folder is built, and makes the folders above it.
    fn place(&self, state: &mut State, name: &TreePath) -> Result<PathBuf> {
        let in_tree = self.output.folder_of(name)? == Found::Folder;
        let Some(folder) = name.parent().filter(|_| !in_tree) else {
            let draft = self.fresh(state);
            state.moves.push((draft.clone(), name.clone()));
            return Ok(draft);
        };
        if !state.folders.contains_key(&folder) {
            let draft = self.place(state, &folder)?;
            fs::create_dir(&draft).writing(&self.output.path(&folder))?;
            copy_folder_mode(&folder.under(self.sources), &draft);
            state.folders.insert(folder.clone(), draft);
        }
        Ok(state.folders[&folder].join(name.to_path().file_name().unwrap_or_default()))
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        if fs::remove_dir(&self.root).is_err() {
            Self::clear(self.output);
        }
        // Succeeds only after a first run that failed.
        let _ = fs::remove_dir(self.output.root().join(OWN_FOLDER));
    }
}

/// A private folder's files are private, whatever their own permissions say.
pub fn copy_folder_mode(source: &Path, output: &Path) {
    if let Some(metadata) = Path::new(".").join(source).metadata().ok().filter(|found| found.is_dir()) {
        Mode::of(&metadata).give_to_folder(output);
    }
}

/// Removes a folder if it holds nothing but folders.
fn remove_empty_folders(path: &Path) -> bool {
    let walk = walkdir::WalkDir::new(path).follow_root_links(false).contents_first(true);
    walk.into_iter().all(|entry| entry.is_ok_and(|entry| fs::remove_dir(entry.path()).is_ok()))
}
