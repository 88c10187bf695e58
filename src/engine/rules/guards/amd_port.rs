//! Takes the branches that the authors wrote for AMD as a whole, or leaves them all out.
//!
//! ```text
//! #ifdef __NVCC__ ... #endif    #ifdef __HIP__ ... #endif
//! #ifdef __HIPCC__ ... #endif   #ifdef HIPIFY_UNSET_HIP ... #endif
//!
//! #if __CUDA_ARCH__ >= 800 ...                              #elif defined(__gfx90a__) ...
//! #if !(defined(__gfx90a__)) && (HIPIFY_CUDA_ARCH >= 800)   #elif defined(__gfx90a__) ...
//! ```

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{HEADER, as_expression, prefix_condition, reach_of};
use crate::engine::diagnostic::Code;
use crate::engine::preprocess::{
    Branch, PORT_SWITCH, Port, Predefined, Side, Test, directive_name, is_tested_for_definition, unset_name,
};
use crate::engine::rules::Context;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let (source, tokens) = (cx.source, cx.tokens);
    let conditions = &source.conditions;
    let definitions = source.directives.iter().filter(|line| tokens.word(line.start + 1) == b"define");
    let defined_here: FxHashSet<_> = definitions.map(|line| tokens.word(line.start + 2)).collect();
    for branch in conditions.chains.iter().flat_map(|chain| &chain.branches) {
        let test = conditions.test(branch);
        if test.is_verbatim || cx.reach(branch.directive.start).is_amd_only {
            continue;
        }
        yield_to_rivals(cx, branch, test);
        for at in branch.directive.clone().filter(|&at| !defined_here.contains(tokens.word(at))) {
            if let Some(name) = new_name(cx, at, test) {
                if !name.starts_with("HIPIFY_UNSET") || cx.file.port() == Port::LeftOut {
                    cx.need_header(HEADER);
                }
                cx.claimed.insert(at);
                cx.rename(at, &name, ChangeKind::Guard, None);
            }
        }
    }
    if cx.file.port() == Port::LeftOut {
        unset_in_macros(cx);
    }
    note_choice(cx);
}

fn new_name(cx: &Context<'_>, at: usize, test: &Test) -> Option<String> {
    let word = cx.tokens.word(at);
    match Predefined::of(word)? {
        Predefined::Amd(name) if cx.file.port().unsets(name, test) => Some(unset_name(word)),
        Predefined::Amd(name) if Port::sets(name, test, cx.options) => Some(PORT_SWITCH.into()),
        Predefined::Clang if test.tells_nvcc_by_clang => Some("HIPIFY_HOST_CLANG".into()),
        _ => None,
    }
}

/// Deals with `#define ON_AMD defined(__HIP__)`.
fn unset_in_macros(cx: &mut Context<'_>) {
    let (source, tokens) = (cx.source, cx.tokens);
    let definitions = source.directives.iter().filter(|line| directive_name(tokens, line) == b"define");
    for at in definitions.cloned().flatten().filter(|&at| is_tested_for_definition(tokens, at)) {
        if matches!(Predefined::of(tokens.word(at)), Some(Predefined::Amd(name)) if !name.is_switch())
            && !source.conditions.outline.is_translated
            && !source.controls.is_off(tokens.range(at).start)
        {
            cx.need_header(HEADER);
            cx.rename(at, &unset_name(tokens.word(at)), ChangeKind::Guard, None);
        }
    }
}

/// Makes a branch for NVIDIA fail wherever a later or a neighbouring branch for AMD is taken.
fn yield_to_rivals(cx: &mut Context<'_>, branch: &Branch, test: &Test) {
    let (conditions, port) = (&cx.source.conditions, cx.file.port());
    let mut prefix = Vec::new();
    for (directive, rival) in test.rivals(cx.options).iter().map(|&number| conditions.numbered(number)) {
        let may_hold = rival.names(|name| matches!(name, Predefined::Amd(name) if !port.unsets(name, rival)));
        if may_hold && !test.names(|name| port.keeps(name, test)) {
            prefix.push(format!("!({}) &&", condition_text(cx, directive, rival)));
        }
    }
    if !prefix.is_empty() {
        cx.need_header(HEADER);
        prefix_condition(cx, branch, &prefix.join(" "));
    }
}

/// A condition as the translation has it, on one line.
fn condition_text(cx: &Context<'_>, directive: &Range<usize>, test: &Test) -> String {
    let tokens = cx.tokens;
    let mut text = String::new();
    for at in directive.start + 2..directive.end {
        text += &new_name(cx, at, test).unwrap_or_else(|| cx.spelling(at).replace(['\\', '\r', '\n'], ""));
        text += if tokens.touches_next(at) || at + 1 == directive.end { "" } else { " " };
    }
    match as_expression(directive_name(tokens, directive)) {
        Some((_, operator)) if !operator.is_empty() => format!("{operator}({text})"),
        _ => text,
    }
}

/// Says at a file's first branch for AMD which version of the code is compiled.
fn note_choice(cx: &mut Context<'_>) {
    let conditions = &cx.source.conditions;
    let branches = conditions.chains.iter().flat_map(|chain| &chain.branches);
    let mut alternatives: Vec<_> = branches
        .filter(|branch| conditions.test(branch).side == Side::Amd && !conditions.test(branch).is_verbatim)
        .filter(|branch| cx.reach(branch.directive.start).is_live && reach_of(cx, branch).is_amd_only)
        .collect();
    alternatives.sort_by_key(|branch| (!reach_of(cx, branch).is_live, branch.number));
    let Some(first) = alternatives.first() else { return };
    let is_switched =
        conditions.test(first).names(|name| matches!(name, Predefined::Amd(name) if name.is_switch()));
    let (subject, message, advice) =
        match (reach_of(cx, first).is_live && cx.file.port() != Port::LeftOut, is_switched) {
            // PyTorch's own build compiles them too, so nobody has a choice to make.
            (true, _) if cx.options.torch.is_some() => return,
            (true, _) => (
                "AMD branches",
                "the project's own branches for AMD are compiled in place of its CUDA code",
                "to compile the CUDA code instead, translate with `--amd-port off`",
            ),
            (false, false) if cx.file.port() != Port::LeftOut => return,
            (false, false) => (
                "CUDA code",
                "the project has an AMD port of its own, and its CUDA code is compiled instead",
                "to compile the port, translate with `--amd-port on`",
            ),
            (false, true) => (
                "CUDA code",
                "the project has an AMD port of its own, and its CUDA code is compiled instead",
                "to compile the port, or if your build defines this macro, translate with `--amd-port on`",
            ),
        };
    cx.report(Code::AmdPort, first.directive.start + 1, subject, message.into(), advice);
}
