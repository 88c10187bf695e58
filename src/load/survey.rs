//! The engine's two passes over a tree, in parallel and in bounded memory.

use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::{Input, Inputs, Observer, Role, Translator};
use crate::engine::translation::Translation;
use crate::engine::tree_path::file_name;
use crate::engine::{Engine, FileFacts, ProjectFacts, Source};
use crate::error::Result;
use crate::fs::Stamp;
use crate::fs::{Digest, files};
use crate::parallel;
use crate::parallel::prelude::*;

/// Analyses are kept between the passes in this much memory. Further files are read again.
const KEPT_BYTES: usize = 48 << 20;

/// The second pass hands over its results in batches of at most this size, or of one larger file.
const BATCH_BYTES: u64 = 2 << 20;
const BATCH_FILES: usize = 256;

/// A tree after the first pass: what its files need to know about one another.
pub struct Survey<'a> {
    engine: &'a Engine,
    inputs: &'a [Input],
    observer: &'a dyn Observer,
    facts: ProjectFacts,
    /// For each input; `None` where it is only copied.
    sources: Vec<Option<Surveyed>>,
}

struct Surveyed {
    stamp: Stamp,
    size: u64,
    kept: Option<Box<Source>>,
}

/// One source, and what became of it.
pub struct Translated<'a> {
    pub engine: &'a Engine,
    pub facts: &'a ProjectFacts,
    pub input: &'a Input,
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
    /// Reads every source, and every other file that one of them includes.
    pub fn new(translator: &'a Translator, inputs: &'a Inputs, observer: &'a dyn Observer) -> Result<Self> {
        let (engine, inputs) = (translator.engine()?, &inputs.files[..]);
        let with_role = |role| (0..inputs.len()).filter(move |&index| inputs[index].role == role);
        let mut waiting: Vec<_> = with_role(Role::Source).collect();
        let mut others = FxHashMap::<_, Vec<_>>::default();
        for index in with_role(Role::Other) {
            others.entry(file_name(inputs[index].name.as_str())).or_default().push(index);
        }
        observer.begin("Reading", waiting.len());

        let mut sources: Vec<_> = inputs.iter().map(|_| None).collect();
        let (mut facts, held) = (Vec::new(), AtomicUsize::new(0));
        while !waiting.is_empty() {
            let read = |index: usize| {
                survey_file(engine, &inputs[index], &others, &held).inspect(|_| observer.advance())
            };
            let results: Vec<_> = waiting.par_iter().with_max_len(4).map(|&index| read(index)).collect();
            for (index, result) in mem::take(&mut waiting).into_iter().zip(results) {
                let (surveyed, file_facts, included) = result?;
                waiting.extend(included.into_iter().filter_map(|name| others.remove(name)).flatten());
                sources[index] = Some(surveyed);
                facts.push(file_facts);
            }
        }
        let mut facts = engine.link(facts);
        let renamed = inputs.iter().filter(|input| input.output != input.name);
        facts.rename_files(renamed.map(|input| (input.name.to_string(), input.output.to_string())).collect());
        Ok(Self { engine, inputs, observer, facts, sources })
    }

    /// Calls `each` for every input, in parallel, with its translation unless it is only copied.
    /// `gather` gets the results in the order of the inputs.
    pub fn translate<T: Send>(
        mut self,
        each: impl Fn(&Input, Option<&Translated<'_>>) -> Result<T> + Sync,
        mut gather: impl FnMut(&Input, T) -> Result<()> + Send,
    ) -> Result<()> {
        self.observer.begin("Translating", self.inputs.len());
        let mut rest = self.inputs.iter().zip(mem::take(&mut self.sources));
        let mut finished: Vec<(&Input, Result<T>)> = Vec::new();
        let work = |(input, surveyed): (&'a Input, Option<Surveyed>)| {
            let translated = surveyed.map(|surveyed| self.translate_file(input, surveyed)).transpose();
            let result = translated.and_then(|translated| each(input, translated.as_ref()));
            self.observer.advance();
            (input, result)
        };
        loop {
            let batch = next_batch(&mut rest);
            if batch.is_empty() && finished.is_empty() {
                return Ok(());
            }
            let gathered;
            (gathered, finished) = parallel::join(
                || finished.into_iter().try_for_each(|(input, result)| gather(input, result?)),
                || batch.into_par_iter().with_max_len(2).map(work).collect(),
            );
            gathered?;
        }
    }

    fn translate_file<'s>(&'s self, input: &'s Input, surveyed: Surveyed) -> Result<Translated<'s>> {
        // The stamp stays that of the first pass, so the next run notices an edit made between the two.
        let Surveyed { stamp, kept, .. } = surveyed;
        let source = match kept {
            Some(source) => *source,
            None => self.engine.analyse(&input.name.to_string(), files::read_source(&input.path)?)?,
        };
        let translation = self.engine.translate(&source, &self.facts);
        Ok(Translated { engine: self.engine, facts: &self.facts, input, source, translation, stamp })
    }
}

/// Also returns which file names among `others` the file includes.
fn survey_file<'a>(
    engine: &Engine,
    input: &Input,
    others: &FxHashMap<&'a str, Vec<usize>>,
    held: &AtomicUsize,
) -> Result<(Surveyed, FileFacts, Vec<&'a str>)> {
    let (file, metadata) = files::open(&input.path)?;
    let bytes = files::read_opened_source(file, metadata.len(), &input.path)?;
    let stamp = Stamp { digest: Digest::of(&bytes), executable: files::is_executable(&metadata) };
    let size = bytes.len() as u64;
    let source = engine.analyse(&input.name.to_string(), bytes)?;
    let facts = engine.survey(&source);
    let included =
        source.includes.iter().filter_map(|include| others.get_key_value(file_name(&include.path)));
    let included = included.map(|(name, _)| *name).collect();
    let kept =
        (held.fetch_add(source.memory_bytes(), Ordering::Relaxed) < KEPT_BYTES).then(|| Box::new(source));
    Ok((Surveyed { stamp, size, kept }, facts, included))
}

fn next_batch<I>(rest: &mut impl Iterator<Item = (I, Option<Surveyed>)>) -> Vec<(I, Option<Surveyed>)> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES && batch.len() < BATCH_FILES {
        let Some(next) = rest.next() else { break };
        bytes += next.1.as_ref().map_or(0, |surveyed| surveyed.size);
        batch.push(next);
    }
    batch
}
