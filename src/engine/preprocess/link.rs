//! Judges every file's conditions again, with the macros of the files that share a translation unit with it.
//!
//! Each file is walked once, after those that it includes, and not once for each unit. What it can't know that
//! way, such as a macro that an includer sets, leaves both outcomes possible.

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::Belief;
use super::judge::{Defined, Definitions, Judge, OtherFiles};
use super::outline::{FileKind, Outline, Step};
use super::port::{Build, Port};
use super::reach::Reach;
use super::rivals::{Rivalry, Signs};
use crate::engine::options::Options;

/// A macro that more files define is taken to have any value.
const MAX_DEFINERS: usize = 64;
/// The most bits, over all files, that record which headers' macros each one sees. Those of further headers
/// are taken to have any value.
const MAX_BITS: usize = 1 << 28;
/// How many macros may stand between a condition and a number.
const MAX_INDIRECTION: usize = 4;

/// Which builds reach each branch of a tree.
pub struct Branches {
    files: Vec<Judged>,
}

struct Judged {
    port: Port,
    /// Of the places that include the file.
    whole: Reach,
    branches: Vec<Reach>,
    includes: Vec<Option<Reach>>,
}

impl Branches {
    /// `targets` has, for each include of each file, the file that it means.
    pub fn new(outlines: &[&Outline], targets: &[Vec<Option<usize>>], options: &Options) -> Self {
        let tree = Tree { outlines, targets, order: included_first(targets), options };
        let ports: Vec<_> = tree.rivalries().into_iter().map(|found| Port::choose(found, options)).collect();
        let mut macros = Macros::new(&tree);
        let mut files = tree.judge(&ports, &mut macros);
        // What a header defines was counted before its includers had been judged.
        macros.is_dead = files.iter().map(|file| !file.whole.is_live).collect();
        if macros.bits.keys().any(|&file| macros.is_dead[file]) {
            files = tree.judge(&ports, &mut macros);
        }
        Self { files }
    }

    /// Corrects a reach that a file's own text gave.
    pub fn settle(&self, file: usize, reach: Reach) -> Reach {
        let file = &self.files[file];
        let branch = reach.branch.and_then(|number| file.branches.get(number as usize));
        branch.copied().unwrap_or(reach).within(file.whole)
    }

    /// Whether facts cross the include at a position: some build reads it, or none reads its target at all.
    pub fn follows(&self, file: usize, position: usize, target: usize) -> bool {
        let Judged { includes, whole, .. } = &self.files[file];
        let reach = includes.get(position).copied().flatten().map(|reach| reach.within(*whole));
        reach.is_some_and(|reach| {
            reach.is_live || reach.is_live_with_nvcc || !self.files[target].whole.is_live
        })
    }

    pub fn port(&self, file: usize) -> Port {
        self.files[file].port
    }
}

/// The files, each after those that it includes, as far as cycles allow.
fn included_first(targets: &[Vec<Option<usize>>]) -> Vec<usize> {
    let mut is_included = vec![false; targets.len()];
    targets.iter().flatten().flatten().for_each(|&file| is_included[file] = true);
    let roots = (0..targets.len()).filter(|&file| !is_included[file]).chain(0..targets.len());
    let (mut order, mut is_seen) = (Vec::new(), vec![false; targets.len()]);
    let mut visit = |file: usize| (!std::mem::replace(&mut is_seen[file], true)).then_some((file, 0));
    for root in roots {
        let mut path = Vec::from_iter(visit(root));
        while let Some((file, position)) = path.pop() {
            let Some(next) = targets[file].get(position) else {
                order.push(file);
                continue;
            };
            path.push((file, position + 1));
            path.extend(next.and_then(&mut visit));
        }
    }
    order
}

struct Tree<'a> {
    outlines: &'a [&'a Outline],
    targets: &'a [Vec<Option<usize>>],
    order: Vec<usize>,
    options: &'a Options,
}

impl<'a> Tree<'a> {
    /// Gives each file the values of all that share a translation unit with it. Two sweeps serve a cycle.
    fn share<T: Default>(&self, values: &mut [T], join: impl Fn(&mut T, &T)) {
        let mut pass = |from: usize, to: usize| {
            let mut value = std::mem::take(&mut values[to]);
            join(&mut value, &values[from]);
            values[to] = value;
        };
        for &file in self.order.iter().chain(&self.order) {
            self.targets[file].iter().flatten().for_each(|&included| pass(included, file));
        }
        for &file in self.order.iter().chain(&self.order).rev() {
            self.targets[file].iter().flatten().for_each(|&included| pass(file, included));
        }
    }

    /// A port is one whole, so a file with a part of it carries the choice on to its other units.
    fn rivalries(&self) -> Vec<Rivalry> {
        let mut signs: Vec<_> = self.outlines.iter().map(|outline| outline.signs).collect();
        if signs.iter().any(|found| found.may_show_port()) {
            self.share(&mut signs, Signs::join);
            for (found, outline) in signs.iter_mut().zip(self.outlines) {
                let has_part = outline.tests.iter().any(|test| test.chain_names_amd);
                *found = if has_part { found.rivalry() } else { Rivalry::default() }.into();
            }
            self.share(&mut signs, Signs::join);
        }
        signs.into_iter().map(Signs::rivalry).collect()
    }

    fn judge(&self, ports: &[Port], macros: &mut Macros<'a>) -> Vec<Judged> {
        let unjudged = |&port| Judged { port, whole: Reach::EVERYWHERE, branches: vec![], includes: vec![] };
        let mut files: Vec<_> = ports.iter().map(unjudged).collect();
        for &file in &self.order {
            let mut others = Unit { macros, file, targets: &self.targets[file], read: FixedBitSet::new() };
            let (outline, port) = (self.outlines[file], ports[file]);
            let verdicts = Judge { outline, options: self.options, port, others: &mut others }.walk();
            let mut read = others.read;
            if let Some(&bit) = macros.bits.get(&file) {
                read.grow_and_insert(bit);
                macros.left_by.insert(file, verdicts.definitions);
            }
            macros.read[file] = read;
            (files[file].branches, files[file].includes) = (verdicts.branches, verdicts.includes);
        }
        self.inherit_reach(&mut files);
        files
    }

    /// A header has the reach of the places that include it. One that nothing includes may be used from outside.
    fn inherit_reach(&self, files: &mut [Judged]) {
        let mut inherited: Vec<Option<Reach>> = vec![None; files.len()];
        for &start in self.order.iter().rev() {
            if self.outlines[start].kind != FileKind::Header || inherited[start].is_none() {
                inherited[start] = Some(Reach::EVERYWHERE);
            }
            let mut waiting = vec![start];
            while let Some(file) = waiting.pop() {
                files[file].whole = inherited[file].unwrap_or(Reach::EVERYWHERE);
                for (target, place) in self.targets[file].iter().zip(&files[file].includes) {
                    let (Some(target), Some(place)) = (*target, place) else { continue };
                    let here = place.within(files[file].whole);
                    let joined = inherited[target].unwrap_or(here).or(here);
                    waiting.extend((inherited[target].replace(joined) != Some(joined)).then_some(target));
                }
            }
        }
    }
}

/// The macros that conditions depend on, and the files that define them.
struct Macros<'a> {
    definers: FxHashMap<u64, Vec<usize>>,
    /// The bit of each file that defines a macro which another file names.
    bits: FxHashMap<usize, usize>,
    /// For each file, the bits of those that share a unit with it.
    around: Vec<FixedBitSet>,
    /// For each file that has been judged, the bits of those that every build reads through it.
    read: Vec<FixedBitSet>,
    /// What each of the files with a bit leaves defined, once it has been judged.
    left_by: FxHashMap<usize, Definitions<'a>>,
    is_dead: Vec<bool>,
}

impl<'a> Macros<'a> {
    fn new(tree: &Tree<'a>) -> Self {
        let count = tree.outlines.len();
        let steps = || {
            let files = tree.outlines.iter().enumerate();
            files.flat_map(|(file, outline)| outline.steps.iter().map(move |step| (file, step)))
        };
        let users = users(tree.outlines);
        let mut definers: FxHashMap<_, Vec<_>> = users.keys().map(|&name| (name, Vec::new())).collect();
        let mut bits = FxHashMap::default();
        for (file, step) in steps() {
            let (Step::Define(name, _) | Step::Undefine(name)) = step else { continue };
            let Some(files) = definers.get_mut(name).filter(|files| files.last() != Some(&file)) else {
                continue;
            };
            files.push(file);
            let next = bits.len();
            if users[name] != Some(file) && next * count < MAX_BITS {
                bits.entry(file).or_insert(next);
            }
        }
        let mut around = vec![FixedBitSet::new(); count];
        bits.iter().for_each(|(&file, &bit)| around[file].grow_and_insert(bit));
        tree.share(&mut around, FixedBitSet::union_with);
        let read = vec![FixedBitSet::new(); count];
        Self { definers, bits, around, read, left_by: FxHashMap::default(), is_dead: vec![false; count] }
    }
}

/// The macros that conditions depend on, each with its file if only one file's conditions can.
fn users(outlines: &[&Outline]) -> FxHashMap<u64, Option<usize>> {
    let mut users = FxHashMap::default();
    for (file, test) in
        outlines.iter().enumerate().flat_map(|(file, one)| one.tests.iter().map(move |test| (file, test)))
    {
        test.condition.for_each_name(&mut |name| {
            let user = users.entry(name.hash).or_insert(Some(file));
            *user = user.filter(|&user| user == file);
        });
    }
    let mut newest: FxHashSet<_> = users.keys().copied().collect();
    for _ in 0..MAX_INDIRECTION {
        let names = std::mem::take(&mut newest);
        for step in outlines.iter().filter(|_| !names.is_empty()).flat_map(|outline| &outline.steps) {
            if let Step::Define(name, body) = step
                && names.contains(name)
            {
                body.for_each_name(&mut |inner| {
                    newest.extend(users.insert(inner.hash, None).is_none().then_some(inner.hash))
                });
            }
        }
    }
    users
}

/// The other files, as one that is being judged sees them.
struct Unit<'a, 'b> {
    macros: &'b Macros<'a>,
    file: usize,
    targets: &'b [Option<usize>],
    /// The bits of the files that every build has read by this point.
    read: FixedBitSet,
}

impl<'a> Unit<'a, '_> {
    fn defined_by(&self, other: usize, name: u64, build: Build) -> Defined<'a> {
        let (macros, anything) = (self.macros, Defined::As(Belief::default()));
        let Some(&bit) = macros.bits.get(&other) else { return anything };
        if !macros.around[self.file].contains(bit) {
            return Defined::Nowhere;
        }
        let Some(definitions) = macros.left_by.get(&other) else { return anything };
        match definitions.get(&name).map_or(Defined::Nowhere, |defined| defined[build as usize]) {
            Defined::As(_) if macros.is_dead[other] && build != Build::Nvidia => Defined::Elsewhere,
            Defined::As(_) if !self.read.contains(bit) => anything,
            defined => defined,
        }
    }
}

impl<'a> OtherFiles<'a> for Unit<'a, '_> {
    fn matters(&self, name: u64) -> bool {
        self.macros.definers.contains_key(&name)
    }

    fn defined(&self, name: u64, build: Build) -> Defined<'a> {
        match self.macros.definers.get(&name) {
            Some(files) if files.len() <= MAX_DEFINERS => (files.iter())
                .filter(|&&file| file != self.file)
                .fold(Defined::Nowhere, |so_far, &file| so_far.and(self.defined_by(file, name, build))),
            _ => Defined::As(Belief::default()),
        }
    }

    fn include(&mut self, position: usize) {
        if let Some(&Some(target)) = self.targets.get(position) {
            self.read.union_with(&self.macros.read[target]);
        }
    }
}
