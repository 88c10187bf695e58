//! Finds the project's files that one compile can reach, in every `#if` branch.
//!
//! Each file gets a *place*: its path in a mirror of the file system that has no symbolic links.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::engine::edit::{self, Edit};
use crate::engine::lex::Kind;
use crate::engine::preprocess::directive_name;
use crate::engine::{Engine, Source, tree_path};
use crate::error::{Error, Result};
use crate::fs::{Attempt, Stamp, TreePath, read_source};
use crate::load::{
    self, Directive, Found, Input, Inputs, Provider, Reader, Resolver, Role, Search, Survey, Translator,
};

/// A file or folder, by its three names.
#[derive(Clone, Debug)]
pub struct Location {
    /// Where it is read.
    pub real: PathBuf,
    pub place: String,
    /// As the compiler would name it in a message.
    pub spelled: String,
}

impl Location {
    pub fn of_folder(spelled: &str) -> Result<Self> {
        let given = Path::new(".").join(spelled);
        let real = fs::canonicalize(&given).reading(Path::new(spelled))?;
        let place = real.to_str().ok_or_else(|| Error::at(&real, "the name of the folder is not UTF-8"))?;
        Ok(Self { place: place.trim_start_matches('/').into(), spelled: spelled.into(), real })
    }

    /// `None` if there is no such file.
    pub fn of_file(spelled: &str) -> Result<Option<Self>> {
        if !Path::new(spelled).is_file() {
            return Ok(None);
        }
        let name = tree_path::file_name(spelled);
        let folder = Self::of_folder(&spelled[..spelled.len() - name.len()])?;
        Ok(tree_path::join(&folder.place, name).map(|place| Self {
            real: folder.real.join(name),
            place,
            spelled: spelled.into(),
        }))
    }

    /// How the compiler names what an include means in this folder.
    fn spell(&self, include: &str) -> String {
        let joint = if self.spelled.is_empty() || self.spelled.ends_with('/') { "" } else { "/" };
        format!("{}{joint}{include}", self.spelled)
    }

    pub fn parent(&self) -> Self {
        Self {
            real: self.real.parent().unwrap_or(&self.real).to_owned(),
            place: tree_path::folder(&self.place).into(),
            spelled: self.spelled[..self.spelled.len() - tree_path::file_name(&self.spelled).len()].into(),
        }
    }
}

pub struct SearchFolder {
    /// An index into gcc's flags for search folders.
    pub rank: usize,
    pub location: Location,
    pub owner: Provider,
}

impl SearchFolder {
    pub fn is_system(&self) -> bool {
        self.rank >= 2
    }
}

/// The search that the compiler will make.
pub fn search_of(folders: &[SearchFolder]) -> Search {
    let mut search = Search::default();
    search.folders.extend(folders.iter().map(|folder| load::SearchFolder {
        path: folder.location.real.clone(),
        name: folder.location.place.clone(),
        provider: folder.owner,
        is_for_quotes_only: folder.rank == 0,
    }));
    search
}

pub struct File {
    pub location: Location,
    pub is_system: bool,
    /// nvcc would compile it as CUDA.
    is_cuda: bool,
    /// The place of the folder that it was found in.
    found_in: Option<String>,
    /// The place of the same file, if that was reached before through another link.
    first_place: Option<String>,
}

pub struct Reached<'a> {
    pub translator: &'a Translator,
    /// In the order of the search.
    pub folders: &'a [SearchFolder],
    /// By place.
    pub files: BTreeMap<String, File>,
    /// The texts that stand for parts of the command line, by place.
    pub made: BTreeMap<String, String>,
    /// The places of folders that an include passes through, as in `a/../b.h`.
    pub passed_folders: BTreeSet<String>,
    /// The places of folders that the compiler must see only in the mirror.
    pub hidden_folders: BTreeSet<String>,
    /// The folders of files with an `#include MACRO`.
    pub computing_folders: Vec<Location>,
    /// For each file, the first of its places.
    first_places: FxHashMap<PathBuf, String>,
}

impl<'a> Reached<'a> {
    /// The translator's search must be that of these folders.
    pub fn new(translator: &'a Translator, folders: &'a [SearchFolder]) -> Self {
        Self {
            translator,
            folders,
            files: BTreeMap::new(),
            made: BTreeMap::new(),
            passed_folders: BTreeSet::new(),
            hidden_folders: BTreeSet::new(),
            computing_folders: Vec::new(),
            first_places: FxHashMap::default(),
        }
    }

    /// Whether a file that was named by its path is to be translated.
    pub fn is_projects(&self, file: &Location) -> bool {
        let is_installed_with = |folder: &SearchFolder| {
            folder.owner == Provider::Installed && file.real.starts_with(&folder.location.real)
        };
        match Provider::of(&file.parent().real) {
            Provider::PyTorch => !self.folders.iter().any(is_installed_with),
            provider => provider == Provider::Project,
        }
    }

    /// Adds a file that the command names. `is_cuda` says that nvcc would compile it as CUDA.
    pub fn add(&mut self, location: Location, is_cuda: bool) -> Result<()> {
        self.insert(File { location, is_system: false, is_cuda, found_in: None, first_place: None })
    }

    /// Adds what `#include "name"` means in a file of `folder`, and returns its place.
    pub fn add_included(&mut self, folder: &Location, name: &str) -> Result<Option<String>> {
        let (directive, inputs) =
            (Directive { path: name.into(), is_quoted: true, is_next: false }, Inputs::default());
        let mut resolver =
            Resolver::new(self.translator.search(), self.translator.engine()?.mappings(), &inputs);
        let mut place = None;
        for found in resolver.find(&folder.place, &folder.real, &directive) {
            self.note(folder, false, &directive, &found)?;
            place = found.ends_search().then_some(found.name);
        }
        Ok(place)
    }

    /// Reads what was added and all that it includes, and hands the survey to `then`.
    pub fn survey<T>(&mut self, then: impl FnOnce(&Survey<'_, &mut Self>) -> T) -> Result<T> {
        let named = self.files.iter().map(|(place, file)| (place, file.location.real.clone()));
        let made = self.made.keys().map(|place| (place, Path::new("/").join(place)));
        let mut inputs = Inputs::default();
        inputs.files.extend(
            named
                .chain(made)
                .filter_map(|(place, path)| Some(Input::source(path, TreePath::new(place.as_ref())?))),
        );
        let survey = Survey::with_reader(self.translator, &inputs, &mut *self, &())?;
        let places_of = |is_wanted: fn(&Source) -> bool| -> Vec<_> {
            let wanted = survey.files.iter().filter(|file| file.source().is_some_and(is_wanted));
            wanted.map(|file| file.name.clone()).collect()
        };
        let (computing, continuing) = (places_of(has_computed_include), places_of(has_include_next));
        let result = then(&survey);
        drop(survey);
        self.computing_folders =
            computing.iter().filter_map(|place| Some(self.files.get(place)?.location.parent())).collect();
        // An `#include_next` would find its own original.
        self.hidden_folders
            .extend(continuing.iter().filter_map(|place| self.files.get(place)?.found_in.clone()));
        Ok(result)
    }

    fn insert(&mut self, mut file: File) -> Result<()> {
        let Location { real, place, spelled } = &file.location;
        let known = self.files.get(place).map(|known| &known.location.real);
        if known == Some(real) {
            return Ok(());
        }
        let identity = fs::canonicalize(real).reading(Path::new(spelled))?;
        if let Some(known) = known.map(|known| fs::canonicalize(known).reading(known)).transpose()? {
            let cause = format!("`..` after a symbolic link makes it look like {}", known.display());
            let clash = || Error::at(spelled, cause).help("include it through a folder given with -I");
            return (known == identity).then_some(()).ok_or_else(clash);
        }
        let first = self.first_places.entry(identity).or_insert_with(|| place.clone());
        file.first_place = (first != place).then(|| first.clone());
        self.files.insert(place.clone(), file);
        Ok(())
    }

    /// Records a file that an include leads to from a file in the folder `beside`.
    fn note(
        &mut self,
        beside: &Location,
        is_system: bool,
        directive: &Directive,
        found: &Found,
    ) -> Result<()> {
        let searched = found.folder.map(|index| &self.folders[index]);
        let (folder, is_system) = searched.map_or((beside, is_system), |it| (&it.location, it.is_system()));
        if !found.ends_search() {
            self.hidden_folders.insert(folder.place.clone());
            return Ok(());
        }
        let name = &directive.path;
        let passed =
            name.match_indices("../").filter_map(|(at, _)| tree_path::join(&folder.place, &name[..at]));
        self.passed_folders.extend(passed);
        let spelled = if directive.is_absolute() { name.clone() } else { folder.spell(name) };
        let location = Location { real: found.path.clone(), place: found.name.clone(), spelled };
        self.insert(File {
            location,
            is_system,
            is_cuda: false,
            found_in: Some(folder.place.clone()),
            first_place: None,
        })
    }
}

impl Reader for &mut Reached<'_> {
    /// The build runs many compiles at once.
    const MOST_WITHOUT_THREADS: usize = usize::MAX;

    fn read(&self, engine: &Engine, file: &load::File) -> Result<Option<(Source, Stamp)>> {
        let (place, known) = (&file.name, self.files.get(&file.name));
        let text = match (self.made.get(place), known.and_then(|known| known.first_place.as_ref())) {
            (Some(text), _) => text.clone().into(),
            // One copy of the text, or `#pragma once` would see two files.
            (None, Some(first)) => format!("#include \"{}\"\n", tree_path::relative(place, first)).into(),
            (None, None) => read_source(&file.input.path)?,
        };
        // The engine knows a CUDA source by its extension.
        let lacks_extension =
            known.is_some_and(|it| it.is_cuda) && !tree_path::has_extension(place, &["cu", "hip"]);
        let name = if lacks_extension { format!("{place}.cu") } else { place.clone() };
        Ok(Some((engine.analyse(&name, text)?, Stamp::default())))
    }

    /// Gives each absolute include a spelling that leads to the translated file.
    fn rewrite(&self, engine: &Engine, file: &load::File, source: Source) -> Result<Source> {
        let mut edits = Vec::new();
        for include in source.includes.iter().filter(|include| include.path.starts_with('/')) {
            let name = tree_path::file_name(&include.path);
            let is_own = |found: &Location| self.is_projects(found);
            let text = match Location::of_file(&include.path)?.filter(is_own) {
                Some(found) => format!("\"{}\"", tree_path::relative(&file.name, &found.place)),
                None if engine.mappings().header(name).is_some() => format!("<{name}>"),
                None => continue,
            };
            edits.push(Edit { range: source.tokens().range(include.token), text: text.into_bytes().into() });
        }
        if edits.is_empty() {
            return Ok(source);
        }
        engine.analyse(source.path(), edit::apply(source.text(), 0..source.text().len(), &edits))
    }

    fn admit(
        &mut self,
        includer: &load::File,
        directive: &Directive,
        found: &mut Found,
        _: bool,
    ) -> Result<Option<Role>> {
        if let Some(file) = self.files.get(&includer.name) {
            self.note(&file.location.parent(), file.is_system, directive, found)?;
        }
        Ok(Some(Role::Source))
    }
}

fn has_computed_include(source: &Source) -> bool {
    let tokens = source.tokens();
    source.directives.iter().any(|directive| {
        directive_name(tokens, directive).starts_with(b"include")
            && tokens.kind(directive.start + 2) == Kind::Word
    })
}

fn has_include_next(source: &Source) -> bool {
    Directive::all_of(source).iter().any(|directive| directive.is_next)
}
