//! Translates files that are named one by one, with no tree around them.
//!
//! The headers that they include are read too, to tell the project's names from CUDA's.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Input, Translated, Translator};
use crate::engine::options::Options;
use crate::engine::preprocess::Include;
use crate::engine::{Engine, FileFacts, Source, tree_path};
use crate::error::{Error, Result};
use crate::fs::Stamp;
use crate::fs::{Digest, TreePath, absolute, files};
use crate::parallel::prelude::*;

/// At most this many headers are read, the nearest first, so that a vast library costs little.
const MOST_HEADERS: usize = 256;

/// A folder with one of these is the toolkit's, and nothing in it is the project's.
const TOOLKIT_HEADERS: [&str; 2] = ["cuda_runtime_api.h", "hip/hip_runtime_api.h"];

/// A file's text, and where it counts as lying.
pub struct Loose {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// The root for the [`Translator`] of loose files: the file system's, so that any include can be followed.
pub fn loose_root() -> Result<PathBuf> {
    Ok(absolute(Path::new(""))?.ancestors().last().map(Path::to_owned).unwrap_or_default())
}

/// Returns what `each` makes of every file, in order. Diagnostics name a file from `shown_from`, or else
/// by its last part. One file starts no thread.
pub fn translate_loose<T: Send>(
    translator: &Translator,
    files: Vec<Loose>,
    shown_from: Option<&Path>,
    each: impl Fn(&Translated<'_>) -> T + Sync,
) -> Result<Vec<T>> {
    let engine = translator.engine()?;
    let analyse = |Loose { path, bytes }| {
        let within = shown_from.and_then(|root| path.strip_prefix(root).ok()).and_then(TreePath::new);
        let name = within.or_else(|| TreePath::new(Path::new(path.file_name()?)));
        let name = name.ok_or_else(|| Error::at(&path, "it is not the name of a file"))?;
        let source = engine.analyse(&full_name(&path)?, bytes)?;
        let facts = engine.survey(&source);
        Ok(((Input::source(path, name), source), facts))
    };
    let (sources, mut facts): (Vec<_>, Vec<_>) = map(files, analyse).into_iter().collect::<Result<_>>()?;
    facts.extend(survey_headers(engine, &sources)?);
    let facts = engine.link(facts);
    Ok(map(sources, |(input, source)| {
        let mut translation = engine.translate(&source, &facts);
        translation.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.file = input.name.to_string());
        let stamp = Stamp { digest: Digest::default(), executable: false };
        each(&Translated { engine, facts: &facts, input: &input, source, translation, stamp })
    }))
}

fn map<T: Send, U: Send>(items: Vec<T>, each: impl Fn(T) -> U + Sync + Send) -> Vec<U> {
    if items.len() > 1 {
        items.into_par_iter().map(each).collect()
    } else {
        items.into_iter().map(each).collect()
    }
}

/// A path's name under [`loose_root`].
fn full_name(path: &Path) -> Result<String> {
    let full = absolute(path)?;
    let name = full.ancestors().last().and_then(|root| TreePath::new(full.strip_prefix(root).ok()?));
    Ok(name.map(|name| name.to_string()).unwrap_or_default())
}

/// The facts of the headers that these files reach. One that can't be read is the compiler's to report.
fn survey_headers(engine: &Engine, sources: &[(Input, Source)]) -> Result<Vec<FileFacts>> {
    let mut search = Search {
        engine,
        folders: searched_folders(engine.options())?,
        tried: sources.iter().map(|(_, source)| (source.path().to_owned(), true)).collect(),
        waiting: VecDeque::new(),
    };
    sources.iter().for_each(|(input, source)| search.follow(&input.path, source));
    let mut facts = Vec::new();
    while let Some((name, path)) = search.waiting.pop_front().filter(|_| facts.len() < MOST_HEADERS) {
        if let Ok(header) = files::read_source(&path).and_then(|bytes| engine.analyse(&name, bytes)) {
            search.follow(&path, &header);
            facts.push(engine.survey(&header));
        }
    }
    Ok(facts)
}

/// The `-I` folders, by name and by path.
fn searched_folders(options: &Options) -> Result<Vec<(&str, PathBuf)>> {
    let root = loose_root()?;
    let folders = options.include_dirs.iter().map(|name| (name.as_str(), root.join(name)));
    Ok(folders.filter(|(_, path)| !TOOLKIT_HEADERS.iter().any(|header| path.join(header).exists())).collect())
}

struct Search<'a> {
    engine: &'a Engine,
    folders: Vec<(&'a str, PathBuf)>,
    /// Whether each name that was looked for is a file.
    tried: FxHashMap<String, bool>,
    waiting: VecDeque<(String, PathBuf)>,
}

impl Search<'_> {
    fn follow(&mut self, path: &Path, source: &Source) {
        let beside = (tree_path::folder(source.path()), path.parent().unwrap_or(path));
        for Include { path: spelled, is_quoted, .. } in &source.includes {
            let is_toolkits = self.engine.mappings().header(spelled).is_some();
            let searched = self.folders.iter().map(|(name, path)| (*name, path.as_path()));
            let places = is_quoted.then_some(beside).into_iter();
            for (folder_name, folder) in places.chain(searched.filter(|_| *is_quoted || !is_toolkits)) {
                let Some(name) = tree_path::join(folder_name, spelled) else { continue };
                let is_found = self.tried.entry(name).or_insert_with_key(|name| {
                    let path = folder.join(spelled.replace('\\', "/"));
                    path.is_file().then(|| self.waiting.push_back((name.clone(), path))).is_some()
                });
                if *is_found {
                    break;
                }
            }
        }
    }
}
