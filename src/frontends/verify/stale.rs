//! Whether the sources have changed since the tree was written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::origin::TranslatedTree;
use crate::fs::Stamp;
use crate::load::config::Config;
use crate::load::{Inputs, Role, Selection};

const SHOWN: usize = 10;

/// What to tell the user, if they have.
pub fn describe(tree: &TranslatedTree, config: &Config) -> Option<String> {
    let origin = tree.origin.as_deref()?;
    let mut changes = Vec::new();
    // A name that isn't UTF-8 can't be found again from its text.
    for file in tree.summary.files.iter().filter(|file| !file.path.contains(char::REPLACEMENT_CHARACTER)) {
        match Stamp::read(&origin.join(&file.path)) {
            Ok(stamp) if file.digest.is_none_or(|digest| digest == stamp.digest) => {}
            Ok(_) => changes.push((tree.original(&file.path), "changed")),
            Err(_) => changes.push((tree.original(&file.path), "gone")),
        }
    }
    changes.extend(new_sources(tree, origin, config).into_iter().map(|path| (path, "new")));
    let mut text = format!(
        "{} is out of date, so this result is not about your sources:",
        tree.shown(&tree.folder).display()
    );
    text.extend(changes.iter().take(SHOWN).map(|(path, what)| format!("\n  {} is {what}", path.display())));
    text.extend((changes.len() > SHOWN).then(|| format!("\n  and {} more", changes.len() - SHOWN)));
    (!changes.is_empty()).then(|| text + "\n  help: translate again")
}

fn new_sources(tree: &TranslatedTree, origin: &Path, config: &Config) -> Vec<PathBuf> {
    let summary = &tree.summary;
    let folders: Vec<_> = summary.folders.iter().map(|name| origin.join(name)).collect();
    let selection = Selection { root: Some(origin.to_owned()), all_files: false, ..config.selection() };
    let inputs = Inputs::find(&folders, &selection, Some(&tree.folder)).unwrap_or_default();
    // Globs that were given as flags are not known here.
    if summary.has_globs && !inputs.has_globs() {
        return Vec::new();
    }
    let known: BTreeSet<_> = summary.files.iter().map(|file| file.path.as_str()).collect();
    let sources =
        inputs.files.iter().filter(|input| input.role == Role::Source).map(|input| input.name.to_string());
    sources.filter(|name| !known.contains(name.as_str())).map(|name| tree.original(&name)).collect()
}
