//! Moves qualifiers that stand between an operator's name and its parameters, where clang takes none.
//! One that touches a string, as in `extern "C"__global__`, gets a space, or clang would take it for a suffix.
//! A local `__device__ __shared__` variable loses its `__device__`, which adds nothing.
//!
//! ```cpp
//! float operator() __device__ (float x) const;   // before
//! float __device__ operator() (float x) const;   // after
//! ```

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::source::Mark;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for qualifier in cx.source.marked(Mark::DeviceQualifier) {
        if tokens.kind_before(qualifier) == Kind::String && tokens.touches_next(qualifier - 1) {
            cx.insert_before(qualifier, " ", ChangeKind::Declaration);
        }
        let is_shared =
            [tokens.word_before(qualifier), tokens.word(qualifier + 1)].contains(&&b"__shared__"[..]);
        let is_unchanged = || cx.translated(tokens.range(qualifier)) == b"__device__";
        if is_shared && cx.syntax.function_at(qualifier).is_some() && is_unchanged() {
            cx.rename(qualifier, "", ChangeKind::Declaration, None);
        }
    }
    for keyword in cx.source.marked(Mark::Operator) {
        // The grammar can't read this form, so its three parts are taken in turn.
        let is_symbol = |&at: &usize| matches!(tokens.kind(at), Kind::Punct(_));
        let first = match tokens.kind(keyword + 1) {
            Kind::Open(b'(' | b'[') => keyword + 3,
            _ => keyword + 1 + (keyword + 1..keyword + 4).take_while(is_symbol).count(),
        };
        let qualifiers =
            first..first + (first..first + 4).take_while(|&at| tokens.kind(at) == Kind::Word).count();
        if first > keyword + 1
            && tokens.kind(qualifiers.end) == Kind::Open(b'(')
            && tokens.kind_before(keyword) != Kind::Scope
            && cx.semantics.space_of(tokens.words(qualifiers.clone())) != Space::Unmarked
            && cx.reach(keyword).is_live
        {
            let mut text = cx.translated_on_one_line(qualifiers.clone());
            text.push(b' ');
            cx.insert_before(keyword, text, ChangeKind::Declaration);
            qualifiers.for_each(|at| cx.also_remove(at));
        }
    }
}
