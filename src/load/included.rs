//! Follows includes on the disk, to learn what a set of sources needs and which of them are only parts of others.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Directive, File, Found, Input, Inputs, Provider, Reader, Role, Search, Survey, Translator};
use crate::engine::options::Options;
use crate::error::Result;
use crate::fs::{TreePath, absolute};

/// What the sources of a tree include by name, under any condition, directly or not. Paths are absolute.
#[derive(Debug, Default)]
pub struct Included {
    pub files: BTreeSet<PathBuf>,
    /// The search folders in which something was found.
    folders: BTreeSet<PathBuf>,
}

impl Included {
    pub fn find(inputs: &Inputs, search_folders: &[PathBuf]) -> Result<Self> {
        let mut search = Search::new(&inputs.root, search_folders)?;
        search.guesses = false;
        for folder in search.folders.iter_mut().filter(|folder| folder.provider != Provider::Toolkit) {
            folder.provider = Provider::Project;
        }
        let (translator, mut included) =
            (Translator::new(Options::default(), Vec::new(), search), Self::default());
        Survey::with_reader(&translator, inputs, Collector { included: &mut included, search_folders }, &())?;
        Ok(included)
    }

    pub fn contains(&self, path: &Path) -> bool {
        absolute(path).is_ok_and(|path| self.files.contains(&path))
    }

    /// Adds the files that the tree lacks, and moves its root up until it holds them.
    pub fn complete(&self, inputs: &mut Inputs) -> Result<()> {
        let old_root = absolute(&inputs.root)?;
        let places = || self.files.iter().chain(&self.folders);
        let holds_all = |folder: &&Path| places().all(|path| path.starts_with(folder));
        let root = old_root.ancestors().find(holds_all).unwrap_or(&old_root);
        let name = |path: &Path| TreePath::new(path.strip_prefix(root).ok()?);
        let here = absolute(Path::new(""))?;
        let shown = |path: &Path| path.strip_prefix(&here).unwrap_or(path).to_owned();

        if root != old_root {
            for input in &mut inputs.files {
                input.name = name(&input.name.under(&old_root)).unwrap_or_else(|| input.name.clone());
                input.output = input.name.clone();
            }
            inputs.move_root(shown(root));
        }
        inputs
            .files
            .extend(self.files.iter().filter_map(|path| Some(Input::source(shown(path), name(path)?))));
        // The sort is stable, so a file that was there keeps its role.
        inputs.files.sort_by(|a, b| a.name.cmp(&b.name));
        inputs.files.dedup_by(|a, b| a.name == b.name);
        Ok(())
    }
}

struct Collector<'a> {
    included: &'a mut Included,
    search_folders: &'a [PathBuf],
}

impl Reader for Collector<'_> {
    const KEPT_BYTES: usize = 0;

    fn admit(
        &mut self,
        includer: &File,
        directive: &Directive,
        found: &mut Found,
        _: bool,
    ) -> Result<Option<Role>> {
        // A copy of the file would not be the one that an absolute path leads to.
        if directive.is_absolute() || !found.ends_search() || found.name == includer.name {
            return Ok(None);
        }
        self.included.files.insert(absolute(&found.path)?);
        if let Some(index) = found.folder {
            self.included.folders.insert(absolute(&self.search_folders[index])?);
        }
        Ok(Some(Role::Context))
    }
}
