//! `threadIdx` and its kin as whole values. HIP gives each a type of its own, which is no `uint3`.

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::source::Mark;
use crate::engine::translation::ChangeKind;

const HELPER: &str = "hipify_index";

pub fn apply(cx: &mut Context<'_>) {
    let (source, tokens) = (cx.source, cx.tokens);
    for name in [&b"threadIdx"[..], b"blockIdx", b"blockDim", b"gridDim"] {
        let whole = || {
            (source.marked(Mark::BuiltIn))
                .filter(|&at| !tokens.is_punct(at + 1, b'.') && tokens.word(at) == name)
                .filter(|&at| !tokens.is_member_access(at))
        };
        let in_device_code: Vec<_> = whole().filter(|&at| is_in_device_code(cx, at)).collect();
        // Host code often has variables of these names. Where device code has one, the file is left alone.
        if in_device_code.iter().any(|&at| cx.syntax.binding(at).is_some()) {
            continue;
        }
        for at in in_device_code {
            if is_value(cx, at) && !cx.reach(at).is_amd_only {
                cx.replace(
                    tokens.range(at),
                    [HELPER.as_bytes(), b"(", tokens.spelling(at), b")"].concat(),
                    ChangeKind::Name,
                    None,
                );
                cx.need_header("hipify/indices.h");
            }
        }
    }
}

fn is_in_device_code(cx: &Context<'_>, at: usize) -> bool {
    cx.space(at).is_some_and(|space| space != Space::Unmarked)
}

fn is_value(cx: &Context<'_>, at: usize) -> bool {
    let tokens = cx.tokens;
    let starts = match tokens.kind_before(at) {
        Kind::Open(b'(') => {
            !matches!(tokens.word_before(at - 1), b"decltype" | b"sizeof")
                && tokens.word_before(at - 1) != HELPER.as_bytes()
        }
        Kind::Open(b'{') | Kind::Close(b')') | Kind::Punct(b'=' | b',' | b'+' | b'-' | b'*' | b'/') => true,
        _ => tokens.word_before(at) == b"return",
    };
    let ends = matches!(
        tokens.kind(at + 1),
        Kind::Close(b')' | b'}') | Kind::Punct(b';' | b',' | b'+' | b'-' | b'*' | b'/')
    );
    // A lambda may capture a variable of the name.
    let is_captured = tokens.enclosing(at).is_some_and(|open| tokens.kind(open) == Kind::Open(b'['));
    starts && ends && !is_captured
}
