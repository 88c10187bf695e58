//! Gives a structure that has methods the name of its typedef. clang lets only a C structure do without one.
//!
//! ```cpp
//! typedef struct { static int limit() { return 64; } } Banner;          // before
//! typedef struct Banner { static int limit() { return 64; } } Banner;   // after
//! ```

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::is_name;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for keyword in cx.source.marked(Mark::Class).filter(|&at| tokens.word_before(at) == b"typedef") {
        let Some(body) = tokens.inside(keyword + 1).filter(|_| tokens.kind(keyword + 1) == Kind::Open(b'{'))
        else {
            continue;
        };
        let name = body.end + 1;
        let defines_method =
            |at| tokens.kind(at) == Kind::Open(b'{') && cx.syntax.function_with_body(at).is_some();
        if is_name(tokens.word(name))
            && matches!(tokens.kind(name + 1), Kind::Punct(b';' | b','))
            && cx.file.traits_around().uses_cuda
            && cx.is_cuda_code(keyword)
            && tokens.outermost(body).any(defines_method)
        {
            cx.insert_after(keyword, [b" ", tokens.word(name)].concat(), ChangeKind::Declaration);
        }
    }
}
