//! The project as one file sees it: only the facts of the translation units that it is part of.

use std::collections::BTreeSet;
use std::hash::Hash;

use super::classes::{Construction, Method};
use super::copies::Summary;
use super::functions::Declarations;
use super::helpers::FailingHelper;
use super::include_graph::Towards;
use super::index::Index;
use super::pastes::Paste;
use super::project::{LinkedFile, NamedFacts};
use super::standard_names::StandardName;
use super::types::Typed;
use super::wrappers::Wrapper;
use super::{Declared, Habit, NamespaceUse, ProjectFacts, Traits};
use crate::engine::preprocess::{Port, Reach};

#[derive(Clone, Copy)]
pub struct FileView<'a> {
    pub(super) project: &'a ProjectFacts,
    pub(super) file: usize,
}

impl<'a> FileView<'a> {
    fn own(self) -> &'a LinkedFile {
        &self.project.files[self.file]
    }

    pub fn own_traits(self) -> Traits {
        self.own().traits
    }

    /// Of the file and all that it includes.
    pub fn traits_below(self) -> Traits {
        self.own().below
    }

    /// Of the translation units that the file is part of.
    pub fn traits_around(self) -> Traits {
        self.own().around
    }

    pub fn is_included(self) -> bool {
        !self.project.graph.includers[self.file].is_empty()
    }

    /// The file of the tree that the include at this position means.
    pub fn included(self, position: usize) -> Option<Self> {
        Some(Self { file: (*self.project.graph.targets[self.file].get(position)?)?, ..self })
    }

    pub fn path(self) -> &'a str {
        &self.own().path
    }

    pub fn output_path(self) -> &'a str {
        self.project.renames.get(self.path()).map_or(self.path(), String::as_str)
    }

    pub fn compat_folder(self) -> &'a str {
        self.project.compat_folders.get(self.path()).map_or(crate::engine::compat::FOLDER, String::as_str)
    }

    /// Corrects a reach that the file's own text gave, with what the other files of its units define.
    pub fn settle(self, reach: Reach) -> Reach {
        self.project.branches.settle(self.file, reach)
    }

    pub fn port(self) -> Port {
        self.project.branches.port(self.file)
    }

    /// The compatibility headers of the files that this one includes inside braces.
    pub fn hoisted_headers(self) -> BTreeSet<&'static str> {
        let ProjectFacts { files, graph, .. } = self.project;
        let includes = self.own().includes.iter().zip(&graph.targets[self.file]);
        let nested = includes.filter_map(|(include, target)| target.filter(|_| include.is_nested));
        let reached = graph.closure(nested, Towards::Included).into_iter().map(|file| &files[file]);
        reached.filter(|file| file.below.uses_cuda).flat_map(|file| &file.wanted_headers).copied().collect()
    }

    /// Whether the file, or one that it includes, has an include with this path.
    pub fn reaches_header(self, path: &str) -> bool {
        let ProjectFacts { named, units, .. } = self.project;
        !named.headers.find(path.as_bytes(), units, &[units.own(self.file)]).is_empty()
    }

    fn find<T: Eq + Hash>(self, kind: fn(&NamedFacts) -> &Index<T>, name: &[u8]) -> Vec<&'a T> {
        let ProjectFacts { named, units, .. } = self.project;
        kind(named).find(name, units, units.above(self.file))
    }

    /// The project's declarations of a name that the mapping tables know.
    pub fn declarations(self, name: &[u8]) -> Vec<&'a Declared> {
        self.find(|named| &named.declared, name)
    }

    /// The words in the definitions of a macro that is no more than words.
    pub fn macro_words(self, name: &[u8]) -> Vec<&'a [u8]> {
        self.find(|named| &named.macro_words, name).into_iter().map(|word| &**word).collect()
    }

    /// The number that every definition of a macro gives it.
    pub fn number(self, name: &[u8]) -> Option<i64> {
        let numbers = self.find(|named| &named.numbers, name);
        let is_fixed =
            numbers.iter().all(|number| *number == numbers[0]) && self.macro_words(name).is_empty();
        numbers.first().map(|&&number| number).filter(|_| is_fixed)
    }

    pub fn macros_for_shared(self) -> Vec<&'a [u8]> {
        self.find(|named| &named.spellings, b"__shared__").into_iter().map(|name| &**name).collect()
    }

    pub fn pass_macros(self, kind: super::PassMacro) -> Vec<&'a [u8]> {
        self.find(|named| &named.spellings, kind.key()).into_iter().map(|name| &**name).collect()
    }

    /// Each is taken to hold in the whole of its units, whatever block it is in.
    pub fn namespace_uses(self) -> Vec<&'a NamespaceUse> {
        self.find(|named| &named.namespace_uses, b"")
    }

    /// Whether the tree has any macro of this name that may build names with `##`.
    pub fn may_paste(self, name: &[u8]) -> bool {
        self.project.pasting.holds(name)
    }

    pub fn has_pastes(self) -> bool {
        !self.project.named.pastes.is_empty()
    }

    pub(super) fn pastes(self, name: &[u8]) -> Vec<&'a Paste> {
        self.find(|named| &named.pastes, name)
    }

    pub(super) fn constructions(self, class: &[u8]) -> Vec<&'a Construction> {
        self.find(|named| &named.constructions, class)
    }

    pub fn has_methods(self) -> bool {
        !self.project.named.methods.is_empty()
    }

    /// The methods of this name that may be declared for the device and defined elsewhere, with their overloads.
    pub(super) fn methods(self, name: &[u8]) -> Vec<&'a Method> {
        self.find(|named| &named.methods, name)
    }

    /// What the declarations and the callers of the functions with this name say of their side.
    pub fn functions(self, name: &[u8]) -> Vec<&'a Declarations> {
        self.find(|named| &named.functions, name)
    }

    pub fn standard_names(self, name: &[u8]) -> Vec<&'a StandardName> {
        self.find(|named| &named.standard_names, name)
    }

    /// This holds for the whole tree, since a handle's type is part of the symbols that its units share.
    pub fn overloads_on_handles(self) -> bool {
        self.project.overloads_on_handles
    }

    /// Whether a class of the project's has a member `major` or `minor`, as the device's properties do.
    pub fn has_own_member(self, name: &[u8]) -> bool {
        !self.find(|named| &named.members, name).is_empty()
    }

    pub(super) fn typed(self, name: &[u8]) -> Vec<&'a Typed> {
        self.find(|named| &named.typed, name)
    }

    /// The project's other names for the libraries' types, each with the type.
    pub fn type_aliases(self) -> Vec<(&'a [u8], &'a [u8])> {
        self.find(|named| &named.type_aliases, b"")
            .into_iter()
            .map(|(alias, target)| (&**alias, &**target))
            .collect()
    }

    pub fn failing_helpers(self) -> Vec<&'a FailingHelper> {
        self.find(|named| &named.failing_helpers, b"")
    }

    /// Whether any file of the tree has an `mma` or an `ldmatrix`.
    pub fn has_matrix_instructions(self) -> bool {
        self.project.named.wrappers.is_some()
    }

    pub fn matrix_wrappers(self) -> Vec<&'a Wrapper> {
        let ProjectFacts { named, units, .. } = self.project;
        named.wrappers.iter().flat_map(|facts| facts.find(b"", units, units.above(self.file))).collect()
    }

    /// Whether a macro may name a variable so. This is known only in a tree with matrix instructions or shuffles.
    pub fn is_free_in_macro(self, name: &[u8]) -> bool {
        let ProjectFacts { named, units, .. } = self.project;
        named
            .free_words
            .as_ref()
            .is_none_or(|facts| !facts.find(name, units, units.above(self.file)).is_empty())
    }

    /// What the headers' functions and macros of this name do to asynchronous copies.
    pub(super) fn copies(self, name: &[u8]) -> Vec<&'a Summary> {
        self.find(|named| &named.copies, name)
    }

    pub fn has_habit(self, function: &[u8], habit: Habit) -> bool {
        self.find(|named| &named.habits, function).contains(&&habit)
    }
}
