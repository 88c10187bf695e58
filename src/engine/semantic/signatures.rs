//! What tells a function from its overloads.

use std::ops::RangeInclusive;

use crate::engine::lex::{Kind, Tokens};
use crate::engine::syntax::{Declaration, Declarator};

/// The tokens of a function's own name and of its parameters' types, without `const`.
pub fn signature_tokens<'a>(tokens: Tokens<'a>, function: Declarator<'a>) -> impl Iterator<Item = &'a [u8]> {
    let name = function.name().map_or(0..0, |name| name..function.qualified_name().end);
    let types = function.parameters().unwrap_or_default().into_iter().flat_map(move |parameter| {
        let name = parameter.declarators().first().and_then(|declarator| declarator.name());
        let written = parameter.tokens().take_while(move |&at| !tokens.is_punct(at, b'='));
        let words = written.filter(move |&at| Some(at) != name).map(move |at| tokens.spelling(at));
        words.filter(|&word| word != b"const" && !word.starts_with(b"__restrict")).chain([&b","[..]])
    });
    name.map(move |at| tokens.spelling(at)).chain(types)
}

pub fn signature<'a>(tokens: Tokens<'a>, function: Declarator<'a>) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&signature_tokens(tokens, function).collect::<Vec<_>>().join(&b' '))
}

/// How many arguments a call may have.
pub fn argument_counts(tokens: Tokens<'_>, function: Declarator<'_>) -> Option<RangeInclusive<usize>> {
    let parameters = function.parameters()?;
    let holds = |parameter: &Declaration<'_>, mark| {
        tokens.outermost(parameter.tokens()).any(|at| tokens.is_punct(at, mark))
    };
    let required = parameters.iter().take_while(|one| !holds(one, b'=') && !holds(one, b'.')).count();
    let ends_in_dots = |at: usize| tokens.is_punct(at, b'.') && tokens.kind(at + 1) != Kind::Number;
    Some(required..=if function.tokens().any(ends_in_dots) { usize::MAX } else { parameters.len() })
}
