//! What is known across files: who includes whom, and what the project declares itself.

mod aliases;
mod classes;
mod file;
mod include_graph;
pub mod pastes;
pub mod resolve;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

pub use aliases::Aliases;
use classes::DeviceMethod;
pub use file::{Declared, FileFacts, NamespaceUse, Owner, Traits};
use include_graph::{IncludeGraph, Towards};
use pastes::{Pastes, Patterns};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::options::Options;
use crate::engine::preprocess::{Branches, Port, Reach};
use crate::engine::syntax::Entity;

pub struct ProjectFacts {
    /// Sorted by path.
    files: Vec<FileFacts>,
    graph: IncludeGraph,
    /// For each file, its traits joined with those of all that it includes.
    below: Vec<Traits>,
    /// For each file, the traits of every translation unit that it is part of.
    around: Vec<Traits>,
    /// For each name, the files that declare it and the declaration's index there.
    declared: FxHashMap<Vec<u8>, Vec<(usize, usize)>>,
    /// For each file, whether it declares API functions in place of including the toolkit.
    declares_api: Vec<bool>,
    /// The last word of each `using namespace`.
    used_namespaces: FxHashSet<Vec<u8>>,
    /// The classes whose default constructor does something.
    initializing_classes: FxHashSet<Vec<u8>>,
    /// By the method's name, each with its file.
    device_methods: FxHashMap<Vec<u8>, Vec<(usize, DeviceMethod)>>,
    patterns: Patterns,
    aliases: Aliases,
    branches: Branches,
    /// For each file, those that share a translation unit with it.
    companions: Vec<OnceLock<FxHashSet<usize>>>,
    renames: BTreeMap<String, String>,
    compat_folders: BTreeMap<String, String>,
}

impl ProjectFacts {
    pub(crate) fn new(files: Vec<(FileFacts, Vec<Option<usize>>)>, options: &Options) -> Self {
        let (mut files, graph) = IncludeGraph::sorting(files);
        let (mut initializing_classes, mut device_methods) =
            (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
        for (index, file) in files.iter_mut().enumerate() {
            let classes = std::mem::take(&mut file.classes);
            initializing_classes.extend(classes.initializing);
            for method in classes.device_methods {
                device_methods.entry(method.name.clone()).or_default().push((index, method));
            }
        }
        let outlines: Vec<_> = files.iter().map(|file| &*file.outline).collect();
        let branches = Branches::new(&outlines, &graph.targets, options);
        for (index, file) in files.iter_mut().enumerate() {
            file.declared.iter_mut().for_each(|found| found.reach = branches.settle(index, found.reach));
        }
        let aliases = Aliases::new(files.iter_mut().flat_map(|file| std::mem::take(&mut file.aliases)));
        let all_declared = || files.iter().flat_map(|file| &file.declared);
        let defined: FxHashSet<_> = all_declared()
            .filter(|found| found.entity == Entity::Function)
            .map(|found| &found.name)
            .collect();
        let is_api = |found: &Declared| {
            found.entity == Entity::Prototype
                && found.owner == Owner::Global
                && !defined.contains(&found.name)
        };
        let declares_api: Vec<_> = files.iter().map(|file| file.declared.iter().any(is_api)).collect();
        let own_traits = |((file, targets), &declares_api): ((&FileFacts, &Vec<Option<usize>>), &bool)| {
            let mut traits = Traits { declares_api, ..file.traits };
            for library in file
                .includes
                .iter()
                .zip(targets)
                .filter_map(|(include, target)| include.library.filter(|_| target.is_none()))
            {
                traits.libraries.insert(library);
                (traits.has_toolkit, traits.uses_cuda) = (true, true);
            }
            traits
        };
        let below = graph.spread(
            files.iter().zip(&graph.targets).zip(&declares_api).map(own_traits).collect(),
            Towards::Includers,
        );
        let mut declared: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, file) in files.iter().enumerate() {
            for (position, declaration) in file.declared.iter().enumerate() {
                declared.entry(declaration.name.clone()).or_default().push((index, position));
            }
        }
        let usings = files.iter().flat_map(|file| &file.namespace_uses).filter(|used| used.alias.is_none());
        Self {
            around: graph.spread(below.clone(), Towards::Included),
            declares_api,
            initializing_classes,
            device_methods,
            branches,
            used_namespaces: usings
                .filter_map(|used| used.target.rsplit("::").next())
                .map(Vec::from)
                .collect(),
            patterns: Pastes::link(files.iter().map(|file| &file.pastes)),
            companions: files.iter().map(|_| OnceLock::new()).collect(),
            renames: BTreeMap::new(),
            compat_folders: BTreeMap::new(),
            aliases,
            files,
            graph,
            below,
            declared,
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

    fn index(&self, path: &str) -> Option<usize> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()
    }

    /// `None` for a file that wasn't surveyed.
    pub(crate) fn view(&self, path: &str) -> Option<FileView<'_>> {
        Some(FileView { project: self, file: self.index(path)? })
    }
}

/// The project as one file sees it.
#[derive(Clone, Copy)]
pub struct FileView<'a> {
    project: &'a ProjectFacts,
    file: usize,
}

impl<'a> FileView<'a> {
    pub fn own_traits(self) -> Traits {
        self.project.files[self.file].traits
    }

    /// Of the file and all that it includes.
    pub fn traits_below(self) -> Traits {
        self.project.below[self.file]
    }

    /// Of the translation units that the file is part of.
    pub fn traits_around(self) -> Traits {
        self.project.around[self.file]
    }

    pub fn is_included(self) -> bool {
        !self.project.graph.includers[self.file].is_empty()
    }

    /// The file of the tree that the include at this position means.
    pub fn included(self, position: usize) -> Option<Self> {
        Some(Self { file: (*self.project.graph.targets[self.file].get(position)?)?, ..self })
    }

    pub fn path(self) -> &'a str {
        &self.project.files[self.file].path
    }

    pub fn output_path(self) -> &'a str {
        self.project.renames.get(self.path()).map_or(self.path(), String::as_str)
    }

    pub fn compat_folder(self) -> &'a str {
        self.project.compat_folders.get(self.path()).map_or(crate::engine::compat::FOLDER, String::as_str)
    }

    pub fn declares_api(self) -> bool {
        self.project.declares_api[self.file]
    }

    /// The project's declarations of a name that share a translation unit with the file.
    pub fn declarations(self, name: &[u8]) -> impl Iterator<Item = (&'a Declared, Self)> + use<'a> {
        let project = self.project;
        let all = project.declared.get(name).into_iter().flatten();
        all.filter(move |&&(file, _)| self.shares_unit_with(file))
            .map(move |&(file, position)| (&project.files[file].declared[position], Self { project, file }))
    }

    /// Corrects a reach that the file's own text gave, with what the other files of its units define.
    pub fn settle(self, reach: Reach) -> Reach {
        self.project.branches.settle(self.file, reach)
    }

    pub fn port(self) -> Port {
        self.project.branches.port(self.file)
    }

    /// Whether the file, or one that it includes, has an include with such a path, in any branch.
    pub fn reaches_header(self, is_wanted: impl Fn(&str) -> bool) -> bool {
        let below = self.project.graph.closure([self.file], Towards::Included);
        below
            .into_iter()
            .any(|file| self.project.files[file].includes.iter().any(|include| is_wanted(&include.path)))
    }

    fn shares_unit_with(self, file: usize) -> bool {
        let graph = &self.project.graph;
        let companions = || graph.closure(graph.closure([self.file], Towards::Includers), Towards::Included);
        file == self.file || self.project.companions[self.file].get_or_init(companions).contains(&file)
    }

    pub fn is_initializing_class(self, name: &[u8]) -> bool {
        self.project.initializing_classes.contains(name)
    }

    pub fn has_device_methods(self) -> bool {
        !self.project.device_methods.is_empty()
    }

    /// The methods of this name that are declared for the device, in a translation unit with the file.
    pub fn device_methods(self, name: &[u8]) -> impl Iterator<Item = &'a DeviceMethod> + use<'a> {
        let all = self.project.device_methods.get(name).into_iter().flatten();
        all.filter(move |(file, _)| self.shares_unit_with(*file)).map(|(_, method)| method)
    }

    pub fn declares_anywhere(self, name: &[u8]) -> bool {
        self.project.declared.contains_key(name)
    }

    /// Whether some file has a `using namespace` that ends in this word.
    pub fn is_used_namespace(self, name: &[u8]) -> bool {
        self.project.used_namespaces.contains(name)
    }

    /// The aliases and `using namespace`s of the file, of what it includes and of its includers.
    pub fn namespace_uses(self) -> Vec<&'a NamespaceUse> {
        let graph = &self.project.graph;
        let mut others: Vec<_> = graph.closure([self.file], Towards::Included).into_iter().collect();
        others.extend(graph.neighbours(self.file, Towards::Includers));
        others.sort_by_key(|&file| (file != self.file, file));
        others.into_iter().flat_map(|file| &self.project.files[file].namespace_uses).collect()
    }

    /// The paths in the includes of the file and of all that it includes.
    pub fn include_paths_below(self) -> FxHashSet<&'a str> {
        let files = self.project.graph.closure([self.file], Towards::Included);
        let includes = files.into_iter().flat_map(|file| &self.project.files[file].includes);
        includes.map(|include| include.path.as_str()).collect()
    }

    pub fn aliases(self) -> &'a Aliases {
        &self.project.aliases
    }

    pub fn paste_patterns(self) -> &'a Patterns {
        &self.project.patterns
    }

    /// The compatibility headers of the files that this one includes inside braces.
    pub fn hoisted_headers(self) -> BTreeSet<&'static str> {
        let ProjectFacts { files, graph, .. } = self.project;
        let includes = files[self.file].includes.iter().zip(&graph.targets[self.file]);
        let nested = includes.filter_map(|(include, target)| target.filter(|_| include.is_nested));
        let is_cuda = |&file: &usize| self.project.below[file].uses_cuda;
        graph
            .closure(nested, Towards::Included)
            .into_iter()
            .filter(is_cuda)
            .flat_map(|file| &files[file].wanted_headers)
            .copied()
            .collect()
    }
}
