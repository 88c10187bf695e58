//! Finds the files of a tree.

use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::bulk::Bulk;
use super::globs::Globs;
use super::walk::Walk;
use crate::engine::is_source_path;
use crate::error::{Error, Result};
use crate::fs::{Attempt, Fingerprint, Stamp, TreePath, paths};

/// Which files under the given paths belong to the tree, and which of those are sources.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The folder that names start from. By default, the deepest one that holds all the paths.
    pub root: Option<PathBuf>,
    /// If there are any, only files that match one of these globs belong.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Globs of files that are never translated.
    pub copy: Vec<String>,
    /// Further extensions of sources.
    pub extensions: Vec<String>,
    /// Whether environments, toolkits, build folders and what Git ignores belong too.
    pub all_files: bool,
}

/// One file of the tree.
#[derive(Clone, Debug)]
pub struct Input {
    /// Where to read it.
    pub path: PathBuf,
    /// Its name in the tree, by which includes and diagnostics know it.
    pub name: TreePath,
    /// Its name in the output.
    pub output: TreePath,
    pub role: Role,
}

impl Input {
    /// Adds all that the output depends on of this file.
    pub fn add_to(&self, all: &mut Fingerprint, stamp: Stamp) {
        all.bytes(self.name.as_str()).bytes(self.output.as_str());
        all.bytes([self.role as u8]).bytes(stamp.mode.to_bytes()).digest(stamp.digest);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source,
    /// Copied, unless a source includes it.
    Other,
    /// Copied in any case.
    Verbatim,
    /// Read for what it declares. It has no output.
    Context,
}

#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// The root as the user would write it; empty for the current folder.
    pub root: PathBuf,
    /// Sorted by name.
    pub files: Vec<Input>,
    /// The folders that were listed. A new file in one of them would join the tree.
    pub folders: Vec<PathBuf>,
    /// What was passed over that the user may expect in the output, and why.
    pub skipped: Vec<(PathBuf, &'static str)>,
    /// What is not the project's own, sorted.
    pub left_out: Vec<(Bulk, PathBuf)>,
    /// Files that were left out, and that a quoted include may mean although no search folder leads to them.
    pub(super) spare: Vec<Input>,
    /// The names of the folders that were walked.
    pub walked: Vec<String>,
    /// The names in those that were not taken, each with whether it is taken once a source includes it.
    passed_over: FxHashMap<String, bool>,
    pub(super) filters: Filters,
}

impl Input {
    /// A source that keeps its name.
    pub fn source(path: PathBuf, name: TreePath) -> Self {
        Self { path, output: name.clone(), name, role: Role::Source }
    }
}

impl Inputs {
    /// Lists the files under `paths`, less those in `output`, which must not hold any of the paths.
    pub fn find(paths: &[PathBuf], selection: &Selection, output: Option<&Path>) -> Result<Self> {
        let (root, starts) = paths::place(paths, selection.root.as_deref())?;
        let filters = Filters {
            include: Globs::new(&selection.include)?,
            exclude: Globs::new(&selection.exclude)?,
            copy: Globs::new(&selection.copy)?,
            extensions: selection.extensions.clone(),
        };
        let mut inputs = Self { root, filters, ..Self::default() };
        let real_output = output.map(paths::real).transpose()?;
        let mut walk = Walk { inputs: &mut inputs, output: real_output, takes_all: selection.all_files };
        for start in &starts {
            let real = fs::canonicalize(start.path).reading(start.path)?;
            if let Some(output) = output.filter(|_| walk.is_in_output(&real)) {
                let (source, output) = (start.path.display(), output.display());
                return Err(Error::new(format!(
                    "the output folder {output} would overwrite the source {source}"
                ))
                .help("choose an output folder that doesn't hold the source"));
            }
            let is_ours = TreePath::new(&start.in_tree).is_some_and(|name| name.is_own());
            if start.is_folder && !is_ours {
                walk.inputs.walked.push(name_of(&start.in_tree));
                walk.folder(start, real)?;
            } else if !is_ours && !walk.inputs.filters.exclude.covers(&start.in_tree, start.path) {
                walk.file(start.path.to_owned(), &start.in_tree, None);
            }
        }
        inputs.files.sort_by(|a, b| a.name.cmp(&b.name));
        inputs.files.dedup_by(|a, b| a.name == b.name);
        inputs.folders.sort();
        inputs.skipped.sort();
        inputs.left_out.sort();
        inputs.left_out.dedup();
        Ok(inputs)
    }

    /// The caller renames the files. What the walk knew of other names no longer holds.
    pub(super) fn move_root(&mut self, root: PathBuf) {
        (self.root, self.spare, self.walked, self.passed_over) =
            (root, Vec::new(), Vec::new(), FxHashMap::default());
    }

    pub fn has_globs(&self) -> bool {
        [&self.filters.include, &self.filters.exclude, &self.filters.copy]
            .iter()
            .any(|globs| !globs.is_empty())
    }

    pub(super) fn pass_over(&mut self, in_tree: &Path, is_taken_if_included: bool) {
        self.passed_over.insert(name_of(in_tree), is_taken_if_included);
    }

    /// What [`Inputs::pass_over`] was told of a name, or of the nearest folder above it.
    fn passing_of(&self, name: &str) -> Option<bool> {
        let ends = name.rmatch_indices('/').map(|(at, _)| at);
        [name.len()].into_iter().chain(ends).find_map(|end| self.passed_over.get(&name[..end]).copied())
    }

    /// Whether a file of this name would be among the inputs if it existed.
    pub(super) fn would_list(&self, name: &str) -> bool {
        let holds = |folder: &String| {
            name.strip_prefix(folder).is_some_and(|rest| folder.is_empty() || rest.starts_with('/'))
        };
        !name.starts_with("../") && self.walked.iter().any(holds) && self.passing_of(name).is_none()
    }

    /// The role of a file that a source includes, and that is not among the inputs.
    pub(super) fn role_of_included(&self, name: &str, path: &Path) -> Role {
        let is_taken =
            self.passing_of(name) == Some(true) && !self.filters.exclude.covers(name.as_ref(), path);
        match self.filters.role(name.as_ref(), path).filter(|_| is_taken) {
            Some(Role::Other) => Role::Source,
            role => role.unwrap_or(Role::Context),
        }
    }

    /// The last parts of the names that were not taken, which a change of the inputs doesn't show.
    pub fn names_passed_over(&self) -> impl Iterator<Item = &str> {
        let names =
            self.passed_over.keys().map(String::as_str).chain(self.spare.iter().map(|it| it.name.as_str()));
        names.map(crate::engine::tree_path::file_name)
    }
}

fn name_of(in_tree: &Path) -> String {
    TreePath::new(in_tree).map(|name| name.to_string()).unwrap_or_default()
}

/// A [`Selection`], ready to be applied.
#[derive(Clone, Debug, Default)]
pub(super) struct Filters {
    pub include: Globs,
    pub exclude: Globs,
    copy: Globs,
    extensions: Vec<String>,
}

impl Filters {
    /// `None` for a file that `include` doesn't choose.
    pub fn role(&self, in_tree: &Path, path: &Path) -> Option<Role> {
        if !self.include.is_empty() && !self.include.covers(in_tree, path) {
            None
        } else if self.copy.covers(in_tree, path) {
            Some(Role::Verbatim)
        } else {
            Some(if self.is_source(in_tree) { Role::Source } else { Role::Other })
        }
    }

    fn is_source(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        // A template such as `config.h.in` becomes a source when it is configured.
        let plain = name.strip_suffix(".in").unwrap_or(&name);
        let is_for_make = plain.starts_with("make") && plain.ends_with(".inc");
        let known = is_source_path(plain) && !is_for_make;
        let chosen = |extension: &String| {
            let extension = extension.trim_start_matches('.').to_ascii_lowercase();
            name.strip_suffix(&extension).is_some_and(|stem| stem.ends_with('.'))
        };
        known || self.extensions.iter().any(chosen)
    }
}
