//! Brings an output folder up to date.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use walkdir::WalkDir;

use super::Tree;
use super::folder::{Found, OutputFolder};
use super::manifest::{History, Manifest};
use super::product::Product;
use super::stage::Stage;
use super::tree::SUMMARY;
use crate::error::{Error, Result};
use crate::fs::{Attempt, Digest, Lock, OWN_FOLDER, TreePath};
use crate::load::Survey;
use crate::parallel;
use crate::report::{self, Contribution, Fragments, Reports, Summary, Tally};

/// The most conflicts that one error lists.
const CONFLICTS_SHOWN: usize = 20;

/// What [`Tree::write`] did.
#[derive(Debug, Default)]
pub struct Written {
    pub summary: Summary,
    /// The outputs of inputs that were created or replaced.
    pub written: usize,
    pub removed: usize,
    /// Outputs whose source is gone, left in place because someone edited them.
    pub kept: Vec<PathBuf>,
    /// What was wrong with the manifest, if it couldn't be used.
    pub damage: Option<String>,
    /// The files beyond the inputs that the sources include.
    pub also_read: Vec<PathBuf>,
}

impl Tree<'_> {
    /// Writes what changed and removes what is left over. On an error the output stays as it was.
    pub fn write(&self) -> Result<Written> {
        self.refuse_collisions()?;
        let survey = || Survey::new(self.translator, self.inputs, self.observer);
        // Bad input shouldn't leave an empty output folder behind.
        let early_survey = (!self.output.exists()).then(survey).transpose()?;
        fs::create_dir_all(self.output)
            .map_err(|error| match error.kind() {
                ErrorKind::AlreadyExists => io::Error::other("a file or a broken link has that name"),
                _ => error,
            })
            .failed_to("create the output folder", self.output)?;
        let _lock = Lock::for_writing(self.output, &|| self.observer.waiting(self.output));
        self.make_own_folder()?;
        let output = OutputFolder::new(self.output);
        let history = History::load(&output)?;
        if let Some(summary) = self.replay(&output, &history.manifest) {
            Stage::clear(&output);
            return Ok(Written { summary, ..Written::default() });
        }
        let stage = Stage::new(&output)?;
        if history.interrupted {
            history.manifest.store(&stage)?;
        }
        let writer =
            Writer { output: &output, stage: &stage, history: &history, obstacles: Mutex::default() };
        writer.run(self, early_survey.map_or_else(survey, Ok)?)
    }

    fn make_own_folder(&self) -> Result<()> {
        let path = self.output.join(OWN_FOLDER);
        match fs::symlink_metadata(&path) {
            Ok(metadata) if metadata.is_dir() => return Ok(()),
            Ok(_) if self.force => fs::remove_file(&path).failed_to("remove", &path)?,
            Ok(_) => return Err(Error::at(&path, NO_FOLDER).help("remove it, or replace it with --force")),
            Err(_) => {}
        }
        fs::create_dir(&path).writing(&path)
    }
}

const NO_FOLDER: &str = "a file or symbolic link stands where a folder is needed";

struct Writer<'a> {
    output: &'a OutputFolder,
    stage: &'a Stage<'a>,
    history: &'a History,
    /// What only `--force` may replace, and why.
    obstacles: Mutex<BTreeMap<TreePath, &'static str>>,
}

impl Writer<'_> {
    fn run(self, tree: &Tree<'_>, mut survey: Survey<'_>) -> Result<Written> {
        let trail = std::mem::take(&mut survey.trail);
        let mut done = Written { damage: self.history.damage.clone(), ..Written::default() };
        done.also_read = survey.reached().iter().map(|file| file.input.path.clone()).collect();
        let (mut tally, mut inputs, mut files) = (Tally::default(), tree.fingerprint(), BTreeMap::new());
        let mut reports = tree.reports.then(|| Reports::new(|| self.stage.scratch())).transpose()?;
        survey.translate(
            |input, translated| {
                let translated = translated.as_ref();
                let (product, stamp) = Product::of(input, translated)?;
                let fragments = translated.filter(|_| tree.reports).map(Fragments::new);
                Ok((stamp, self.put(&product)?, translated.map(Contribution::new), fragments))
            },
            |input, (stamp, (digest, is_new), entry, fragments)| {
                input.add_to(&mut inputs, stamp);
                files.insert(input.output.clone(), digest);
                done.written += usize::from(is_new);
                tally.add(entry);
                reports.as_mut().zip(fragments).map_or(Ok(()), |(reports, fragments)| reports.add(fragments))
            },
        )?;
        done.summary = tally.finish(tree.translator.engine()?);

        let json = done.summary.to_json();
        let (headers, reports) = parallel::join(
            || self.put_compat_headers(&done.summary, tree),
            || {
                reports.map_or(Ok(Vec::new()), |reports| {
                    reports.finish(&done.summary, &json, self.stage.scratch())
                })
            },
        );
        files.extend(headers?);
        for (name, draft, digest) in reports? {
            let name = TreePath::own(name);
            if !self.output.holds(&name, digest) {
                self.stage.keep(draft, name.clone());
            }
            files.insert(name, digest);
        }
        let (name, digest) = (TreePath::own(SUMMARY), Digest::of(&json));
        if !self.output.holds(&name, digest) {
            self.stage.write(&name, &json, false)?;
        }
        files.insert(name, digest);

        let removals = self.removals(&files, tree.force, &mut done)?;
        let manifest = Manifest::new(inputs.finish(), files).after(trail);
        if manifest != self.history.manifest || !self.stage.is_empty() {
            manifest.commit(self.output, self.stage, &removals)?;
        }
        Ok(done)
    }

    fn put_compat_headers(&self, summary: &Summary, tree: &Tree<'_>) -> Result<Vec<(TreePath, Digest)>> {
        Product::compat_headers(summary, tree.translator.options())
            .map(|header| self.put(&header).map(|(digest, _)| (header.name, digest)))
            .collect()
    }

    /// Stages a file unless the output has it. Returns its digest, and whether it was staged.
    fn put(&self, product: &Product<'_>) -> Result<(Digest, bool)> {
        let name = &product.name;
        match self.output.look(name)? {
            found if product.is(&found) => return Ok((product.stamp.digest, false)),
            Found::Nothing => {}
            Found::File { digest, .. } if digest == product.stamp.digest || self.is_ours(name, digest) => {}
            Found::File { .. } if self.history.manifest.files.contains_key(name) => {
                self.obstacle(name, "edited since it was written");
            }
            Found::File { .. } => self.obstacle(name, "not written by hipify-rs"),
            Found::Special => self.obstacle(name, "a symbolic link or a special file"),
            Found::Behind(blocker) if self.is_unedited(&blocker) => {}
            Found::Behind(blocker) => self.obstacle(&blocker, NO_FOLDER),
            Found::Folder => self.refuse_foreign_folder(name)?,
        }
        let file = self.stage.create(name, product.stamp.executable)?;
        Ok((product.write_to(file, &self.output.path(name))?, true))
    }

    /// A power cut can empty a file that was just written, and an empty file holds nothing to lose.
    fn is_ours(&self, name: &TreePath, found: Digest) -> bool {
        self.history
            .manifest
            .files
            .get(name)
            .is_some_and(|written| found == *written || found == Digest::of(b""))
    }

    fn is_unedited(&self, name: &TreePath) -> bool {
        self.history.manifest.files.get(name).is_some_and(|written| self.output.holds(name, *written))
    }

    fn obstacle(&self, name: &TreePath, why: &'static str) {
        self.obstacles.lock().unwrap_or_else(PoisonError::into_inner).insert(name.clone(), why);
    }

    /// A folder gives way to a file only if removing our own leftovers empties it.
    fn refuse_foreign_folder(&self, name: &TreePath) -> Result<()> {
        let path = self.output.path(name);
        let goes = |entry: walkdir::DirEntry| {
            let inner = TreePath::new(&name.to_path().join(entry.relative_path()));
            entry.file_type().is_dir() || inner.is_some_and(|inner| self.is_unedited(&inner))
        };
        if WalkDir::new(&path).into_iter().all(|entry| entry.is_ok_and(goes)) {
            return Ok(());
        }
        Err(Error::at(path, "a folder with other files in it stands where a file is needed")
            .help("move it away"))
    }

    /// What must go before the staged files move in.
    fn removals(
        &self,
        files: &BTreeMap<TreePath, Digest>,
        force: bool,
        done: &mut Written,
    ) -> Result<BTreeSet<TreePath>> {
        let obstacles = self.obstacles.lock().unwrap_or_else(PoisonError::into_inner);
        if !force && !obstacles.is_empty() {
            return Err(self.conflict(&obstacles));
        }
        let mut removals: BTreeSet<_> =
            obstacles.keys().filter(|name| !files.contains_key(name)).cloned().collect();
        for (name, written) in
            self.history.manifest.files.iter().filter(|(name, _)| !files.contains_key(name))
        {
            match self.output.look(name)? {
                Found::File { digest, .. } if digest == *written => {
                    done.removed += usize::from(!name.is_own());
                    removals.insert(name.clone());
                }
                Found::File { .. } if !removals.contains(name) => done.kept.push(self.output.path(name)),
                _ => {}
            }
        }
        Ok(removals)
    }

    fn conflict(&self, obstacles: &BTreeMap<TreePath, &str>) -> Error {
        let count = report::counted(obstacles.len(), "file");
        let mut message = format!("nothing was written, because {count} in the output would be lost:");
        for (name, why) in obstacles.iter().take(CONFLICTS_SHOWN) {
            let _ = write!(message, "\n  {}: {why}", self.output.path(name).display());
        }
        if obstacles.len() > CONFLICTS_SHOWN {
            let _ = write!(message, "\n  and {} more", obstacles.len() - CONFLICTS_SHOWN);
        }
        if let Some(damage) = &self.history.damage {
            let _ =
                write!(message, "\n  note: the manifest is damaged, so no file is known as ours: {damage}");
        }
        Error::new(message).help("move any edits to the source, then overwrite with --force")
    }
}
