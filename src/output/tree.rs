//! An output folder that follows a source tree.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::folder::OutputFolder;
use super::manifest::Manifest;
use crate::error::{Error, Result};
use crate::fs::Stamp;
use crate::fs::{Digest, Fingerprint, TreePath};
use crate::load::{Inputs, Observer, Translator};
use crate::parallel;
use crate::parallel::prelude::*;
use crate::report::Summary;

/// What a run found, kept so that the next one can repeat it without translating.
pub(super) const SUMMARY: &str = "summary.json";

/// A run on an output folder: see [`Tree::write`] and [`Tree::check`].
pub struct Tree<'a> {
    pub translator: &'a Translator,
    pub inputs: &'a Inputs,
    pub output: &'a Path,
    /// Whether to overwrite what was edited, or never written by us.
    pub force: bool,
    pub observer: &'a dyn Observer,
}

impl<'a> Tree<'a> {
    /// A quiet run that overwrites nothing of the user's.
    pub fn new(translator: &'a Translator, inputs: &'a Inputs, output: &'a Path) -> Self {
        Self { translator, inputs, output, force: false, observer: &() }
    }

    /// The file that changes whenever anything in the tree does.
    #[cfg(feature = "cli")]
    pub fn manifest_path(output: &Path) -> std::path::PathBuf {
        TreePath::own(super::manifest::FILE).under(output)
    }

    /// The start of the inputs' fingerprint. Each input's stamp follows, in order.
    pub(super) fn fingerprint(&self) -> Fingerprint {
        let mut all = Fingerprint::default();
        all.digest(self.translator.identity());
        all
    }

    /// The last run's summary, if a run now would change nothing. Contents decide, never timestamps.
    pub(super) fn replay(&self, output: &OutputFolder, manifest: &Manifest) -> Option<Summary> {
        let summary_name = TreePath::own(SUMMARY);
        let summary_digest = *manifest.files.get(&summary_name)?;
        if self.inputs.names_passed_over().any(|name| manifest.sought.contains(name)) {
            return None;
        }
        let stamps: Option<Vec<_>> =
            self.inputs.files.par_iter().map(|input| Stamp::read(&input.path).ok()).collect();
        let mut all = self.fingerprint();
        stamps?.into_iter().zip(&self.inputs.files).for_each(|(stamp, input)| input.add_to(&mut all, stamp));
        if !manifest.records(all.finish()) {
            return None;
        }
        let read_summary = || {
            let json = output.read(&summary_name).ok()?.filter(|json| Digest::of(json) == summary_digest)?;
            serde_json::from_slice(&json).ok()
        };
        let others: Vec<_> = manifest.files.iter().filter(|(name, _)| **name != summary_name).collect();
        let (summary, intact) = parallel::join(read_summary, || {
            others.par_iter().all(|(name, digest)| output.holds(name, **digest))
        });
        summary.filter(|_| intact)
    }

    /// Renaming can give two inputs one output.
    pub(super) fn refuse_collisions(&self) -> Result<()> {
        let mut taken = FxHashMap::default();
        for input in &self.inputs.files {
            if let Some(other) = taken.insert(&input.output, input) {
                let (first, second) = (other.path.display(), input.path.display());
                return Err(Error::new(format!(
                    "{first} and {second} would both be written to {}",
                    input.output
                )));
            }
        }
        Ok(())
    }
}
