//! Translates files that are named one by one, with no tree around them.
//!
//! The headers that they include are read too, to tell the project's names from CUDA's.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::reader::{TreeReader, read_from_disk};
use super::search::name_from_top;
use super::{Directive, File, Found, Input, Inputs, Reader, Role, Survey, Translated, Translator};
use crate::engine::{Engine, Source};
use crate::error::{Error, Result};
use crate::fs::{Stamp, TreePath, absolute};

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
/// by its last part.
pub fn translate_loose<T: Send>(
    translator: &Translator,
    files: Vec<Loose>,
    shown_from: Option<&Path>,
    each: impl Fn(&Translated<'_>) -> T + Sync,
) -> Result<Vec<T>> {
    let (mut inputs, mut texts) = (Inputs::default(), FxHashMap::default());
    for Loose { path, bytes } in files {
        let name = path.file_name().and(name_from_top(&absolute(&path)?));
        let name = name.ok_or_else(|| Error::at(&path, "it is not the name of a file"))?;
        inputs.files.push(Input::source(path.clone(), name));
        texts.insert(path, bytes);
    }
    let show = |file: Translated<'_>| {
        let path = &file.input.path;
        let within = shown_from.and_then(|root| path.strip_prefix(root).ok()).and_then(TreePath::new);
        let name = within.or_else(|| TreePath::new(Path::new(path.file_name()?)));
        let input = Input::source(path.clone(), name.unwrap_or_else(|| file.input.name.clone()));
        let mut file = Translated { input: &input, ..file };
        file.translation
            .diagnostics
            .iter_mut()
            .for_each(|diagnostic| diagnostic.file = input.name.to_string());
        each(&file)
    };
    let (reader, mut results) = (LooseReader { texts, headers: TreeReader::new(&inputs) }, Vec::new());
    Survey::with_reader(translator, &inputs, reader, &())?.translate(
        |_, translated| Ok(translated.map(show)),
        |_, result| {
            results.extend(result);
            Ok(())
        },
    )?;
    Ok(results)
}

struct LooseReader<'a> {
    texts: FxHashMap<PathBuf, Vec<u8>>,
    headers: TreeReader<'a>,
}

impl Reader for LooseReader<'_> {
    const MOST_WITHOUT_THREADS: usize = 16;

    fn read(&self, engine: &Engine, file: &File) -> Result<Option<(Source, Stamp)>> {
        match self.texts.get(&file.input.path) {
            Some(text) => Ok(Some((engine.analyse(&file.name, text.clone())?, Stamp::default()))),
            None => read_from_disk(engine, file).map(Some),
        }
    }

    fn admit(
        &mut self,
        includer: &File,
        directive: &Directive,
        found: &mut Found,
        is_known: bool,
    ) -> Result<Option<Role>> {
        self.headers.admit(includer, directive, found, is_known)
    }
}
