//! Says what a tree leaves out. Warns of headers that a source includes from beside itself, and that the paths given didn't take in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{Summary, counted, grouped, terminal};
use crate::error::Result;
use crate::fs::absolute;
use crate::load::config::Config;
use crate::load::{Bulk, Globs, Inputs, Role};

const SHOWN: usize = 10;

/// Says what the walk passed over that the user may expect in the output.
pub fn tell_of_skipped(inputs: &Inputs, is_quiet: bool) {
    if !inputs.files.iter().any(|input| input.role == Role::Source) {
        terminal::warning("there is no C, C++ or CUDA source among the files chosen");
    }
    if is_quiet {
        return;
    }
    for (path, why) in inputs.skipped.iter().take(SHOWN) {
        terminal::note(format_args!("skipped {}: {why}", path.display()));
    }
    if inputs.skipped.len() > SHOWN {
        terminal::note(format_args!("skipped {} more", inputs.skipped.len() - SHOWN));
    }
}

/// One line on the files that were not taken for the project's own, if there are any.
pub fn bulk(inputs: &Inputs, taken: &[PathBuf]) -> Option<String> {
    const NAMED: usize = 3;
    let taken: BTreeSet<_> = taken.iter().collect();
    let left_out: Vec<_> = inputs.left_out.iter().filter(|(_, path)| !taken.contains(path)).collect();
    let describe = |group: &[&(Bulk, PathBuf)]| {
        let what = match group[0].0 {
            Bulk::Environment => "installed packages",
            Bulk::Toolkit => "a toolkit",
            Bulk::BuildFolder => "a build folder",
            Bulk::RepeatedLink => "linked again",
            Bulk::Ignored => "ignored by Git",
            Bulk::Built => "built",
        };
        let shown = |path: &Path| path.strip_prefix(".").unwrap_or(path).display().to_string();
        let names = Vec::from_iter(group.iter().take(NAMED).map(|(_, path)| shown(path))).join(", ");
        let more = (group.len() > NAMED).then(|| format!(" and {} more", grouped(group.len() - NAMED)));
        format!("{}{} ({what})", terminal::printable(&names), more.unwrap_or_default())
    };
    let groups: Vec<_> = left_out.chunk_by(|one, next| one.0 == next.0).map(describe).collect();
    let has_remedy = left_out.iter().any(|(why, _)| *why != Bulk::RepeatedLink);
    (!groups.is_empty()).then(|| groups.join("; ") + if has_remedy { "; --all-files takes them" } else { "" })
}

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
