//! Which file of the tree each include means, with no build system to ask.

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{FileFacts, IncludeFact};
use crate::engine::options::Options;
use crate::engine::tree_path;

/// In angle brackets these mean the C library's, whatever files of such a name the tree has.
const C_HEADERS: [&str; 16] = [
    "assert.h",
    "complex.h",
    "ctype.h",
    "endian.h",
    "errno.h",
    "float.h",
    "limits.h",
    "locale.h",
    "malloc.h",
    "math.h",
    "memory.h",
    "semaphore.h",
    "signal.h",
    "string.h",
    "threads.h",
    "time.h",
];

pub struct IncludeGraph {
    /// For each file, the target of each of its includes.
    pub targets: Vec<Vec<Option<usize>>>,
    /// For each file, those that include it.
    pub includers: Vec<Vec<usize>>,
}

/// Which way to follow includes.
#[derive(Clone, Copy)]
pub enum Towards {
    Included,
    Includers,
}

struct Resolver<'a> {
    files: &'a [FileFacts],
    options: &'a Options,
    /// Each list is sorted by path.
    by_name: FxHashMap<&'a str, Vec<usize>>,
}

impl IncludeGraph {
    /// The files must be sorted by path.
    pub fn new(files: &[FileFacts], options: &Options) -> Self {
        let mut resolver = Resolver { files, options, by_name: FxHashMap::default() };
        for (index, file) in files.iter().enumerate() {
            resolver.by_name.entry(tree_path::file_name(&file.path)).or_default().push(index);
        }
        let mut search_folders = FxHashSet::default();
        let mut targets: Vec<Vec<_>> = Vec::new();
        for (index, file) in files.iter().enumerate() {
            let resolve = |include: &IncludeFact| {
                resolver.certain(file, include).or_else(|| {
                    let (found, folder) =
                        resolver.nearest(index, include).filter(|_| include.library.is_none())?;
                    search_folders.insert(folder);
                    Some(found)
                })
            };
            targets.push(file.includes.iter().map(resolve).collect());
        }
        let mut includers = vec![Vec::new(); files.len()];
        for (index, file) in files.iter().enumerate() {
            for (include, target) in file.includes.iter().zip(&mut targets[index]) {
                // A header named like the toolkit's is the project's only in a folder that the build searches.
                if target.is_none()
                    && include.library.is_some()
                    && include.is_quoted
                    && !include.path.contains('/')
                {
                    let is_searched = |folder: &str| {
                        search_folders.contains(folder) || tree_path::file_name(folder) == "include"
                    };
                    *target = resolver
                        .nearest(index, include)
                        .filter(|(_, folder)| is_searched(folder))
                        .map(|(found, _)| found);
                }
                if let Some(target) = *target {
                    includers[target].push(index);
                }
            }
        }
        Self { targets, includers }
    }

    pub fn neighbours(&self, file: usize, towards: Towards) -> impl Iterator<Item = usize> {
        let (included, includers) = match towards {
            Towards::Included => (&self.targets[file][..], &[][..]),
            Towards::Includers => (&[][..], &self.includers[file][..]),
        };
        included.iter().flatten().chain(includers).copied()
    }

    /// These files and all that can be reached from them.
    pub fn closure(&self, from: impl IntoIterator<Item = usize>, towards: Towards) -> FxHashSet<usize> {
        let mut waiting: Vec<usize> = from.into_iter().collect();
        let mut found: FxHashSet<usize> = waiting.iter().copied().collect();
        while let Some(file) = waiting.pop() {
            waiting.extend(self.neighbours(file, towards).filter(|&next| found.insert(next)));
        }
        found
    }

    /// Joins each file's value into its neighbours' until nothing changes.
    pub fn spread<T: Copy + PartialEq + std::ops::BitOr<Output = T>>(
        &self,
        mut values: Vec<T>,
        towards: Towards,
    ) -> Vec<T> {
        let mut waiting: Vec<usize> = (0..values.len()).collect();
        while let Some(file) = waiting.pop() {
            for next in self.neighbours(file, towards) {
                let joined = values[next] | values[file];
                if std::mem::replace(&mut values[next], joined) != joined {
                    waiting.push(next);
                }
            }
        }
        values
    }
}

impl<'a> Resolver<'a> {
    /// The file beside the includer, or in a folder that the user named.
    fn certain(&self, from: &FileFacts, include: &IncludeFact) -> Option<usize> {
        self.by_name.get(include.path.rsplit(['/', '\\']).next()?)?;
        let beside = include.is_quoted.then(|| tree_path::folder(&from.path));
        beside.into_iter().chain(self.options.include_dirs.iter().map(String::as_str)).find_map(|folder| {
            let path = tree_path::join(folder, &include.path)?;
            self.files.binary_search_by(|file| file.path.cmp(&path)).ok()
        })
    }

    /// The closest file whose path ends in the include's, and the folder that `-I` must then name.
    fn nearest(&self, from: usize, include: &IncludeFact) -> Option<(usize, &'a str)> {
        /// Files are sorted by path, so the closest namesakes are among this many on either side.
        const NEIGHBOURS: usize = 64;
        if !self.options.guesses_includes
            || (!include.is_quoted && C_HEADERS.contains(&include.path.as_str()))
        {
            return None;
        }
        let namesakes = self.by_name.get(tree_path::file_name(&include.path))?;
        let middle = namesakes.partition_point(|&file| file < from);
        let near = &namesakes[middle.saturating_sub(NEIGHBOURS)..namesakes.len().min(middle + NEIGHBOURS)];
        let tail = include.path.trim_start_matches("../").trim_start_matches("./");
        let with_folder = |&file: &usize| {
            let head = self.files[file].path.strip_suffix(tail).filter(|_| file != from)?;
            (head.is_empty() || head.ends_with('/')).then(|| (file, head.trim_end_matches('/')))
        };
        let closeness = |&(file, folder): &(usize, &str)| {
            (
                tree_path::shared_depth(&self.files[file].path, &self.files[from].path),
                std::cmp::Reverse((folder.len(), file)),
            )
        };
        near.iter().filter_map(with_folder).max_by_key(closeness)
    }
}
