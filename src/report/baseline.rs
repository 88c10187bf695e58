//! A list of known diagnostics, so that only new ones count.
//!
//! An entry holds the text of its line and no line number, so it survives code that moves or is indented anew.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::engine::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::fs::{Digest, behind_link, is_stored_file, real, refuse_unwritable, write_if_changed};
use crate::load::config::read_text;

const FORMAT: u32 = 1;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    file: String,
    code: String,
    subject: String,
    /// The source line without its white space.
    text: String,
}

impl Key {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        Self {
            file: diagnostic.file.clone(),
            code: diagnostic.code().into(),
            subject: diagnostic.subject.clone(),
            text: diagnostic.snippet.split_whitespace().collect(),
        }
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&serde_json::to_vec(self).unwrap_or_default())
    }
}

#[derive(Serialize, Deserialize)]
struct Known {
    #[serde(flatten)]
    key: Key,
    count: usize,
}

#[derive(Deserialize)]
struct Stored {
    format: u32,
    #[serde(default)]
    diagnostics: serde_json::Value,
}

/// The diagnostics with their files named from the baseline's folder. An entry then holds whichever paths
/// a run is given, and wherever it starts. `root` is the source tree's.
pub fn named_from(baseline: &Path, root: &Path, diagnostics: &[Diagnostic]) -> Result<Vec<Diagnostic>> {
    let folder = real(baseline.parent().unwrap_or(baseline))?;
    let mut renamed = Vec::new();
    for of_file in diagnostics.chunk_by(|one, next| one.file == next.file) {
        let full = real(&root.join(&of_file[0].file))?;
        let shared = folder.iter().zip(&full).take_while(|(a, b)| a == b).count();
        let up = folder.iter().skip(shared).map(|_| "..".as_ref());
        let file = PathBuf::from_iter(up.chain(full.iter().skip(shared)));
        let file = file.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        renamed.extend(of_file.iter().map(|found| Diagnostic { file: file.clone(), ..found.clone() }));
    }
    Ok(renamed)
}

/// Judges by the start alone, so that a baseline with a merge conflict in it can be made anew.
fn is_replaceable(old: &str) -> bool {
    let text: String = old.split_whitespace().collect();
    let is_object = text.starts_with('{') || text.starts_with("<<<<<<<");
    text.is_empty() || (is_object && text.contains("\"format\":") && text.contains("\"diagnostics\":["))
}

#[derive(Default)]
pub struct Baseline(BTreeMap<Key, usize>);

impl Baseline {
    pub fn of(diagnostics: &[Diagnostic]) -> Self {
        Self::count(diagnostics.iter().map(|diagnostic| (Key::of(diagnostic), 1)))
    }

    fn count(entries: impl Iterator<Item = (Key, usize)>) -> Self {
        let mut counts = BTreeMap::<_, usize>::new();
        for (key, count) in entries {
            let total = counts.entry(key).or_default();
            *total = total.saturating_add(count);
        }
        Self(counts)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = read_text(path).map_err(|error| error.help("--write-baseline makes the file"))?;
        Self::parse(&text).map_err(|cause| Error::at(path, format_args!("it is not a baseline: {cause}")))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let stored: Stored = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if stored.format != FORMAT {
            return Err(format!(
                "it has format {}, and this release reads only format {FORMAT}",
                stored.format
            ));
        }
        let entries: Vec<Known> =
            serde_json::from_value(stored.diagnostics).map_err(|error| error.to_string())?;
        Ok(Self::count(entries.into_iter().map(|entry| (entry.key, entry.count))))
    }

    /// Call it before anything is written.
    pub fn refuse_other_file(path: &Path) -> Result<()> {
        let foreign = || Error::at(path, "it is not a baseline, so it is not overwritten");
        // A slip of the hand mustn't turn a source file into a baseline.
        if is_stored_file(path) && !is_replaceable(&read_text(path).map_err(|_| foreign())?) {
            return Err(foreign());
        }
        refuse_unwritable(path)
    }

    /// Writes one entry a line, sorted, so that a review shows what came and went.
    pub fn write(self, path: &Path) -> Result<()> {
        let line = |(key, count)| {
            format!("\n  {}", serde_json::to_string(&Known { key, count }).unwrap_or_default())
        };
        let lines: Vec<_> = self.0.into_iter().map(line).collect();
        let text = format!("{{\"format\": {FORMAT}, \"diagnostics\": [{}\n]}}\n", lines.join(","));
        write_if_changed(&behind_link(path), text.as_bytes()).map(drop)
    }

    /// The diagnostics that it doesn't account for.
    pub fn beyond(&self, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
        self.beyond_as(diagnostics, diagnostics)
    }

    /// The same, where `named` holds each diagnostic as the baseline would name it.
    pub fn beyond_as(&self, diagnostics: &[Diagnostic], named: &[Diagnostic]) -> Vec<Diagnostic> {
        let mut unused = self.0.clone();
        let mut is_known = |diagnostic| match unused.get_mut(&Key::of(diagnostic)) {
            Some(count @ 1..) => {
                *count -= 1;
                true
            }
            _ => false,
        };
        let new = diagnostics.iter().zip(named).filter(|(_, named)| self.0.is_empty() || !is_known(named));
        new.map(|(diagnostic, _)| diagnostic.clone()).collect()
    }
}
