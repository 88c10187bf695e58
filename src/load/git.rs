//! What only Git's index knows. Without Git, or outside a repository, the index counts as empty.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

/// The standard output of a command that succeeds.
pub fn ask<W: AsRef<OsStr>>(folder: &Path, words: impl IntoIterator<Item = W>) -> Option<Vec<u8>> {
    let mut git = Command::new("git");
    // A repository's settings may name a program that watches its files.
    git.args(["-c", "core.fsmonitor=false", "--literal-pathspecs"]).args(words).current_dir(folder);
    let done = git.stdin(Stdio::null()).output().ok()?;
    done.status.success().then_some(done.stdout)
}
