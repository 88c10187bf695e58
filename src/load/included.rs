//! Follows includes on the disk, to learn what a set of sources needs and which of them are only parts of others.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Input, Inputs, Role};
use crate::error::Result;
use crate::fs::{TreePath, absolute, read_source};

/// What the sources of a tree include by name, under any condition, directly or not. Paths are absolute.
#[derive(Debug, Default)]
pub struct Included {
    pub files: BTreeSet<PathBuf>,
    /// The search folders in which something was found.
    folders: BTreeSet<PathBuf>,
}

impl Included {
    pub fn find(inputs: &Inputs, search_folders: &[PathBuf]) -> Result<Self> {
        let search_folders = search_folders.iter().map(|path| absolute(path)).collect::<Result<Vec<_>>>()?;
        let sources = inputs.files.iter().filter(|input| input.role == Role::Source);
        let mut seen = sources.map(|input| absolute(&input.path)).collect::<Result<BTreeSet<_>>>()?;
        let (mut waiting, mut included) = (Vec::from_iter(seen.clone()), Self::default());
        while let Some(file) = waiting.pop() {
            for (name, is_quoted) in includes(&read_source(&file)?) {
                let beside = file.parent().filter(|_| is_quoted);
                let mut folders = beside.into_iter().chain(search_folders.iter().map(PathBuf::as_path));
                let Some(folder) = folders.find(|folder| folder.join(name).is_file()) else { continue };
                let path = absolute(&folder.join(name))?;
                if seen.insert(path.clone()) {
                    waiting.push(path.clone());
                }
                if path != file {
                    included.files.insert(path);
                    included.folders.insert(folder.to_owned());
                }
            }
        }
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
            inputs.root = shown(root);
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

/// The relative paths in a file's `#include` lines, and whether each is quoted. Far cheaper than lexing.
fn includes(text: &[u8]) -> impl Iterator<Item = (&Path, bool)> {
    memchr::memmem::find_iter(text, "include").filter_map(|at| {
        let before = text[..at].trim_ascii_end().strip_suffix(b"#")?;
        let start = before.iter().rposition(|byte| !b" \t".contains(byte)).map_or(0, |last| last + 1);
        let starts_line = matches!(&before[..start], [] | [.., b'\n' | b'\r'] | b"\xEF\xBB\xBF");
        let (open, rest) = text[at + "include".len()..].trim_ascii_start().split_first()?;
        let close = match open {
            b'"' if starts_line => b'"',
            b'<' if starts_line => b'>',
            _ => return None,
        };
        let path = Path::new(str::from_utf8(&rest[..memchr::memchr2(close, b'\n', rest)?]).ok()?);
        path.is_relative().then_some((path, close == b'"'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_directives_count() {
        let text =
            b"\xEF\xBB\xBF#include \"a.h\"\r\n  # include<b/c.h>\n// #include \"d.h\"\n#include NAME\n\
                     #include \"/e.h\"\n#include";
        let found: Vec<_> = includes(text).collect();
        assert_eq!(found, [(Path::new("a.h"), true), (Path::new("b/c.h"), false)]);
    }
}
