//! Constants that a project declares by hand, to do without the toolkit's headers.

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::mapping::Entry;
use crate::engine::rules::Context;
use crate::engine::translation::ChangeKind;

/// Gives such a constant HIP's number along with HIP's name, or says that it can't.
pub fn check(cx: &mut Context<'_>, at: usize, entry: &Entry<'_>) {
    let is_declared = || cx.resolver.declaration_at(at).is_some() && cx.file.declares_api();
    let Some((cuda, hip)) = entry.values.filter(|_| is_declared()) else { return };
    match lone_literal(cx, at).filter(|&literal| cx.tokens.integer(literal) == cuda.parse().ok()) {
        Some(literal) => {
            cx.replace(cx.tokens.range(literal), hip, ChangeKind::Declaration, Some(entry.library))
        }
        None => {
            let name = cx.spelling(at);
            let message = format!("`{name}` is declared by hand with CUDA's value");
            let advice = format!("it is {cuda} in CUDA and {hip} in HIP; write out each enumerator's number");
            cx.report(Code::EnumeratorValue, at, &name, message, &advice);
        }
    }
}

/// The literal in `NAME = 3` or `#define NAME 3`, unless the next enumerator counts on from it.
fn lone_literal(cx: &Context<'_>, name: usize) -> Option<usize> {
    let tokens = cx.tokens;
    let literal = name + 1 + usize::from(tokens.is_punct(name + 1, b'='));
    let mut rest = (literal + 1..literal + 64).filter(|&at| !tokens.in_directive(at));
    let stands_alone = tokens.kind(literal + 1) == Kind::EndOfDirective
        || match tokens.kind(rest.next()?) {
            Kind::Punct(b',') => {
                let next = rest.next()?;
                tokens.kind(next) == Kind::Close(b'}') || tokens.is_punct(next + 1, b'=')
            }
            kind => matches!(kind, Kind::Punct(b';') | Kind::Close(b'}')),
        };
    stands_alone.then_some(literal)
}
