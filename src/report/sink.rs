//! Where a run's translations go besides the tree.

use std::path::PathBuf;

use super::Summary;
use crate::error::Result;
use crate::fs::Digest;
use crate::load::Translated;

/// Every file that some sink makes.
pub const REPORTS: &[&str] = &["changes.diff", "report.json", "report.html"];

/// Makes files for the tree's own folder out of each source's translation. `()` makes none.
pub trait Sink: Send + Sized {
    /// The names of those files.
    const FILES: &[&str];
    type Part: Send;

    /// `drafts` has an unused path for each of the files.
    fn open(drafts: &[PathBuf]) -> Result<Self>;

    /// Runs in parallel.
    fn part(file: &Translated<'_>) -> Self::Part;

    /// Gets the parts in the order of the sources.
    fn add(&mut self, part: Self::Part) -> Result<()>;

    /// Completes the drafts, and returns their digests.
    fn finish(self, summary: &Summary, summary_json: &[u8]) -> Result<Vec<Digest>>;
}

impl Sink for () {
    const FILES: &[&str] = &[];
    type Part = ();

    fn open(_: &[PathBuf]) -> Result<Self> {
        Ok(())
    }

    fn part(_: &Translated<'_>) {}

    fn add(&mut self, (): ()) -> Result<()> {
        Ok(())
    }

    fn finish(self, _: &Summary, _: &[u8]) -> Result<Vec<Digest>> {
        Ok(Vec::new())
    }
}
