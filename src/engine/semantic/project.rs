//! Links the facts of all files, in time and memory that grow as their number does.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use xxhash_rust::xxh3::xxh3_64;

use super::classes::{Construction, Method};
use super::copies::Summary;
use super::file::{FileFacts, IncludeFact, NamespaceUse, Traits};
use super::functions::Declarations;
use super::helpers::FailingHelper;
use super::include_graph::{IncludeGraph, Towards};
use super::index::{Fact, Index, Name};
use super::pastes::{Paste, Pasting};
use super::standard_names::StandardName;
use super::types::Typed;
use super::units::Units;
use super::wrappers::Wrapper;
use super::{Declared, FileView, Habit};
use crate::engine::options::Options;
use crate::engine::preprocess::Branches;

pub struct ProjectFacts {
    /// Sorted by path.
    pub(super) files: Vec<LinkedFile>,
    pub(super) graph: IncludeGraph,
    pub(super) branches: Branches,
    pub(super) units: Units,
    pub(super) named: NamedFacts,
    pub(super) pasting: Pasting,
    pub(super) overloads_on_handles: bool,
    pub(super) renames: BTreeMap<String, String>,
    pub(super) compat_folders: BTreeMap<String, String>,
}

pub(super) struct LinkedFile {
    pub path: String,
    pub includes: Vec<IncludeFact>,
    pub wanted_headers: BTreeSet<&'static str>,
    pub traits: Traits,
    /// Joined with the traits of all that it includes.
    pub below: Traits,
    /// The traits of every translation unit that it is part of.
    pub around: Traits,
}

/// [`FileView`] says what each holds.
pub(super) struct NamedFacts {
    pub declared: Index<Declared>,
    pub macro_words: Index<Name>,
    pub numbers: Index<i64>,
    pub spellings: Index<Name>,
    pub namespace_uses: Index<NamespaceUse>,
    pub pastes: Index<Paste>,
    pub constructions: Index<Construction>,
    pub methods: Index<Method>,
    pub functions: Index<Declarations>,
    pub standard_names: Index<StandardName>,
    pub members: Index<()>,
    pub typed: Index<Typed>,
    pub type_aliases: Index<(Name, Name)>,
    pub copies: Index<Summary>,
    pub habits: Index<Habit>,
    pub failing_helpers: Index<FailingHelper>,
    pub headers: Index<()>,
    /// `None` in a tree that has no matrix instruction.
    pub wrappers: Option<Index<Wrapper>>,
    /// `None` in a tree that has neither those nor shuffles.
    pub free_words: Option<Index<()>>,
}

impl ProjectFacts {
    pub(crate) fn new(files: Vec<(FileFacts, Vec<Option<usize>>)>, options: &Options) -> Self {
        let (mut files, graph) = IncludeGraph::sorting(files);
        let outlines: Vec<_> = files.iter().map(|file| &*file.outline).collect();
        let branches = Branches::new(&outlines, &graph.targets, options);
        let units = Units::new(
            &graph.includers_through(|file, position, target| branches.follows(file, position, target)),
        );
        let pasting = Pasting::new(&mut files);
        let named = Linker { files: &mut files, branches: &branches, units: &units }.link();

        let own_traits = |(file, targets): (&FileFacts, &Vec<Option<usize>>)| {
            let mut traits = file.traits;
            let outside = file.includes.iter().zip(targets).filter(|(_, target)| target.is_none());
            for library in outside.filter_map(|(include, _)| include.library) {
                traits.libraries.insert(library);
                (traits.has_toolkit, traits.uses_cuda) = (true, true);
            }
            traits
        };
        let overloads_on_handles = files.iter().any(|file| file.traits.overloads_on_handles);
        let below =
            graph.spread(files.iter().zip(&graph.targets).map(own_traits).collect(), Towards::Includers);
        let around = graph.spread(below.clone(), Towards::Included);
        let linked = |((file, below), around): ((FileFacts, _), _)| {
            let FileFacts { path, includes, wanted_headers, traits, .. } = file;
            LinkedFile { path, includes, wanted_headers, traits, below, around }
        };
        let files = files.into_iter().zip(below).zip(around).map(linked).collect();
        Self {
            files,
            graph,
            branches,
            units,
            named,
            pasting,
            overloads_on_handles,
            renames: BTreeMap::new(),
            compat_folders: BTreeMap::new(),
        }
    }

    /// Says that outputs get other paths than their sources, so that includes follow.
    pub fn rename_files(&mut self, renames: BTreeMap<String, String>) {
        self.renames = renames;
    }

    /// Says that the outputs of these sources find the compatibility headers in other folders.
    #[cfg(feature = "cli")]
    pub fn move_compat_headers(&mut self, folders: BTreeMap<String, String>) {
        self.compat_folders = folders;
    }

    /// Whether a file may define further helpers that fail the build of the files which include it.
    pub fn may_have_failing_helpers(&self, path: &str) -> bool {
        self.view(path).is_some_and(|file| {
            let Traits { names_missing_function, has_asm, .. } = file.own_traits();
            let is_first_round = self.named.failing_helpers.is_empty();
            file.is_included()
                && if is_first_round {
                    names_missing_function || has_asm
                } else {
                    !file.failing_helpers().is_empty()
                }
        })
    }

    pub fn set_failing_helpers(&mut self, helpers: &BTreeSet<FailingHelper>) {
        let fact =
            |helper: &FailingHelper| Some((xxh3_64(b""), self.view(&helper.file)?.file, helper.clone()));
        self.named.failing_helpers = Index::new(helpers.iter().filter_map(fact).collect(), &self.units);
    }

    /// `None` for a file that wasn't surveyed.
    pub(crate) fn view(&self, path: &str) -> Option<FileView<'_>> {
        let file = self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(FileView { project: self, file })
    }
}

struct Linker<'a> {
    files: &'a mut [FileFacts],
    branches: &'a Branches,
    units: &'a Units,
}

impl Linker<'_> {
    fn link(mut self) -> NamedFacts {
        // Which declarations count depends on how they are reached, so all are kept.
        let mut declared = Vec::new();
        for (file, facts) in self.files.iter_mut().enumerate() {
            for Fact { name, reach, mut value } in std::mem::take(&mut facts.declared) {
                value.reach = self.branches.settle(file, reach);
                declared.push((name, file, value));
            }
        }
        let macro_words = self.live(|file| &mut file.macros.words);
        NamedFacts {
            declared: Index::new(declared, self.units),
            numbers: self.live(|file| &mut file.macros.numbers),
            spellings: self.live(|file| &mut file.macros.spellings),
            namespace_uses: self.live(|file| &mut file.namespace_uses),
            pastes: self.live(|file| &mut file.pastes),
            constructions: self.live(|file| &mut file.classes.constructions),
            methods: self.live(|file| &mut file.classes.methods),
            functions: self.live(|file| &mut file.functions),
            standard_names: self.live(|file| &mut file.standard_names),
            members: self.live(|file| &mut file.members),
            typed: self.live(|file| &mut file.types.typed),
            type_aliases: self.live(|file| &mut file.types.aliases),
            copies: self.live(|file| &mut file.copies),
            habits: self.live(|file| &mut file.habits),
            failing_helpers: Index::new(Vec::new(), self.units),
            headers: self.live(|file| &mut file.headers),
            free_words: (self
                .files
                .iter()
                .any(|file| file.wrappers.has_instructions || file.traits.uses_warp_functions))
            .then(|| self.live(|file| &mut file.wrappers.free_words)),
            wrappers: self
                .files
                .iter()
                .any(|file| file.wrappers.has_instructions)
                .then(|| self.wrappers(&macro_words)),
            macro_words,
        }
    }

    /// A wrapper is dropped for all its callers if any unit of its file has something else of that name.
    fn wrappers(&mut self, macro_words: &Index<Name>) -> Index<Wrapper> {
        let (others, units) = (self.live(|file| &mut file.wrappers.others), self.units);
        for (file, facts) in self.files.iter_mut().enumerate() {
            let from = units.above(file);
            facts.wrappers.keep_safe(
                |name| !others.find(name, units, from).is_empty(),
                |name| macro_words.find(name, units, from),
            );
        }
        self.live(|file| &mut file.wrappers.found)
    }

    /// Takes one kind of fact from every file, leaving out those that no build compiles.
    fn live<T: Eq + Hash>(&mut self, kind: fn(&mut FileFacts) -> &mut Vec<Fact<T>>) -> Index<T> {
        let mut all = Vec::new();
        for (file, facts) in self.files.iter_mut().enumerate() {
            let is_compiled = |fact: &Fact<T>| {
                let reach = self.branches.settle(file, fact.reach);
                reach.is_live || (reach.is_live_with_nvcc && !reach.is_amd_only)
            };
            all.extend(
                std::mem::take(kind(facts))
                    .into_iter()
                    .filter(is_compiled)
                    .map(|fact| (fact.name, file, fact.value)),
            );
        }
        Index::new(all, self.units)
    }
}
