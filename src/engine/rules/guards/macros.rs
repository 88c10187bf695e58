//! Rewrites tests of the macros that nvcc and the toolkit define, so that no kernel vanishes.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::both_passes::{holds_in_both_passes, holds_in_host_pass};
use super::host_pass;
use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::mapping::Action;
use crate::engine::preprocess::{Branch, Chain, is_tested_for_definition};
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::Entity;
use crate::engine::translation::ChangeKind;

pub const ARCH: &[u8] = b"__CUDA_ARCH__";
/// Defined in both passes, where `HIPIFY_CUDA_ARCH` is defined in the device pass alone.
const ARCH_IN_BOTH_PASSES: &str = "HIPIFY_ARCH";
/// A larger branch is not searched for what it holds.
const MAX_BRANCH_TOKENS: usize = 1 << 17;
/// How many tokens of branches one file may have searched, as a multiple of its length.
const SEARCH_BUDGET: usize = 16;

pub fn apply(cx: &mut Context<'_>) {
    let (source, tokens) = (cx.source, cx.tokens);
    let is_own_macro = |found: &&crate::engine::syntax::Declaration| {
        found.entity == Entity::Macro && !is_default_version(cx, found.token)
    };
    let defined_here: FxHashSet<_> =
        source.declarations.iter().filter(is_own_macro).map(|found| tokens.word(found.token)).collect();
    let mut verdicts = FxHashMap::default();
    let mut budget = tokens.len() * SEARCH_BUDGET;
    for &site in &source.sites {
        let (at, word) = (site.token, tokens.word(site.token));
        let Some(entry) = matches!(word, [b'_' | b'A'..=b'Z', ..]).then(|| cx.resolver.name(site)).flatten()
        else {
            continue;
        };
        let Some(Action::Guard(target)) = entry.action else { continue };
        let condition = source.conditions.condition_of(at);
        // Code defines `__CUDACC__` to humour an editor. Any other such macro is then its own.
        let is_own = defined_here.contains(word) && !word.starts_with(b"__CUDACC") && word != ARCH;
        if is_own
            || (word == ARCH && crate::engine::rules::api::torch::is_host_unit(cx))
            || cx.reach(at).is_amd_only
            || condition.is_some_and(|branch| branch.keeps_guards)
        {
            continue;
        }
        let target = match (word, source.conditions.chain_of(at).filter(|_| condition.is_some())) {
            (ARCH, Some(chain)) => {
                let verdict = verdicts.entry(chain.branches[0].directive.start);
                if *verdict.or_insert_with(|| settle_chain(cx, chain, &mut budget)) {
                    ARCH_IN_BOTH_PASSES
                } else {
                    target
                }
            }
            // Code asks whether the version is defined to learn whether the toolkit's header was included.
            (b"CUDA_VERSION" | b"CUDART_VERSION", _) if is_tested_for_definition(tokens, at) => "HIP_VERSION",
            _ => target,
        };
        if target.starts_with("HIPIFY_") {
            cx.need_header("hipify/guards.h");
        }
        cx.rename(at, target, ChangeKind::Guard, None);
    }
}

/// Whether a macro's name is the one in `#ifndef CUDA_VERSION`, `#define CUDA_VERSION 0`.
fn is_default_version(cx: &Context<'_>, name: usize) -> bool {
    let word = cx.tokens.word(name);
    word.ends_with(b"_VERSION")
        && cx.source.conditions.chain_of(name).is_some_and(|chain| {
            cx.tokens.words(chain.branches[0].directive.clone()).take(16).any(|tested| tested == word)
        })
}

/// Deals with a chain that tests the architecture. True if its tests are to hold in both passes.
fn settle_chain(cx: &mut Context<'_>, chain: &Chain, budget: &mut usize) -> bool {
    let whole = chain.branches[0].body.start..chain.branches[chain.branches.len() - 1].body.end;
    let Some(rest) = budget.checked_sub(whole.len()).filter(|_| whole.len() < MAX_BRANCH_TOKENS) else {
        return false;
    };
    *budget = rest;
    report_lost_kernel(cx, chain);
    if holds_in_both_passes(cx, chain, whole, budget) {
        return true;
    }
    let host = chain.branches.iter().find(|branch| holds_in_host_pass(cx, branch) != Some(false));
    if let Some(host) = host.filter(|_| cx.space(chain.branches[0].directive.start).is_none()) {
        host_pass::mark_twins(cx, chain, host);
    }
    false
}

fn has_kernel(cx: &Context<'_>, body: &Range<usize>) -> bool {
    cx.source.marked_within(Mark::DeviceQualifier, body.clone()).any(|at| cx.tokens.word(at) == b"__global__")
}

/// The branch with the chain's only kernels, where `--cuda-arch` rules it out.
pub fn lost_kernels<'c>(cx: &Context<'_>, chain: &'c Chain) -> Option<&'c Branch> {
    let mut with_kernels = chain.branches.iter().filter(|branch| has_kernel(cx, &branch.body)).peekable();
    with_kernels.peek().copied().filter(|_| with_kernels.all(|branch| !branch.reach.is_live))
}

fn report_lost_kernel(cx: &mut Context<'_>, chain: &Chain) {
    let (tokens, first) = (cx.tokens, &chain.branches[0]);
    let is_whole_body = || {
        let open = first.directive.start.checked_sub(1).filter(|&at| tokens.kind(at) == Kind::Open(b'{'))?;
        let is_alone =
            chain.branches.len() == 1 && tokens.partner(open) == Some(chain.endif.as_ref()?.end + 1);
        (is_alone && !first.reach.is_live && has_kernel(cx, &cx.syntax.scope(open).header)).then_some(first)
    };
    let (code, branch, outcome) = match (lost_kernels(cx, chain), is_whole_body()) {
        (Some(branch), _) => (Code::PortingNote, branch, "the kernels in this branch are left out"),
        // A test of the capability at run time, which AMD GPUs pass, is often all that keeps it from a launch.
        (_, Some(branch)) => (Code::BehavesDifferently, branch, "this kernel does nothing"),
        _ => return,
    };
    let message = format!("with `--cuda-arch {}`, {outcome}", cx.options.cuda_arch);
    let advice = "choose an architecture that passes the test, if the code needs nothing that AMD GPUs lack";
    cx.report(code, branch.directive.start + 1, "__CUDA_ARCH__", message, advice);
}
