//! Warns of headers that a source includes from beside itself, and that the paths given didn't take in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Summary, counted, terminal};
use crate::error::Result;
use crate::fs::absolute;
use crate::load::config::Config;
use crate::load::{Globs, Inputs};

const SHOWN: usize = 10;

pub fn warn(summary: &Summary, inputs: &Inputs, config: &Config) -> Result<()> {
    let headers = find(summary, inputs, config)?;
    if headers.is_empty() {
        return Ok(());
    }
    let mut text = format!("the tree lacks {} that its sources include:", counted(headers.len(), "file"));
    for (includer, written) in headers.values().take(SHOWN) {
        text += &format!("\n  {}: \"{written}\"", includer.display());
    }
    if headers.len() > SHOWN {
        text += &format!("\n  and {} more", headers.len() - SHOWN);
    }
    terminal::warning(text + "\n  help: name them, or their folder, in the same run");
    Ok(())
}

/// For each such header, the first source that includes it and the path that it writes.
fn find<'a>(
    summary: &'a Summary,
    inputs: &Inputs,
    config: &Config,
) -> Result<BTreeMap<PathBuf, (PathBuf, &'a str)>> {
    let (root, excluded) = (absolute(&inputs.root)?, Globs::new(&config.exclude)?);
    let is_accounted_for = |name: &Path| {
        let text = name.to_string_lossy();
        inputs.files.binary_search_by(|input| input.name.as_str().cmp(&text)).is_ok()
            || excluded.covers(name, &inputs.root.join(name))
    };
    let mut headers = BTreeMap::new();
    for file in &summary.files {
        for written in file.outside_includes.iter().filter(|written| Path::new(written).is_relative()) {
            let includer = inputs.root.join(&file.path);
            let beside = includer.with_file_name(written);
            if beside.is_file() {
                let header = absolute(&beside)?;
                if !header.strip_prefix(&root).is_ok_and(is_accounted_for) {
                    headers.entry(header).or_insert((includer, written.as_str()));
                }
            }
        }
    }
    Ok(headers)
}
