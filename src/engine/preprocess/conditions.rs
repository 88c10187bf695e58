//! A file's `#if` chains, and which builds reach each part of it as far as its own text tells.

use std::ops::Range;
use std::sync::Arc;

use super::directive_name;
use super::judge::{Judge, Unseen};
use super::outline::{Outline, Reading, Test};
use super::port::Port;
use super::reach::Reach;
use crate::engine::lex::Tokens;
use crate::engine::options::Options;

pub struct Branch {
    pub directive: Range<usize>,
    pub body: Range<usize>,
    /// How many branches of the file start before it.
    pub number: usize,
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
    pub outline: Arc<Outline>,
    /// By the number of each branch, its directive.
    directives: Vec<Range<usize>>,
    regions: Vec<Region>,
}

impl Conditions {
    pub fn new(reading: &Reading<'_>, options: &Options) -> Self {
        let chains = find_chains(reading.tokens, reading.directives);
        let has_include_guard = chains.first().is_some_and(|chain| is_include_guard(reading.tokens, chain));
        let outline = Arc::new(Outline::new(reading, &chains, has_include_guard));
        let mut conditions =
            Self { chains, has_include_guard, outline, directives: Vec::new(), regions: Vec::new() };
        if !conditions.chains.is_empty() {
            conditions.cut(reading, options);
        }
        conditions
    }

    fn region(&self, token: usize) -> Option<&Region> {
        self.regions[..self.regions.partition_point(|region| region.start <= token)].last()
    }

    /// A conditional directive itself has the reach of what is around its chain. Where another file has a say,
    /// code counts as live until [`Branches::settle`](super::Branches::settle) has heard it.
    pub fn reach(&self, token: usize) -> Reach {
        self.region(token).map_or(Reach::EVERYWHERE, |region| region.reach)
    }

    /// The file's tokens, cut wherever the reach may change.
    pub fn stretches(&self, token_count: usize) -> impl Iterator<Item = Range<usize>> {
        let cuts = || self.regions.iter().map(|region| region.start);
        std::iter::once(0).chain(cuts()).zip(cuts().chain([token_count])).map(|(start, end)| start..end)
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

    pub fn test(&self, branch: &Branch) -> &Test {
        &self.outline.tests[branch.number]
    }

    /// The directive and the test of the branch with a number.
    pub fn numbered(&self, number: usize) -> (&Range<usize>, &Test) {
        (&self.directives[number], &self.outline.tests[number])
    }

    fn cut(&mut self, reading: &Reading<'_>, options: &Options) {
        let judge = Judge { outline: &self.outline, options, port: Port::Undecided, others: &mut Unseen };
        let mut verdicts = judge.walk().branches.into_iter();
        // For each open chain: its index, and the reach around it.
        let mut open: Vec<(usize, Reach)> = Vec::new();
        let (mut next_chain, mut reach) = (0, Reach::EVERYWHERE);
        for directive in reading.directives {
            match Role::of(reading.tokens, directive) {
                Role::If => {
                    open.push((next_chain, reach));
                    next_chain += 1;
                }
                Role::Else => {}
                Role::Endif => {
                    reach = open.pop().map_or(reach, |(_, around)| around);
                    let chain = open.last().map(|&(chain, _)| chain);
                    self.regions.push(Region { start: directive.end, reach, chain });
                    continue;
                }
                Role::Other => continue,
            }
            if let Some(&(chain, around)) = open.last() {
                reach = verdicts.next().unwrap_or(around);
                self.directives.push(directive.clone());
                self.regions.push(Region { start: directive.start, reach: around, chain: Some(chain) });
                self.regions.push(Region { start: directive.end, reach, chain: Some(chain) });
            }
        }
    }
}

pub(super) enum Role {
    If,
    Else,
    Endif,
    Other,
}

impl Role {
    pub fn of(tokens: Tokens<'_>, directive: &Range<usize>) -> Self {
        match directive_name(tokens, directive) {
            b"if" | b"ifdef" | b"ifndef" => Self::If,
            b"else" | b"elif" | b"elifdef" | b"elifndef" => Self::Else,
            b"endif" => Self::Endif,
            _ => Self::Other,
        }
    }
}

fn find_chains(tokens: Tokens<'_>, directives: &[Range<usize>]) -> Vec<Chain> {
    let mut chains: Vec<Chain> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let mut count = 0;
    for directive in directives {
        let role = Role::of(tokens, directive);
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
            chain.branches.push(Branch { directive: directive.clone(), body, number: count });
            count += 1;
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
