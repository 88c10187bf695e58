//! Which files a request names.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use super::request::{Folders, Request, normal};
use crate::error::Result;
use crate::load::Pattern;

use crate::engine::torch_paths::{self, OWN_FOLDER};
use crate::fs::Attempt;

/// Passed over at the top of the project, though not further down.
const SKIPPED_AT_TOP: [&str; 3] = [".git", "build", "third_party"];

/// A file that is translated whether or not anything includes it.
pub struct Root {
    pub path: PathBuf,
    /// It only lies in a header folder, so the build may never read it.
    pub is_spare: bool,
    /// It is named more than once, as a file of the project and of a header folder.
    pub is_repeated: bool,
}

pub struct Selection<'a> {
    request: &'a Request,
    folders: &'a Folders,
    includes: Vec<Pattern>,
    ignores: Vec<Pattern>,
}

impl<'a> Selection<'a> {
    pub fn new(request: &'a Request, folders: &'a Folders) -> Self {
        let compile =
            |texts: &[String]| texts.iter().flat_map(|text| patterns(text, request, folders)).collect();
        Self { request, folders, includes: compile(&request.includes), ignores: compile(&request.ignores) }
    }

    /// Whether a file may be translated.
    pub fn admits(&self, path: &Path) -> bool {
        let any =
            |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(&path.to_string_lossy()));
        any(&self.includes) && !any(&self.ignores)
    }

    /// In the order in which PyTorch's hipify takes them, which shows in the statuses.
    pub fn roots(&self) -> Result<Vec<Root>> {
        let Request { extra_files, extensions, header_extensions, .. } = self.request;
        let extra = extra_files.iter().map(|path| normal(&self.folders.output.join(path)));
        let needed = |path| Root { path, is_spare: false, is_repeated: false };
        let mut roots = Vec::new();
        if !self.request.hipify_extra_files_only {
            let is_wanted = |path: &PathBuf| {
                let is_named = self.request.includes.iter().any(|text| Path::new(text) == path);
                (is_named || has_ending(path, extensions))
                    && self.admits(path)
                    && !self.is_left_in_place(path)
            };
            roots.extend(
                walk(&self.folders.output, &SKIPPED_AT_TOP)?.into_iter().filter(is_wanted).map(needed),
            );
        }
        roots.extend(extra.map(needed));
        if !self.request.hipify_extra_files_only {
            for folder in self.folders.searched.iter().filter(|folder| folder.is_dir()) {
                let is_header = |path: &PathBuf| has_ending(path, header_extensions) && self.admits(path);
                roots.extend(walk(folder, &[])?.into_iter().filter(is_header).map(|path| Root {
                    path,
                    is_spare: true,
                    is_repeated: false,
                }));
            }
        }
        Ok(without_repeats(roots))
    }

    fn is_left_in_place(&self, path: &Path) -> bool {
        let inner = path.strip_prefix(&self.folders.output).unwrap_or(path).to_string_lossy();
        self.request.out_of_place_only && !torch_paths::is_out_of_place(&inner.replace('\\', "/"))
    }
}

fn without_repeats(roots: Vec<Root>) -> Vec<Root> {
    let (mut kept, mut places) = (Vec::<Root>::new(), FxHashMap::default());
    for root in roots {
        let place = *places.entry(root.path.clone()).or_insert(kept.len());
        match kept.get_mut(place) {
            Some(first) => first.is_repeated |= root.is_spare,
            None => kept.push(root),
        }
    }
    kept
}

fn has_ending(path: &Path, endings: &[String]) -> bool {
    endings.iter().any(|ending| path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
}

/// Each folder's files come before its subfolders, and otherwise in the file system's order.
fn walk(top: &Path, skipped_at_top: &[&str]) -> Result<Vec<PathBuf>> {
    let is_skipped = |entry: &DirEntry| {
        let is_among = |names: &[&str]| names.iter().any(|name| entry.file_name() == *name);
        entry.depth() > 0
            && entry.file_type().is_dir()
            && (is_among(&[OWN_FOLDER, crate::fs::OWN_FOLDER])
                || (entry.depth() == 1 && is_among(skipped_at_top)))
    };
    let walk = WalkDir::new(top).sort_by_key(|entry| entry.file_type().is_dir());
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_skipped(entry)) {
        match entry {
            Ok(entry)
                if entry.file_type().is_file() || (entry.path_is_symlink() && entry.path().is_file()) =>
            {
                files.push(entry.into_path());
            }
            // A folder further down may be another user's, or another build's that has just gone.
            Err(error) if error.depth() == 0 => return Err(error.into()).reading(top),
            _ => {}
        }
    }
    Ok(files)
}

/// A pattern as it is, and as it reads from the output folder.
fn patterns(text: &str, request: &Request, folders: &Folders) -> Vec<Pattern> {
    let under = |folder: &Path, rest: &Path| {
        let folder = globset::escape(&folder.to_string_lossy());
        pattern(&Path::new(&folder).join(rest).to_string_lossy())
    };
    let spellings = [
        (&folders.output, &folders.output),
        (&request.output_directory, &folders.output),
        (&folders.project, &folders.project),
        (&request.project_directory, &folders.project),
    ];
    let mut all = Vec::from_iter(pattern(text));
    for (spelling, folder) in spellings.into_iter().filter(|(spelling, _)| !spelling.as_os_str().is_empty()) {
        if let Ok(rest) = Path::new(text).strip_prefix(spelling) {
            all.extend(under(folder, rest).into_iter().chain(under(&folders.output, rest)));
        }
    }
    if Path::new(text).is_relative() && !text.starts_with('*') {
        all.extend(under(&folders.output, Path::new(text)));
    }
    all
}

fn pattern(text: &str) -> Option<Pattern> {
    let mut single_stars = String::new();
    for letter in text.chars() {
        if letter != '*' || !single_stars.ends_with('*') {
            single_stars.push(letter);
        }
    }
    // To `fnmatch`, a bracket that isn't closed is a letter.
    Pattern::new(&single_stars, false)
        .or_else(|_| Pattern::new(&single_stars.replace('[', "[[]"), false))
        .ok()
}
