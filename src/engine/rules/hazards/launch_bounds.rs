//! Requests for resources that AMD GPUs count differently, or have less of.

use std::ops::Range;

use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, Tokens};
use crate::engine::preprocess::{Belief, Macro, value};
use crate::engine::rules::Context;
use crate::engine::source::Mark;

/// What a block has on every AMD GPU before gfx950.
const SHARED_BYTES: i64 = 64 << 10;

pub fn apply(cx: &mut Context<'_>) {
    check_bounds(cx);
    check_shared_memory(cx);
}

fn check_bounds(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let has_comma = |range: Range<usize>| tokens.outermost(range).any(|at| tokens.is_punct(at, b','));
    let lists: Vec<_> = (cx.source.marked(Mark::LaunchBounds).next().into_iter())
        .flat_map(|_| cx.source.directives.iter().filter_map(|directive| Macro::parse(tokens, directive)))
        .filter(|found| found.body.len() <= 16 && has_comma(found.body.clone()))
        .map(|found| tokens.word(found.name))
        .take(64)
        .collect();
    for at in cx.source.marked(Mark::LaunchBounds) {
        if tokens.word_before(at) == b"define" || cx.reach(at).is_amd_only {
            continue;
        }
        let bounds = cx.syntax.arguments(at).unwrap_or_default();
        let first = tokens.word(at + 2);
        let may_be_two = bounds.len() < 2 && (first == b"__VA_ARGS__" || lists.contains(&first));
        // One block, or one wavefront, is no bound at all.
        let binds =
            bounds.get(1).is_some_and(|least| constant(tokens, least).is_none_or(|blocks| blocks > 1));
        let (code, message, advice) = if bounds.len() > 2 {
            (
                Code::UnsupportedName,
                "HIP has no third launch bound",
                "AMD GPUs have no clusters; leave the argument out under `#ifdef __HIP_PLATFORM_AMD__`",
            )
        } else if binds || may_be_two {
            (
                Code::LaunchBounds,
                "the second launch bound counts wavefronts on AMD, not blocks",
                "results are the same, but the kernel may get fewer registers; measure it",
            )
        } else {
            continue;
        };
        cx.report(code, at, "__launch_bounds__", message.into(), advice);
    }
}

fn check_shared_memory(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for at in cx.source.sites.iter().map(|site| site.token) {
        let is_request = matches!(
            tokens.word(at),
            b"cudaFuncAttributeMaxDynamicSharedMemorySize"
                | b"CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"
        ) && tokens.kind(at + 1) == Kind::Punct(b',');
        let Some(close) = tokens.enclosing(at).filter(|_| is_request).and_then(|open| tokens.partner(open))
        else {
            continue;
        };
        if constant(tokens, &(at + 2..close)).is_some_and(|bytes| bytes > SHARED_BYTES) {
            let message =
                "a block has 64 KiB of shared memory on AMD GPUs before gfx950, and this asks for more";
            let advice = "size the tiles by `sharedMemPerBlock`";
            cx.report(Code::BehavesDifferently, at, "shared memory", message.into(), advice);
        }
    }
}

fn constant(tokens: Tokens<'_>, expression: &Range<usize>) -> Option<i64> {
    (expression.len() <= 32).then(|| value(tokens, expression.clone(), &|_| Belief::default()))?
}
