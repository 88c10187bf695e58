//! Finds the files of a tree.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::globs::Globs;
use crate::engine::is_source_path;
use crate::engine::tree_path::has_extension;
use crate::error::{Error, Result};
use crate::fs::{Attempt, Fingerprint, OWN_FOLDER, Stamp, Start, TreePath, paths};

/// Version control's and caches' folders. `.git` can be a file too.
const SKIPPED_NAMES: &[&str] = &[
    ".bzr",
    ".cache",
    ".ccache",
    ".git",
    ".hg",
    ".jj",
    ".mypy_cache",
    ".pijul",
    ".pytest_cache",
    ".ruff_cache",
    ".svn",
    "CVS",
    "__pycache__",
    "_darcs",
    OWN_FOLDER,
    crate::engine::torch_paths::OWN_FOLDER,
];

/// Marks a cache folder, such as Cargo's `target`.
const CACHE_TAG: &str = "CACHEDIR.TAG";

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
        all.bytes([self.role as u8, u8::from(stamp.executable)]).digest(stamp.digest);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Source,
    /// Copied, unless a source includes it.
    Other,
    /// Copied in any case.
    Verbatim,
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
        let mut finder = Finder {
            include: Globs::new(&selection.include)?,
            exclude: Globs::new(&selection.exclude)?,
            copy: Globs::new(&selection.copy)?,
            extensions: &selection.extensions,
            output: output.map(paths::real).transpose()?,
            found: Self { root, ..Self::default() },
        };
        for start in &starts {
            let real = fs::canonicalize(start.path).reading(start.path)?;
            if let Some(output) = output.filter(|_| finder.is_in_output(&real)) {
                let (source, output) = (start.path.display(), output.display());
                return Err(Error::new(format!(
                    "the output folder {output} would overwrite the source {source}"
                ))
                .help("choose an output folder that doesn't hold the source"));
            }
            if start.is_folder {
                finder.walk(start)?;
            } else if !finder.leaves_out(&start.in_tree, start.path) {
                finder.add(start.path.to_owned(), &start.in_tree);
            }
        }
        let mut inputs = finder.found;
        inputs.files.sort_by(|a, b| a.name.cmp(&b.name));
        inputs.files.dedup_by(|a, b| a.name == b.name);
        inputs.folders.sort();
        inputs.skipped.sort();
        Ok(inputs)
    }
}

struct Finder<'a> {
    include: Globs,
    exclude: Globs,
    copy: Globs,
    extensions: &'a [String],
    output: Option<PathBuf>,
    found: Inputs,
}

impl Finder<'_> {
    fn walk(&mut self, start: &Start<'_>) -> Result<()> {
        // Markers come first, so that the rest of their folder can be skipped at no cost.
        let is_marker = |name: &OsStr| name == CACHE_TAG || name == OWN_FOLDER;
        let walk = WalkDir::new(start.path).follow_links(true);
        let mut walk = walk.sort_by_key(move |entry| !is_marker(entry.file_name())).into_iter();
        let mut marked_depth = usize::MAX;
        while let Some(entry) = walk.next() {
            if entry.as_ref().map_or_else(walkdir::Error::depth, DirEntry::depth) >= marked_depth {
                walk.skip_current_dir();
                continue;
            }
            marked_depth = usize::MAX;
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.excuse(start, error)?;
                    continue;
                }
            };
            let in_tree = start.in_tree.join(entry.relative_path());
            let is_folder = entry.file_type().is_dir();
            if is_folder
                && self.is_sources_taken_for_output(&entry)
                && !self.leaves_out(&in_tree, entry.path())
            {
                let output = entry.path().display();
                return Err(Error::new(format!("the output folder {output} is a part of the source"))
                    .help("choose another; or, if it holds only outputs, leave it out with --exclude"));
            }
            if entry.depth() > 1 && is_marker(entry.file_name()) {
                self.found.folders.pop();
                if is_folder {
                    let tree = entry.path().parent().unwrap_or(entry.path());
                    self.found.skipped.push((tree.to_owned(), "it is the output of another run"));
                }
                marked_depth = entry.depth();
                walk.skip_current_dir();
            } else if entry.depth() > 0
                && (is_skipped(entry.file_name())
                    || self.exclude.covers(&in_tree, entry.path())
                    || self.leads_astray(&entry))
            {
                if is_folder {
                    walk.skip_current_dir();
                }
            } else if is_folder {
                self.found.folders.push(entry.into_path());
            } else if entry.file_type().is_file() {
                self.add(entry.into_path(), &in_tree);
            } else {
                self.found.skipped.push((entry.into_path(), "it is neither a file nor a folder"));
            }
        }
        Ok(())
    }

    /// Passes over links that lead nowhere or in circles. What can't be read for another reason is an error.
    fn excuse(&mut self, start: &Start<'_>, error: walkdir::Error) -> Result<()> {
        let path = error.path().unwrap_or(start.path).to_owned();
        if self.leaves_out(&start.in_tree.join(path.strip_prefix(start.path).unwrap_or(&path)), &path) {
            return Ok(());
        }
        let why = match error.into_io_error() {
            None => LOOP,
            Some(cause) if path.is_symlink() && cause.kind() != io::ErrorKind::PermissionDenied => {
                "it is a symbolic link to nothing"
            }
            Some(cause) => return Err(cause).reading(&path),
        };
        self.found.skipped.push((path, why));
        Ok(())
    }

    fn leaves_out(&self, in_tree: &Path, path: &Path) -> bool {
        in_tree.iter().any(is_skipped) || self.exclude.covers(in_tree, path)
    }

    fn is_in_output(&self, real: &Path) -> bool {
        self.output.as_ref().is_some_and(|output| real.starts_with(output))
    }

    /// Whether this is the output folder, and has CUDA files but no sign that a run wrote them.
    fn is_sources_taken_for_output(&self, folder: &DirEntry) -> bool {
        let is_output = |output: &PathBuf| {
            output.file_name() == Some(folder.file_name())
                && fs::canonicalize(folder.path()).is_ok_and(|real| real == *output)
        };
        let is_cuda = |file: fs::DirEntry| has_extension(&file.file_name().to_string_lossy(), &["cu", "cuh"]);
        self.output.as_ref().is_some_and(is_output)
            && fs::read_dir(folder.path()).is_ok_and(|files| files.flatten().any(is_cuda))
            && !folder.path().join(OWN_FOLDER).exists()
    }

    /// Whether this is the output folder, a link into it, or a link to a folder above itself.
    fn leads_astray(&mut self, entry: &DirEntry) -> bool {
        let named_like_output =
            self.output.as_ref().and_then(|output| output.file_name()) == Some(entry.file_name());
        if !named_like_output && !entry.path_is_symlink() {
            return false;
        }
        let Ok(real) = fs::canonicalize(entry.path()) else { return false };
        let folder = entry.path().parent().and_then(|folder| fs::canonicalize(folder).ok());
        let loops = folder.is_some_and(|folder| folder.starts_with(&real));
        if loops {
            self.found.skipped.push((entry.path().to_owned(), LOOP));
        }
        loops || self.is_in_output(&real)
    }

    fn add(&mut self, path: PathBuf, in_tree: &Path) {
        let included = self.include.is_empty() || self.include.covers(in_tree, &path);
        let Some(name) = TreePath::new(in_tree).filter(|_| included) else { return };
        let role = if self.copy.covers(in_tree, &path) {
            Role::Verbatim
        } else if self.is_source(in_tree) {
            Role::Source
        } else {
            Role::Other
        };
        self.found.files.push(Input { role, ..Input::source(path, name) });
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

fn is_skipped(name: &OsStr) -> bool {
    SKIPPED_NAMES.iter().any(|skipped| name == *skipped)
}

const LOOP: &str = "it is a symbolic link to a folder above itself";
