//! Which builds reach each part of a file.
//!
//! Every condition is evaluated twice, for an NVIDIA build and for an AMD build of the output. That tells
//! the branches that the authors wrote for AMD, and those that AMD never compiles.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::amd_macros::{AmdMacro, classify};
use super::expression::{Belief, holds, is_tested_for_definition};
use super::{Macro, directive_name};
use crate::engine::lex::Tokens;
use crate::engine::options::Options;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reach {
    /// An AMD build may compile it.
    pub is_live: bool,
    /// Every AMD build compiles it.
    pub is_certain: bool,
    /// The authors wrote it for AMD: no NVIDIA build compiles it.
    pub is_amd_only: bool,
    /// It lies in some `#if` other than the file's include guard.
    pub is_conditional: bool,
}

const EVERYWHERE: Reach =
    Reach { is_live: true, is_certain: true, is_amd_only: false, is_conditional: false };

pub struct Branch {
    pub directive: Range<usize>,
    pub body: Range<usize>,
    pub reach: Reach,
    /// The tests of CUDA's macros in the directive stay as written, because the authors handled AMD.
    pub keeps_guards: bool,
}

/// An `#if` with its `#elif`s and `#else`.
pub struct Chain {
    pub branches: Vec<Branch>,
    pub endif: Option<Range<usize>>,
}

/// The tokens from `start` to the next region.
struct Region {
    start: usize,
    reach: Reach,
    chain: Option<usize>,
}

pub struct Conditions {
    /// In the order of their `#if`s.
    pub chains: Vec<Chain>,
    /// The first chain is the file's include guard.
    pub has_include_guard: bool,
    regions: Vec<Region>,
}

impl Conditions {
    pub fn new(tokens: Tokens<'_>, directives: &[Range<usize>], options: &Options) -> Self {
        let chains = find_chains(tokens, directives);
        let has_include_guard = chains.first().is_some_and(|chain| is_include_guard(tokens, chain));
        let mut conditions = Self { chains, has_include_guard, regions: Vec::new() };
        if !conditions.chains.is_empty() {
            conditions.judge(tokens, directives, options);
        }
        conditions
    }

    fn region(&self, token: usize) -> Option<&Region> {
        self.regions[..self.regions.partition_point(|region| region.start <= token)].last()
    }

    /// A conditional directive itself has the reach of what is around its chain.
    pub fn reach(&self, token: usize) -> Reach {
        self.region(token).map_or(EVERYWHERE, |region| region.reach)
    }

    /// The file's tokens, cut wherever the reach may change.
    pub fn stretches(&self, token_count: usize) -> impl Iterator<Item = (Range<usize>, Reach)> {
        let starts = self.regions.iter().map(|region| (region.start, region.reach));
        let ends = self.regions.iter().map(|region| region.start).chain([token_count]);
        std::iter::once((0, EVERYWHERE))
            .chain(starts)
            .zip(ends)
            .map(|((start, reach), end)| (start..end, reach))
    }

    /// The innermost chain that holds a token, in a branch or in a directive.
    pub fn chain_of(&self, token: usize) -> Option<&Chain> {
        self.chains.get(self.region(token)?.chain?)
    }

    /// The branch whose condition holds a token.
    pub fn condition_of(&self, token: usize) -> Option<&Branch> {
        let branches = &self.chain_of(token)?.branches;
        let branch = branches[..branches.partition_point(|branch| branch.directive.start <= token)].last()?;
        branch.directive.contains(&token).then_some(branch)
    }

    fn judge(&mut self, tokens: Tokens<'_>, directives: &[Range<usize>], options: &Options) {
        let mut judge = Judge { tokens, options, own_macros: FxHashMap::default() };
        // For each open chain: its index, its current branch, and the reach around it.
        let mut open: Vec<(usize, usize, Reach)> = Vec::new();
        let mut next_chain = 0;
        let mut reach = EVERYWHERE;
        for directive in directives {
            match role(tokens, directive) {
                Role::If => {
                    if next_chain > 0 || !self.has_include_guard {
                        judge.chain(&mut self.chains[next_chain], reach);
                    }
                    open.push((next_chain, 0, reach));
                    next_chain += 1;
                }
                Role::Else => match open.last_mut() {
                    Some((_, branch, _)) => *branch += 1,
                    None => continue,
                },
                Role::Endif => {
                    reach = open.pop().map_or(reach, |(_, _, around)| around);
                    self.regions.push(Region {
                        start: directive.end,
                        reach,
                        chain: open.last().map(|open| open.0),
                    });
                    continue;
                }
                Role::Other => {
                    judge.note_macro(directive, reach);
                    continue;
                }
            }
            if let Some(&(chain, branch, around)) = open.last() {
                reach = self.chains[chain].branches[branch].reach;
                self.regions.push(Region { start: directive.start, reach: around, chain: Some(chain) });
                self.regions.push(Region { start: directive.end, reach, chain: Some(chain) });
            }
        }
    }
}

enum Role {
    If,
    Else,
    Endif,
    Other,
}

fn role(tokens: Tokens<'_>, directive: &Range<usize>) -> Role {
    match directive_name(tokens, directive) {
        b"if" | b"ifdef" | b"ifndef" => Role::If,
        b"else" | b"elif" | b"elifdef" | b"elifndef" => Role::Else,
        b"endif" => Role::Endif,
        _ => Role::Other,
    }
}

fn find_chains(tokens: Tokens<'_>, directives: &[Range<usize>]) -> Vec<Chain> {
    let mut chains: Vec<Chain> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for directive in directives {
        let role = role(tokens, directive);
        if matches!(role, Role::If) {
            chains.push(Chain { branches: Vec::new(), endif: None });
            open.push(chains.len() - 1);
        }
        let Some(&index) = open.last().filter(|_| !matches!(role, Role::Other)) else { continue };
        let chain = &mut chains[index];
        if let Some(previous) = chain.branches.last_mut() {
            previous.body.end = directive.start;
        }
        if matches!(role, Role::Endif) {
            chain.endif = Some(directive.clone());
            open.pop();
        } else {
            let body = directive.end + 1..tokens.len();
            chain.branches.push(Branch {
                directive: directive.clone(),
                body,
                reach: EVERYWHERE,
                keeps_guards: false,
            });
        }
    }
    chains
}

fn is_include_guard(tokens: Tokens<'_>, chain: &Chain) -> bool {
    let ([branch], Some(endif)) = (&chain.branches[..], &chain.endif) else { return false };
    let spelled = |range: Range<usize>| range.take(8).map(|at| tokens.spelling(at)).collect::<Vec<_>>();
    let name = match spelled(branch.directive.clone())[1..] {
        [b"ifndef", name] | [b"if", b"!", b"defined", name] | [b"if", b"!", b"defined", b"(", name, b")"] => {
            name
        }
        _ => return false,
    };
    matches!(spelled(0..branch.directive.start)[..], [] | [b"#", b"pragma", b"once", b""])
        && matches!(spelled(branch.body.clone())[..], [b"#", b"define", defined, ..] if defined == name)
        && endif.end + 1 == tokens.len()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum World {
    Nvidia,
    /// AMD, with CUDA's macros rewritten to ours.
    Amd,
    /// The same, where the build may not define its own switches.
    AmdWithoutSwitches,
    /// AMD, with CUDA's macros left undefined.
    AmdAsWritten,
}

struct Judge<'a> {
    tokens: Tokens<'a>,
    options: &'a Options,
    /// What an AMD build knows of the macros that the file has defined so far.
    own_macros: FxHashMap<&'a [u8], Belief>,
}

impl Judge<'_> {
    fn note_macro(&mut self, directive: &Range<usize>, reach: Reach) {
        let (tokens, name) = (self.tokens, self.tokens.word(directive.start + 2));
        if directive_name(tokens, directive) == b"undef" {
            self.own_macros.insert(name, Belief::default());
        }
        let Some(definition) = Macro::parse(tokens, directive) else { return };
        if !reach.is_live {
            self.own_macros.entry(name).or_insert(Belief::UNDEFINED);
            return;
        }
        let value = tokens.integer(definition.body.start).filter(|_| definition.body.len() == 1);
        let belief =
            if reach.is_certain { Belief { is_defined: Some(true), value } } else { Belief::default() };
        self.own_macros.insert(name, belief);
    }

    fn believe(&self, world: World, name: &[u8], compares_arch: bool) -> Belief {
        let amd_macro = classify(name);
        if world == World::Nvidia {
            return amd_macro
                .filter(|&kind| kind != AmdMacro::Never)
                .map_or(Belief::default(), |_| Belief::UNDEFINED);
        }
        let version = self.options.cuda_version;
        let cuda_macro = match name {
            // A test that only asks whether it is defined tells the two passes apart, so both arms are live.
            b"__CUDA_ARCH__" => Belief {
                is_defined: compares_arch.then_some(true),
                value: compares_arch.then_some(self.options.cuda_arch.into()),
            },
            b"__CUDACC__" | b"__NVCC__" => Belief::default(),
            b"__CUDACC_VER_MAJOR__" => Belief::equal_to(version.major),
            b"__CUDACC_VER_MINOR__" => Belief::equal_to(version.minor),
            b"CUDA_VERSION" | b"CUDART_VERSION" => Belief::equal_to(self.options.cuda_version_number()),
            _ => {
                return match amd_macro {
                    Some(AmdMacro::Predefined) if name.starts_with(b"__") => Belief::equal_to(1),
                    Some(AmdMacro::Predefined) => Belief::DEFINED,
                    Some(AmdMacro::Never) => Belief::UNDEFINED,
                    Some(AmdMacro::Switch) if world != World::AmdWithoutSwitches => Belief::DEFINED,
                    Some(_) => Belief::default(),
                    None => self.own_macros.get(name).copied().unwrap_or_default(),
                };
            }
        };
        if world == World::AmdAsWritten { Belief::UNDEFINED } else { cuda_macro }
    }

    /// For each branch, whether it is the one taken.
    fn outcomes(&self, chain: &Chain, world: impl Fn(&Branch) -> World) -> Vec<Option<bool>> {
        let tokens = self.tokens;
        let mut none_taken = Some(true);
        let outcome = |branch: &Branch| {
            let compares_arch = branch.directive.clone().any(|at| {
                tokens.word(at) == b"__CUDA_ARCH__"
                    && !is_tested_for_definition(tokens, at)
                    && branch.directive.len() > 3
            });
            let condition =
                holds(tokens, &branch.directive, &|name| self.believe(world(branch), name, compares_arch));
            let taken = and(none_taken, condition);
            none_taken = and(none_taken, condition.map(|holds| !holds));
            taken
        };
        chain.branches.iter().map(outcome).collect()
    }

    fn chain(&self, chain: &mut Chain, around: Reach) {
        let tokens = self.tokens;
        let amd_macros = |branch: &Branch| tokens.words(branch.directive.clone()).filter_map(classify);
        let handles_amd = chain.branches.iter().any(|branch| amd_macros(branch).next().is_some());
        let rewriting_misleads = handles_amd
            && self.outcomes(chain, |_| World::Amd) != self.outcomes(chain, |_| World::AmdAsWritten)
            && {
                // The authors have decided where AMD goes if they name it beside a CUDA macro, or after one.
                let first_guard = chain.branches.iter().position(|branch| names_guard(tokens, branch));
                chain.branches[first_guard.unwrap_or(0)..]
                    .iter()
                    .any(|branch| amd_macros(branch).next().is_some())
            };
        for branch in &mut chain.branches {
            let names_compiler =
                amd_macros(branch).any(|kind| matches!(kind, AmdMacro::Predefined | AmdMacro::Sometimes));
            branch.keeps_guards = around.is_amd_only || names_compiler || rewriting_misleads;
        }
        let on_amd =
            self.outcomes(chain, |branch| if branch.keeps_guards { World::AmdAsWritten } else { World::Amd });
        let (on_nvidia, unswitched) = if handles_amd {
            let world = |branch: &Branch| {
                if branch.keeps_guards { World::AmdAsWritten } else { World::AmdWithoutSwitches }
            };
            (self.outcomes(chain, |_| World::Nvidia), self.outcomes(chain, world))
        } else {
            (vec![None; on_amd.len()], on_amd.clone())
        };
        for (at, branch) in chain.branches.iter_mut().enumerate() {
            branch.reach = Reach {
                is_live: around.is_live && on_amd[at] != Some(false),
                is_certain: around.is_certain && unswitched[at] == Some(true),
                is_amd_only: around.is_amd_only || on_nvidia[at] == Some(false),
                is_conditional: true,
            };
        }
    }
}

fn names_guard(tokens: Tokens<'_>, branch: &Branch) -> bool {
    tokens
        .words(branch.directive.clone())
        .any(|word| word.starts_with(b"__CUDA") || word.starts_with(b"CUDA") || word == b"__NVCC__")
}

fn and(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    if one == Some(false) || other == Some(false) { Some(false) } else { one.and(other) }
}
