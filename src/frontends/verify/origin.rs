//! The translated tree, and the folder that it came from. The tree doesn't record that folder, because its
//! bytes are the same on every machine.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::database::Database;
use crate::engine::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::fs::{Attempt, OWN_FOLDER, TreePath, absolute};
use crate::load::Inputs;
use crate::load::config::Config;
use crate::report::{Summary, terminal};

/// How far below the current folder the source is looked for, and through how many entries.
const SEARCH_DEPTH: usize = 4;
const SEARCH_ENTRIES: usize = 50_000;

pub struct TranslatedTree {
    /// Absolute, as are the other paths.
    pub folder: PathBuf,
    pub origin: Option<PathBuf>,
    here: PathBuf,
    pub summary: Summary,
}

impl TranslatedTree {
    pub fn open(
        shown: &Path,
        root: Option<&Path>,
        config: &Config,
        database: Option<&Database>,
    ) -> Result<Self> {
        let summary = read_summary(shown)?;
        let (folder, here) = (absolute(shown)?, absolute(Path::new(""))?);
        let mut tree = Self { folder, origin: None, here, summary };
        tree.origin = match root {
            Some(root) if tree.summary.files.iter().any(|file| root.join(&file.path).is_file()) => {
                Some(absolute(root)?)
            }
            Some(root) => {
                return Err(Error::at(root, format_args!("it holds no source of {}", shown.display())));
            }
            // Some sources may have gone since the tree was written.
            None => {
                let all = tree.summary.files.len();
                tree.find_origin(config, database, 0).or_else(|| tree.find_origin(config, database, all / 2))
            }
        };
        if tree.origin.is_none() {
            let unknown = format!("the source of {} was not found", shown.display());
            if database.is_some() {
                return Err(
                    Error::new(unknown).help("name the folder that it was translated from with --root")
                );
            }
            terminal::note(format_args!(
                "{unknown}, so files are named from its root; --root names the folder"
            ));
        }
        Ok(tree)
    }

    /// The one folder that lacks at most `most_missing` of the sources, among the likeliest folders that have any such.
    fn find_origin(
        &self,
        config: &Config,
        database: Option<&Database>,
        most_missing: usize,
    ) -> Option<PathBuf> {
        let only_fit = |candidates: &mut dyn Iterator<Item = PathBuf>| {
            let is_fit = |folder: &PathBuf| {
                let mut missing = self.summary.files.iter().filter(|file| !folder.join(&file.path).is_file());
                missing.nth(most_missing).is_none() && !is_output(folder)
            };
            let mut fits = candidates.filter(is_fit);
            fits.next().filter(|_| fits.next().is_none())
        };
        let configured = || {
            let root = Inputs::find(&config.paths, &config.selection(), None).ok()?.root;
            only_fit(&mut absolute(&root).into_iter())
        };
        let listed = || {
            let files = database?.entries.iter().map(|entry| entry.file.as_path());
            let folders: BTreeSet<_> = files.flat_map(Path::ancestors).collect();
            only_fit(&mut folders.into_iter().map(Path::to_owned))
        };
        let nearby = || {
            let is_passed_over = |entry: &DirEntry| {
                let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
                is_hidden || (entry.file_type().is_dir() && is_output(entry.path()))
            };
            let walk = WalkDir::new(&self.here).max_depth(SEARCH_DEPTH).into_iter();
            let entries = walk.filter_entry(|entry| !is_passed_over(entry)).take(SEARCH_ENTRIES).flatten();
            only_fit(&mut entries.filter(|entry| entry.file_type().is_dir()).map(DirEntry::into_path))
        };
        (!config.paths.is_empty()).then(configured).flatten().or_else(listed).or_else(nearby)
    }

    /// The translation of an original file or folder, if the tree has one.
    pub fn translation_of(&self, original: &Path) -> Option<PathBuf> {
        let origin = self.origin.as_ref()?;
        let through_links = || {
            let (original, origin) = (fs::canonicalize(original).ok()?, fs::canonicalize(origin).ok()?);
            original.strip_prefix(origin).ok().map(Path::to_owned)
        };
        let within = original.strip_prefix(origin).ok().map(Path::to_owned).or_else(through_links)?;
        let file =
            self.summary.files.iter().find(|file| file.output.is_some() && within == Path::new(&file.path));
        let within = file.and_then(|file| file.output.as_ref()).map_or(within, PathBuf::from);
        Some(self.folder.iter().chain(&within).collect::<PathBuf>()).filter(|path| path.exists())
    }

    /// What to search in place of an original folder. The original follows, for what the tree left out.
    pub fn search_folders(&self, original: &Path) -> Vec<PathBuf> {
        // `-I .` reaches `src/a.h`, and so does the folder above `build/hip/src`.
        let above = || {
            let below = self.origin.as_ref()?.strip_prefix(original).ok()?;
            self.folder.ancestors().nth(below.iter().count()).filter(|_| self.folder.ends_with(below))
        };
        let translated = self.translation_of(original).or_else(|| above().map(Path::to_owned));
        let is_toolkits = original.join("crt/host_config.h").is_file();
        translated.into_iter().chain((!is_toolkits).then(|| original.to_owned())).collect()
    }

    /// The name that one of the tree's files has in the source. The compatibility headers have none.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        let name =
            TreePath::new(path.strip_prefix(&self.folder).ok()?).filter(|name| !name.is_own())?.to_string();
        let renamed = self.summary.files.iter().find(|file| file.output.as_ref() == Some(&name));
        Some(renamed.map_or(name, |file| file.path.clone()))
    }

    /// How the user reaches the original of a file.
    pub fn original(&self, name: &str) -> PathBuf {
        let path = self.origin.as_deref().unwrap_or(Path::new("")).join(name);
        self.shown(&path).to_owned()
    }

    pub fn shown<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.here).unwrap_or(path)
    }

    /// What the translator said about a line.
    pub fn warning_at(&self, name: &str, line: u32) -> Option<&Diagnostic> {
        self.summary.diagnostics.iter().find(|diagnostic| diagnostic.line == line && diagnostic.file == name)
    }

    /// The original folder in which the tree has a header that is included by this path.
    pub fn folder_with(&self, header: &str) -> Option<PathBuf> {
        let folder = self.summary.files.iter().find_map(|file| {
            file.path.strip_suffix(header).filter(|folder| folder.is_empty() || folder.ends_with('/'))
        })?;
        let path = self.origin.as_ref().unwrap_or(&self.folder).join(folder);
        let shown: PathBuf = self.shown(&path).iter().collect();
        Some(if shown.as_os_str().is_empty() { ".".into() } else { shown })
    }
}

fn is_output(folder: &Path) -> bool {
    folder.join(OWN_FOLDER).join("manifest.json").is_file()
}

pub fn read_summary(folder: &Path) -> Result<Summary> {
    const HELP: &str = "translate first, as in `hipify-rs src -o build/hip/src`, and name that output folder";
    fs::read_dir(folder).reading(folder).map_err(|error| error.help(HELP))?;
    if !is_output(folder) {
        return Err(Error::at(folder, "it is not a tree that hipify-rs wrote").help(HELP));
    }
    let path = TreePath::own("summary.json").under(folder);
    serde_json::from_slice(&fs::read(&path).reading(&path)?)
        .map_err(|cause| Error::at(&path, cause).help("translate again to replace it"))
}
