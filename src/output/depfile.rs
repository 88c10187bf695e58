//! A rule that Make, Ninja and CMake read.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use crate::error::{Error, Result};
use crate::fs::depfile::{Rule, is_speakable};
use crate::fs::{behind_link, is_stored_file, read_source, refuse_unwritable, write_if_changed};
use crate::load::Inputs;
use crate::load::config::Config;

/// A file that never exists, so that the rule always runs.
const ALWAYS: &[u8] = b".hipify-always-run";

/// Finds, before the tree is written, what would stop [`write`].
/// A slip of the hand mustn't turn a source or a Makefile into a depfile.
pub fn refuse_early(path: &Path, target: &Path) -> Result<()> {
    target_name(target)?;
    refuse_unwritable(path)?;
    if !is_stored_file(path) || path.extension().is_some_and(|extension| extension == "d") {
        return Ok(());
    }
    let old = read_source(path)?;
    let first_line = old.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if old.is_empty() || first_line.ends_with(b": \\") {
        return Ok(());
    }
    Err(Error::at(path, "it is not a depfile, and --depfile would overwrite it"))
}

/// Folders are listed too, because a new file changes its folder's timestamp.
pub fn write(
    path: &Path,
    target: &Path,
    inputs: &Inputs,
    also_read: &[PathBuf],
    config: &Config,
) -> Result<()> {
    let settings = config.file.iter().chain(&config.mappings).chain(&config.baseline);
    let paths =
        inputs.files.iter().map(|input| &input.path).chain(&inputs.folders).chain(also_read).chain(settings);
    let mut needs: Vec<_> = paths.map(|path| name(path).unwrap_or_else(|| ALWAYS.into())).collect();
    needs.sort();
    let rule = Rule::new(&target_name(target)?, needs);
    write_if_changed(&behind_link(path), &rule.text(true)).map(drop)
}

fn target_name(target: &Path) -> Result<Vec<u8>> {
    name(target).ok_or_else(|| {
        Error::at(target, "a depfile can't name this target").help("choose another with --depfile-target")
    })
}

fn name(path: &Path) -> Option<Vec<u8>> {
    let portable = |&byte: &u8| if char::from(byte) == MAIN_SEPARATOR { b'/' } else { byte };
    Some(Vec::from_iter(path.as_os_str().as_encoded_bytes().iter().map(portable)))
        .filter(|name| is_speakable(name))
}
