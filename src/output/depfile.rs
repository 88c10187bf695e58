//! A rule that Make, Ninja and CMake read.

use std::path::Path;

use crate::error::{Error, Result};
use crate::fs::{behind_link, read_source, write_if_changed};
use crate::load::Inputs;
use crate::load::config::Config;

/// A file that never exists, so that the rule always runs.
const ALWAYS: &[u8] = b".hipify-always-run";

/// A slip of the hand mustn't turn a source or a Makefile into a depfile.
pub fn refuse_other_file(path: &Path) -> Result<()> {
    if !path.is_file() || path.extension().is_some_and(|extension| extension == "d") {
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
pub fn write(path: &Path, target: &Path, inputs: &Inputs, config: &Config) -> Result<()> {
    let settings = config.file.iter().chain(&config.mappings).chain(&config.baseline);
    let paths = inputs.files.iter().map(|input| &input.path).chain(&inputs.folders).chain(settings);
    let mut needs: Vec<_> = paths.map(|path| escape(path).unwrap_or_else(|| ALWAYS.into())).collect();
    needs.sort();
    needs.dedup();

    let unspeakable =
        || Error::at(target, "a depfile can't name this target").help("choose another with --depfile-target");
    let mut rule = escape(target).ok_or_else(unspeakable)?;
    rule.push(b':');
    for need in &needs {
        rule.extend([&b" \\\n  "[..], need].concat());
    }
    rule.push(b'\n');
    // An empty rule for each, so that a deleted file doesn't stop Make.
    for need in &needs {
        rule.extend([&b"\n"[..], need, b":\n"].concat());
    }
    write_if_changed(&behind_link(path), &rule).map(drop)
}

/// `None` for a name that Make and Ninja can't both be told, since either would read part of it as syntax.
fn escape(path: &Path) -> Option<Vec<u8>> {
    let bytes = path.as_os_str().as_encoded_bytes();
    // Make takes names such as `.SILENT` for orders.
    if path.strip_prefix(".").unwrap_or(path).to_str().is_some_and(is_special_target) {
        return None;
    }
    let mut escaped = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        match byte {
            b' ' | b'#' => escaped.extend([b'\\', byte]),
            b'$' => escaped.extend(b"$$"),
            b'\\' if cfg!(windows) => escaped.push(b'/'),
            b':' if cfg!(windows) => escaped.push(byte),
            b'/' | b'.' | b'_' | b'-' | b'+' | b',' | b'@' | 0x80.. => escaped.push(byte),
            _ if byte.is_ascii_alphanumeric() => escaped.push(byte),
            _ => return None,
        }
    }
    Some(escaped)
}

fn is_special_target(name: &str) -> bool {
    name.strip_prefix('.')
        .is_some_and(|rest| !rest.is_empty() && rest.chars().all(|c| c.is_ascii_uppercase() || c == '_'))
}
