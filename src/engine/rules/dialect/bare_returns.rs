//! Gives `return;` a value in a function that returns a number. nvcc only warns about it; clang refuses it.

use std::ops::Range;

use crate::engine::lex::{Kind, Tokens, back};
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::ScopeKind;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    if !cx.source.is_cuda_unit() && !cx.file.own_traits().has_device_code {
        return;
    }
    let tokens = cx.tokens;
    for at in cx.source.marked(Mark::BareReturn) {
        // A lambda with no parameter list looks like a block.
        let function = cx.syntax.scopes(at).find(|scope| {
            scope.kind != ScopeKind::Block || tokens.kind_before(scope.header.end) == Kind::Close(b']')
        });
        if function
            .is_some_and(|scope| scope.kind == ScopeKind::Function && returns_number(tokens, scope.header))
        {
            let offset = tokens.range(at).end;
            cx.replace(offset..offset, " 0", ChangeKind::Declaration, None);
        }
    }
}

/// Whether a function's header ends in `number name(parameters)`.
fn returns_number(tokens: Tokens<'_>, header: Range<usize>) -> bool {
    let Some(open) = tokens.partner(back(header.end, 1)).filter(|&open| open >= header.start + 2) else {
        return false;
    };
    tokens.kind_before(open) == Kind::Word
        && matches!(
            tokens.word(open - 2),
            b"bool" | b"char" | b"short" | b"int" | b"long" | b"unsigned" | b"float" | b"double" | b"size_t"
        )
}
