//! Compares an output folder with what a run would write.

use std::io::Write;
use std::path::Path;

use memchr::memchr;
use rustc_hash::FxHashSet;

use super::Tree;
use super::folder::{Found, OutputFolder};
use super::manifest::History;
use super::product::{Content, Product};
use crate::error::Result;
use crate::fs::{Attempt, Lock, TreePath};
use crate::load::Survey;
use crate::report::{Contribution, Diff, Summary, Tally};

/// Larger files are only said to differ.
const LARGEST_SHOWN: u64 = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Staleness {
    Different,
    Missing,
    LeftOver,
}

/// What [`Tree::check`] found.
#[derive(Debug, Default)]
pub struct Checked {
    pub summary: Summary,
    pub stale: Vec<Staleness>,
}

impl Tree<'_> {
    /// Writes nothing to the output. `diff` gets the unified diff that would bring it up to date.
    /// The reports don't count, so a tree can be kept in version control without them.
    pub fn check(&self, diff: &mut (dyn Write + Send)) -> Result<Checked> {
        self.refuse_collisions()?;
        let _lock = Lock::for_reading(self.output, &|| self.observer.waiting(self.output));
        let output = OutputFolder::new(self.output);
        let history = History::load(&output)?;
        if let Some(summary) = self.replay(&output, &history.manifest) {
            return Ok(Checked { summary, stale: Vec::new() });
        }
        let (mut tally, mut stale, mut wanted) = (Tally::default(), Vec::new(), FxHashSet::default());
        let mut tell = |difference: Option<(Staleness, Vec<u8>)>| {
            let Some((staleness, text)) = difference else { return Ok(()) };
            stale.push(staleness);
            diff.write_all(&text).writing(Path::new("the diff"))
        };
        Survey::new(self.translator, self.inputs, self.observer)?.translate(
            |input, translated| {
                let translated = translated.as_ref();
                Ok((compare(&output, &Product::of(input, translated)?.0)?, translated.map(Contribution::new)))
            },
            |input, (difference, entry)| {
                wanted.insert(input.output.clone());
                tally.add(entry);
                tell(difference)
            },
        )?;
        let summary = tally.finish(self.translator.engine()?);
        for header in Product::compat_headers(&summary, self.translator.options()) {
            tell(compare(&output, &header)?)?;
            wanted.insert(header.name);
        }
        for name in history.names().into_iter().filter(|name| !wanted.contains(name) && !name.is_record()) {
            if let Found::File { .. } = output.look(name)? {
                tell(Some((
                    Staleness::LeftOver,
                    show(name, read_shown(&output, name)?.as_deref(), Some(b""), Staleness::LeftOver),
                )))?;
            }
        }
        Ok(Checked { summary, stale })
    }
}

fn compare(output: &OutputFolder, product: &Product<'_>) -> Result<Option<(Staleness, Vec<u8>)>> {
    let (staleness, old) = match output.look(&product.name)? {
        // Only content counts: archives and some file systems drop permissions.
        Found::File { digest, .. } if digest == product.stamp.digest => return Ok(None),
        Found::File { .. } => (Staleness::Different, read_shown(output, &product.name)?),
        _ => (Staleness::Missing, Some(Vec::new())),
    };
    let new = match &product.content {
        Content::Bytes(bytes) => Some(&**bytes),
        Content::CopyOf(_) => None,
    };
    Ok(Some((staleness, show(&product.name, old.as_deref(), new, staleness))))
}

fn read_shown(output: &OutputFolder, name: &TreePath) -> Result<Option<Vec<u8>>> {
    let path = output.path(name);
    if path.metadata().reading(&path)?.len() > LARGEST_SHOWN { Ok(None) } else { output.read(name) }
}

/// The diff of one file. A side is `None` where it is too large to show.
fn show(name: &TreePath, old: Option<&[u8]>, new: Option<&[u8]>, staleness: Staleness) -> Vec<u8> {
    let mut text = Vec::new();
    if let Some((old, new)) = old.zip(new).filter(|(old, new)| memchr(0, old).or(memchr(0, new)).is_none()) {
        let unless = |absent| Some(name).filter(|_| staleness != absent);
        Diff::between(old, new).write_unified(
            unless(Staleness::Missing),
            unless(Staleness::LeftOver),
            &mut text,
        );
    }
    if text.is_empty() {
        let name = name.to_string();
        let _ = writeln!(text, "Files a/{0} and b/{0} differ", name.replace(char::is_control, "?"));
    }
    text
}
