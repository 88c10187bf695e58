//! `threadIdx` and the other three as whole values. HIP gives each a type of its own, which is no `uint3`.
//!
//! ```cpp
//! return flat(threadIdx);                 // before
//! return flat(hipify_index(threadIdx));   // after
//! ```

use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::source::Mark;
use crate::engine::syntax::ExprKind;
use crate::engine::translation::ChangeKind;

const HELPER: &str = "hipify_index";

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for at in cx.source.marked(Mark::BuiltIn) {
        // Host code often has variables of these names.
        if !tokens.is_punct(at + 1, b'.')
            && matches!(tokens.word(at), b"threadIdx" | b"blockIdx" | b"blockDim" | b"gridDim")
            && cx.is_cuda_code(at)
            && cx.space(at).is_some_and(|space| space != Space::Unmarked)
            && is_whole_value(cx, at) == Some(true)
        {
            cx.replace(tokens.range(at), format!("{HELPER}({})", cx.spelling(at)), ChangeKind::Name, None);
            cx.need_header("hipify/indices.h");
        }
    }
}

fn is_whole_value(cx: &Context<'_>, at: usize) -> Option<bool> {
    let name =
        cx.syntax.expression_at(at).filter(|name| name.tokens() == (at..at + 1) && name.is_evaluated())?;
    let is_other_use = match name.with_parentheses().parent().map(|user| (user, user.kind())) {
        Some((_, ExprKind::Member { .. } | ExprKind::Unary { operator: b"&", .. })) => true,
        Some((user, _)) => {
            user.callee_name().is_some_and(|callee| cx.tokens.word(callee) == HELPER.as_bytes())
        }
        None => false,
    };
    Some(!is_other_use && cx.semantics.binding_of(at).is_none())
}
