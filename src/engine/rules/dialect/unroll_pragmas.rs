//! Comments out a `#pragma unroll` that nvcc ignores and clang refuses: with no loop after it, or a negative count.

use crate::engine::lex::{Kind, Tokens};
use crate::engine::preprocess::directive_name;
use crate::engine::rules::Context;
use crate::engine::syntax::is_keyword;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().uses_cuda {
        return;
    }
    let tokens = cx.tokens;
    for directive in &cx.source.directives {
        if tokens.word(directive.start + 2) != b"unroll" || directive_name(tokens, directive) != b"pragma" {
            continue;
        }
        let count = directive.start + 3 + usize::from(tokens.kind(directive.start + 3) == Kind::Open(b'('));
        let bytes = tokens.range(directive.start).start..tokens.range(directive.end).start;
        // A line comment can't cover a block comment that runs on.
        let is_one_line = !cx.source.text()[bytes.clone()].contains(&b'\n');
        if (tokens.is_punct(count, b'-') || is_no_loop(tokens, directive.end + 1))
            && is_one_line
            && !cx.source.controls.is_off(bytes.start)
            && !cx.reach(directive.start).is_amd_only
        {
            cx.replace(tokens.range(directive.start), "// #", ChangeKind::Declaration, None);
        }
    }
}

/// A macro may stand for a loop, so a call, or a name before a block, is taken for one.
fn is_no_loop(tokens: Tokens<'_>, at: usize) -> bool {
    match (tokens.kind(at), tokens.word(at)) {
        (Kind::Open(b'{') | Kind::Close(_), _) | (_, b"if" | b"switch" | b"return") => true,
        (_, b"for" | b"while" | b"do") => false,
        (Kind::Word, word) => {
            is_keyword(word)
                || matches!(tokens.kind(at + 1), Kind::Open(b'[') | Kind::Punct(b'=' | b'.' | b'+'))
        }
        _ => false,
    }
}
