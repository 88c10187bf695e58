//! What an include most likely means where the build's search folders are unknown: the nearest file of that name.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::resolver::{Author, Directive, Found, Resolver};
use super::{Input, Inputs};
use crate::engine::tree_path::{file_name, folder, shared_depth};

/// In angle brackets these mean the C library's, whatever files of such a name the tree has.
const C_HEADERS: &str = "assert.h complex.h ctype.h endian.h errno.h float.h limits.h locale.h malloc.h math.h \
                         memory.h semaphore.h signal.h string.h threads.h time.h";

/// Files by the last part of their names. Each list is sorted by name.
struct ByName<'a>(FxHashMap<&'a str, Vec<&'a Input>>);

impl<'a> ByName<'a> {
    fn new(files: &'a [Input]) -> Self {
        let mut lists = FxHashMap::<_, Vec<_>>::default();
        for input in files {
            lists.entry(file_name(input.name.as_str())).or_default().push(input);
        }
        lists.values_mut().for_each(|list| list.sort_by_key(|input| &input.name));
        Self(lists)
    }

    /// The closest file whose name ends in the include's path, and the folder that `-I` must then name.
    fn nearest(&self, from: &str, include: &str) -> Option<(&'a Input, &'a str)> {
        /// In a sorted list, the closest files are among this many on either side.
        const NEIGHBOURS: usize = 64;
        let list = self.0.get(file_name(include))?;
        let middle = list.partition_point(|input| input.name.as_str() < from);
        let near = &list[middle.saturating_sub(NEIGHBOURS)..list.len().min(middle + NEIGHBOURS)];
        let tail = include.trim_start_matches("../").trim_start_matches("./");
        let with_folder = |&input: &&'a Input| {
            let head = input.name.as_str().strip_suffix(tail).filter(|_| input.name.as_str() != from)?;
            (head.is_empty() || head.ends_with('/')).then(|| (input, head.trim_end_matches('/')))
        };
        near.iter().filter_map(with_folder).max_by_key(|&(input, folder)| {
            (shared_depth(input.name.as_str(), from), Reverse((folder.len(), &input.name)))
        })
    }
}

pub struct Guesser<'a> {
    listed: ByName<'a>,
    spare: ByName<'a>,
    /// The folders that guesses have led into.
    searched: FxHashSet<&'a str>,
    /// The same, each with the folder of a file whose guess that was.
    searched_from: FxHashSet<(&'a str, String)>,
}

impl<'a> Guesser<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        Self {
            listed: ByName::new(&inputs.files),
            spare: ByName::new(&inputs.spare),
            searched: FxHashSet::default(),
            searched_from: FxHashSet::default(),
        }
    }

    /// For an include that is named like no library's header.
    pub fn guess(&mut self, from: &str, directive: &Directive) -> Option<Found> {
        if is_standard(directive) {
            return None;
        }
        let spare = || self.spare.nearest(from, &directive.path).filter(|_| directive.is_quoted);
        let (input, holder) = self.listed.nearest(from, &directive.path).or_else(spare)?;
        self.searched.insert(holder);
        self.searched_from.insert((holder, folder(from).to_owned()));
        Some(found(input))
    }

    /// A wrong guess here would turn a library's translation off. So the header is the project's only in a folder
    /// that the includer's own part of the build seems to search. Call it after all other guesses.
    pub fn guess_librarys(
        &self,
        from: &str,
        directive: &Directive,
        resolver: &Resolver<'_>,
    ) -> Option<Found> {
        if !directive.is_quoted || directive.path.contains('/') {
            return None;
        }
        let (input, holder) = self.listed.nearest(from, &directive.path)?;
        let is_shared = self.searched.contains(holder) || file_name(holder) == "include";
        let is_near = folder(holder).is_empty() || from.starts_with(&format!("{}/", folder(holder)));
        let is_searched =
            (is_shared && is_near) || self.searched_from.contains(&(holder, folder(from).to_owned()));
        let is_own = || resolver.author(&directive.path, &input.path) == Author::Project;
        (is_searched && !resolver.imitates_toolkit(holder) && is_own()).then(|| found(input))
    }

    /// Every input that has the include's file name, since the build may mean any of them.
    pub fn all_named(&self, directive: &Directive) -> &[&'a Input] {
        let list = self.listed.0.get(file_name(&directive.path)).filter(|_| !is_standard(directive));
        list.map_or(&[], Vec::as_slice)
    }
}

/// A built program or a note may be called `random` or `version` too.
fn is_standard(Directive { path, is_quoted, .. }: &Directive) -> bool {
    !is_quoted && (!path.contains(['.', '/']) || C_HEADERS.split(' ').any(|header| header == path))
}

fn found(input: &Input) -> Found {
    Found { name: input.name.to_string(), path: input.path.clone(), folder: None, author: Author::Project }
}
