//! Which tests of `__CUDA_ARCH__` are to hold in the host pass as well.
//!
//! clang checks device code in the host pass too, so device code must see the same declarations there.
//! That is safe where a chain only chooses between kinds of device code.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::host_pass::{has_qualifier, macros_within};
use super::macros::{ARCH, lost_kernels};
use crate::engine::lex::{Kind, back};
use crate::engine::preprocess::{Belief, Branch, Chain, Macro, directive_name, holds};
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::Space;

/// `whole` is the tokens of the chain's branches. `budget` is how many more tokens may be searched.
pub fn holds_in_both_passes(
    cx: &Context<'_>,
    chain: &Chain,
    whole: Range<usize>,
    budget: &mut usize,
) -> bool {
    let tokens = cx.tokens;
    let macros: Vec<_> = macros_within(cx, whole.clone()).collect();
    let is_qualifier = |at: usize| {
        let word = tokens.word(at);
        word.starts_with(b"__") || matches!(word, b"inline" | b"static" | b"constexpr" | b"const")
    };
    let names_host = |range: Range<usize>| tokens.words(range).any(|word| word == b"__host__");
    // With `__device__` alone, the host needs its own branch.
    let gives_qualifiers = |found: &Macro| {
        found.parameters.is_none()
            && found.body.clone().all(is_qualifier)
            && (!has_qualifier(cx, found) || names_host(found.body.clone()) || chain.branches.len() == 1)
    };
    let mut code = whole.clone().filter(|&at| !tokens.in_directive(at)).peekable();
    let is_marked = cx.source.marked_within(Mark::DeviceQualifier, whole.clone()).next().is_some();
    let space = cx.space(chain.branches[0].directive.start);
    if code.peek().is_none() {
        return (is_marked && macros.iter().all(gives_qualifiers))
            || only_adds(cx, chain, &macros, budget)
            || (!is_marked && serve_device_code(cx, &macros, whole.end, budget));
    }
    if is_marked && macros.is_empty() && names_host(whole.clone()) && code.all(is_qualifier) {
        return true;
    }
    if let Some(space) = space {
        return space == Space::Device;
    }
    // A macro could change what host code elsewhere does, unless it makes device code itself.
    let is_device_only = macros.iter().all(|found| has_qualifier(cx, found))
        && chain.branches.iter().all(|branch| declares_device_code(cx, branch.body.clone()));
    lost_kernels(cx, chain).is_none() && (is_device_only || only_adds(cx, chain, &macros, budget))
}

/// Whether a lone `#if` gives the device pass more declarations, by which host code wouldn't be changed.
fn only_adds(cx: &Context<'_>, chain: &Chain, macros: &[Macro], budget: &mut usize) -> bool {
    let (tokens, [branch]) = (cx.tokens, &chain.branches[..]) else { return false };
    let compares = branch.directive.clone().any(|at| tokens.integer(at).is_some_and(|number| number >= 100));
    let words = || tokens.words(branch.body.clone());
    // `#ifdef __CUDA_ARCH__` is also how code gives the two sides different types and traits.
    let is_for_device = || {
        let marks = |word: &[u8]| matches!(word, b"__device__" | b"__global__");
        let starts_with_macro = tokens.is_called(branch.body.start);
        (starts_with_macro || words().any(|word| cx.file.aliases().means(word, &marks)))
            && words().all(|word| word != b"__host__")
    };
    let mut is_harmless = |found: &Macro| {
        let name = tokens.word(found.name);
        // Another file may test a header's macro.
        let is_flag = found.parameters.is_none()
            && (cx.file.is_included()
                || found.body.is_empty()
                || (found.body.len() == 1 && tokens.integer(found.body.start) == Some(1)));
        has_qualifier(cx, found)
            || (!is_flag
                && !name.iter().any(u8::is_ascii_lowercase)
                && !is_steered_by(cx, name, branch, budget))
    };
    holds_in_host_pass(cx, branch) == Some(false)
        && (compares || is_for_device() || words().next() == Some(b"include"))
        && !has_complement(cx, chain)
        && macros.iter().all(&mut is_harmless)
}

/// Whether a directive outside a branch tests or defines a macro.
fn is_steered_by(cx: &Context<'_>, name: &[u8], branch: &Branch, budget: &mut usize) -> bool {
    let (tokens, directives) = (cx.tokens, &cx.source.directives);
    let Some(rest) = budget.checked_sub(directives.len()) else { return true };
    *budget = rest;
    directives.iter().filter(|line| !branch.body.contains(&line.start)).any(|line| {
        match directive_name(tokens, line) {
            b"define" => tokens.word(line.start + 2) == name,
            b"undef" => false,
            _ => tokens.words(line.clone()).take(64).any(|word| word == name),
        }
    })
}

/// Whether the `#if` just before or after a lone one serves as its `#else`.
fn has_complement(cx: &Context<'_>, chain: &Chain) -> bool {
    let (conditions, [branch]) = (&cx.source.conditions, &chain.branches[..]) else { return false };
    let next = chain.endif.as_ref().map(|endif| endif.end + 1);
    // The `#` of the `#endif` before, which still belongs to its chain.
    let previous = cx.source.directive_of(back(branch.directive.start, 2)).map(|line| line.start);
    let own = holds_in_host_pass(cx, branch);
    [previous, next].into_iter().flatten().filter_map(|at| conditions.chain_of(at)).any(|other| {
        let [other] = &other.branches[..] else { return false };
        !other.body.contains(&branch.directive.start)
            && cx.tokens.words(other.directive.clone()).take(64).any(|word| word == ARCH)
            && holds_in_host_pass(cx, other).zip(own).is_some_and(|(theirs, own)| theirs != own)
    })
}

pub fn holds_in_host_pass(cx: &Context<'_>, branch: &Branch) -> Option<bool> {
    let in_host_pass = |name: &[u8]| if name == ARCH { Belief::UNDEFINED } else { Belief::default() };
    holds(cx.tokens, &branch.directive, &in_host_pass)
}

/// Whether macros choose an intrinsic, and only the file's device functions use them.
fn serve_device_code(cx: &Context<'_>, macros: &[Macro], from: usize, budget: &mut usize) -> bool {
    let tokens = cx.tokens;
    let names_intrinsic =
        |found: &Macro| tokens.words(found.body.clone()).any(|word| word.starts_with(b"__"));
    let is_candidate = !cx.file.is_included() && macros.iter().any(names_intrinsic);
    let Some(rest) = budget.checked_sub(tokens.len()).filter(|_| is_candidate) else { return false };
    *budget = rest;
    let names: FxHashSet<_> = macros.iter().map(|found| tokens.word(found.name)).collect();
    let mut uses = (from..tokens.len()).filter(|&at| names.contains(tokens.word(at))).peekable();
    uses.peek().is_some() && uses.all(|at| cx.space(at) == Some(Space::Device))
}

/// Whether every declaration in some tokens is of a function or variable that only the device has.
fn declares_device_code(cx: &Context<'_>, body: Range<usize>) -> bool {
    let tokens = cx.tokens;
    let mut start = None;
    for at in tokens.outermost(body).filter(|&at| !tokens.in_directive(at)) {
        let first = *start.get_or_insert(at);
        if matches!(tokens.kind(at), Kind::Punct(b';') | Kind::Open(b'{')) {
            if first != at && cx.space_of(first..at) != Space::Device {
                return false;
            }
            start = None;
        }
    }
    start.is_none()
}
