//! Finds code that nvcc accepts and clang by default refuses, and brings the header that makes clang accept it.

use std::cell::LazyCell;

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::ScopeKind;

/// No initializer is read further than this.
const MAX_INITIALIZER: usize = 64;

pub fn apply(cx: &mut Context<'_>) {
    if cx.file.traits_around().sees_toolkit()
        && cx.source.marked(Mark::LeakedMacro).any(|at| !cx.reach(at).is_amd_only)
    {
        cx.need_header("hipify/leaked_macros.h");
    }
    if !cx.source.is_cuda_unit() && !cx.file.own_traits().has_device_code {
        return;
    }
    let (source, tokens, below) = (cx.source, cx.tokens, cx.file.traits_below());
    if below.uses_cuda && below.names_c_bool && below.includes_stdbool_h {
        cx.need_header("hipify/c_bool.h");
    }
    let touches_format_macro = |&at: &usize| {
        tokens.touches_next(at)
            && [b"PRI", b"SCN"].iter().any(|start| tokens.word(at + 1).starts_with(*start))
    };
    // Translated PTX has lists of its own, which never narrow.
    let is_translated = LazyCell::new(|| tokens.words(0..tokens.len()).any(|word| word == b"hipify_ptx"));
    let mut places = (source.marked(Mark::Nonstandard))
        .chain(source.marked(Mark::String).filter(touches_format_macro))
        .chain((0..tokens.len()).filter(|&at| may_narrow(cx, at) && !*is_translated));
    if places.any(|at| cx.reach(at).is_live && !cx.reach(at).is_amd_only) {
        cx.need_header("hipify/lenient.h");
    }
}

/// Whether a token closes an initializer that holds a variable. Only types could tell whether it narrows.
fn may_narrow(cx: &Context<'_>, close: usize) -> bool {
    let tokens = cx.tokens;
    let ends_list = tokens.kind(close) == Kind::Close(b'}')
        && !matches!(
            tokens.kind_before(close),
            Kind::Punct(b';') | Kind::Open(_) | Kind::Close(b'}') | Kind::EndOfDirective
        );
    ends_list
        && tokens.partner(close).is_some_and(|open| {
            (open..close).take(MAX_INITIALIZER).any(|value| tokens.kind(value) == Kind::Word)
                && !matches!(cx.syntax.scope(open).kind, ScopeKind::Enum { .. } | ScopeKind::Namespace)
        })
}
