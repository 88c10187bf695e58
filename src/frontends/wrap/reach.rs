//! Finds the project's files that one compile can reach, in every `#if` branch.
//!
//! Each file gets a *place*: its path in a mirror of the file system that has no symbolic links.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::engine::edit::{self, Edit};
use crate::engine::lex::Kind;
use crate::engine::preprocess::{Include, directive_name};
use crate::engine::{Engine, Source, tree_path};
use crate::error::{Error, Result};
use crate::fs::{Attempt, read_source};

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
        Ok(Self::of_folder(&spelled[..spelled.len() - name.len()])?.file(name))
    }

    /// The file that an include means, if it is in this folder.
    pub fn file(&self, include: &str) -> Option<Self> {
        let real = Some(self.real.join(include)).filter(|real| real.is_file())?;
        let joint = if self.spelled.is_empty() || self.spelled.ends_with('/') { "" } else { "/" };
        let spelled = format!("{}{joint}{include}", self.spelled);
        Some(Self { real, place: tree_path::join(&self.place, include)?, spelled })
    }

    pub fn parent(&self) -> Self {
        Self {
            real: self.real.parent().unwrap_or(&self.real).to_owned(),
            place: tree_path::folder(&self.place).into(),
            spelled: self.spelled[..self.spelled.len() - tree_path::file_name(&self.spelled).len()].into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    Project,
    /// ROCm's or the system's: searched, and never translated.
    Installed,
    /// NVIDIA's, which must not be searched: its Thrust would hide ROCm's.
    Toolkit,
}

impl Provider {
    pub fn of(folder: &Path) -> Self {
        let is_toolkit = |folder: &Path| folder.join("crt/host_config.h").is_file();
        let is_rocm = |folder: &Path| folder.join("hip/hip_runtime_api.h").is_file();
        let near = || folder.ancestors().take(2);
        if folder.starts_with("/usr/include") || folder.starts_with("/usr/lib/gcc") || near().any(is_rocm) {
            Self::Installed
        } else if near().any(is_toolkit) {
            Self::Toolkit
        } else {
            Self::Project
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

pub struct File {
    pub location: Location,
    pub source: Source,
    pub is_system: bool,
}

pub struct Reached<'a> {
    engine: &'a Engine,
    /// In the order of the search.
    pub folders: &'a [SearchFolder],
    /// By place.
    pub files: BTreeMap<String, File>,
    /// The places of folders that an include passes through, as in `a/../b.h`.
    pub passed_folders: BTreeSet<String>,
    /// The places of folders that the compiler must see only in the mirror.
    pub hidden_folders: BTreeSet<String>,
    /// The folders of files with an `#include MACRO`.
    pub computing_folders: Vec<Location>,
    /// For each place, the file that it stands for.
    identities: FxHashMap<String, PathBuf>,
    /// For each file, the first of its places.
    first_places: FxHashMap<PathBuf, String>,
    waiting: Vec<Waiting>,
}

struct Waiting {
    location: Location,
    is_system: bool,
    is_cuda: bool,
    /// The search folder that it was found in.
    found_in: Option<String>,
}

impl<'a> Reached<'a> {
    pub fn new(engine: &'a Engine, folders: &'a [SearchFolder]) -> Self {
        Self {
            engine,
            folders,
            files: BTreeMap::new(),
            passed_folders: BTreeSet::new(),
            hidden_folders: BTreeSet::new(),
            computing_folders: Vec::new(),
            identities: FxHashMap::default(),
            first_places: FxHashMap::default(),
            waiting: Vec::new(),
        }
    }

    /// Adds a file and all that it includes. `is_cuda` says that nvcc would compile it as CUDA.
    pub fn add(&mut self, location: Location, is_cuda: bool) -> Result<()> {
        self.waiting.push(Waiting { location, is_system: false, is_cuda, found_in: None });
        self.read_waiting()
    }

    /// Adds what `#include "name"` means in a file of `folder`, and returns its place.
    pub fn add_included(&mut self, folder: &Location, name: &str) -> Result<Option<String>> {
        let place = self.search(Some(folder), name, false, false);
        self.read_waiting().map(|()| place)
    }

    fn read_waiting(&mut self) -> Result<()> {
        while let Some(next) = self.waiting.pop() {
            let Location { real, place, spelled } = &next.location;
            let identity = fs::canonicalize(real).reading(Path::new(spelled))?;
            match self.identities.insert(place.clone(), identity.clone()) {
                None => {}
                Some(known) if known == identity => continue,
                Some(known) => {
                    let cause = format!("`..` after a symbolic link makes it look like {}", known.display());
                    return Err(Error::at(spelled, cause).help("include it through a folder given with -I"));
                }
            }
            let first = self.first_places.entry(identity).or_insert_with(|| place.clone());
            let source = if first == place {
                self.read(&next)?
            } else {
                // One copy of the text, or `#pragma once` would see two files.
                let text = format!("#include \"{}\"\n", tree_path::relative(place, first));
                self.engine.analyse(place, text.into())?
            };
            self.files
                .insert(place.clone(), File { source, is_system: next.is_system, location: next.location });
        }
        Ok(())
    }

    fn read(&mut self, file: &Waiting) -> Result<Source> {
        let Location { real, place, .. } = &file.location;
        // The engine knows a CUDA source by its extension.
        let lacks_extension = file.is_cuda && !tree_path::has_extension(place, &["cu", "hip"]);
        let name = if lacks_extension { format!("{place}.cu") } else { place.clone() };
        let source = self.engine.analyse(&name, read_source(real)?)?;
        let (tokens, folder, start) = (source.tokens(), file.location.parent(), self.waiting.len());
        let mut edits = Vec::new();
        for include in &source.includes {
            let keyword = tokens.word_before(include.token - usize::from(include.is_probe));
            let is_next = keyword.ends_with(b"include_next");
            if is_next {
                // It would find its own original.
                self.hidden_folders.extend(file.found_in.clone());
            }
            if include.path.starts_with('/') {
                let text = self.follow_absolute(include, place)?;
                edits.extend(
                    text.map(|text| Edit {
                        range: tokens.range(include.token),
                        text: text.into_bytes().into(),
                    }),
                );
            } else {
                self.search(include.is_quoted.then_some(&folder), &include.path, is_next, file.is_system);
            }
        }
        // The first include is read first, so a file is known by its first spelling.
        self.waiting[start..].reverse();
        let is_computed = |directive| {
            directive_name(tokens, directive).starts_with(b"include")
                && tokens.kind(directive.start + 2) == Kind::Word
        };
        if source.directives.iter().any(is_computed) {
            self.computing_folders.push(folder);
        }
        if edits.is_empty() {
            return Ok(source);
        }
        self.engine.analyse(&name, edit::apply(source.text(), 0..source.text().len(), &edits))
    }

    /// Returns a spelling that leads to the translated file.
    fn follow_absolute(&mut self, include: &Include, from: &str) -> Result<Option<String>> {
        let found = Location::of_file(&include.path)?;
        let owner = found.as_ref().map(|file| Provider::of(&file.parent().real));
        let Some(location) = found.filter(|_| owner == Some(Provider::Project)) else {
            let name = tree_path::file_name(&include.path);
            return Ok(self.engine.mappings().header(name).map(|_| format!("<{name}>")));
        };
        let spelling = format!("\"{}\"", tree_path::relative(from, &location.place));
        self.waiting.push(Waiting { location, is_system: false, is_cuda: false, found_in: None });
        Ok(Some(spelling))
    }

    /// Queues the file that an include means, or with `takes_all` every file that it could mean.
    fn search(
        &mut self,
        beside: Option<&Location>,
        name: &str,
        takes_all: bool,
        is_system: bool,
    ) -> Option<String> {
        let searched = self.folders.iter().filter(|folder| folder.rank > 0 || beside.is_some());
        let searched = searched.filter(|folder| folder.owner != Provider::Toolkit);
        let beside = beside.map(|folder| (folder, Provider::Project, is_system));
        for (folder, owner, is_system) in beside
            .into_iter()
            .chain(searched.map(|folder| (&folder.location, folder.owner, folder.is_system())))
        {
            let Some(location) = folder.file(name) else { continue };
            if owner == Provider::Project && self.is_nvidias(name, &location.real) {
                self.hidden_folders.insert(folder.place.clone());
            } else if owner == Provider::Project {
                let passed = name
                    .match_indices("../")
                    .filter_map(|(at, _)| tree_path::join(&folder.place, &name[..at]));
                self.passed_folders.extend(passed);
                let place = location.place.clone();
                self.waiting.push(Waiting {
                    location,
                    is_system,
                    is_cuda: false,
                    found_in: Some(folder.place.clone()),
                });
                if !takes_all {
                    return Some(place);
                }
            } else if !takes_all {
                break;
            }
        }
        None
    }

    /// Whether this is a copy of a library's header, such as `cudnn.h` or a vendored CUB, that has a ROCm twin.
    fn is_nvidias(&self, name: &str, path: &Path) -> bool {
        const NOTICE_BYTES: usize = 2048;
        self.engine.mappings().header(name).is_some_and(|entry| entry.target().is_some())
            && read_source(path)
                .is_ok_and(|text| memmem::find(&text[..text.len().min(NOTICE_BYTES)], b"NVIDIA").is_some())
    }
}
