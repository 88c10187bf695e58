//! The folders in which a build looks for includes, and whose they are.

use std::path::{Path, PathBuf};

use crate::engine::tree_path;
use crate::error::Result;
use crate::fs::{TreePath, absolute};

/// Whose headers a folder holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    Project,
    /// Thousands of headers, which a ROCm build has translated already.
    PyTorch,
    /// ROCm's or the system's: searched, and never translated.
    Installed,
    /// NVIDIA's, which must not be searched: its Thrust would hide ROCm's.
    Toolkit,
}

impl Provider {
    /// The path is absolute. The folder above it counts too, since builds also search `include/cccl` and the like.
    pub fn of(folder: &Path) -> Self {
        let has = |header| folder.ancestors().take(2).any(|folder| folder.join(header).is_file());
        if folder.starts_with("/usr/include")
            || folder.starts_with("/usr/lib/gcc")
            || has("hip/hip_runtime_api.h")
            || has("hip/hip_version.h")
        {
            Self::Installed
        } else if has("crt/host_config.h") || has("crt/host_defines.h") {
            Self::Toolkit
        } else if folder.ancestors().take(5).any(|folder| folder.join("ATen/ATen.h").is_file()) {
            Self::PyTorch
        } else {
            Self::Project
        }
    }
}

#[derive(Clone, Debug)]
pub struct SearchFolder {
    pub path: PathBuf,
    /// Its name from the root.
    pub name: String,
    pub provider: Provider,
    /// It was named with `-iquote`.
    pub is_for_quotes_only: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Search {
    /// The name, from the top of the file system, of the folder that all other names start from.
    root: String,
    /// In the order of the search.
    pub folders: Vec<SearchFolder>,
    /// Whether an include that the search doesn't settle means the nearest listed file of that name.
    pub guesses: bool,
}

impl Search {
    pub fn new(root: &Path, folders: &[PathBuf]) -> Result<Self> {
        let mut search = Self { root: full_name(root)?, folders: Vec::new(), guesses: true };
        for path in folders {
            let name = search.name_from_root(&full_name(path)?);
            let provider = Provider::of(&absolute(path)?);
            search.folders.push(SearchFolder {
                path: path.clone(),
                name,
                provider,
                is_for_quotes_only: false,
            });
        }
        Ok(search)
    }

    /// The name of what an include means in a folder. One that lies outside the root starts with `..`.
    pub(super) fn name(&self, folder: &str, include: &str) -> Option<String> {
        tree_path::join(folder, include).or_else(|| {
            let full = tree_path::join(&self.root, &format!("./{folder}/{include}"))?;
            Some(self.name_from_root(&full))
        })
    }

    pub(super) fn name_from_root(&self, full: &str) -> String {
        // `relative` goes from one file to another, so each side gets a last part.
        let inside = |folder: &str| tree_path::join(folder, "-").unwrap_or_default();
        tree_path::folder(&tree_path::relative(&inside(&self.root), &inside(full))).to_owned()
    }
}

/// A path's name from the top of the file system.
pub fn full_name(path: &Path) -> Result<String> {
    Ok(name_from_top(&absolute(path)?).map(|name| name.to_string()).unwrap_or_default())
}

/// `None` for the top itself.
pub fn name_from_top(absolute: &Path) -> Option<TreePath> {
    TreePath::new(absolute.strip_prefix(absolute.ancestors().last()?).ok()?)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn names_lead_out_of_the_root_and_back() {
        let search =
            Search::new(Path::new("/p/src"), &["/p/inc".into(), "/p/src".into(), "/p".into()]).unwrap();
        assert_eq!(Vec::from_iter(search.folders.iter().map(|it| it.name.as_str())), ["../inc", "", ".."]);
        assert_eq!(search.name("a", "../../inc/b.h").unwrap(), "../inc/b.h");
        assert_eq!(search.name("..", "src/a/b.h").unwrap(), "a/b.h");
        assert_eq!(search.name("", "../../../b.h"), None);
    }
}
