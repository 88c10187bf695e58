//! Facts by name, each of which holds only in the translation units that reach its file.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::units::{Units, merged, overlap};
use crate::engine::preprocess::Reach;
use crate::engine::source::Source;

/// So few facts under one name are tried one by one.
const FEW: usize = 4;

pub type Name = Box<[u8]>;

/// Something that a file says of a name.
#[derive(PartialEq)]
pub struct Fact<T> {
    /// The name's hash.
    pub name: u64,
    pub reach: Reach,
    pub value: T,
}

impl<T> Fact<T> {
    /// A fact about the word at a token.
    pub fn at(source: &Source, token: usize, value: T) -> Self {
        Self::named(source, token, source.tokens().word(token), value)
    }

    /// A fact that the code at a token gives about another name.
    pub fn named(source: &Source, token: usize, name: &[u8], value: T) -> Self {
        Self { name: xxh3_64(name), reach: source.conditions.reach(token), value }
    }
}

pub struct Index<T> {
    /// Each with the hash of its name and its file, and sorted by those.
    facts: Vec<(u64, usize, T)>,
    /// For the names that have more than a few.
    searches: FxHashMap<u64, Box<[Run]>>,
}

/// Numbers of files that reach a fact. Sorted by their starts, runs form a search tree around each middle one.
struct Run {
    numbers: Range<u32>,
    /// The first of the facts that are equal.
    fact: usize,
    /// The greatest end in the subtree.
    greatest_end: u32,
}

impl<T: Eq + Hash> Index<T> {
    pub fn new(mut facts: Vec<(u64, usize, T)>, units: &Units) -> Self {
        facts.sort_by_key(|&(name, ..)| name);
        let many = facts.chunk_by(|one, other| one.0 == other.0).filter(|named| named.len() > FEW);
        Self { searches: many.map(|named| (named[0].0, search_tree(named, units))).collect(), facts }
    }

    pub fn is_empty(&self) -> bool {
        self.facts.is_empty()
    }

    /// The facts under a name whose files are reached from a file with one of these numbers, in the order of
    /// their paths. The time grows with the number of different ones that are found, and not with the tree.
    pub fn find<'a>(&'a self, name: &[u8], units: &Units, from: &[Range<u32>]) -> Vec<&'a T> {
        let name = xxh3_64(name);
        let facts = &self.facts[self.facts.partition_point(|fact| fact.0 < name)..];
        let Some(search) = self.searches.get(&name) else {
            let named = facts.iter().take_while(|fact| fact.0 == name);
            return named
                .filter(|(_, file, _)| overlap(units.above(*file), from))
                .map(|(.., fact)| fact)
                .collect();
        };
        let mut found = Vec::new();
        collect(search, from, &mut found);
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|index| &facts[index].2).collect()
    }
}

fn search_tree<T: Eq + Hash>(facts: &[(u64, usize, T)], units: &Units) -> Box<[Run]> {
    let mut equal: FxHashMap<&T, Vec<usize>> = FxHashMap::default();
    for (index, (.., fact)) in facts.iter().enumerate() {
        equal.entry(fact).or_default().push(index);
    }
    let runs_of = |group: Vec<usize>| {
        let (runs, fact) = (merged(group.iter().flat_map(|&index| units.above(facts[index].1))), group[0]);
        runs.into_iter().map(move |numbers| Run { numbers, fact, greatest_end: 0 })
    };
    let mut runs: Box<[Run]> = equal.into_values().flat_map(runs_of).collect();
    runs.sort_by_key(|run| run.numbers.start);
    note_greatest_ends(&mut runs);
    runs
}

fn note_greatest_ends(runs: &mut [Run]) -> u32 {
    let (before, [middle, after @ ..]) = runs.split_at_mut(runs.len() / 2) else { return 0 };
    middle.greatest_end = middle.numbers.end.max(note_greatest_ends(before)).max(note_greatest_ends(after));
    middle.greatest_end
}

fn collect(runs: &[Run], from: &[Range<u32>], found: &mut Vec<usize>) {
    let (before, [middle, after @ ..]) = runs.split_at(runs.len() / 2) else { return };
    let extent = runs[0].numbers.start..middle.greatest_end;
    if overlap(std::slice::from_ref(&extent), from) {
        found.extend(overlap(std::slice::from_ref(&middle.numbers), from).then_some(middle.fact));
        collect(before, from, found);
        collect(after, from, found);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fact_is_found_only_from_the_units_that_reach_it() {
        // Programs 0 to 19 include headers 20 to 39, one each, and all of those include header 40.
        let mut includers = vec![Vec::new(); 20];
        includers.extend((0..20).map(|program| vec![program]));
        includers.push((20..40).collect());
        let units = Units::new(&includers);
        let index = Index::new((20..41).map(|header| (xxh3_64(b"size"), header, header)).collect(), &units);
        assert_eq!(index.find(b"size", &units, units.above(7)), [&27, &40]);
        assert_eq!(index.find(b"size", &units, units.above(40)).len(), 21);
        assert_eq!(index.find(b"size", &units, &[units.own(40)]), [&40]);
    }
}
