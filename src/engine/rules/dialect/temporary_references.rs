//! Lets a constructor bind a reference member to a temporary, as code does that never reads the member.
//!
//! ```cpp
//! Cursor() : table(Table()) {}                      // before
//! Cursor() : table(hipify_temporary(Table())) {}    // after
//! ```

use std::ops::Range;

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::Declarator;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let uses_cuda = cx.file.traits_around().uses_cuda;
    let tokens = cx.tokens;
    for keyword in cx.source.marked(Mark::Class).filter(|_| uses_cuda) {
        let Some(class) = cx.syntax.class_at(keyword) else { continue };
        let follows_list =
            |&at: &usize| matches!(tokens.kind_before(at), Kind::Punct(b':' | b',')) && tokens.is_called(at);
        for member in tokens.outermost(class.body.clone()).filter(follows_list) {
            let inner = |outer: &Range<usize>| {
                let is_wrapped =
                    tokens.kind(outer.start) == Kind::Open(b'(') && tokens.skip(outer.start) == outer.end;
                tokens.inside(outer.start).filter(|_| is_wrapped)
            };
            let value = std::iter::successors(tokens.inside(member + 1), inner).last();
            let Some(value) = value.filter(|value| !value.is_empty()) else { continue };
            // Only a literal, or a call of what may be a type, is surely a temporary.
            let made =
                tokens.partner(value.end - 1).filter(|_| tokens.kind(value.end - 1) != Kind::Close(b']'));
            let is_literal = value.len() == 1 && tokens.kind(value.start) == Kind::Number;
            let binds = |reference: Declarator<'_>| {
                let type_word =
                    reference.type_name().and_then(|written| written.name()).map(|at| tokens.word(at));
                let names_type = |open| tokens.words(value.start..open).any(|word| Some(word) == type_word);
                reference.is_reference() && (is_literal || made.is_some_and(names_type))
            };
            let declared = || cx.semantics.member(Some(tokens.word(class.name)), tokens.word(member));
            if (is_literal || made.is_some())
                && !matches!(tokens.word(value.start), b"hipify_temporary" | b"std")
                && tokens.kind(value.start) != Kind::Punct(b'*')
                && cx.is_cuda_code(member)
                && has_reference(cx, &class.body, member)
                && cx.syntax.quietly(declared).is_some_and(binds)
            {
                cx.insert_before(value.start, "hipify_temporary(", ChangeKind::Declaration);
                cx.also_replace(tokens.range(value.end), "))");
                cx.need_header("hipify/dialect.h");
            }
        }
    }
}

/// Spares the parser most members: whether the name follows a `&` somewhere in the class.
fn has_reference(cx: &Context<'_>, class: &Range<usize>, member: usize) -> bool {
    let mut places = cx.source.occurrences(cx.tokens.word(member), class.clone());
    places.any(|at| cx.tokens.kind_before(at) == Kind::Punct(b'&') && cx.tokens.is_punct(at + 1, b';'))
}
