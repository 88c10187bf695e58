//! `hipError_t` is `[[nodiscard]]` and `cudaError_t` is not, which would break a build with `-Werror`.
//!
//! ```cpp
//! cudaFree(p);   // the file gets a header that turns that warning off
//! ```

use crate::engine::rules::Context;
use crate::engine::source::Site;
use crate::engine::syntax::{Expr, StmtKind};
use crate::engine::tree_path;

pub fn apply(cx: &mut Context<'_>) {
    let is_c = tree_path::has_extension(cx.source.path(), &["c"]);
    // Code that can't be read gets the header, which does no harm.
    let may_discard = |&site: &Site| {
        cx.syntax.quietly(|| discards(cx, site)).unwrap_or(true) && cx.reach(site.token).is_live
    };
    if !is_c && cx.file.traits_around().sees_toolkit() && cx.source.sites.iter().any(may_discard) {
        cx.need_header("hipify/host_api/discarded.h");
    }
}

/// Whether a site starts a statement that drops a status, or declares a function whose callers may.
fn discards(cx: &Context<'_>, site: Site) -> Option<bool> {
    let (tokens, at) = (cx.tokens, site.token);
    let is_dropped = |part: Expr<'_>| {
        let call = std::iter::successors(Some(part), |inner| inner.parent())
            .find(|outer| outer.callee_name().is_some());
        let whole = call.map(Expr::with_parentheses);
        matches!(part.statement().map(|around| around.kind()), Some(StmtKind::Expression(only)) if Some(only) == whole)
    };
    let library = || cx.semantics.name(site).map(|entry| cx.mappings.library(entry.library).id.as_str());
    let may_be_dropped = match tokens.word(at) {
        b"cudaError_t" | b"CUresult" => {
            return Some(cx.syntax.first_declared_after(at).is_some_and(|name| {
                tokens.is_called(name)
                    || tokens.is_punct(name + 1, b'<')
                    || tokens.kind(name + 1) == crate::engine::lex::Kind::Scope
            }));
        }
        b"cub" => tokens.word(at + 2).starts_with(b"Device"),
        word => {
            word.starts_with(b"cu")
                && tokens.is_called(at)
                && cx.syntax.may_be_statement(at)
                && matches!(library(), Some("runtime" | "driver"))
        }
    };
    Some(
        may_be_dropped
            && cx.syntax.statement_at(at).map(|_| cx.syntax.expression_at(at).is_some_and(is_dropped))?,
    )
}
