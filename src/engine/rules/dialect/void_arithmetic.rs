//! Arithmetic on `void*`, which nvcc and gcc count in bytes. clang refuses it in C++.
//!
//! ```cpp
//! (const float*)(picture.data + row * stride)                         // before
//! (const float*)(HIPIFY_READ_IN_BYTES(picture.data) + row * stride)   // after
//! ```
//!
//! Another file's member is known only by its name, so the macro leaves a value of any other type as it is.

use std::collections::BTreeSet;
use std::iter::successors;

use rustc_hash::FxHashSet;

use crate::engine::lex::{Kind, back};
use crate::engine::rules::Context;
use crate::engine::syntax::{Expr, ExprKind};
use crate::engine::translation::ChangeKind;
use crate::engine::tree_path;

/// A longer sum is not followed to its end.
const MOST_TERMS: usize = 32;

pub fn apply(cx: &mut Context<'_>) {
    let is_header = tree_path::has_extension(cx.source.path(), &["cuh", "h", "hpp"]);
    let is_for_nvcc = cx.source.is_cuda_unit() || cx.file.own_traits().has_device_code || is_header;
    if !is_for_nvcc || !cx.file.traits_around().uses_cuda {
        return;
    }
    let mut pointers = BTreeSet::new();
    // The compiler's own error names whatever is missed here.
    cx.syntax.quietly(|| {
        for operand in possible_operands(cx).into_iter().filter_map(|at| cx.syntax.expression_at(at)) {
            let around = successors(Some(operand), |inner| inner.parent()).take(MOST_TERMS);
            let stepped = around.filter_map(|outer| stepped_pointer(cx, outer, MOST_TERMS));
            pointers.extend(stepped.map(|pointer| (pointer.tokens().start, pointer.tokens().end)));
        }
    });
    for (start, end) in pointers {
        if cx.is_cuda_code(start) {
            let sign =
                (end..cx.tokens.len()).find(|&at| cx.tokens.kind(at) != Kind::Close(b')')).unwrap_or(end);
            let opening =
                if cx.tokens.is_punct(sign + 1, b'=') { "HIPIFY_IN_BYTES(" } else { "HIPIFY_READ_IN_BYTES(" };
            cx.enclose(start..end, opening, ")", ChangeKind::Call);
            cx.need_header("hipify/void_pointers.h");
        }
    }
}

/// A token in each operand that stands before a `+` or a `-` and may be a `void*`. Only those are parsed.
fn possible_operands(cx: &Context<'_>) -> Vec<usize> {
    let tokens = cx.tokens;
    let is_sign =
        |at: usize| matches!(tokens.kind(at), Kind::Punct(b'+' | b'-')) && !tokens.is_punct(at + 1, b'>');
    let comes_before_sign = |at: usize| {
        (tokens.skip(at)..tokens.len())
            .find(|&next| tokens.kind(next) != Kind::Close(b')'))
            .is_some_and(is_sign)
    };
    let (mut found, mut names) = (Vec::new(), FxHashSet::default());
    for at in cx.source.occurrences(b"void", 0..usize::MAX) {
        let is_between = |at: &usize| {
            tokens.is_punct(*at, b'*') || matches!(tokens.word(*at), b"const" | b"volatile" | b"__restrict__")
        };
        let after = (at + 1..tokens.len()).find(|at| !is_between(at)).filter(|&after| after > at + 1);
        match after.map(|after| (after, tokens.kind(after))) {
            Some((name, Kind::Word)) => drop(names.insert(tokens.word(name))),
            // A cast, if a name or a bracket and then a sign follow.
            Some((close, Kind::Close(b')') | Kind::Punct(b'>'))) if comes_before_sign(close + 1) => {
                found.push(at)
            }
            _ => {}
        }
    }
    let may_be_pointer = |&at: &usize| {
        tokens.kind(at) == Kind::Word
            && (names.contains(tokens.word(at))
                || (tokens.is_member_access(at) && cx.semantics.is_void_member(at)))
    };
    let further_left = |&at: &usize| match tokens.kind(at) {
        Kind::Close(b')') => Some(back(at, 1)),
        Kind::Close(b']') => tokens.partner(at).map(|open| back(open, 1)),
        _ => None,
    };
    for sign in (1..tokens.len()).filter(|&at| is_sign(at)) {
        found.extend(successors(Some(sign - 1), further_left).take(MOST_TERMS).last().filter(may_be_pointer));
    }
    found
}

/// The `void*` that an expression adds to or subtracts from. nvcc takes one only on the left.
fn stepped_pointer<'a>(cx: &Context<'a>, expression: Expr<'a>, steps: usize) -> Option<Expr<'a>> {
    let (ExprKind::Binary { left: operand, operator: b"+" | b"-", .. }
    | ExprKind::Assignment { target: operand, operator: b"+=" | b"-=", .. }) = expression.kind()
    else {
        return None;
    };
    let steps = steps.checked_sub(1)?;
    let is_void = cx.type_of(operand).is_some_and(|it| it.name == b"void" && it.indirections == 1);
    (is_void || stepped_pointer(cx, operand.without_parentheses(), steps).is_some()).then_some(operand)
}
