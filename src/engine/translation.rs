//! What the engine makes of one file.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::engine::diagnostic::Diagnostic;
use crate::engine::edit::Edit;
use crate::engine::mapping::{LibraryId, LibrarySet};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ChangeKind {
    Name,
    Include,
    Call,
    Launch,
    Guard,
    Ptx,
    /// One of the project's own declarations, adjusted to coexist with HIP's.
    Declaration,
    String,
    /// The lines added near the top of a file.
    Prologue,
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Include => "include",
            Self::Call => "call",
            Self::Launch => "launch",
            Self::Guard => "guard",
            Self::Ptx => "ptx",
            Self::Declaration => "declaration",
            Self::String => "string",
            Self::Prologue => "prologue",
        }
    }
}

/// One rewrite, for reports.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// Counted from 1, in the source.
    pub line: u32,
    /// In bytes, counted from 1.
    pub column: u32,
    pub kind: ChangeKind,
    pub library: Option<LibraryId>,
    /// The old and the new text. Long texts are cut short.
    pub from: String,
    pub to: String,
}

#[derive(Debug, Clone, Default)]
pub struct Translation {
    /// The translated bytes, or `None` where they equal the source's.
    pub output: Option<Vec<u8>>,
    /// What turns the source's bytes into the output: in order and disjoint.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the reports show edits"))]
    pub edits: Vec<Edit>,
    /// In source order.
    pub changes: Vec<Change>,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    /// The compatibility headers that the output includes directly; see [`crate::engine::compat::closure`].
    pub compat_headers: BTreeSet<&'static str>,
    /// The CUDA libraries whose names or headers the file uses.
    pub libraries: LibrarySet,
}

/// The first line of a text, short enough for a report.
pub fn excerpt(text: &[u8], range: Range<usize>) -> String {
    const LONGEST: usize = 120;
    let whole = text.get(range).unwrap_or_default();
    let head = &whole[..whole.len().min(LONGEST)];
    let line = &head[..memchr::memchr2(b'\n', b'\r', head).unwrap_or(head.len())];
    let mut shown = String::from_utf8(line.to_vec()).unwrap_or_else(|_| String::from_utf8_lossy(line).into());
    if line.len() < whole.len() {
        shown.push('…');
    }
    shown
}
