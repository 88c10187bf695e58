//! The numbers behind both tools' statistics.

use std::collections::BTreeMap;

use crate::engine::diagnostic::Code;
use crate::engine::mapping::{Library, LibraryId};
use crate::engine::translation::ChangeKind;
use crate::load::Translated;

/// A use of a CUDA name or header.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    pub name: String,
    /// Empty where it has no equivalent.
    pub target: String,
    pub is_header: bool,
    /// The library's title.
    pub library: String,
}

pub type References = BTreeMap<Reference, usize>;

#[derive(Default)]
pub struct Counts {
    pub converted: References,
    pub unconverted: References,
    pub bytes: usize,
    pub replaced_bytes: usize,
    pub lines: usize,
    pub changed_lines: usize,
    pub warnings: usize,
}

impl Counts {
    pub fn of(file: &Translated<'_>, warnings: usize) -> Self {
        let mut changes: Vec<_> = file.translation.changes.iter().collect();
        changes.retain(|change| change.kind != ChangeKind::Prologue);
        let mut counts = Self {
            bytes: file.original().len(),
            replaced_bytes: changes.iter().map(|change| change.from.len()).sum(),
            lines: memchr::memchr_iter(b'\n', file.source.text()).count(),
            changed_lines: changes.chunk_by(|a, b| a.line == b.line).count(),
            warnings,
            ..Self::default()
        };
        let mappings = file.engine.mappings();
        let bare = |text: &str| text.trim_matches(['<', '>', '"', '…', '\\']).to_owned();
        for change in changes {
            let is_header = change.kind == ChangeKind::Include;
            if is_header || matches!(change.kind, ChangeKind::Name | ChangeKind::Call) {
                let name = bare(&change.from);
                let library = mappings.library(change.library.unwrap_or_default()).title.clone();
                // A compatibility header's text is carried, so the include itself doesn't name it.
                let header = mappings.header(&name).and_then(|entry| entry.target()).filter(|_| is_header);
                let reference =
                    Reference { target: bare(header.unwrap_or(&change.to)), name, is_header, library };
                *counts.converted.entry(reference).or_default() += 1;
            }
        }
        for diagnostic in &file.translation.diagnostics {
            let is_header = diagnostic.code == Code::UnsupportedHeader;
            if is_header || diagnostic.code == Code::UnsupportedName {
                let name = diagnostic.subject.clone();
                let library = library_of(file, &name).title.clone();
                let reference = Reference { name, target: String::new(), is_header, library };
                *counts.unconverted.entry(reference).or_default() += 1;
            }
        }
        counts
    }

    pub fn sum<'a>(all: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for one in all {
            for (total, part) in
                [(&mut sum.converted, &one.converted), (&mut sum.unconverted, &one.unconverted)]
            {
                for (reference, count) in part {
                    *total.entry(reference.clone()).or_default() += count;
                }
            }
            sum.bytes += one.bytes;
            sum.replaced_bytes += one.replaced_bytes;
            sum.lines += one.lines;
            sum.changed_lines += one.changed_lines;
            sum.warnings += one.warnings;
        }
        sum
    }
}

/// The counts of the references that share a key, in order of key.
pub fn grouped<K: Ord>(references: &References, key: impl Fn(&Reference) -> K) -> BTreeMap<K, usize> {
    let mut groups = BTreeMap::new();
    for (reference, count) in references {
        *groups.entry(key(reference)).or_default() += count;
    }
    groups
}

/// The library that a name or a header belongs to.
pub fn library_of<'a>(file: &Translated<'a>, subject: &str) -> &'a Library {
    let mappings = file.engine.mappings();
    let entry = mappings.lookup(subject).or_else(|| mappings.header(subject));
    mappings.library(entry.map_or(LibraryId::OTHER, |entry| entry.library))
}
