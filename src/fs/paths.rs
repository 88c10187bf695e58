//! Where the paths that a user names lie in the tree.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::Attempt;
use crate::error::{Error, Result};

/// A file or folder that the user named.
pub struct Start<'a> {
    pub path: &'a Path,
    /// Its path from the root; empty for the root itself.
    pub in_tree: PathBuf,
    pub is_folder: bool,
}

/// The root, as the user would write it, and each path's place under it.
/// Unless one is given, the root is the deepest folder that holds all the paths.
pub fn place<'a>(paths: &'a [PathBuf], root: Option<&Path>) -> Result<(PathBuf, Vec<Start<'a>>)> {
    let mut starts = Vec::new();
    let mut common: Option<PathBuf> = None;
    for path in paths {
        let metadata = fs::metadata(path).reading(path)?;
        if !metadata.is_dir() && !metadata.is_file() {
            let cause = "is neither a file nor a folder";
            return Err(Error::new(format!("{} {cause}", path.display())).help("--stdout reads a pipe"));
        }
        let full = absolute(path)?;
        let folder = if metadata.is_dir() { &full } else { full.parent().unwrap_or(&full) };
        common = Some(match common {
            None => folder.to_owned(),
            Some(common) => {
                common.iter().zip(folder).take_while(|(a, b)| a == b).map(|(part, _)| part).collect()
            }
        });
        starts.push(Start { path, in_tree: full, is_folder: metadata.is_dir() });
    }
    let full_root = root.map_or_else(|| Ok(common.unwrap_or_default()), absolute)?;
    for start in &mut starts {
        let outside =
            |_| Error::new(format!("{} is outside the root, {}", start.path.display(), full_root.display()));
        start.in_tree = start.in_tree.strip_prefix(&full_root).map_err(outside)?.to_owned();
    }
    let as_given = starts
        .iter()
        .filter(|start| start.path.ends_with(&start.in_tree))
        .find_map(|start| start.path.ancestors().nth(start.in_tree.components().count()));
    let root = root.or(as_given).unwrap_or(&full_root);
    Ok((root.strip_prefix(".").unwrap_or(root).to_owned(), starts))
}

/// The root that a run on these paths would have.
#[cfg(feature = "cli")]
pub fn tree_root(paths: &[PathBuf], root: Option<&Path>) -> Result<PathBuf> {
    place(paths, root).map(|(root, _)| root)
}

/// A path from the file system's root with no `..` in it. Links are resolved only where `..` needs it.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let mut full = PathBuf::new();
    for component in std::path::absolute(Path::new(".").join(path)).reading(path)?.components() {
        if component == Component::ParentDir {
            full = fs::canonicalize(&full).unwrap_or(full);
            full.pop();
        } else {
            full.push(component);
        }
    }
    Ok(full)
}

/// A path with every link resolved, whose last parts need not exist yet.
pub fn real(path: &Path) -> Result<PathBuf> {
    let full = absolute(path)?;
    let resolved = full.ancestors().find_map(|existing| {
        let mut real = fs::canonicalize(existing).ok()?;
        real.extend(full.strip_prefix(existing).ok()?);
        Some(real)
    });
    Ok(resolved.unwrap_or(full))
}
