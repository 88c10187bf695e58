//! Pointers that device code takes for numbers, which nvcc allows and clang doesn't.
//!
//! ```cpp
//! if (cells > 0) offset = (unsigned)cells % 16;                                       // before
//! if (hipify_as_number(cells) > 0) offset = (unsigned)hipify_as_number(cells) % 16;   // after
//! ```

use crate::engine::lex::{Kind, back};
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::syntax::{Expr, ExprKind, is_name};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    if !cx.semantics.may_have_device_code() {
        return;
    }
    for head in cx.syntax.heads() {
        let is_for_device =
            |open: usize| cx.syntax.quietly(|| cx.space(open + 1)).is_some_and(|it| it != Space::Unmarked);
        let Some(open) = head.body.filter(|&open| cx.is_cuda_code(open) && is_for_device(open)) else {
            continue;
        };
        // Only a name that follows a `*` somewhere may be a pointer.
        let is_starred = |&at: &usize| {
            is_name(tokens.word(at))
                && (1..=3).any(|step| {
                    tokens.is_punct(back(at, step), b'*')
                        && (back(at, step) + 1..at).all(|between| tokens.kind(between) == Kind::Word)
                })
        };
        let starred: rustc_hash::FxHashSet<_> =
            (head.open..head.end).filter(is_starred).map(|at| tokens.word(at)).collect();
        for name in (open..head.end)
            .filter(|&at| starred.contains(tokens.word(at)) && cx.syntax.may_be_taken_for_number(at))
        {
            if let Some(pointer) = cx.syntax.quietly(|| as_number(cx, name)).filter(|_| cx.is_cuda_code(name))
            {
                // A declaration that wasn't seen may hide the pointer, so the compiler has the last word.
                cx.enclose(pointer.tokens(), "hipify_as_number(", ")", ChangeKind::Declaration);
                cx.need_header("hipify/pointer_numbers.h");
            }
        }
    }
}

fn as_number<'a>(cx: &Context<'a>, name: usize) -> Option<Expr<'a>> {
    let operand = cx.syntax.expression_at(name)?;
    let is_pointer = |it: Expr<'a>| cx.type_of(it).is_some_and(|found| found.indirections > 0);
    let is_zero = |it: Expr<'a>| {
        let bare = it.bare().tokens();
        matches!(cx.tokens.spelling(bare.start), b"0" | b"NULL") && bare.len() == 1 && !is_pointer(it)
    };
    let is_number = match operand.with_parentheses().parent()?.kind() {
        ExprKind::Binary { operator: b">" | b"<" | b">=" | b"<=", right, .. } => is_zero(right),
        ExprKind::Cast { to, .. } => cx.semantics.type_named(to).is_some_and(|found| {
            found.indirections == 0
                && matches!(found.name, b"int" | b"unsigned" | b"uint" | b"uint32_t" | b"int32_t")
                && !cx.tokens.words(to.tokens()).any(|word| word == b"long")
        }),
        _ => false,
    };
    (is_number && is_pointer(operand)).then_some(operand)
}
