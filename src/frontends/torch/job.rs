//! The files of one call, and what becomes of each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::custom_map::{self, CustomMap};
use super::places::{Destination, Planner};
use super::products::Products;
use super::reach::ExtensionReader;
use super::renames::{pytorch_would_change, spread_to_includers};
use super::request::{Folders, Request};
use super::selection::{Root, Selection};
use crate::engine::diagnostic::Diagnostic;
use crate::engine::translation::Translation;
use crate::engine::{Engine, Source};
use crate::error::{Error, Result};
use crate::fs::Digest;
use crate::load::{Input, Inputs, Role, Survey, Translator, name_from_top};

// Scripts compare these, so they are PyTorch's to the letter.
const WRITTEN: &str = "[ok]";
const UP_TO_DATE: &str = "[skipped, already hipified]";
const UNCHANGED: &str = "[skipped, no changes]";
const GENERATED: &str = "[ignored, input is hipified output]";

pub struct FileResult {
    pub path: PathBuf,
    /// The project's file that `path` is a copy of, or else the same path.
    pub original: PathBuf,
    pub hipified_path: Option<PathBuf>,
    pub status: &'static str,
}

pub struct Job<'a> {
    engine: &'a Engine,
    folders: &'a Folders,
    /// They are the first of the files.
    roots: Vec<Root>,
    survey: Survey<'a, ExtensionReader<'a>>,
    /// For each file, those that it includes, in order.
    includes: Vec<Vec<usize>>,
}

impl<'a> Job<'a> {
    pub fn read(request: &'a Request, folders: &'a Folders, translator: &'a Translator) -> Result<Self> {
        let by_default = Some(folders.project.join(custom_map::DEFAULT_FILE)).filter(|path| path.is_file());
        let custom_map =
            request.custom_map.clone().or(by_default).map(|path| CustomMap::read(&path)).transpose()?;
        let selection = Selection::new(request, folders);
        let (roots, mut inputs) = (selection.roots()?, Inputs::default());
        for Root { path, .. } in &roots {
            folders.name(path)?;
            let name = name_from_top(path).ok_or_else(|| Error::at(path, "it is not the name of a file"))?;
            inputs.files.push(Input::source(path.clone(), name));
        }
        let reader = ExtensionReader { selection, custom_map: custom_map.unwrap_or_default() };
        let survey = Survey::with_reader(translator, &inputs, reader, &())?;
        let includes =
            survey.files.iter().map(|file| file.includes.iter().flatten().copied().collect()).collect();
        Ok(Self { engine: translator.engine()?, folders, roots, survey, includes })
    }

    /// `None` for a file that is never translated.
    fn source(&self, file: usize) -> Option<&Source> {
        self.survey.files[file].source().filter(|_| self.survey.files[file].input.role == Role::Source)
    }

    fn path(&self, file: usize) -> &PathBuf {
        &self.survey.files[file].input.path
    }

    /// A place for each file's translation.
    pub fn no_translations(&self) -> Vec<Option<Translation>> {
        vec![None; self.includes.len()]
    }

    pub fn translate(
        &self,
        translations: &mut [Option<Translation>],
        is_wanted: impl Fn(usize) -> bool + Sync,
    ) {
        let wanted =
            translations.par_iter_mut().with_max_len(2).enumerate().filter(|(file, _)| is_wanted(*file));
        wanted.for_each(|(file, translation)| {
            *translation = self.source(file).map(|source| self.survey.translation(source));
        });
    }

    /// Includes must follow renames, and renames follow changes. A glance settles most files, so
    /// only the rest are translated twice.
    pub fn choose_outputs(
        &self,
        planner: &Planner<'_>,
        translations: &mut [Option<Translation>],
    ) -> Vec<bool> {
        let surely_changes = |file: usize| {
            self.source(file).is_some_and(|source| {
                // The custom map changed it.
                self.survey.files[file]
                    .stamp()
                    .is_some_and(|stamp| stamp.digest != Digest::of(source.bytes()))
                    || planner.moves(source)
                    || pytorch_would_change(source, self.engine.mappings())
            })
        };
        let includes: Vec<_> = self.includes.iter().map(Vec::as_slice).collect();
        let mut has_output: Vec<_> = (0..self.includes.len()).into_par_iter().map(surely_changes).collect();
        spread_to_includers(&mut has_output, &includes);
        self.translate(translations, |file| !has_output[file]);
        for (has_output, translation) in has_output.iter_mut().zip(translations) {
            *has_output |= translation.as_ref().is_some_and(|translation| translation.output.is_some());
        }
        spread_to_includers(&mut has_output, &includes);
        has_output
    }

    pub fn place_outputs(
        &mut self,
        planner: &mut Planner<'_>,
        has_output: &[bool],
    ) -> Result<BTreeMap<usize, Destination>> {
        let chosen = (0..self.includes.len()).filter(|&file| has_output[file]);
        let mut sources: Vec<_> = chosen.filter_map(|file| Some((file, self.source(file)?))).collect();
        sources.sort_by_cached_key(|(_, source)| (planner.gets_suffix(source), source.path()));
        let (mut places, mut outputs, mut compat_folders) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for (file, source) in sources {
            let place = planner.place(source, self.path(file))?;
            outputs.insert(source.path().to_owned(), self.folders.name(&place.output)?);
            compat_folders.insert(source.path().to_owned(), self.folders.name(&place.compat)?);
            places.insert(file, place);
        }
        self.survey.facts.rename_files(outputs);
        self.survey.facts.move_compat_headers(compat_folders);
        Ok(places)
    }

    pub fn products(
        &self,
        places: &BTreeMap<usize, Destination>,
        translations: &[Option<Translation>],
    ) -> Products {
        let (mut products, is_read) = (Products::default(), self.read_by_build());
        for (&file, place) in places {
            if let (Some(source), Some(translation)) = (self.source(file), &translations[file]) {
                products.add(place, source, translation, self.path(file), !is_read[file]);
            }
        }
        products.add_compat_headers(self.engine.options());
        products
    }

    /// For each file, whether the build reads it. The others only lie in a header folder.
    fn read_by_build(&self) -> Vec<bool> {
        let mut is_read = vec![false; self.includes.len()];
        for root in (0..self.roots.len()).filter(|&root| !self.roots[root].is_spare) {
            self.visit(root, &mut is_read);
        }
        is_read
    }

    /// The files not yet seen that a root leads to, each ahead of what it includes.
    fn visit(&self, root: usize, is_seen: &mut [bool]) -> Vec<usize> {
        let (mut order, mut waiting) = (Vec::new(), vec![root]);
        while let Some(file) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[file], true) {
                order.push(file);
                waiting.extend(self.includes[file].iter().rev());
            }
        }
        order
    }

    pub fn results(
        &self,
        places: &BTreeMap<usize, Destination>,
        written: &BTreeSet<&Path>,
    ) -> Vec<FileResult> {
        let (mut is_seen, has_copy) = (vec![false; self.includes.len()], self.folders.has_copy());
        let mut results = Vec::new();
        for root in 0..self.roots.len() {
            for file in self.visit(root, &mut is_seen) {
                let path = self.path(file).clone();
                // PyTorch's hipify meets such a file twice, and reports the second time.
                let is_met_again = self.roots.get(file).is_some_and(|named| file > root || named.is_repeated);
                let (hipified_path, status) = match places.get(&file).map(|place| place.output.clone()) {
                    Some(output) if written.contains(output.as_path()) && !is_met_again => {
                        (Some(output), WRITTEN)
                    }
                    Some(output) => (Some(output), UP_TO_DATE),
                    None if self.source(file).is_some() => (Some(path.clone()), UNCHANGED),
                    None if file < self.roots.len() => (None, GENERATED),
                    None => continue,
                };
                let inner = path.strip_prefix(&self.folders.output).ok().filter(|_| has_copy);
                let original = inner.map_or(path.clone(), |inner| self.folders.project.join(inner));
                results.push(FileResult { path, original, hipified_path, status });
            }
        }
        results
    }

    /// Leaves out the headers that the build doesn't read.
    pub fn diagnostics(&self, translations: &[Option<Translation>]) -> Vec<Diagnostic> {
        let is_read = self.read_by_build();
        let mut read: Vec<_> = (0..self.includes.len()).filter(|&file| is_read[file]).collect();
        read.sort_by_key(|&file| self.path(file));
        let translated = read.into_iter().filter_map(|file| translations[file].as_ref());
        let mut all: Vec<_> = translated.flat_map(|translation| translation.diagnostics.clone()).collect();
        all.dedup_by(|one, other| {
            (one.line, &one.file, &one.message) == (other.line, &other.file, &other.message)
        });
        all
    }
}
