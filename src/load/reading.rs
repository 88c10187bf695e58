//! The first pass: reads the sources and all that they include, one level of includes at a time.

use std::mem;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::guesses::Guesser;
use super::resolver::{Directive, Found, Resolver, Trail};
use super::survey::Analysis;
use super::{File, Input, Inputs, Observer, Reader, Role, Translator};
use crate::engine::tree_path::{file_name, folder};
use crate::engine::{Engine, FileFacts, ProjectFacts};
use crate::error::Result;
use crate::fs::TreePath;
use crate::parallel;

pub(super) struct Reading<'a, R> {
    engine: &'a Engine,
    reader: &'a mut R,
    resolver: Resolver<'a>,
    guesser: Option<Guesser<'a>>,
    files: Vec<File>,
    /// For each file, its facts once it is read, and whether it has been queued.
    facts: Vec<Option<FileFacts>>,
    is_queued: Vec<bool>,
    by_name: FxHashMap<String, usize>,
    waiting: Vec<usize>,
    /// The includes that are named like a library's header and weren't found: the file, the position and the text.
    doubtful: Vec<(usize, usize, Directive)>,
}

impl<'a, R: Reader> Reading<'a, R> {
    pub fn new(translator: &'a Translator, inputs: &'a Inputs, reader: &'a mut R) -> Result<Self> {
        let (engine, search) = (translator.engine()?, translator.search());
        let mut reading = Self {
            engine,
            reader,
            resolver: Resolver::new(search, engine.mappings(), inputs),
            guesser: search.guesses.then(|| Guesser::new(inputs)),
            files: Vec::new(),
            facts: Vec::new(),
            is_queued: Vec::new(),
            by_name: FxHashMap::default(),
            waiting: Vec::new(),
            doubtful: Vec::new(),
        };
        for input in &inputs.files {
            let file = reading.add(input.name.to_string(), input.clone());
            if input.role == Role::Source {
                reading.queue(file);
            }
        }
        Ok(reading)
    }

    pub fn run(mut self, observer: &dyn Observer) -> Result<(Vec<File>, ProjectFacts, Trail)> {
        observer.begin("Reading", self.waiting.len());
        let held = AtomicUsize::new(0);
        while !self.waiting.is_empty() {
            let level = mem::take(&mut self.waiting);
            let (engine, reader, files) = (self.engine, &*self.reader, &self.files);
            let results = parallel::map(level, R::MOST_WITHOUT_THREADS, |file| {
                let read = analyse(engine, reader, &files[file], &held);
                observer.advance();
                // A header that can't be read is the compiler's to report.
                (file, if files[file].input.role == Role::Source { read } else { read.or(Ok(None)) })
            });
            for (file, result) in results {
                let Some((analysis, facts, directives)) = result? else { continue };
                (self.files[file].analysis, self.facts[file]) = (Some(analysis), Some(facts));
                self.follow_all(file, directives)?;
            }
            if self.waiting.is_empty() {
                self.settle_doubts()?;
            }
        }
        let facts = self.link();
        Ok((self.files, facts, self.resolver.trail))
    }

    fn add(&mut self, name: String, input: Input) -> usize {
        self.by_name.insert(name.clone(), self.files.len());
        self.files.push(File { input, name, includes: Vec::new(), analysis: None });
        self.facts.push(None);
        self.is_queued.push(false);
        self.files.len() - 1
    }

    /// A file that would only be copied is a source once another includes it.
    fn queue(&mut self, file: usize) {
        if self.files[file].input.role == Role::Other {
            self.files[file].input.role = Role::Source;
        }
        if !mem::replace(&mut self.is_queued[file], true) {
            self.waiting.push(file);
        }
    }

    fn follow_all(&mut self, file: usize, directives: Vec<Directive>) -> Result<()> {
        let name = self.files[file].name.clone();
        let beside = self.files[file].input.path.parent().map(Path::to_owned).unwrap_or_default();
        for (position, directive) in directives.into_iter().enumerate() {
            let mut found = self.resolver.find(folder(&name), &beside, &directive);
            if found.is_empty() && !directive.is_absolute() {
                found.extend(self.guess(file, position, &directive));
            }
            let target = self.follow(file, &directive, found)?;
            self.files[file].includes.push(target);
        }
        Ok(())
    }

    fn guess(&mut self, file: usize, position: usize, directive: &Directive) -> Option<Found> {
        let guesser = self.guesser.as_mut().filter(|_| self.files[file].input.role != Role::Context)?;
        if self.resolver.is_librarys(&directive.path) {
            self.doubtful.push((file, position, directive.clone()));
            return None;
        }
        let found = guesser.guess(&self.files[file].name, directive);
        let others = guesser.all_named(directive).iter().filter(|input| input.role == Role::Other);
        // Only a file with an unusual extension has such others, so most includes stop here.
        if found.as_ref().is_some_and(|found| !crate::engine::is_source_path(&found.name)) {
            let others: Vec<_> =
                others.filter_map(|input| self.by_name.get(input.name.as_str()).copied()).collect();
            others.into_iter().for_each(|other| self.queue(other));
        }
        found
    }

    fn settle_doubts(&mut self) -> Result<()> {
        for (file, position, directive) in mem::take(&mut self.doubtful) {
            let (guesser, from) = (self.guesser.as_ref(), &self.files[file].name);
            let found = guesser.and_then(|guesser| guesser.guess_librarys(from, &directive, &self.resolver));
            self.files[file].includes[position] = self.follow(file, &directive, Vec::from_iter(found))?;
        }
        Ok(())
    }

    /// Queues what the reader admits, and returns the file that the include means.
    fn follow(&mut self, includer: usize, directive: &Directive, found: Vec<Found>) -> Result<Option<usize>> {
        let mut target = None;
        for mut found in found {
            let known = self.by_name.get(&found.name).copied();
            let role = self.reader.admit(&self.files[includer], directive, &mut found, known.is_some())?;
            let Some(role) = role.filter(|_| found.ends_search()) else { continue };
            // What lies outside the root has no name in the tree, and no output.
            let name =
                || TreePath::new(Path::new(&found.name)).or(TreePath::new(file_name(&found.name).as_ref()));
            let file = match (known, known.is_none().then(name).flatten()) {
                (Some(file), _) => file,
                (None, Some(name)) => {
                    self.resolver.trail.left_the_inputs = true;
                    self.add(found.name, Input { role, ..Input::source(found.path, name) })
                }
                (None, None) => continue,
            };
            self.queue(file);
            target = target.or(Some(file).filter(|&file| file != includer || !directive.is_next));
        }
        Ok(target)
    }

    /// Hands the engine the files that were read, with the target of each include.
    fn link(&mut self) -> ProjectFacts {
        let mut places = vec![None; self.files.len()];
        let read = (0..self.files.len()).filter(|&file| self.facts[file].is_some());
        read.enumerate().for_each(|(place, file)| places[file] = Some(place));
        let linked = self.files.iter().zip(mem::take(&mut self.facts)).filter_map(|(file, facts)| {
            Some((facts?, file.includes.iter().map(|target| places[(*target)?]).collect()))
        });
        self.engine.link(linked.collect())
    }
}

fn analyse<R: Reader>(
    engine: &Engine,
    reader: &R,
    file: &File,
    held: &AtomicUsize,
) -> Result<Option<(Analysis, FileFacts, Vec<Directive>)>> {
    let Some((source, stamp)) = reader.read(engine, file)? else { return Ok(None) };
    let directives = Directive::all_of(&source);
    let source = reader.rewrite(engine, file, source)?;
    let (facts, size) = (engine.survey(&source), source.bytes().len());
    let is_kept = held.fetch_add(source.memory_bytes(), Ordering::Relaxed) < R::KEPT_BYTES;
    Ok(Some((Analysis { stamp, size, kept: is_kept.then(|| Box::new(source)) }, facts, directives)))
}
