//! Warnings about code that compiles for AMD and may not do the same. These rules edit nothing.

mod capability_tests;
mod clocks;
mod divergent_shuffles;
mod enumerator_casts;
mod last_error;
mod shared_memory;
mod spin_waits;
mod warp_width;

use std::ops::Range;

use super::Context;
use crate::engine::lex::{Kind, Tokens, back};
use crate::engine::syntax::ScopeKind;

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().uses_cuda {
        return;
    }
    capability_tests::apply(cx);
    clocks::apply(cx);
    divergent_shuffles::apply(cx);
    enumerator_casts::apply(cx);
    last_error::apply(cx);
    shared_memory::apply(cx);
    spin_waits::apply(cx);
    warp_width::apply(cx);
}

/// A longer condition or arm is not searched, so that nesting can't make a search quadratic.
const MAX_SEARCHED: usize = 2048;

/// The condition of the `if` whose first arm starts at a token.
fn condition_before(tokens: Tokens<'_>, arm: usize) -> Option<Range<usize>> {
    let open = tokens.partner(back(arm, 1)).filter(|_| tokens.kind_before(arm) == Kind::Close(b')'))?;
    tokens.inside(open).filter(|inside| tokens.word_before(open) == b"if" && inside.len() < MAX_SEARCHED)
}

/// The block or the plain statement that starts at a token.
fn statement_at(tokens: Tokens<'_>, start: usize) -> Option<Range<usize>> {
    let end = if tokens.kind(start) == Kind::Open(b'{') {
        tokens.partner(start)?
    } else {
        let ends = |&at: &usize| matches!(tokens.kind(at), Kind::Punct(b';') | Kind::Close(_));
        tokens.outermost(start..start + MAX_SEARCHED).find(ends)?
    };
    Some(start..end + 1).filter(|statement| statement.len() < MAX_SEARCHED)
}

/// Where each statement or block around a token starts, from the inside out.
fn starts_around<'a>(cx: &Context<'a>, token: usize) -> impl Iterator<Item = usize> + use<'a> {
    const MAX_DEPTH: usize = 16;
    let (tokens, syntax) = (cx.tokens, cx.syntax);
    let around = std::iter::successors(Some(token), move |&at| tokens.enclosing(at)).take(MAX_DEPTH);
    around.filter_map(move |at| {
        if tokens.kind(at) == Kind::Open(b'{') {
            return Some(at);
        }
        // The arm of an `if` that has no braces.
        let start = syntax.statement_start(at);
        let start = start + usize::from(tokens.word(start) == b"else");
        (tokens.word(start) == b"if").then(|| tokens.skip(start + 1)).filter(|&arm| arm <= at)
    })
}

/// Whether a token is an assignment's `=`, or the first of `++` or `--`.
fn is_write(tokens: Tokens<'_>, at: usize) -> bool {
    match tokens.kind(at) {
        Kind::Punct(b'=') => {
            let is_shift = tokens.kind(back(at, 2)) == tokens.kind_before(at);
            !tokens.is_punct(at + 1, b'=')
                && (is_shift || !matches!(tokens.kind_before(at), Kind::Punct(b'=' | b'!' | b'<' | b'>')))
        }
        Kind::Punct(sign @ (b'+' | b'-')) => tokens.is_punct(at + 1, sign) && tokens.touches_next(at),
        _ => false,
    }
}

/// The body of the outermost function around a token.
fn function_body(cx: &Context<'_>, token: usize) -> Option<Range<usize>> {
    let function = cx.syntax.scopes(token).filter(|scope| scope.kind == ScopeKind::Function).last()?;
    cx.tokens.inside(function.header.end)
}
