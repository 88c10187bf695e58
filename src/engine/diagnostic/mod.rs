//! What falls short of the promise, named at its line.

mod codes;

pub use codes::{Code, Impact};

/// How much a diagnostic matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The output may not compile, or may not compute what the CUDA code computes.
    Warning,
    /// The output is right, and there is something to know about it.
    Note,
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// A place in the CUDA source that needs a person's attention.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) code: Code,
    /// The code's own, except for a missing name that is only mentioned, and for code that nothing uses.
    pub(crate) impact: Impact,
    /// Relative to the root of the tree, with `/` between folders.
    pub(crate) file: String,
    pub(crate) line: u32,
    /// In bytes, counted from 1.
    pub(crate) column: u32,
    /// The name, header or instruction at fault. With the code, it is what makes two diagnostics repeats.
    pub(crate) subject: String,
    pub(crate) message: String,
    pub(crate) advice: String,
    /// The source line, or the part of a long line that lies around the place.
    pub(crate) snippet: String,
    /// The bytes of `snippet` to underline.
    pub(crate) highlight: std::ops::Range<usize>,
}

impl Diagnostic {
    /// The stable code, such as `unsupported-name`. `hipify-rs explain` shows its page.
    pub fn code(&self) -> &'static str {
        self.code.name()
    }

    /// Whether this is a warning or a note.
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }

    /// The source file, relative to the root of its tree.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column in bytes, counted from 1.
    pub fn column(&self) -> u32 {
        self.column
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn advice(&self) -> &str {
        &self.advice
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { file, line, column, message, .. } = self;
        write!(out, "{file}:{line}:{column}: {}[{}]: {message}", self.severity().name(), self.code())
    }
}
