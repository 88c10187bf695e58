//! Keeps bit operations on texture and surface handles, which are integers in CUDA and pointers in HIP.

use rustc_hash::FxHashSet;

use crate::engine::lex::{Kind, Tokens, back};
use crate::engine::rules::Context;
use crate::engine::translation::ChangeKind;

const WRAPPER: &str = "hipify_handle_bits";
const HEADER: &str = "hipify/handle_bits.h";
/// The most tokens of a function, and the most parts of a cast's operand, that are searched.
const MAX_BODY: usize = 4096;
const MAX_OPERAND: usize = 32;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let mut wrapped = FxHashSet::default();
    for &site in &cx.source.sites {
        let at = site.token;
        let is_handle = matches!(
            tokens.word(at),
            b"cudaTextureObject_t" | b"cudaSurfaceObject_t" | b"CUtexObject" | b"CUsurfObject"
        );
        if !is_handle || cx.reach(at).is_amd_only || cx.resolver.name(site).is_none() {
            continue;
        }
        if is_cast_in_bit_operation(tokens, at) {
            cx.claimed.insert(at);
            cx.rename(at, WRAPPER, ChangeKind::Name, None);
            cx.need_header(HEADER);
        }
        for operand in uses_as_bits(tokens, at + 1).filter(|&operand| wrapped.insert(operand)) {
            let bytes = tokens.range(operand);
            cx.replace(bytes.start..bytes.start, format!("{WRAPPER}("), ChangeKind::Call, None);
            cx.also_replace(bytes.end..bytes.end, ")");
            cx.need_header(HEADER);
        }
    }
}

/// Whether a binary `&`, `|`, `^`, `<<` or `>>` starts at a token.
fn is_bit_operator(tokens: Tokens<'_>, at: usize) -> bool {
    let Kind::Punct(symbol) = tokens.kind(at) else { return false };
    let length = if tokens.is_punct(at + 1, symbol) && tokens.touches_next(at) { 2 } else { 1 };
    matches!((symbol, length), (b'&' | b'|' | b'^', 1) | (b'<' | b'>', 2))
        && matches!(
            tokens.kind(at + length),
            Kind::Word | Kind::Number | Kind::Open(b'(') | Kind::Punct(b'~')
        )
}

/// Whether a type is the one in `(type)operand`, with a bit operator after it or a `|` before it.
fn is_cast_in_bit_operation(tokens: Tokens<'_>, name: usize) -> bool {
    if tokens.kind_before(name) != Kind::Open(b'(') || tokens.kind(name + 1) != Kind::Close(b')') {
        return false;
    }
    let is_part = |&at: &usize| {
        matches!(tokens.kind(at), Kind::Word | Kind::Number | Kind::Open(b'(' | b'['))
            || tokens.is_member_access(at + 1)
    };
    let parts = tokens.outermost(name + 2..tokens.len()).take(MAX_OPERAND).take_while(is_part);
    let Some(last) = parts.last() else { return false };
    let (mut start, mut end) = (name - 1, tokens.skip(last));
    while tokens.partner(end) == Some(back(start, 1)) && tokens.kind(back(start, 2)) != Kind::Word {
        (start, end) = (start - 1, end + 1);
    }
    let follows_or = tokens.is_punct(back(start, 1), b'|') && !tokens.is_punct(back(start, 2), b'|');
    follows_or || is_bit_operator(tokens, end)
}

/// Where the parameter or local that a token declares is the left operand of a bit operator.
fn uses_as_bits(tokens: Tokens<'_>, variable: usize) -> impl Iterator<Item = usize> {
    let name = tokens.word(variable);
    let body = tokens.enclosing(variable).filter(|_| !name.is_empty()).and_then(|open| {
        let after = tokens.skip(open);
        let opens_body = |&at: &usize| tokens.kind(at) == Kind::Open(b'{');
        tokens.inside([open, after, after + 1].into_iter().find(opens_body)?)
    });
    let reach = body.map_or(0..0, |body| body.start.max(variable + 1)..body.end);
    reach.take(MAX_BODY).filter(move |&at| {
        tokens.word(at) == name
            && is_bit_operator(tokens, at + 1)
            && !tokens.is_member_access(at)
            // In `stream << handle << text` the left operand is the stream.
            && !matches!(tokens.kind_before(at), Kind::Scope | Kind::Punct(b'<'))
    })
}
