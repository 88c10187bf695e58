//! Which files of the tree to compile, and with which flags.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Request;
use super::database::Database;
use super::origin::TranslatedTree;
use crate::error::{Error, Result};
use crate::fs::absolute;
use crate::load::config::Config;
use crate::load::{Globs, Included, Inputs, Selection};
use crate::report::{counted, terminal};
use crate::toolchain::gcc::Argument;
use crate::toolchain::{Language, joined};

#[derive(PartialEq)]
pub struct Unit {
    /// In the tree.
    pub path: PathBuf,
    pub language: Language,
    pub flags: Vec<OsString>,
    /// Where the compiler runs.
    pub folder: PathBuf,
}

pub fn choose(
    tree: &TranslatedTree,
    request: &Request,
    config: &Config,
    database: Option<&Database>,
) -> Result<Vec<Unit>> {
    let mut search_folders = Vec::new();
    for folder in request.include_dir.iter().chain(&config.include_dirs) {
        search_folders.extend(tree.search_folders(&absolute(folder)?));
    }
    let mut units = match database {
        Some(database) => listed(tree, database)?,
        None => unlisted(tree, &search_folders)?,
    };

    let (include, exclude) = (Globs::new(&request.include)?, Globs::new(&request.exclude)?);
    units.retain(|unit| {
        let Some(name) = tree.name_of(&unit.path) else { return false };
        let covers = |globs: &Globs| globs.covers(name.as_ref(), &tree.original(&name));
        (include.is_empty() || covers(&include)) && !covers(&exclude)
    });
    if units.is_empty() {
        let folder = tree.shown(&tree.folder).display();
        return Err(Error::new(format!("there is nothing to compile in {folder}"))
            .help("verify compiles CUDA, C and C++ files, and headers only through those"));
    }
    for unit in &mut units {
        unit.flags.extend(search_folders.iter().map(|folder| joined("-I", folder)));
        unit.flags.extend(request.define.iter().map(|definition| format!("-D{definition}").into()));
    }
    units.sort_by(|a, b| a.path.cmp(&b.path));
    units.dedup();
    Ok(units)
}

/// A database may compile one file in several ways.
pub fn count_files(units: &[Unit]) -> usize {
    units.iter().map(|unit| &unit.path).collect::<BTreeSet<_>>().len()
}

/// Every CUDA, C and C++ file that no other includes.
fn unlisted(tree: &TranslatedTree, search_folders: &[PathBuf]) -> Result<Vec<Unit>> {
    let inputs = Inputs::find(std::slice::from_ref(&tree.folder), &Selection::default(), None)?;
    let within: Vec<_> =
        search_folders.iter().filter(|folder| folder.starts_with(&tree.folder)).cloned().collect();
    let included = Included::find(&inputs, &within)?;
    let (mut units, folder) = (Vec::new(), absolute(Path::new(""))?);
    for input in inputs.files.into_iter().filter(|input| !included.contains(&input.path)) {
        if let Some(language) = Language::of_file(&input.path)? {
            units.push(Unit { path: input.path, language, flags: Vec::new(), folder: folder.clone() });
        }
    }
    Ok(units)
}

fn listed(tree: &TranslatedTree, database: &Database) -> Result<Vec<Unit>> {
    let (mut units, mut outside) = (Vec::new(), 0);
    for entry in &database.entries {
        let Some(path) = tree.translation_of(&entry.file) else {
            outside += 1;
            continue;
        };
        let wrong =
            |cause| Error::at(&database.path, format_args!("the entry of {}: {cause}", entry.file.display()));
        if let Some((language, flags)) = entry.translate().map_err(wrong)? {
            // The build folder may be gone; every path that matters is made absolute.
            let folder = if entry.directory.is_dir() { &entry.directory } else { &tree.folder }.clone();
            units.push(Unit { path, language, flags: into_tree(flags, &entry.directory, tree)?, folder });
        }
    }
    if units.is_empty() {
        let folder = tree.shown(&tree.folder).display();
        return Err(Error::at(&database.path, format_args!("it names no source of {folder}"))
            .help("use the CUDA build's database, which names the original files"));
    }
    if outside > 0 {
        terminal::note(format_args!("skipped {} for files that the tree lacks", counted(outside, "command")));
    }
    Ok(units)
}

/// Points the flags that name an original file or folder at its translation.
fn into_tree(flags: Vec<Argument>, directory: &Path, tree: &TranslatedTree) -> Result<Vec<OsString>> {
    let mut moved = Vec::new();
    for argument in flags {
        let words = argument.words();
        let paths = match &argument {
            Argument::Folder { path, .. } => tree.search_folders(&absolute(&directory.join(path))?),
            // Any other is found in a search folder.
            Argument::Forced { path, .. } if directory.join(path).is_file() => {
                let original = absolute(&directory.join(path))?;
                vec![tree.translation_of(&original).unwrap_or(original)]
            }
            _ => {
                moved.extend(words.into_iter().map(OsString::from));
                continue;
            }
        };
        moved.extend(paths.into_iter().flat_map(|path| [words[0].clone().into(), path.into_os_string()]));
    }
    Ok(moved)
}
