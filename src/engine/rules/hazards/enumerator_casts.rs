//! Numbers that are cast to, or compared with, enumerations that HIP numbers differently.

use std::ops::Range;

use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, Tokens, back};
use crate::engine::rules::Context;
use crate::engine::syntax::is_keyword;

/// More typedefs and variables of such enumerations in one file are not followed.
const MAX_FOLLOWED: usize = 64;
/// How many tokens after its declaration a variable is followed.
const REACH: usize = 512;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let mut followed = 0;
    for &site in &cx.source.sites {
        let at = site.token;
        // Most sites are calls with several arguments, or constants.
        let is_constant = !tokens.word(at).iter().any(u8::is_ascii_lowercase);
        if is_constant
            || (tokens.is_called(at) && !tokens.word(at).ends_with(b"_t") && tokens.skip(at + 1) > at + 6)
        {
            continue;
        }
        let Some(example) = cx.resolver.name(site).and_then(|entry| entry.renumbered) else { continue };
        let name = cx.spelling(at);
        // A status that passed through an integer was HIP's to begin with, and success is 0 everywhere.
        let is_status = ["Error", "Status", "Result"].iter().any(|word| name.contains(word));
        let is_literal = |at: usize| tokens.integer(at).is_some_and(|value| value != 0 || !is_status);
        let is_number = |operand: Range<usize>| match operand.len() {
            1 if is_literal(operand.start) => true,
            _ if is_status => false,
            _ => cx
                .source
                .sites_within(operand)
                .iter()
                .take(16)
                .all(|&inner| cx.resolver.name(inner).is_none()),
        };
        let mut places: Vec<_> = cast_operand(tokens, at)
            .into_iter()
            .filter(|operand| is_number(operand.clone()))
            .map(|_| at)
            .collect();
        if let Some(alias) = alias(tokens, at).filter(|_| followed < MAX_FOLLOWED) {
            followed += 1;
            let uses = (at + 2..tokens.len()).filter(|&used| tokens.word(used) == alias);
            places.extend(uses.filter(|&used| cast_operand(tokens, used).is_some_and(is_number)));
        } else if tokens.kind(at + 1) == Kind::Word && !tokens.is_called(at + 1) {
            let end = cx.syntax.definition_end(variable_scope(tokens, at)).min(at + REACH);
            let uses = (at + 1..end).filter(|&used| tokens.word(used) == tokens.word(at + 1));
            places.extend(uses.filter(|&used| {
                !tokens.is_member_access(used) && number_beside(tokens, used).is_some_and(is_literal)
            }));
        }
        for place in places {
            if !cx.reach(place).is_amd_only {
                let message = format!("a number stands for a `{name}`, whose values differ in HIP");
                let advice = format!("{example}; choose the enumerator by name");
                cx.report(Code::EnumeratorValue, place, &name, message, &advice);
            }
        }
    }
}

/// The name that a `typedef` or a `using` gives a type.
fn alias<'a>(tokens: Tokens<'a>, name: usize) -> Option<&'a [u8]> {
    match (tokens.word_before(name), tokens.word(back(name, 3))) {
        (b"typedef", _) if tokens.is_punct(name + 2, b';') => Some(tokens.word(name + 1)),
        (_, b"using") if tokens.is_punct(name + 1, b';') => Some(tokens.word(name - 2)),
        _ => None,
    }
    .filter(|alias| !alias.is_empty())
}

/// The bracket around a parameter or a local, or the declaration itself where there is none.
fn variable_scope(tokens: Tokens<'_>, declaration: usize) -> usize {
    tokens.enclosing(declaration).unwrap_or(declaration)
}

/// The last token of the operand in `variable == 1`, `variable != 1` or, in C, `variable = 1`.
fn number_beside(tokens: Tokens<'_>, variable: usize) -> Option<usize> {
    let operand = match (tokens.kind(variable + 1), tokens.kind(variable + 2)) {
        (Kind::Punct(b'=' | b'!'), Kind::Punct(b'=')) => variable + 3,
        (Kind::Punct(b'='), _) => variable + 2,
        _ => return None,
    };
    matches!(tokens.kind(operand + 1), Kind::Punct(b';' | b'&' | b'|' | b'?') | Kind::Close(_))
        .then_some(operand)
}

/// What `(Type)x`, `static_cast<Type>(x)` or `Type(x)` converts.
fn cast_operand(tokens: Tokens<'_>, name: usize) -> Option<Range<usize>> {
    let group = |open: usize| tokens.inside(open).filter(|inside| !inside.is_empty());
    let first = name - usize::from(matches!(tokens.word_before(name), b"enum" | b"const"));
    let before = back(first, 2);
    match (tokens.kind_before(first), tokens.kind(name + 1)) {
        (Kind::Punct(b'<'), Kind::Punct(b'>')) if tokens.word(before) == b"static_cast" => group(name + 2),
        (Kind::Open(b'('), Kind::Close(b')')) => {
            let word = tokens.word(before);
            match tokens.kind(name + 2) {
                // `sizeof(Type)` and parameter lists.
                _ if !word.is_empty() && (word == b"sizeof" || !is_keyword(word)) => None,
                _ if matches!(tokens.word(name + 2), b"const" | b"noexcept") => None,
                Kind::Word | Kind::Number => Some(name + 2..name + 3),
                Kind::Punct(b'!' | b'*' | b'-') => Some(name + 2..name + 4),
                Kind::Open(b'(') => group(name + 2),
                _ => None,
            }
        }
        (before, Kind::Open(b'('))
            if matches!(before, Kind::Open(_) | Kind::Punct(b'=' | b',' | b'?' | b':'))
                || tokens.word_before(name) == b"return" =>
        {
            group(name + 1).filter(|inside| !tokens.is_punct(inside.start, b'*'))
        }
        _ => None,
    }
}
