//! Warp functions that are meant to meet from the two arms of an `if` or a `?:`.
//!
//! ```cpp
//! if (threadIdx.x < 16) a = __shfl_sync(~0u, a, 16);   // warning
//! else b = __shfl_sync(~0u, b, 0);
//! ```

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;
use crate::engine::syntax::{Expr, ExprKind, StmtKind};

/// So many calls in the other arm are compared with one.
const MAX_PARTNERS: usize = 64;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    // For each function of the project and each warp function, its calls there.
    let mut groups: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for at in cx.source.sites.iter().map(|site| site.token) {
        let word = tokens.word(at);
        if word == b"__syncwarp" || (word.starts_with(b"__") && word.ends_with(b"_sync")) {
            let function = cx.syntax.function_at(at).map(|function| function.body());
            let extent = function.or_else(|| cx.source.directive_of(at).cloned());
            groups.entry((extent, word)).or_default().push(at);
        }
    }
    for ((extent, _), calls) in groups.into_iter().filter(|(_, calls)| calls.len() > 1) {
        let has_two_arms =
            |at: usize| matches!(tokens.word(at), b"else" | b"return") || tokens.is_punct(at, b'?');
        if !extent.is_some_and(|mut extent| extent.any(has_two_arms)) {
            continue;
        }
        for &at in &calls[..calls.len() - 1] {
            if cx.is_cuda_code(at) && meets_other_arm(cx, at, &calls) == Some(true) {
                let name = cx.spelling(at);
                let message = format!("on AMD, this `{name}` doesn't meet the one in the other arm");
                let advice = "choose the operand in the branch, and call the function once, after it";
                cx.report(Code::DivergentShuffle, at, &name, message, advice);
            }
        }
    }
}

fn meets_other_arm(cx: &Context<'_>, at: usize, calls: &[usize]) -> Option<bool> {
    let call = cx.syntax.call_of(at)?;
    let own_mask = mask(cx, call)?;
    Some(forks_around(cx, call).any(|(condition, other_arm)| {
        let partners = calls[calls.partition_point(|&other| other < other_arm.start)..].iter();
        let mut partners = partners.take_while(|&&other| other < other_arm.end).take(MAX_PARTNERS);
        partners.any(|&other| {
            cx.syntax.call_of(other).and_then(|other| mask(cx, other)).as_ref() == Some(&own_mask)
        }) && cx.semantics.differs_in_warp(condition)
    }))
}

/// The condition and the second arm of each `?:` and `if` in whose first arm a call lies.
/// After an arm that returns, the rest of the function is the second.
fn forks_around<'a>(cx: &Context<'a>, call: Expr<'a>) -> impl Iterator<Item = (Expr<'a>, Range<usize>)> {
    let start = call.tokens().start;
    let end = cx.syntax.function_at(start).map_or(start, |function| function.body().end);
    let operators = std::iter::successors(Some(call), |inner| inner.parent()).filter_map(move |outer| {
        match outer.kind() {
            ExprKind::Conditional { condition, then, otherwise } => {
                then.tokens().contains(&start).then(|| (condition, otherwise.tokens()))
            }
            _ => None,
        }
    });
    let statements = call.statement().into_iter().flat_map(|statement| statement.outwards());
    operators.chain(statements.filter_map(move |outer| match outer.kind() {
        StmtKind::If { condition, then, otherwise: Some(otherwise) } => {
            then.tokens().contains(&start).then(|| (condition, otherwise.tokens()))
        }
        StmtKind::If { condition, then, otherwise: None } => {
            let returns =
                || then.statements().last().is_some_and(|last| matches!(last.kind(), StmtKind::Return));
            (then.tokens().contains(&start) && returns()).then(|| (condition, then.tokens().end..end))
        }
        _ => None,
    }))
}

#[derive(PartialEq)]
enum Mask<'a> {
    Number(u32),
    Spelled(Vec<&'a [u8]>),
}

/// A call's mask, unless it is computed there, and so names only the lanes of its own arm.
fn mask<'a>(cx: &Context<'a>, call: Expr<'a>) -> Option<Mask<'a>> {
    let Some(&mask) = call.arguments().first() else { return Some(Mask::Number(u32::MAX)) };
    let is_computed = || mask.parts().any(|part| matches!(part.kind(), ExprKind::Call { .. }));
    let spelled = || {
        (!is_computed())
            .then(|| Mask::Spelled(mask.bare().tokens().map(|at| cx.tokens.spelling(at)).collect()))
    };
    cx.semantics.constant(mask).map(|number| Mask::Number(number as u32)).or_else(spelled)
}
