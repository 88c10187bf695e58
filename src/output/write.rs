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
use super::ledger::Ledger;
use super::manifest::{History, Manifest};
use super::product::Product;
use super::stage::{Stage, copy_folder_mode};
use super::tree::SUMMARY;
use crate::error::{Error, Result};
use crate::fs::{Attempt, Digest, Lock, Mode, OWN_FOLDER, TreePath, absolute, files};
use crate::load::Survey;
use crate::parallel;
use crate::report::{self, Contribution, Sink, Summary, Tally};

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
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "a build script's tree is its own"))]
    pub damage: Option<String>,
    /// The files beyond the inputs that the sources include.
    pub also_read: Vec<PathBuf>,
}

impl Tree<'_> {
    /// Writes what changed and removes what is left over. On an error the output stays as it was.
    pub fn write<S: Sink>(&self) -> Result<Written> {
        self.refuse_collisions()?;
        let full = absolute(self.output)?;
        let missing: Vec<_> = full.ancestors().take_while(|folder| !folder.exists()).collect();
        fs::create_dir_all(self.output)
            .map_err(|error| match error.kind() {
                ErrorKind::AlreadyExists => io::Error::other("a file or a broken link has that name"),
                _ => error,
            })
            .failed_to("create the output folder", self.output)?;
        if !missing.is_empty() {
            copy_folder_mode(&self.inputs.root, self.output);
        }
        self.write_locked::<S>()
            .inspect_err(|_| _ = missing.iter().all(|folder| fs::remove_dir(folder).is_ok()))
    }

    fn write_locked<S: Sink>(&self) -> Result<Written> {
        let _lock = Lock::for_writing(self.output, &|| self.observer.waiting(self.output));
        self.make_own_folder()?;
        let output = OutputFolder::new(self.output);
        let history = History::load(&output)?;
        let is_as_wanted =
            |name| history.manifest.files.contains_key(&TreePath::own(name)) == S::FILES.contains(&name);
        let has_the_reports = report::REPORTS.iter().copied().all(is_as_wanted);
        if let Some(summary) = has_the_reports.then(|| self.replay(&output, &history.manifest)).flatten() {
            Stage::clear(&output);
            return Ok(Written { summary, ..Written::default() });
        }
        let stage = Stage::new(&output, &self.inputs.root)?;
        if history.interrupted {
            history.manifest.store(&stage)?;
        }
        let writer =
            Writer { output: &output, stage: &stage, history: &history, obstacles: Mutex::default() };
        writer.run::<S>(self, Survey::new(self.translator, self.inputs, self.observer)?)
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
    fn run<S: Sink>(self, tree: &Tree<'_>, mut survey: Survey<'_>) -> Result<Written> {
        let trail = std::mem::take(&mut survey.trail);
        let mut done = Written { damage: self.history.damage.clone(), ..Written::default() };
        done.also_read = survey.reached().iter().map(|file| file.input.path.clone()).collect();
        let (mut tally, mut inputs, mut files) = (Tally::default(), tree.fingerprint(), BTreeMap::new());
        let drafts: Vec<_> = S::FILES.iter().map(|_| self.stage.scratch()).collect();
        // The reports quote the sources, so only those may read them who may read every source.
        let (mut sink, mut report_mode) = (S::open(&drafts)?, Mode::default());
        survey.translate(
            |input, translated| {
                let translated = translated.as_ref();
                let (product, stamp) = Product::of(input, translated)?;
                Ok((stamp, self.put(&product)?, translated.map(Contribution::new), translated.map(S::part)))
            },
            |input, (stamp, (digest, is_new), entry, part)| {
                input.add_to(&mut inputs, stamp);
                files.insert(input.output.clone(), digest);
                done.written += usize::from(is_new);
                tally.add(entry);
                let Some(part) = part else { return Ok(()) };
                report_mode = report_mode.and(stamp.mode);
                sink.add(part)
            },
        )?;
        done.summary = tally.finish(tree.translator.engine()?).covering(tree.inputs);

        let json = done.summary.to_json();
        let (headers, digests) = parallel::join(
            || self.put_compat_headers(&done.summary, tree),
            || sink.finish(&done.summary, &json),
        );
        files.extend(headers?);
        let ledger =
            Ledger::files(&files).map(|(name, text)| Product::new(name, text.into(), Mode::default()));
        for record in
            ledger.into_iter().chain([Product::new(TreePath::own(SUMMARY), json.into(), report_mode)])
        {
            if !record.is(&self.output.look(&record.name)?) {
                record.write_to(
                    self.stage.create(&record.name, record.stamp.mode)?,
                    &self.output.path(&record.name),
                )?;
            }
            files.insert(record.name, record.stamp.digest);
        }
        for ((name, draft), digest) in
            S::FILES.iter().map(|name| TreePath::own(name)).zip(drafts).zip(digests?)
        {
            if self.output.look(&name)? != (Found::File { digest, mode: report_mode }) {
                report_mode.give(&files::open(&draft)?.0);
                self.stage.keep(draft, name.clone());
            }
            files.insert(name, digest);
        }

        let removals = self.removals(&files, tree.force, &mut done)?;
        let manifest = Manifest::new(inputs.finish(), files).after(trail);
        if manifest != self.history.manifest || !self.stage.is_empty() || !removals.is_empty() {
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
            Found::File { .. } if self.history.has_name(name) => {
                self.obstacle(name, "edited since it was written");
            }
            Found::File { .. } => self.obstacle(name, "not written by hipify-rs"),
            Found::Special => self.obstacle(name, "a symbolic link or a special file"),
            Found::Behind(blocker) if self.is_unedited(&blocker) => {}
            Found::Behind(blocker) => self.obstacle(&blocker, NO_FOLDER),
            Found::Folder => self.refuse_foreign_folder(name)?,
        }
        let file = self.stage.create(name, product.stamp.mode)?;
        Ok((product.write_to(file, &self.output.path(name))?, true))
    }

    /// A power cut can empty a file that was just written, and an empty file holds nothing to lose.
    fn is_ours(&self, name: &TreePath, found: Digest) -> bool {
        (found == Digest::of(b"") && self.history.has_name(name))
            || self.history.wrote(name, found, self.output)
    }

    fn is_unedited(&self, name: &TreePath) -> bool {
        matches!(self.output.look(name), Ok(Found::File { digest, .. }) if self.history.wrote(name, digest, self.output))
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
        for name in self.history.names().into_iter().filter(|name| !files.contains_key(name)) {
            match self.output.look(name)? {
                Found::File { digest, .. }
                    if name.is_record() || self.history.wrote(name, digest, self.output) =>
                {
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

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::engine::options::Options;
    use crate::load::{Inputs, Observer, Search, Selection, Translator};

    impl Observer for AtomicUsize {
        fn advance(&self) {
            self.fetch_add(1, Ordering::Relaxed);
        }
    }

    #[test]
    fn a_second_run_translates_nothing() {
        let work = tempfile::tempdir().unwrap();
        let (sources, output) = (work.path().join("src"), work.path().join("out"));
        fs::create_dir(&sources).unwrap();
        fs::write(sources.join("a.cu"), "__global__ void k(int* p) { *p = __popc(*p); }\n").unwrap();
        let translator = Translator::new(Options::default(), Vec::new(), Search::default());
        let inputs = Inputs::find(&[sources], &Selection::default(), Some(&output)).unwrap();
        let files_passed = || {
            let count = AtomicUsize::new(0);
            Tree { observer: &count, ..Tree::new(&translator, &inputs, &output) }.write::<()>().unwrap();
            count.into_inner()
        };
        assert!(files_passed() > 0);
        assert_eq!(files_passed(), 0);
    }
}
