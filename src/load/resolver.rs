//! Which file an include means. Every front end asks here.
//!
//! The search is the compiler's: beside the includer if the name is quoted, then through the search folders.
//! The list of inputs answers where it can, and the disk otherwise.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::Inputs;
use super::search::{Provider, Search, full_name};
use crate::engine::mapping::Mappings;
use crate::engine::{Source, compat, tree_path};

/// An `#include`, or the operand of `__has_include`, in any branch.
#[derive(Clone, Debug)]
pub struct Directive {
    pub path: String,
    pub is_quoted: bool,
    /// It is an `#include_next`, whose meaning depends on how its file was found.
    pub is_next: bool,
}

impl Directive {
    /// In the order of the source's includes.
    pub fn all_of(source: &Source) -> Vec<Self> {
        let tokens = source.tokens();
        let directives = source.includes.iter().map(|include| Self {
            path: include.path.clone(),
            is_quoted: include.is_quoted,
            is_next: tokens
                .word_before(include.token - usize::from(include.is_probe))
                .ends_with(b"include_next"),
        });
        directives.collect()
    }

    pub fn is_absolute(&self) -> bool {
        self.path.starts_with('/')
    }
}

/// A file that an include leads to.
#[derive(Clone, Debug)]
pub struct Found {
    /// From the root of the search.
    pub name: String,
    pub path: PathBuf,
    /// The index of the search folder that holds it. `None` if it was found in another way.
    pub folder: Option<usize>,
    pub author: Author,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Project,
    /// It is a copy of a header such as `cudnn.h`, and ROCm's takes its place. The search goes on past it.
    NvidiaReplaced,
    /// It is a copy of a header that ROCm has nothing for, such as CUTLASS's.
    NvidiaOnly,
}

/// What a run's includes depend on besides its inputs.
#[derive(Debug, Default)]
pub struct Trail {
    /// The file and folder names in the paths that were looked for, and that no input has.
    pub sought: BTreeSet<String>,
    /// Some answer came from a file that is no input.
    pub left_the_inputs: bool,
}

pub struct Resolver<'a> {
    search: &'a Search,
    mappings: &'a Mappings,
    inputs: &'a Inputs,
    /// The inputs' indices, by name.
    listed: FxHashMap<String, usize>,
    /// What the search folders hold for an include, by its path and whether that is quoted.
    searched: FxHashMap<(String, bool), Vec<Found>>,
    pub trail: Trail,
}

impl<'a> Resolver<'a> {
    pub fn new(search: &'a Search, mappings: &'a Mappings, inputs: &'a Inputs) -> Self {
        let listed = inputs.files.iter().map(|input| input.name.to_string()).zip(0..).collect();
        Self { search, mappings, inputs, listed, searched: FxHashMap::default(), trail: Trail::default() }
    }

    /// The files that the search meets, in order, up to the one that the include means.
    /// For an `#include_next`, all that it could mean. The includer lies in `folder`, whose name is `name`.
    pub fn find(&mut self, name: &str, folder: &Path, directive: &Directive) -> Vec<Found> {
        if directive.path.contains(compat::FOLDER) {
            return Vec::new();
        }
        if directive.is_absolute() {
            return Vec::from_iter(self.absolute(Path::new(&directive.path)));
        }
        let beside = directive.is_quoted.then(|| self.within(name, folder, &directive.path, true)).flatten();
        let mut found = Vec::from_iter(beside);
        if directive.is_next {
            found.extend(self.in_search_folders(directive));
        } else if !self.search.folders.is_empty() && !found.iter().any(Found::ends_search) {
            let key = (directive.path.clone(), directive.is_quoted);
            if !self.searched.contains_key(&key) {
                let held = self.in_search_folders(directive);
                self.searched.insert(key.clone(), held);
            }
            found.extend_from_slice(&self.searched[&key]);
        }
        if found.is_empty() {
            self.note_sought(&directive.path);
        }
        found
    }

    fn in_search_folders(&mut self, directive: &Directive) -> Vec<Found> {
        let mut all = Vec::new();
        for (index, folder) in self.search.folders.iter().enumerate() {
            if folder.is_for_quotes_only && !directive.is_quoted {
                continue;
            }
            let found = self.within(
                &folder.name,
                &folder.path,
                &directive.path,
                folder.provider == Provider::Project,
            );
            let is_settled = match &found {
                Some(found) => found.ends_search(),
                None => folder.provider == Provider::Installed && folder.path.join(&directive.path).is_file(),
            };
            all.extend(found.map(|found| Found { folder: Some(index), ..found }));
            if is_settled && !directive.is_next {
                break;
            }
        }
        all
    }

    fn within(&mut self, folder_name: &str, folder: &Path, include: &str, asks_disk: bool) -> Option<Found> {
        let name = self.search.name(folder_name, include)?;
        let path = match self.listed.get(&name) {
            Some(&index) => self.inputs.files[index].path.clone(),
            None if !asks_disk => return None,
            None if self.inputs.would_list(&name) => {
                self.note_sought(&name);
                return None;
            }
            None => {
                self.trail.left_the_inputs = true;
                Some(folder.join(include.replace('\\', "/"))).filter(|path| path.is_file())?
            }
        };
        Some(Found { author: self.author(include, &path), name, path, folder: None })
    }

    fn absolute(&mut self, path: &Path) -> Option<Found> {
        self.trail.left_the_inputs = true;
        let folder = fs::canonicalize(path.parent()?).ok()?;
        if matches!(Provider::of(&folder), Provider::Installed | Provider::Toolkit) {
            return None;
        }
        let folder_name = self.search.name_from_root(&full_name(&folder).ok()?);
        self.within(&folder_name, &folder, path.file_name()?.to_str()?, true)
    }

    fn note_sought(&mut self, path: &str) {
        for part in path.split('/') {
            if !self.trail.sought.contains(part) {
                self.trail.sought.insert(part.to_owned());
            }
        }
    }

    /// A file is a copy of a library's header if it has that header's name and opens with NVIDIA's notice.
    pub(super) fn author(&self, include: &str, path: &Path) -> Author {
        const NOTICE_BYTES: u64 = 2048;
        let Some(entry) = self.mappings.header(include) else { return Author::Project };
        let mut notice = Vec::new();
        let _ = File::open(path).and_then(|file| file.take(NOTICE_BYTES).read_to_end(&mut notice));
        // A project's own `cuda.h` may well speak of NVIDIA, but no project has its own `thrust/version.h`.
        let is_claimed =
            include.contains('/') || memmem::find(&notice.to_ascii_lowercase(), b"copyright").is_some();
        match (is_claimed && memmem::find(&notice, b"NVIDIA").is_some(), entry.target()) {
            (false, _) => Author::Project,
            (true, Some(_)) => Author::NvidiaReplaced,
            (true, None) => Author::NvidiaOnly,
        }
    }

    pub(super) fn is_librarys(&self, include: &str) -> bool {
        self.mappings.header(include).is_some()
    }

    /// Whether a folder imitates the toolkit, as the mocks of a test do. nvcc can't compile with it on the path.
    pub(super) fn imitates_toolkit(&self, folder: &str) -> bool {
        ["cuda_runtime.h", "cuda_runtime_api.h"]
            .iter()
            .any(|header| tree_path::join(folder, header).is_some_and(|name| self.listed.contains_key(&name)))
    }
}

impl Found {
    pub fn ends_search(&self) -> bool {
        self.author != Author::NvidiaReplaced
    }
}
