//! `hipError_t` is `[[nodiscard]]` and `cudaError_t` is not, which would break a build with `-Werror`.

use crate::engine::lex::{Kind, back};
use crate::engine::rules::Context;
use crate::engine::source::Site;
use crate::engine::tree_path;

pub fn apply(cx: &mut Context<'_>) {
    let is_c = tree_path::has_extension(cx.source.path(), &["c"]);
    if !is_c
        && cx.file.traits_around().sees_toolkit()
        && cx.source.sites.iter().any(|&site| discards(cx, site))
    {
        cx.need_header("hipify/host_api/discarded.h");
    }
}

/// Whether a site starts a statement that drops a status, or declares a function whose callers may.
fn discards(cx: &Context<'_>, site: Site) -> bool {
    let (tokens, at) = (cx.tokens, site.token);
    let starts_statement = || match tokens.kind_before(at) {
        Kind::Punct(b';') | Kind::Open(b'{') | Kind::Close(b'}') | Kind::EndOfDirective => true,
        Kind::Close(b')') => tokens.word(back(at, 2)) != b"void",
        Kind::Punct(b':') => tokens.word(back(at, 2)) == b"default" || tokens.word(back(at, 3)) == b"case",
        _ => matches!(tokens.word_before(at), b"else" | b"do"),
    };
    let is_api_call = || {
        let ends = matches!(tokens.kind(tokens.skip(at + 1)), Kind::Punct(b';') | Kind::EndOfDirective);
        let library = || cx.resolver.name(site).map(|entry| cx.mappings.library(entry.library).id.as_str());
        tokens.is_called(at) && ends && starts_statement() && matches!(library(), Some("runtime" | "driver"))
    };
    let may_discard = match tokens.word(at) {
        b"cudaError_t" | b"CUresult" => tokens.kind(at + 1) == Kind::Word && tokens.is_called(at + 1),
        b"cub" => tokens.word(at + 2).starts_with(b"Device") && starts_statement(),
        word => word.starts_with(b"cu") && is_api_call(),
    };
    may_discard && cx.reach(at).is_live
}
