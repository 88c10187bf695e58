//! Adds the compiler's errors to a tree's reports, so that one page says all that is left.

use std::fs;
use std::path::PathBuf;

use super::origin::TranslatedTree;
use crate::engine::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::fs::{Attempt, Lock, TreePath, replace_file};
use crate::report::{Summary, with_summary};

const PAGE: &str = "report.html";
const REPORTS: [&str; 2] = ["report.json", PAGE];

pub fn refuse_early(tree: &TranslatedTree) -> Result<()> {
    match REPORTS.iter().map(|name| path(tree, name)).find(|path| !path.is_file()) {
        Some(path) => {
            Err(Error::at(tree.shown(&path), "there is no such report")
                .help("translate without --no-reports"))
        }
        None => Ok(()),
    }
}

/// The errors of an earlier call go, because the stored summary never has them. Returns the page's path.
pub fn add(tree: &TranslatedTree, errors: Vec<Diagnostic>) -> Result<PathBuf> {
    let _lock = Lock::for_writing(&tree.folder, &|| {});
    let mut summary: Summary = super::origin::read_summary(&tree.folder)?;
    summary.diagnostics.extend(errors);
    summary.diagnostics.sort_by(|one, other| (&one.file, one.line).cmp(&(&other.file, other.line)));
    for (name, path) in REPORTS.map(|name| (name, path(tree, name))) {
        replace_file(&path, &with_summary(name, &fs::read(&path).reading(&path)?, &summary), &path)?;
    }
    Ok(path(tree, PAGE))
}

fn path(tree: &TranslatedTree, name: &str) -> PathBuf {
    TreePath::own(name).under(&tree.folder)
}
