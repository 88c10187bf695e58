//! Lists the files under the paths that the user named.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::fs::{self, FileType};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::bulk::{self, Bulk};
use super::git_rules::GitRules;
use super::{Input, Inputs, Role};
use crate::engine::tree_path::has_extension;
use crate::error::{Error, Result};
use crate::fs::{Attempt, OWN_FOLDER, Start, TreePath};

const LOOP: &str = "it is a symbolic link to a folder above itself";

pub(super) struct Walk<'a> {
    pub inputs: &'a mut Inputs,
    /// With its links resolved.
    pub output: Option<PathBuf>,
    pub takes_all: bool,
}

/// A folder that is waiting to be listed.
#[derive(Clone)]
struct Folder {
    path: PathBuf,
    in_tree: PathBuf,
    real: PathBuf,
    is_named: bool,
    /// It is a symbolic link, or was reached through one.
    is_linked: bool,
    /// Why less than all of it is taken.
    bulk: Option<Bulk>,
    rules: GitRules,
}

/// The folders still to list. Links wait until all that can be reached without them is listed.
#[derive(Default)]
struct Waiting {
    folders: Vec<Folder>,
    links: VecDeque<(Folder, bool)>,
}

impl Walk<'_> {
    pub fn is_in_output(&self, real: &Path) -> bool {
        self.output.as_ref().is_some_and(|output| real.starts_with(output))
    }

    pub fn folder(&mut self, start: &Start<'_>, real: PathBuf) -> Result<()> {
        let rules = if self.takes_all { GitRules::default() } else { GitRules::above(&real) };
        let (path, in_tree) = (start.path.to_owned(), start.in_tree.clone());
        let first = Folder { path, in_tree, real, is_named: true, is_linked: false, bulk: None, rules };
        let (mut waiting, mut listed) =
            (Waiting { folders: vec![first], ..Waiting::default() }, FxHashSet::default());
        loop {
            if let Some(folder) = waiting.folders.pop() {
                listed.insert(folder.real.clone());
                self.list(folder, &mut waiting)?;
            } else if let Some((link, is_behind_link)) = waiting.links.pop_front() {
                if is_behind_link && listed.contains(&link.real) {
                    self.leave_out(&link.path, &link.in_tree, Bulk::RepeatedLink);
                } else {
                    waiting.folders.push(link);
                }
            } else {
                return Ok(());
            }
        }
    }

    fn list(&mut self, mut folder: Folder, waiting: &mut Waiting) -> Result<()> {
        let entries = match entries(&folder.path) {
            // What is left out anyway may be another user's, as a container's volume is.
            Err(_) if folder.bulk.is_some() => Vec::new(),
            entries => entries.reading(&folder.path)?,
        };
        let has =
            |name: &str| entries.binary_search_by(|(entry, _)| entry.as_os_str().cmp(name.as_ref())).is_ok();
        if !folder.is_named && !self.enters(&mut folder, &has) {
            return Ok(());
        }
        if !self.takes_all {
            folder.rules = folder.rules.within(&folder.real, has(".git"), has(".gitignore"));
        }
        for (name, kind) in &entries {
            self.entry(&folder, name, *kind, &has, waiting)?;
        }
        // A new file in a build's folder changes nothing until a source includes it.
        let holds_output = self.output.as_ref().is_some_and(|output| output.starts_with(&folder.real));
        if folder.bulk.is_none_or(|bulk| bulk != Bulk::BuildFolder && !holds_output) {
            self.inputs.folders.push(folder.path);
        }
        Ok(())
    }

    /// Judges a folder by what it holds.
    fn enters(&mut self, folder: &mut Folder, has: &dyn Fn(&str) -> bool) -> bool {
        if has(OWN_FOLDER) || has(bulk::CACHE_TAG) {
            if has(OWN_FOLDER) && folder.bulk != Some(Bulk::BuildFolder) {
                self.inputs.skipped.push((folder.path.clone(), "it is the output of another run"));
            }
            self.inputs.pass_over(&folder.in_tree, !has(OWN_FOLDER));
            return false;
        }
        let Some(kind) = Bulk::of_folder(&folder.path, has).filter(|_| !self.takes_all) else { return true };
        if folder.bulk == Some(Bulk::BuildFolder) {
            return false;
        }
        self.leave_out(&folder.path, &folder.in_tree, kind);
        folder.bulk = Some(kind);
        // The headers that a build generates are taken if a source includes them, so their names are needed.
        kind == Bulk::BuildFolder
    }

    fn entry(
        &mut self,
        folder: &Folder,
        name: &OsStr,
        kind: FileType,
        has: &dyn Fn(&str) -> bool,
        waiting: &mut Waiting,
    ) -> Result<()> {
        let (path, in_tree) = (folder.path.join(name), folder.in_tree.join(name));
        if bulk::is_always_skipped(name) || self.inputs.filters.exclude.covers(&in_tree, &path) {
            self.inputs.pass_over(&in_tree, name != OWN_FOLDER);
            return Ok(());
        }
        let (is_link, unresolved) = (kind.is_symlink(), folder.real.join(name));
        let follow = || -> io::Result<_> { Ok((fs::metadata(&path)?, fs::canonicalize(&path)?)) };
        let (kind, real) = match is_link.then(follow) {
            None => (kind, unresolved.clone()),
            Some(Ok((metadata, real))) => (metadata.file_type(), real),
            Some(Err(cause)) if cause.kind() == ErrorKind::PermissionDenied && folder.bulk.is_none() => {
                return Err(cause).reading(&path);
            }
            Some(Err(_)) => {
                self.skip(folder, path, "it is a symbolic link to nothing");
                return Ok(());
            }
        };
        if self.is_in_output(&real) {
            self.inputs.pass_over(&in_tree, false);
            return self.refuse_sources_as_output(&path, &real);
        }
        let bulk = folder.bulk.or_else(|| {
            let is_ignored = folder.rules.ignores(&unresolved, kind.is_dir() && !is_link);
            let is_built = !self.takes_all && self.is_built(&real, kind.is_dir(), has);
            is_ignored.then_some(Bulk::Ignored).or(is_built.then_some(Bulk::Built))
        });
        if kind.is_file() {
            let is_bulk = |bulk: &Bulk| *bulk == Bulk::BuildFolder || !folder.rules.is_committed(&unresolved);
            self.file(path, &in_tree, bulk.filter(is_bulk));
        } else if !kind.is_dir() {
            self.skip(folder, path, "it is neither a file nor a folder");
        } else if is_link && folder.real.starts_with(&real) {
            self.inputs.pass_over(&in_tree, false);
            self.skip(folder, path, LOOP);
        } else if is_link && bulk == Some(Bulk::BuildFolder) {
            self.inputs.pass_over(&in_tree, true);
        } else {
            let (is_linked, rules) = (is_link || folder.is_linked, folder.rules.clone());
            let inner = Folder { path, in_tree, real, is_named: false, is_linked, bulk, rules };
            if is_link {
                waiting.links.push_back((inner, folder.is_linked))
            } else {
                waiting.folders.push(inner)
            }
        }
        Ok(())
    }

    /// Whether this is a build's product that no `.gitignore` speaks of, or the `build` folder around the output.
    fn is_built(&self, real: &Path, is_folder: bool, has: &dyn Fn(&str) -> bool) -> bool {
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        if is_folder {
            name.starts_with("build") && self.output.as_ref().is_some_and(|output| output.starts_with(real))
        } else {
            bulk::is_compilers_product(&name, has)
        }
    }

    /// `bulk` says why the file would be left out.
    pub fn file(&mut self, path: PathBuf, in_tree: &Path, bulk: Option<Bulk>) {
        let filters = &self.inputs.filters;
        let (Some(role), Some(name)) = (filters.role(in_tree, &path), TreePath::new(in_tree)) else {
            return self.inputs.pass_over(in_tree, false);
        };
        let is_taken = match bulk {
            None => true,
            Some(Bulk::BuildFolder) => false,
            Some(_) => role != Role::Other || filters.include.covers(in_tree, &path),
        };
        if is_taken {
            return self.inputs.files.push(Input { role, ..Input::source(path, name) });
        }
        if let Some(bulk) = bulk.filter(|bulk| *bulk != Bulk::BuildFolder) {
            self.leave_out(&path, in_tree, bulk);
        }
        self.inputs.spare.push(Input::source(path, name));
    }

    fn leave_out(&mut self, path: &Path, in_tree: &Path, why: Bulk) {
        self.inputs.pass_over(in_tree, true);
        self.inputs.left_out.push((why, path.to_owned()));
    }

    fn skip(&mut self, folder: &Folder, path: PathBuf, why: &'static str) {
        self.inputs.skipped.extend(folder.bulk.is_none().then_some((path, why)));
    }

    /// Refuses an output folder that has CUDA files but no sign that a run wrote them.
    fn refuse_sources_as_output(&self, path: &Path, real: &Path) -> Result<()> {
        let is_cuda = |(name, _): &(OsString, _)| has_extension(&name.to_string_lossy(), &["cu", "cuh"]);
        if self.output.as_deref() == Some(real)
            && !path.join(OWN_FOLDER).exists()
            && entries(path).is_ok_and(|entries| entries.iter().any(is_cuda))
        {
            return Err(Error::new(format!("the output folder {} is a part of the source", path.display()))
                .help("choose another; or, if it holds only outputs, leave it out with --exclude"));
        }
        Ok(())
    }
}

/// Sorted by name.
fn entries(folder: &Path) -> io::Result<Vec<(OsString, FileType)>> {
    let named = |entry: fs::DirEntry| Ok((entry.file_name(), entry.file_type()?));
    let mut entries =
        fs::read_dir(folder)?.map(|entry| entry.and_then(named)).collect::<Result<Vec<_>, _>>()?;
    entries.sort_unstable_by(|one, other| one.0.cmp(&other.0));
    Ok(entries)
}
