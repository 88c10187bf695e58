//! The totals and diagnostics of a run.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::file_traits::{doubtful_includes, has_cuda, optional_lines};
use crate::engine::Engine;
use crate::engine::compat;
use crate::engine::diagnostic::Diagnostic;
use crate::engine::mapping::LibraryId;
use crate::engine::translation::ChangeKind;
use crate::fs::Digest;
use crate::load::{Inputs, Translated};

/// How `report.json` and `summary.json` begin.
pub(super) const JSON_START: &str = "{\"format\":1,";

/// A file keeps this many diagnostics of one code. The rest are only counted.
const MOST_PER_CODE: usize = 5000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    pub generator: String,
    pub rocm: String,
    pub totals: Totals,
    /// The most used first.
    pub libraries: Vec<LibraryUse>,
    pub compat_headers: Vec<String>,
    /// The folders of the source that were taken whole, by their names in the tree.
    #[serde(default)]
    pub folders: Vec<String>,
    /// Whether globs chose among their files.
    #[serde(default)]
    pub has_globs: bool,
    /// The sources, in order of name.
    pub files: Vec<FileSummary>,
    /// In order of file and place.
    #[serde(with = "super::record")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    pub sources: usize,
    /// Sources whose output differs from them.
    pub changed: usize,
    /// Files that aren't sources.
    pub copied: usize,
    pub changes: usize,
    pub changes_by_kind: BTreeMap<String, usize>,
    pub omitted_diagnostics: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LibraryUse {
    pub id: String,
    pub title: String,
    pub twin: String,
    pub files: usize,
    pub changes: usize,
    /// Linker names: CUDA's to ROCm's.
    pub links: BTreeMap<String, String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct FileSummary {
    pub path: String,
    /// Its name in the output, where that differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    pub changes: usize,
    /// Their ids.
    pub libraries: Vec<String>,
    /// The hash of its text.
    #[serde(default)]
    pub digest: Option<Digest>,
    /// It has device code, or names something of CUDA's.
    #[serde(default)]
    pub has_cuda: bool,
    /// The tree's files that it includes directly.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub includes: Vec<String>,
    /// Those of them that only some AMD builds include, and those that none does.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub optional_includes: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub unused_includes: BTreeSet<String>,
    /// The lines with a blocking diagnostic that only some AMD builds compile.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub optional_lines: BTreeSet<u32>,
    /// Its quoted includes, as written, that name no source of the tree.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub outside_includes: BTreeSet<String>,
}

impl Summary {
    /// Records where a new source would belong to the tree.
    pub fn covering(self, inputs: &Inputs) -> Self {
        Self { folders: inputs.walked.clone(), has_globs: inputs.has_globs(), ..self }
    }

    pub fn to_json(&self) -> Vec<u8> {
        let fields = serde_json::to_vec(self).unwrap_or_default();
        [JSON_START.as_bytes(), fields.get(1..).unwrap_or_default(), b"\n"].concat()
    }
}

/// One source's part of the summary.
pub struct Contribution {
    file: FileSummary,
    is_changed: bool,
    kinds: BTreeMap<ChangeKind, usize>,
    /// Each library that it uses, with the number of changes.
    libraries: BTreeMap<LibraryId, usize>,
    compat_headers: BTreeSet<&'static str>,
    diagnostics: Vec<Diagnostic>,
    omitted: usize,
}

impl Contribution {
    pub fn new(translated: &Translated<'_>) -> Self {
        let Translated { engine, includes, input, source, translation, .. } = translated;
        let mut kinds = BTreeMap::new();
        let mut libraries: BTreeMap<_, _> =
            translation.libraries.iter().map(|library| (library, 0)).collect();
        for change in &translation.changes {
            *kinds.entry(change.kind).or_default() += 1;
            if let Some(library) = change.library {
                *libraries.entry(library).or_default() += 1;
            }
        }
        let path = input.name.to_string();
        let outside =
            source.includes.iter().zip(includes).filter(|(it, target)| it.is_quoted && target.is_none());
        let (diagnostics, omitted) = bounded(&translation.diagnostics);
        let (optional_includes, unused_includes) = doubtful_includes(translated);
        let file = FileSummary {
            digest: Some(translated.stamp.digest),
            has_cuda: has_cuda(translated),
            optional_lines: optional_lines(translated, &diagnostics),
            optional_includes,
            unused_includes,
            outside_includes: outside.map(|(include, _)| include.path.clone()).collect(),
            output: (input.output != input.name).then(|| input.output.to_string()),
            changes: translation.changes.len(),
            libraries: libraries
                .keys()
                .map(|&library| engine.mappings().library(library).id.clone())
                .collect(),
            includes: includes.iter().flatten().map(|name| name.to_string()).collect(),
            path,
        };
        let compat_headers = translation.compat_headers.clone();
        Self {
            file,
            is_changed: translation.output.is_some(),
            kinds,
            libraries,
            compat_headers,
            diagnostics,
            omitted,
        }
    }
}

/// The diagnostics less repeats on one line, and how many more were over the limit.
fn bounded(all: &[Diagnostic]) -> (Vec<Diagnostic>, usize) {
    let (mut kept, mut omitted) = (Vec::new(), 0);
    let mut counts = FxHashMap::<_, usize>::default();
    for line in all.chunk_by(|a, b| a.line == b.line) {
        let mut seen = FxHashSet::default();
        for diagnostic in line.iter().filter(|diagnostic| seen.insert((diagnostic.code, &diagnostic.message)))
        {
            let count = counts.entry(diagnostic.code).or_default();
            *count += 1;
            if *count <= MOST_PER_CODE {
                kept.push(diagnostic.clone());
            } else {
                omitted += 1;
            }
        }
    }
    (kept, omitted)
}

/// Adds entries up to a summary.
#[derive(Default)]
pub struct Tally {
    summary: Summary,
    kinds: BTreeMap<ChangeKind, usize>,
    /// Files and changes.
    libraries: BTreeMap<LibraryId, (usize, usize)>,
    compat_headers: BTreeSet<&'static str>,
}

impl Tally {
    /// Adds the next input, which has no entry if it is only copied.
    pub fn add(&mut self, entry: Option<Contribution>) {
        let totals = &mut self.summary.totals;
        let Some(entry) = entry else {
            totals.copied += 1;
            return;
        };
        totals.sources += 1;
        totals.changed += usize::from(entry.is_changed);
        totals.changes += entry.file.changes;
        totals.omitted_diagnostics += entry.omitted;
        for (kind, count) in entry.kinds {
            *self.kinds.entry(kind).or_default() += count;
        }
        for (library, count) in entry.libraries {
            let (files, changes) = self.libraries.entry(library).or_default();
            *files += 1;
            *changes += count;
        }
        self.compat_headers.extend(entry.compat_headers);
        self.summary.files.push(entry.file);
        self.summary.diagnostics.extend(entry.diagnostics);
    }

    pub fn finish(self, engine: &Engine) -> Summary {
        let mut summary = self.summary;
        summary.generator = concat!("hipify-rs ", env!("CARGO_PKG_VERSION")).into();
        summary.rocm = engine.options().rocm.to_string();
        summary.totals.changes_by_kind =
            self.kinds.iter().map(|(kind, &count)| (kind.name().into(), count)).collect();
        summary.compat_headers = compat::closure(self.compat_headers).into_iter().map(String::from).collect();
        for (id, (files, changes)) in self.libraries {
            let library = engine.mappings().library(id).clone();
            let links = library.links.into_iter().collect();
            summary.libraries.push(LibraryUse {
                id: library.id,
                title: library.title,
                twin: library.twin,
                files,
                changes,
                links,
            });
        }
        summary.libraries.sort_by_key(|library| std::cmp::Reverse((library.files, library.changes)));
        summary
    }
}
