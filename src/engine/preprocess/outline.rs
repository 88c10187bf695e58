//! A file's conditions, definitions and includes, without its text.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::conditions::{Chain, Role};
use super::expression::{Belief, Expression, Name};
use super::predefined::Predefined;
use super::rivals::{self, Side, Signs};
use super::{Include, Macro, directive_name, parse};
use crate::engine::lex::Tokens;
use crate::engine::options::Options;
use crate::engine::tree_path::has_extension;

/// What reading a file's directives needs to know of the rest of it.
pub struct Reading<'a> {
    pub tokens: Tokens<'a>,
    pub directives: &'a [Range<usize>],
    pub includes: &'a [Include],
    pub kind: FileKind,
    /// The file holds the text of `guards.h`.
    pub carries_guards: bool,
    /// Whether the translation leaves the text at an offset as it is.
    pub is_verbatim: &'a dyn Fn(usize) -> bool,
    /// Whether a header is one of NVIDIA's that ROCm lacks.
    pub is_nvidia_only: &'a dyn Fn(&str) -> bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// Compiled by nvcc.
    CudaUnit,
    /// Compiled by any compiler.
    OtherUnit,
    Header,
}

impl FileKind {
    pub fn of(path: &str) -> Self {
        match () {
            _ if has_extension(path, &["cu"]) => Self::CudaUnit,
            _ if has_extension(path, &["c", "cc", "cpp", "cxx", "c++", "hip"]) => Self::OtherUnit,
            _ => Self::Header,
        }
    }
}

pub struct Outline {
    pub(super) steps: Vec<Step>,
    /// One for each branch, in the order of the file.
    pub(super) tests: Vec<Test>,
    pub(super) include_count: usize,
    pub(super) has_include_guard: bool,
    pub(super) kind: FileKind,
    pub(super) signs: Signs,
    /// It is the output of an earlier translation.
    pub is_translated: bool,
}

pub(super) enum Step {
    /// Starts a chain with the next test.
    If,
    /// Goes on to the next test.
    Else,
    Endif,
    /// With the hash of the macro's name.
    Define(u64, Expression),
    Undefine(u64),
    /// With its position among the file's includes.
    Include(usize),
}

/// The condition of one branch.
pub struct Test {
    pub(super) condition: Expression,
    /// The token that ends its directive.
    pub(super) end: usize,
    pub side: Side,
    /// Some condition of its chain names one of AMD's macros.
    pub(super) chain_names_amd: bool,
    /// The branches for AMD that are to be taken in its place, by their numbers in the file.
    pub(super) yields_to: Vec<usize>,
    /// It is the only branch of its chain.
    pub(super) is_alone: bool,
    /// No macro in it is renamed.
    pub is_verbatim: bool,
    /// It asks for `__clang__` to learn whether the compiler is nvcc.
    pub tells_nvcc_by_clang: bool,
}

impl Outline {
    pub(super) fn new(reading: &Reading<'_>, chains: &[Chain], has_include_guard: bool) -> Self {
        let tokens = reading.tokens;
        let (mut steps, mut tests, mut depth) = (Vec::new(), Vec::new(), 0_usize);
        let mut includes = reading.includes.iter().enumerate().peekable();
        let is_translated = reading.carries_guards
            || reading.includes.iter().any(|include| include.path.ends_with("hipify/guards.h"));
        for directive in reading.directives {
            match Role::of(tokens, directive) {
                Role::If => {
                    depth += 1;
                    steps.push(Step::If);
                    tests.push(Test::new(reading, directive, is_translated));
                }
                Role::Else if depth > 0 => {
                    steps.push(Step::Else);
                    tests.push(Test::new(reading, directive, is_translated));
                }
                Role::Endif if depth > 0 => {
                    depth -= 1;
                    steps.push(Step::Endif);
                }
                _ => steps.extend(definition(tokens, directive)),
            }
            while let Some((position, include)) = includes.next_if(|(_, next)| next.token < directive.end) {
                steps.extend((!include.is_probe).then_some(Step::Include(position)));
            }
        }
        if let Some(guard) = tests.first_mut().filter(|_| has_include_guard) {
            guard.condition = Expression::Number(1);
            guard.side = Side::Neither;
        }
        for chain in chains {
            let is_amds = |predefined| matches!(predefined, Predefined::Amd(_));
            let names_amd = chain.branches.iter().any(|branch| tests[branch.number].condition.names(is_amds));
            for branch in &chain.branches {
                let test = &mut tests[branch.number];
                (test.chain_names_amd, test.is_alone) = (names_amd, chain.branches.len() == 1);
            }
        }
        rivals::find_clang_beside_nvcc(chains, &mut tests);
        let signs = rivals::find(tokens, chains, &mut tests);
        Self {
            steps,
            tests,
            include_count: reading.includes.len(),
            has_include_guard,
            kind: reading.kind,
            signs,
            is_translated,
        }
    }
}

fn definition(tokens: Tokens<'_>, directive: &Range<usize>) -> Option<Step> {
    let name = || xxh3_64(tokens.word(directive.start + 2));
    match Macro::parse(tokens, directive) {
        Some(found) => Some(Step::Define(name(), parse::body(tokens, &found))),
        None => (directive_name(tokens, directive) == b"undef").then(|| Step::Undefine(name())),
    }
}

impl Test {
    /// The branches for AMD that are taken in its place. PyTorch's own hipify makes `__CUDACC__` hold on AMD, so
    /// in its users' code a block under that is no alternative to another.
    pub fn rivals(&self, options: &Options) -> &[usize] {
        let is_common =
            options.torch.is_some() && self.is_alone && self.names(|name| name == Predefined::Cudacc);
        if is_common { &[] } else { &self.yields_to }
    }

    pub fn names(&self, is_wanted: impl Fn(Predefined) -> bool) -> bool {
        self.condition.names(is_wanted)
    }

    /// The outcome in nvcc's device pass, if it is the same for every GPU.
    pub fn holds_on_any_gpu(&self) -> Option<bool> {
        self.condition.holds(&|name| match name.predefined {
            Some(Predefined::Arch) => Belief::between(100, i64::MAX),
            Some(Predefined::Nvcc | Predefined::Cudacc) => Belief::equal_to(1),
            Some(Predefined::Amd(_) | Predefined::OtherTool | Predefined::HipOnNvidia) => Belief::UNDEFINED,
            _ => Belief::default(),
        })
    }

    fn new(reading: &Reading<'_>, directive: &Range<usize>, is_translated: bool) -> Self {
        let (tokens, includes) = (reading.tokens, reading.includes);
        let probe = |at: usize| {
            let include =
                &includes[includes.binary_search_by_key(&(at + 2), |include| include.token).ok()?];
            let header = Name { predefined: Some(Predefined::NvidiaOnly), ..Name::new(b"") };
            let is_lacking = !include.is_quoted && (reading.is_nvidia_only)(&include.path);
            is_lacking.then_some(Expression::Defined(header))
        };
        let condition = parse::condition(tokens, directive, &probe);
        // The tests of AMD's macros in a translated file may be ours, and stand for tests of nvcc's.
        let is_verbatim = (reading.is_verbatim)(tokens.range(directive.start).start)
            || (is_translated && condition.names(|name| matches!(name, Predefined::Amd(_))));
        Self {
            side: if is_translated && is_verbatim { Side::Neither } else { Side::of(&condition) },
            tells_nvcc_by_clang: rivals::tells_nvcc_by_clang(&condition),
            condition,
            end: directive.end,
            chain_names_amd: false,
            yields_to: Vec::new(),
            is_alone: false,
            is_verbatim,
        }
    }
}
