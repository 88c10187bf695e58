//! Rules that only make code faster. What they can't read they leave as it is, and it still computes the same.

pub mod held_copies;
pub mod shuffle_loops;

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::syntax::{Stmt, StmtKind, is_name};

/// The offset at which another statement can go before one in a block, which is ahead of a loop's pragmas.
/// `None` where a macro stands there, which may be a pragma or a loop's head, or where an `#if` holds a pragma.
fn place_before(cx: &Context<'_>, statement: Stmt<'_>) -> Option<usize> {
    let (tokens, start) = (cx.tokens, statement.tokens().start);
    let (mut at, mut has_pragma, mut has_other) = (start.checked_sub(1)?, false, false);
    while tokens.kind(at) == Kind::EndOfDirective {
        let hash = cx.source.directive_of(at.checked_sub(1)?)?.start;
        *if tokens.word(hash + 1) == b"pragma" { &mut has_pragma } else { &mut has_other } = true;
        at = hash.checked_sub(1)?;
    }
    let is_loop = matches!(statement.kind(), StmtKind::Loop(_));
    let is_free = ends_statement(cx, at) && !(has_other && (has_pragma || is_loop));
    is_free.then(|| if has_pragma { tokens.range(at).end } else { tokens.range(start).start })
}

fn ends_statement(cx: &Context<'_>, at: usize) -> bool {
    matches!(cx.tokens.kind(at), Kind::Open(b'{') | Kind::Close(b'}') | Kind::Punct(b';'))
}

/// Whether a `goto` or a label lies among some tokens. A macro may hide either one.
fn has_jumps(cx: &Context<'_>, mut range: std::ops::Range<usize>) -> bool {
    let tokens = cx.tokens;
    range.any(|at| {
        let is_first =
            || at > 0 && (ends_statement(cx, at - 1) || tokens.kind(at - 1) == Kind::EndOfDirective);
        tokens.word(at) == b"goto"
            || (tokens.is_punct(at + 1, b':') && is_name(tokens.word(at)) && is_first())
    })
}

/// Whether a comment keeps the translator away from an offset.
fn is_protected(cx: &Context<'_>, offset: usize) -> bool {
    cx.source.controls.is_off(offset) || cx.source.controls.is_off(offset.saturating_sub(1))
}

/// A text with a space on the side where the source has none.
fn spaced(cx: &Context<'_>, offset: usize, text: &str) -> String {
    match cx.source.text().get(offset).is_some_and(u8::is_ascii_whitespace) {
        true => format!(" {text}"),
        false => format!("{text} "),
    }
}

/// Whether an `#if` or another directive but a pragma lies among some tokens.
fn has_branches(cx: &Context<'_>, mut range: std::ops::Range<usize>) -> bool {
    range.any(|at| cx.tokens.kind(at) == Kind::Directive && cx.tokens.word(at + 1) != b"pragma")
}
