//! Rules that only make code faster. What they can't read they leave as it is, and it still computes the same.

pub mod held_copies;
pub mod shuffle_loops;

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::syntax::{Stmt, StmtKind};

/// The offset at which another statement can go before one in a block, which is ahead of a loop's pragmas.
/// `None` where a macro stands there, or a loop follows another directive: either may hide a pragma.
fn place_before(cx: &Context<'_>, statement: Stmt<'_>) -> Option<usize> {
    let (tokens, start) = (cx.tokens, statement.tokens().start);
    let is_loop = matches!(statement.kind(), StmtKind::Loop(_));
    let mut at = start.checked_sub(1)?;
    while is_loop && tokens.kind(at) == Kind::EndOfDirective {
        let hash = cx.source.directive_of(at.checked_sub(1)?)?.start;
        at = hash.checked_sub(1).filter(|_| tokens.word(hash + 1) == b"pragma")?;
    }
    match tokens.kind(at) {
        Kind::Open(b'{') | Kind::Close(b'}') | Kind::Punct(b';') if at + 1 < start => {
            Some(tokens.range(at).end)
        }
        Kind::Open(b'{') | Kind::Close(b'}') | Kind::Punct(b';') | Kind::EndOfDirective => {
            Some(tokens.range(start).start)
        }
        _ => None,
    }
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
