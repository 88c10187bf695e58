//! The one driver: the engine's two passes over a set of files, in parallel and in bounded memory.

use std::collections::BTreeSet;
use std::mem;

use super::reader::TreeReader;
use super::reading::Reading;
use super::resolver::Trail;
use super::{Input, Inputs, Observer, Reader, Role, Translator};
use crate::engine::diagnostic::Code;
use crate::engine::translation::Translation;
use crate::engine::{Engine, ProjectFacts, Source};
use crate::error::{Error, Result};
use crate::fs::Stamp;
use crate::parallel;

/// The second pass hands over its results in batches of at most this size, or of one larger file.
const BATCH_BYTES: usize = 2 << 20;
const BATCH_FILES: usize = 256;
/// A helper that calls another is followed through this many files. Beyond those it counts as used.
const MAX_HELPER_FILES: usize = 8;

/// A set of files after the first pass: what they need to know about one another.
pub struct Survey<'a, R = TreeReader<'a>> {
    engine: &'a Engine,
    observer: &'a dyn Observer,
    reader: R,
    /// The inputs in their order, and then what they include.
    pub files: Vec<File>,
    input_count: usize,
    pub facts: ProjectFacts,
    pub trail: Trail,
}

pub struct File {
    pub input: Input,
    /// What the engine calls it. Unlike the input's name, it may lead out of the root.
    pub name: String,
    /// For each of its includes, the file that it means.
    pub includes: Vec<Option<usize>>,
    /// `None` if it wasn't read.
    pub(super) analysis: Option<Analysis>,
}

pub(super) struct Analysis {
    pub stamp: Stamp,
    pub size: usize,
    pub kept: Option<Box<Source>>,
}

#[cfg(feature = "cli")]
impl File {
    /// `None` if it wasn't read, or if the reader keeps only some.
    pub fn source(&self) -> Option<&Source> {
        self.analysis.as_ref()?.kept.as_deref()
    }

    pub fn stamp(&self) -> Option<Stamp> {
        Some(self.analysis.as_ref()?.stamp)
    }
}

/// One source, and what became of it.
pub struct Translated<'a> {
    pub engine: &'a Engine,
    pub facts: &'a ProjectFacts,
    pub input: &'a Input,
    /// For each include, the name of the source that it means, if that is being translated too.
    pub includes: Vec<Option<&'a str>>,
    pub source: Source,
    pub translation: Translation,
    pub stamp: Stamp,
}

impl Translated<'_> {
    pub fn original(&self) -> &[u8] {
        self.source.bytes()
    }

    pub fn output(&self) -> &[u8] {
        self.translation.output.as_deref().unwrap_or(self.original())
    }
}

impl<'a> Survey<'a> {
    /// Reads every source of a tree, and every file that one of them includes.
    pub fn new(translator: &'a Translator, inputs: &'a Inputs, observer: &'a dyn Observer) -> Result<Self> {
        let mut survey = Self::with_reader(translator, inputs, TreeReader::new(inputs), observer)?;
        let renamed = inputs.files.iter().filter(|input| input.output != input.name);
        survey
            .facts
            .rename_files(renamed.map(|input| (input.name.to_string(), input.output.to_string())).collect());
        Ok(survey)
    }
}

impl<'a, R: Reader> Survey<'a, R> {
    pub fn with_reader(
        translator: &'a Translator,
        inputs: &Inputs,
        mut reader: R,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let (files, facts, trail) = Reading::new(translator, inputs, &mut reader)?.run(observer)?;
        let mut survey = Self {
            engine: translator.engine()?,
            observer,
            reader,
            files,
            input_count: inputs.files.len(),
            facts,
            trail,
        };
        if translator.may_widen() && survey.counts_on_wavefronts()? {
            translator.widen();
            return Self::with_reader(translator, inputs, survey.reader, observer);
        }
        survey.follow_failing_helpers()?;
        Ok(survey)
    }

    /// Finds the macros and functions in headers that fail the build where they are used, and then those that use them.
    fn follow_failing_helpers(&mut self) -> Result<()> {
        let mut known = BTreeSet::new();
        for _ in 0..MAX_HELPER_FILES {
            let is_wanted = |file: &File| self.facts.may_have_failing_helpers(&file.name);
            let found =
                self.map_sources(is_wanted, |source| self.engine.failing_helpers(source, &self.facts))?;
            let count = known.len();
            known.extend(found.into_iter().flatten());
            if known.len() == count {
                break;
            }
            self.facts.set_failing_helpers(&known);
        }
        Ok(())
    }

    /// Whether a source would be warned about if its warps kept their 32 lanes.
    fn counts_on_wavefronts(&self) -> Result<bool> {
        let is_warned = |source: &Source| {
            self.translation(source).diagnostics.iter().any(|found| found.code == Code::WarpWidth)
        };
        Ok(self.map_sources(|_| true, is_warned)?.contains(&true))
    }

    /// Looks at some of the sources between the two passes, reading again those that weren't kept.
    fn map_sources<T: Send>(
        &self,
        is_wanted: impl Fn(&File) -> bool,
        each: impl Fn(&Source) -> T + Sync + Send,
    ) -> Result<Vec<T>> {
        let is_source = |file: &&File| file.input.role == Role::Source && file.analysis.is_some();
        let sources = self.files.iter().filter(is_source).filter(|file| is_wanted(file));
        let results = parallel::map(sources.collect(), R::MOST_WITHOUT_THREADS, |file: &File| {
            match file.analysis.as_ref().and_then(|analysis| analysis.kept.as_deref()) {
                Some(source) => Ok(Some(each(source))),
                None => Ok(self.reader.read(self.engine, file)?.map(|(source, _)| each(&source))),
            }
        });
        results.into_iter().filter_map(Result::transpose).collect()
    }

    /// The files beyond the inputs that the includes led to.
    pub fn reached(&self) -> &[File] {
        &self.files[self.input_count..]
    }

    /// Translates a source. The rules run nowhere else.
    pub fn translation(&self, source: &Source) -> Translation {
        self.engine.translate(source, &self.facts)
    }

    /// Calls `each` for every file that has an output, in parallel, with its translation unless it is only copied.
    /// `gather` gets the results in the order of the inputs, or by name if includes led to more.
    pub fn translate<T: Send>(
        mut self,
        each: impl Fn(&Input, Option<Translated<'_>>) -> Result<T> + Sync,
        mut gather: impl FnMut(&Input, T) -> Result<()> + Send,
    ) -> Result<()> {
        let mut files = mem::take(&mut self.files);
        let name_of_source = |file: &File| (file.input.role == Role::Source).then(|| file.name.clone());
        let sources: Vec<_> = files.iter().map(name_of_source).collect();
        files.retain(|file| file.input.role != Role::Context);
        if files.len() > self.input_count {
            files.sort_by(|one, other| one.input.name.cmp(&other.input.name));
        }
        self.observer.begin("Translating", files.len());
        let work = |mut file: File| {
            let analysis = file.analysis.take().filter(|_| file.input.role == Role::Source);
            let translated =
                analysis.map(|analysis| self.translate_file(&file, analysis, &sources)).transpose();
            let result = translated.and_then(|translated| each(&file.input, translated));
            self.observer.advance();
            (file.input, result)
        };
        let mut gather_all = |finished: Vec<(Input, Result<T>)>| {
            finished.into_iter().try_for_each(|(input, result)| gather(&input, result?))
        };
        let mut rest = files.into_iter();
        let mut finished = parallel::map(next_batch(&mut rest), R::MOST_WITHOUT_THREADS, work);
        while rest.len() > 0 {
            let (batch, gathered) = (next_batch(&mut rest), finished);
            let result;
            (result, finished) = parallel::join(|| gather_all(gathered), || parallel::map(batch, 0, work));
            result?;
        }
        gather_all(finished)
    }

    fn translate_file<'s>(
        &'s self,
        file: &'s File,
        analysis: Analysis,
        sources: &'s [Option<String>],
    ) -> Result<Translated<'s>> {
        // The stamp stays that of the first pass, so the next run notices an edit made between the two.
        let Analysis { stamp, kept, .. } = analysis;
        let source = match kept {
            Some(source) => *source,
            None => {
                let changed = || Error::at(&file.input.path, "it changed while it was being translated");
                let (source, _) = self.reader.read(self.engine, file)?.ok_or_else(changed)?;
                self.reader.rewrite(self.engine, file, source)?
            }
        };
        let translation = self.translation(&source);
        Ok(Translated {
            engine: self.engine,
            facts: &self.facts,
            includes: file.includes.iter().map(|target| sources[(*target)?].as_deref()).collect(),
            input: &file.input,
            source,
            translation,
            stamp,
        })
    }
}

fn next_batch(rest: &mut impl Iterator<Item = File>) -> Vec<File> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES && batch.len() < BATCH_FILES {
        let Some(next) = rest.next() else { break };
        bytes += next.analysis.as_ref().map_or(0, |analysis| analysis.size);
        batch.push(next);
    }
    batch
}
