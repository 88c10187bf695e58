//! Comments out a `#pragma unroll` that nvcc ignores and clang refuses: with no loop after it, or a negative count.
//!
//! ```cpp
//! #pragma unroll      // before
//! // #pragma unroll   // after
//! sum += v[0];
//! ```

use crate::engine::lex::Kind;
use crate::engine::preprocess::directive_name;
use crate::engine::rules::Context;
use crate::engine::syntax::{ExprKind, StmtKind};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().uses_cuda {
        return;
    }
    let tokens = cx.tokens;
    for directive in &cx.source.directives {
        if tokens.word(directive.start + 2) != b"unroll" || directive_name(tokens, directive) != b"pragma" {
            continue;
        }
        let count = directive.start + 3 + usize::from(tokens.kind(directive.start + 3) == Kind::Open(b'('));
        let bytes = tokens.range(directive.start).start..tokens.range(directive.end).start;
        if cx.source.controls.is_off(bytes.start)
            || !cx.is_cuda_code(directive.start)
            || !(tokens.is_punct(count, b'-') || is_no_loop(cx, directive.end + 1))
        {
            continue;
        }
        // A line comment can't cover a block comment that runs on, so the pragma gets a name that clang ignores.
        match cx.source.text()[bytes].contains(&b'\n') {
            true => cx.rename(directive.start + 2, "hipify_unroll", ChangeKind::Declaration, None),
            false => cx.replace(tokens.range(directive.start), "// #", ChangeKind::Declaration, None),
        }
    }
}

/// A macro may stand for a loop, so a call or a lone name is taken for one.
fn is_no_loop(cx: &Context<'_>, at: usize) -> bool {
    match (cx.tokens.kind(at), cx.tokens.word(at)) {
        (Kind::Close(_), _) => true,
        (Kind::Word, name) if cx.tokens.is_called(at) && !crate::engine::syntax::is_keyword(name) => false,
        (Kind::Directive, _) | (_, b"for" | b"while" | b"do") => false,
        _ => {
            cx.syntax.statement_at(at).filter(|next| next.tokens().start <= at).is_some_and(|next| match next
                .kind()
            {
                StmtKind::Expression(only) => {
                    !matches!(only.kind(), ExprKind::Call { .. } | ExprKind::Name(_))
                }
                StmtKind::Declaration(declared) => declared
                    .specifiers()
                    .next()
                    .is_some_and(|first| crate::engine::syntax::is_keyword(cx.tokens.word(first))),
                kind => !matches!(kind, StmtKind::Loop(_) | StmtKind::Other),
            })
        }
    }
}
