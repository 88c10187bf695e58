//! What a source's status depends on besides its diagnostics.

use std::collections::BTreeSet;

use crate::engine::diagnostic::{Diagnostic, Impact};
use crate::engine::source::{Lines, Mark};
use crate::engine::translation::ChangeKind;
use crate::engine::tree_path::has_extension;
use crate::load::Translated;

pub fn has_cuda(Translated { source, translation, .. }: &Translated<'_>) -> bool {
    // A renamed header of the project's changes its includers, whatever they hold.
    let is_cudas = |kind| !matches!(kind, ChangeKind::Include | ChangeKind::Prologue);
    has_extension(source.path(), &["cu", "cuh", "hip"])
        || translation.libraries.iter().next().is_some()
        || translation.changes.iter().any(|change| is_cudas(change.kind))
        || source.marked(Mark::DeviceQualifier).chain(source.marked(Mark::Launch)).next().is_some()
}

/// The sources that only some AMD builds include from this one, and those that none does.
pub fn doubtful_includes(file: &Translated<'_>) -> (BTreeSet<String>, BTreeSet<String>) {
    let (mut sure, mut optional, mut unused) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for (include, target) in file.source.includes.iter().zip(&file.includes) {
        let Some(target) = *target else { continue };
        let reach = file.engine.reach(&file.source, file.facts, include.token);
        match (reach.is_live && !include.is_probe, reach.is_sure) {
            (true, true) => sure.insert(target),
            (true, false) => optional.insert(target),
            (false, _) => unused.insert(target),
        };
    }
    let unused = unused.difference(&optional).filter(|name| !sure.contains(*name));
    (
        optional.difference(&sure).map(|name| name.to_string()).collect(),
        unused.map(|name| name.to_string()).collect(),
    )
}

/// The lines of those blocking diagnostics that only some AMD builds compile.
pub fn optional_lines(file: &Translated<'_>, diagnostics: &[Diagnostic]) -> BTreeSet<u32> {
    let mut blocking = diagnostics.iter().filter(|diagnostic| diagnostic.impact == Impact::Blocks).peekable();
    if blocking.peek().is_none() {
        return BTreeSet::new();
    }
    let (text, tokens) = (file.source.text(), file.source.tokens());
    let lines = Lines::new(text);
    let is_optional = |line: &u32| {
        let start = lines.range(*line, text).start;
        let token = tokens.list.partition_point(|token| token.range().end <= start);
        !file.engine.reach(&file.source, file.facts, token).is_sure
    };
    blocking.map(|diagnostic| diagnostic.line).filter(is_optional).collect()
}
