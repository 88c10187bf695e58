//! Finds the branches that were written as alternatives for the two vendors.
//!
//! A translation defines a stand-in for each of nvcc's macros beside the HIP compiler's own. Left to itself it
//! would therefore take both of two separate blocks, and of two branches the one that comes first.

use super::conditions::Chain;
use super::expression::{Belief, Expression, Name};
use super::outline::Test;
use super::predefined::{AmdMacro, Predefined};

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
    /// Two separate blocks in a row.
    pub by_blocks: bool,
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

/// Fills in `yields_to`, and says how the file tells a port from its CUDA code.
pub(super) fn find(chains: &[Chain], tests: &mut [Test]) -> Rivalry {
    if tests.iter().all(|test| test.side != Side::Amd) {
        return Rivalry::default();
    }
    let mut rivalry = across_file(chains, tests);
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
    rivalry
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
fn across_file(chains: &[Chain], tests: &[Test]) -> Rivalry {
    let mut branches: Vec<_> = chains.iter().flat_map(|chain| &chain.branches).collect();
    branches.sort_by_key(|branch| branch.number);
    let (mut rivalry, mut has_hip, mut inside_until) = (Rivalry::default(), false, 0);
    for branch in branches {
        let test = &tests[branch.number];
        if branch.directive.start < inside_until || test.is_verbatim {
            continue;
        }
        let is_nvccs = test.side == Side::Nvidia && compilers_named(test).exists();
        let is_hips = test.side == Side::Amd
            && test.condition.names(|name| name == Predefined::Amd(AmdMacro::Compiler));
        if is_nvccs {
            rivalry = rivalry | compilers_named(test);
        }
        has_hip |= is_hips;
        if is_nvccs || is_hips {
            inside_until = branch.body.end;
        }
    }
    if has_hip { rivalry } else { Rivalry::default() }
}
