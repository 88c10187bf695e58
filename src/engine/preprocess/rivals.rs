//! Finds the branches that were written as alternatives for the two vendors.
//!
//! A translation defines a replacement for each of nvcc's macros beside the HIP compiler's own. Left to itself it
//! would therefore take both of two separate blocks, and of two branches the one that comes first.

use std::collections::BTreeMap;

use super::conditions::Chain;
use super::expression::{Belief, Expression, Name};
use super::outline::Test;
use super::predefined::{AmdMacro, Predefined};
use crate::engine::lex::{Kind, Tokens};

/// A chain with more branches for AMD is a choice between GPUs, and the first few tell the vendor.
const MAX_RIVALS: usize = 8;

/// The vendor whose compiler or switch a condition asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Neither,
    Nvidia,
    Amd,
}

/// The tests by which some code tells its CUDA version from an AMD port that stands beside it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rivalry {
    pub by_nvcc: bool,
    pub by_cudacc: bool,
    /// Two separate blocks in a row, or in one scope.
    pub by_blocks: bool,
}

/// What some files show of a port.
#[derive(Debug, Clone, Copy, Default)]
pub struct Signs {
    rivalry: Rivalry,
    /// The branches for nvcc that don't rule the HIP compiler out themselves.
    for_nvcc: Rivalry,
    /// A block for the HIP compiler has no `#else`, so its counterpart stands elsewhere.
    has_block_for_hip: bool,
}

impl Signs {
    pub fn rivalry(self) -> Rivalry {
        if self.has_block_for_hip { self.rivalry | self.for_nvcc } else { self.rivalry }
    }

    pub fn may_show_port(self) -> bool {
        self.rivalry.exists() || self.has_block_for_hip
    }

    pub fn join(&mut self, other: &Self) {
        self.rivalry = self.rivalry | other.rivalry;
        self.for_nvcc = self.for_nvcc | other.for_nvcc;
        self.has_block_for_hip |= other.has_block_for_hip;
    }
}

impl From<Rivalry> for Signs {
    fn from(rivalry: Rivalry) -> Self {
        Self { rivalry, ..Self::default() }
    }
}

impl Rivalry {
    pub fn exists(self) -> bool {
        self != Self::default()
    }
}

impl std::ops::BitOr for Rivalry {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            by_nvcc: self.by_nvcc | other.by_nvcc,
            by_cudacc: self.by_cudacc | other.by_cudacc,
            by_blocks: self.by_blocks | other.by_blocks,
        }
    }
}

/// A condition's outcome where the macros of some vendors may be defined, and the others are not.
fn holds_for(condition: &Expression, nvidia: bool, amd: bool) -> Option<bool> {
    condition.holds(&|name| match name.predefined {
        Some(Predefined::Amd(kind)) if amd && kind != AmdMacro::Retired => Belief::default(),
        Some(Predefined::Amd(_)) => Belief::UNDEFINED,
        Some(predefined) if predefined.is_nvccs() && !nvidia => Belief::UNDEFINED,
        _ => Belief::default(),
    })
}

impl Side {
    pub fn of(condition: &Expression) -> Self {
        let fails = |nvidia, amd| holds_for(condition, nvidia, amd) == Some(false);
        if condition.names(|predefined| matches!(predefined, Predefined::Amd(_))) {
            match (fails(true, false), fails(false, true)) {
                (true, false) => Self::Amd,
                (false, true) => Self::Nvidia,
                _ => Self::Neither,
            }
        } else if condition.names(Predefined::is_nvccs) && holds_for(condition, false, false) != Some(true) {
            Self::Nvidia
        } else {
            Self::Neither
        }
    }
}

/// Whether a condition such as `defined(__CUDACC__) && !defined(__clang__)` turns on `__clang__` under nvcc.
pub fn tells_nvcc_by_clang(condition: &Expression) -> bool {
    let holds_with = |clang| {
        condition.holds(&|name: Name| match name.predefined {
            Some(Predefined::Clang) => clang,
            Some(Predefined::Nvcc | Predefined::Cudacc | Predefined::Arch) => Belief::between(1, i64::MAX),
            Some(Predefined::OtherTool) => Belief::UNDEFINED,
            _ => Belief::default(),
        })
    };
    condition.names(|name| name == Predefined::Clang)
        && condition.names(|name| matches!(name, Predefined::Nvcc | Predefined::Cudacc | Predefined::Arch))
        && !condition.names(|name| matches!(name, Predefined::Amd(_)))
        && holds_with(Belief::equal_to(1)) != holds_with(Belief::UNDEFINED)
}

/// Does the same for a test of `__clang__` that comes before nvcc's branch of a chain, or first in that branch.
pub(super) fn find_clang_beside_nvcc(chains: &[Chain], tests: &mut [Test]) {
    let is_nvccs = |test: &Test| test.side == Side::Nvidia && compilers_named(test).exists();
    for chain in chains {
        let first = &chain.branches[0];
        let before = first.number.checked_sub(1).filter(|&before| is_nvccs(&tests[before]));
        let is_first_inside = before.is_some_and(|before| tests[before].end + 1 == first.directive.start);
        let last_for_nvcc = chain.branches.iter().rposition(|branch| is_nvccs(&tests[branch.number]));
        let count = if is_first_inside { chain.branches.len() } else { last_for_nvcc.unwrap_or(0) };
        for branch in &chain.branches[..count] {
            let test = &mut tests[branch.number];
            test.tells_nvcc_by_clang |= test.names(|name| name == Predefined::Clang)
                && !test.names(|name| {
                    matches!(name, Predefined::Amd(_) | Predefined::OtherTool) || name.is_nvccs()
                });
        }
    }
}

/// Fills in `yields_to`, and says how the file tells a port from its CUDA code.
pub(super) fn find(tokens: Tokens<'_>, chains: &[Chain], tests: &mut [Test]) -> Signs {
    let signs = across_file(chains, tests);
    if tests.iter().all(|test| test.side != Side::Amd) {
        return signs;
    }
    let mut rivalry = signs.rivalry | in_one_scope(tokens, chains, tests);
    for chain in chains {
        let numbers = || chain.branches.iter().map(|branch| branch.number);
        rivalry = rivalry | pair(numbers(), numbers(), tests, true);
        let next = chain.endif.as_ref().and_then(|endif| {
            chains.binary_search_by_key(&(endif.end + 1), |next| next.branches[0].directive.start).ok()
        });
        if let ([one], Some([other])) = (&chain.branches[..], next.map(|next| &chains[next].branches[..])) {
            for (nvidia, amd) in [(one.number, other.number), (other.number, one.number)] {
                rivalry = rivalry | pair([nvidia], [amd], tests, false);
            }
        }
    }
    Signs { rivalry, ..signs }
}

/// Pairs the blocks with no `#else` that ask the two vendors the same question in one function, or that define
/// the same macro.
fn in_one_scope(tokens: Tokens<'_>, chains: &[Chain], tests: &mut [Test]) -> Rivalry {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for chain in chains {
        let [branch] = &chain.branches[..] else { continue };
        let (test, first) = (&tests[branch.number], branch.body.start);
        let asks_for_pass =
            test.names(|name| matches!(name, Predefined::Arch | Predefined::Amd(AmdMacro::DevicePass)));
        let is_plain = test.side == Side::Amd || test.holds_on_any_gpu() == Some(true);
        let scope = tokens
            .enclosing(branch.directive.start)
            .filter(|&open| tokens.kind_before(open) == Kind::Close(b')'));
        let keys = [
            scope.map(|open| (open, asks_for_pass, &b""[..])),
            (tokens.word(first + 1) == b"define").then(|| (0, false, tokens.word(first + 2))),
        ];
        for key in keys.into_iter().flatten().filter(|_| is_plain && test.side != Side::Neither) {
            groups.entry(key).or_default().push(branch.number);
        }
    }
    let pairs =
        groups.values().map(|numbers| pair(numbers.iter().copied(), numbers.iter().copied(), tests, false));
    pairs.fold(Rivalry::default(), |all, one| all | one)
}

/// Makes NVIDIA's among some branches yield to AMD's among others.
fn pair(
    yielding: impl IntoIterator<Item = usize>,
    taking: impl IntoIterator<Item = usize>,
    tests: &mut [Test],
    is_one_chain: bool,
) -> Rivalry {
    let amd: Vec<_> = taking.into_iter().filter(|&at| tests[at].side == Side::Amd).take(MAX_RIVALS).collect();
    let is_compilers = |name| matches!(name, Predefined::Amd(kind) if !kind.is_switch());
    let has_port = amd.iter().any(|&at| !tests[at].is_verbatim && tests[at].condition.names(is_compilers));
    let mut rivalry = Rivalry::default();
    for number in yielding {
        let test = &mut tests[number];
        if test.side == Side::Nvidia && !test.is_verbatim {
            test.yields_to.extend(amd.iter().filter(|&&at| !is_one_chain || at > number));
            test.yields_to.sort_unstable();
            test.yields_to.dedup();
            if has_port {
                rivalry = rivalry | Rivalry { by_blocks: !is_one_chain, ..compilers_named(test) };
            }
        }
    }
    rivalry
}

fn compilers_named(test: &Test) -> Rivalry {
    Rivalry {
        by_nvcc: test.condition.names(|name| name == Predefined::Nvcc),
        by_cudacc: test.condition.names(|name| name == Predefined::Cudacc),
        by_blocks: false,
    }
}

/// A file that has a branch for nvcc and one for the HIP compiler, wherever they stand, tells the two apart.
/// One inside the other counts on a translator to rename the outer test.
fn across_file(chains: &[Chain], tests: &[Test]) -> Signs {
    let with_chain = |chain: &'_ Chain| -> Vec<_> {
        let is_alone = chain.branches.len() == 1;
        chain
            .branches
            .iter()
            .map(|branch| (branch.number, branch.directive.start..branch.body.end, is_alone))
            .collect()
    };
    let mut branches: Vec<_> =
        chains.iter().flat_map(with_chain).filter(|branch| tests[branch.0].side != Side::Neither).collect();
    branches.sort_by_key(|branch| branch.0);
    let (mut signs, mut has_hip, mut inside_until) = (Signs::default(), false, 0);
    for (number, extent, is_alone) in branches {
        let test = &tests[number];
        if extent.start < inside_until || test.is_verbatim {
            continue;
        }
        if test.side == Side::Amd && test.names(|name| name == Predefined::Amd(AmdMacro::Compiler)) {
            (has_hip, inside_until) = (true, extent.end);
            signs.has_block_for_hip |= is_alone;
        } else if compilers_named(test).exists() && !test.names(|name| matches!(name, Predefined::Amd(_))) {
            (signs.for_nvcc, inside_until) = (signs.for_nvcc | compilers_named(test), extent.end);
        }
    }
    Signs { rivalry: if has_hip { signs.for_nvcc } else { Rivalry::default() }, ..signs }
}
