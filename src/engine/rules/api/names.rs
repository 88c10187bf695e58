//! Renames the libraries' names and namespaces, and reports those that have no equivalent.
//!
//! ```cpp
//! cudaError_t status = cudaFree(p);   // before
//! hipError_t status = hipFree(p);     // after
//! ```

use super::{calls, declared_values, missing_names};
use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, back};
use crate::engine::mapping::{Action, Entry, is_vendor_name};
use crate::engine::rules::Context;
use crate::engine::semantic::resolve::{Meaning, only_brings_header};
use crate::engine::source::Site;
use crate::engine::syntax::Entity;
use crate::engine::syntax::{Expr, ExprKind};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    for &site in &cx.source.sites {
        if cx.claimed.contains(&site.token) {
            continue;
        }
        match cx.semantics.meaning(site) {
            Some(Meaning::Namespace(entry)) => {
                let Some(namespace) = entry.namespace else { continue };
                cx.libraries.insert(entry.library);
                cx.rename(site.token, namespace.target, ChangeKind::Name, Some(entry.library));
                advise(cx, site.token, &cx.spelling(site.token), &entry);
            }
            Some(Meaning::Name(entry)) if applies(cx, site, &entry) => translate(cx, site, &entry),
            _ => {}
        }
    }
}

fn applies(cx: &Context<'_>, site: Site, entry: &Entry<'_>) -> bool {
    let (tokens, at) = (cx.tokens, site.token);
    let word = tokens.word(at);
    if cx.reach(at).is_amd_only {
        // Authors who rely on a translator leave CUDA's names in their AMD branches. All else there is HIP.
        // A branch that is compiled can't count on the aliases of a port that is left out.
        let is_aliased = |if_live: bool, in_port: bool| if cx.reach(at).is_live { if_live } else { in_port };
        return (is_vendor_name(word) || entry.is_users)
            && !cx.semantics.own(site, |own| is_aliased(own.is_aliased, own.is_aliased_for_amd));
    }
    if only_brings_header(entry, word) {
        let is_use = (tokens.is_called(at)
            || is_vendor_name(word)
            || word.starts_with(b"__")
            || tokens.kind_before(at) == Kind::Scope)
            && cx.semantics.binding_at(at).is_none();
        return is_use
            && cx.file.traits_around().uses_cuda
            && cx.file.traits_around().sees_toolkit()
            && !cx.semantics.own(site, |own| own.is_macro);
    }
    // `#define cudaMalloc hipMalloc` says what we would say.
    let is_alias = tokens.word_before(at) == b"define"
        && [entry.target(), super::warp_size::wrapper_of(word)]
            .into_iter()
            .flatten()
            .any(|target| tokens.word(at + 1) == target.as_bytes());
    !is_alias && !matches!(entry.action, Some(Action::Guard(_)))
}

fn translate<'a>(cx: &mut Context<'a>, site: Site, entry: &Entry<'a>) {
    let (tokens, at, name) = (cx.tokens, site.token, cx.spelling(site.token));
    let is_projects = cx.semantics.own(site, |own| own.is_global || own.is_aliased);
    match entry.action {
        // A type that the project declares by hand can't take a keyword for its name.
        Some(Action::Rename { target: "int" | "unsigned", .. }) if is_projects => return,
        Some(Action::Rename { target, header }) => {
            let plain = entry
                .rocm_name
                .or(Some(target).filter(|name| !name.starts_with("hipify")))
                .filter(|_| header.is_some() && avoids_headers(cx, site));
            if let Some(header) = header.filter(|_| plain.is_none()) {
                cx.need_header(header);
            }
            let target = plain.unwrap_or(target);
            if !calls::rewrite(cx, site, entry, target) {
                cx.rename(at, target, ChangeKind::Name, Some(entry.library));
            }
            declared_values::check(cx, at, entry);
        }
        // `typedef struct Tag* Handle;` declares the tag.
        _ if is_projects || (tokens.word(back(at, 2)), tokens.word_before(at)) == (b"typedef", b"struct") => {
            return;
        }
        Some(Action::Unsupported(advice)) => missing_names::translate(cx, at, &name, entry, advice),
        _ => {}
    }
    if entry.action.is_some() {
        cx.libraries.insert(entry.library);
    }
    if !is_projects {
        advise(cx, at, &name, entry);
    }
}

/// Code that declares the API by hand does so to stay clear of the toolkit's headers, and so of ours.
fn avoids_headers(cx: &Context<'_>, site: Site) -> bool {
    let is_prototype =
        cx.semantics.binding_at(site.token).is_some_and(|found| found.entity == Entity::Prototype);
    cx.semantics.own(site, |own| own.is_declared_by_hand)
        && (is_prototype || !cx.file.traits_below().has_toolkit)
}

/// Passes on what the tables say of a name that is translated.
pub fn advise(cx: &mut Context<'_>, at: usize, name: &str, entry: &Entry<'_>) {
    let rocm = cx.options.rocm;
    if !entry.exists_in(rocm) && entry.target().is_some() {
        let advice = match (entry.since.filter(|&since| rocm < since), entry.until) {
            (Some(since), _) => format!("it came in ROCm {since}"),
            (_, until) => format!("it was removed in ROCm {}", until.unwrap_or(rocm)),
        };
        cx.report(Code::RocmVersion, at, name, format!("ROCm {rocm} has no equivalent of `{name}`"), &advice);
    }
    if cx.reach(at).is_amd_only {
        return;
    }
    if let Some(advice) = entry.caution.filter(|_| !is_only_tested(cx, at)) {
        let message = format!("`{name}` behaves differently on AMD");
        match cx.mappings.feature_advice(advice) {
            Some(shared) => cx.report_first(Code::BehavesDifferently, at, advice, name, message, shared),
            None => cx.report(Code::BehavesDifferently, at, name, message, advice),
        }
    }
    if let Some(note) = entry.note {
        cx.report_first(
            Code::PortingNote,
            at,
            note,
            name,
            format!("`{name}` is translated, with a difference"),
            note,
        );
    }
}

/// A `case` or a comparison only names a value. The place that chooses the value gets the warning.
fn is_only_tested(cx: &Context<'_>, at: usize) -> bool {
    let user = || cx.syntax.expression_at(at)?.with_casts().parent().map(Expr::kind);
    cx.tokens.word_before(at) == b"case"
        || (!cx.tokens.is_called(at)
            && matches!(cx.syntax.quietly(user), Some(ExprKind::Binary { operator: b"==" | b"!=", .. })))
}
