//! The list of outputs that goes into version control with a tree.
//!
//! The manifest and the reports change with every source, so two branches would always conflict in them, and Git is
//! told to ignore them. The ledger has a line for each output, and Git merges it by keeping the lines of both sides.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::folder::OutputFolder;
use crate::error::Result;
use crate::fs::{Digest, TreePath};
use crate::load::git;

const FILE: &str = "outputs.txt";
const HEADING: &str =
    "# Format 1. The files that hipify-rs wrote, with their hashes. In a merge, keep both sides.\n";
const IGNORED: &str = "# These change with every source, and the next run makes them again.\n\
                       /*.json\n/changes.diff\n/report.html\n/staging/\n";
const ATTRIBUTES: &str = "/outputs.txt merge=union\n";

/// For each name, every hash that the list has for it.
#[derive(Default)]
pub(crate) struct Ledger(BTreeMap<TreePath, Vec<Digest>>);

impl Ledger {
    /// Passes over any line that is no entry, such as the marks of a conflict.
    pub fn load(output: &OutputFolder) -> Result<Self> {
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        let text = output.read(&TreePath::own(FILE))?.unwrap_or_default();
        for line in text.split(|&byte| byte == b'\n').filter(|line| line.starts_with(b"[")) {
            if let Ok((name, digest)) = serde_json::from_slice(line) {
                entries.entry(name).or_default().push(digest);
            }
        }
        Ok(Self(entries))
    }

    /// The list of these outputs, and the files that tell Git how to treat the tree's own folder.
    pub fn files(outputs: &BTreeMap<TreePath, Digest>) -> [(TreePath, Vec<u8>); 3] {
        let mut list = String::from(HEADING);
        // The blank lines keep changes to neighbouring entries apart, for a merge that ignores the attribute.
        for entry in outputs {
            let _ = writeln!(list, "\n{}", serde_json::to_string(&entry).unwrap_or_default());
        }
        [(FILE, list), (".gitignore", IGNORED.into()), (".gitattributes", ATTRIBUTES.into())]
            .map(|(name, text)| (TreePath::own(name), text.into_bytes()))
    }

    pub fn names(&self) -> impl Iterator<Item = &TreePath> {
        self.0.keys()
    }

    pub fn has_name(&self, name: &TreePath) -> bool {
        self.0.contains_key(name)
    }

    /// Where both sides of a merge changed an output, it has neither's hash. It is then ours if Git has it as it is.
    pub fn vouches_for(&self, name: &TreePath, found: Digest, output: &OutputFolder) -> bool {
        let Some(digests) = self.0.get(name) else { return false };
        digests.contains(&found)
            || (digests.iter().any(|other| *other != digests[0]) && is_in_git(name, output))
    }
}

/// Whether the file is as Git's index has it, so that replacing it loses nothing.
fn is_in_git(name: &TreePath, output: &OutputFolder) -> bool {
    let path = name.to_path();
    let listed =
        |flag: &str| git::ask(output.root(), ["ls-files".as_ref(), flag.as_ref(), "--".as_ref(), &*path]);
    listed("--cached").is_some_and(|names| !names.is_empty())
        && listed("--modified").is_some_and(|names| names.is_empty())
}
