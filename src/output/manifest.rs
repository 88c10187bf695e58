//! The record of what a run wrote. With the ledger, it is all that lets a later run replace or remove a file.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde::{Deserialize, Serialize};

use super::folder::OutputFolder;
use super::ledger::Ledger;
use super::stage::Stage;
use crate::error::Result;
use crate::fs::{Attempt, Digest, Fingerprint, TreePath};
use crate::load::Trail;

const FORMAT: u32 = 1;
pub(crate) const FILE: &str = "manifest.json";
/// The manifest of a commit under way, so that after a kill the files already moved are known as ours.
const PENDING: &str = "manifest.pending.json";

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    /// Covers the translator, the settings, every input, and `files`.
    fingerprint: Digest,
    pub files: BTreeMap<TreePath, Digest>,
    /// The names that includes looked for in vain. A file that is no input may bring one of them.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub sought: BTreeSet<String>,
}

/// What an output folder says about earlier runs.
#[derive(Default)]
pub(crate) struct History {
    pub manifest: Manifest,
    /// The last run was killed during its commit.
    pub interrupted: bool,
    /// Why the manifest was set aside.
    pub damage: Option<String>,
    /// What was written in other checkouts, and came through version control.
    pub ledger: Ledger,
}

impl Manifest {
    pub fn new(inputs: Digest, files: BTreeMap<TreePath, Digest>) -> Self {
        Self { format: FORMAT, fingerprint: fingerprint(inputs, &files), files, sought: BTreeSet::new() }
    }

    /// The fingerprint covers only the inputs, so a run that depended on more records none.
    pub fn after(self, trail: Trail) -> Self {
        let fingerprint = if trail.left_the_inputs { Digest::default() } else { self.fingerprint };
        Self { fingerprint, sought: trail.sought, ..self }
    }

    /// Whether this is the unedited record of a run on these inputs.
    pub fn records(&self, inputs: Digest) -> bool {
        self.fingerprint == fingerprint(inputs, &self.files)
    }

    /// Commits the staged files, of which this is the record.
    pub fn commit(
        &self,
        output: &OutputFolder,
        stage: &Stage<'_>,
        removals: &BTreeSet<TreePath>,
    ) -> Result<()> {
        let (pending, path) = (output.path(&TreePath::own(PENDING)), output.path(&TreePath::own(FILE)));
        stage.publish(&TreePath::own(PENDING), &self.to_json())?;
        let committed = stage.commit(removals, || fs::rename(&pending, &path).writing(&path));
        committed.inspect_err(|_| drop(fs::remove_file(&pending)))
    }

    /// Replaces the stored manifest, with no change to the tree.
    pub fn store(&self, stage: &Stage<'_>) -> Result<()> {
        stage.publish(&TreePath::own(FILE), &self.to_json())
    }

    fn to_json(&self) -> Vec<u8> {
        let mut json = serde_json::to_vec_pretty(self).unwrap_or_default();
        json.push(b'\n');
        json
    }

    fn parse(json: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let parsed = serde_json::from_slice::<Self>(json);
        let format = match &parsed {
            Ok(manifest) => manifest.format,
            Err(_) => serde_json::from_slice(json).map_or(FORMAT, |version: Version| version.format),
        };
        if format != FORMAT {
            return Err(format!("it has format {format}, and this version reads format {FORMAT}"));
        }
        parsed.map_err(|error| error.to_string())
    }
}

impl History {
    pub fn load(output: &OutputFolder) -> Result<Self> {
        let mut history = Self::default();
        match output.read(&TreePath::own(FILE))?.as_deref().map(Manifest::parse) {
            Some(Ok(manifest)) => history.manifest = manifest,
            Some(Err(cause)) => history.damage = Some(cause),
            None => {}
        }
        if let Some(json) = output.read(&TreePath::own(PENDING))? {
            let mut files = history.manifest.files;
            let pending = Manifest::parse(&json).unwrap_or_default().files;
            files.extend(pending.into_iter().filter(|(name, digest)| output.holds(name, *digest)));
            history.manifest = Manifest::new(Digest::default(), files);
            history.interrupted = true;
        }
        if history.damage.is_none() {
            history.ledger = Ledger::load(output)?;
        }
        Ok(history)
    }

    /// Every name that a run is known to have written, once.
    pub fn names(&self) -> BTreeSet<&TreePath> {
        self.manifest.files.keys().chain(self.ledger.names()).collect()
    }

    pub fn has_name(&self, name: &TreePath) -> bool {
        self.manifest.files.contains_key(name) || self.ledger.has_name(name)
    }

    /// Whether a run wrote this content under this name.
    pub fn wrote(&self, name: &TreePath, found: Digest, output: &OutputFolder) -> bool {
        self.manifest.files.get(name) == Some(&found) || self.ledger.vouches_for(name, found, output)
    }
}

fn fingerprint(inputs: Digest, files: &BTreeMap<TreePath, Digest>) -> Digest {
    let mut all = Fingerprint::default();
    all.digest(inputs);
    for (name, digest) in files {
        all.bytes(name.as_str()).digest(*digest);
    }
    all.finish()
}
