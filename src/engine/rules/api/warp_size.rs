//! Makes the host's questions about the warp size answer 32, as the device code's warps do.
//!
//! ```cpp
//! int lanes = properties->warpSize;              // before
//! int lanes = HIPIFY_WARP_SIZE_OF(*properties);  // after
//! ```
//!
//! A local `warpSize` that only one branch of an `#if` declares is renamed with all its uses. Where that branch is
//! off they mean CUDA's, which must be 32 as well. Such a member gets a warning.

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::options::Warp;
use crate::engine::rules::Context;
use crate::engine::source::{Mark, Site};
use crate::engine::syntax::{Expr, ExprKind, Place};
use crate::engine::translation::ChangeKind;

const HEADER: &str = "hipify/warp_size.h";

pub fn apply(cx: &mut Context<'_>) {
    if cx.options.warp != Warp::Lanes32 || !cx.file.traits_around().sees_toolkit() {
        return;
    }
    for at in cx.source.marked(Mark::WarpSize) {
        if cx.tokens.is_member_access(at) && cx.is_cuda_code(at) {
            wrap_member(cx, at);
        }
        follow_optional_declaration(cx, at);
    }
    for &site in &cx.source.sites {
        if let Some(wrapper) = wrapper_of(cx.tokens.word(site.token)) {
            redirect_query(cx, site, wrapper);
        }
    }
}

fn follow_optional_declaration(cx: &mut Context<'_>, name: usize) -> Option<()> {
    let tokens = cx.tokens;
    let place = &cx.semantics.binding_at(name)?.place;
    let branches = cx.source.conditions.chains.iter().flat_map(|chain| &chain.branches);
    let branch = branches
        .map(|branch| &branch.body)
        .filter(|body| body.contains(&name))
        .min_by_key(|body| body.end)?;
    let is_plain = |&at: &usize| !tokens.is_member_access(at) && tokens.kind_before(at) != Kind::Scope;
    let Place::Local(scope) = place else {
        // A member can't be renamed, since other files may name it.
        let means_member = |&at: &usize| cx.semantics.binding_of(at).is_some_and(|found| found.token == name);
        let mut outside = cx.source.marked(Mark::WarpSize).filter(|at| !branch.contains(at) && is_plain(at));
        let at = outside
            .find(means_member)
            .filter(|_| matches!(place, Place::Member(_)) && !cx.reach(name).is_sure)?;
        let message =
            "this `warpSize` is the wavefront's width, and not 32, where `#if` leaves out the class's member";
        cx.report(
            Code::WarpWidth,
            at,
            "warpSize",
            message.into(),
            "write `::warpSize` for CUDA's, and `this->warpSize` for the member",
        );
        return None;
    };
    let uses: Vec<_> = cx.source.occurrences(b"warpSize", name..scope.end).filter(is_plain).collect();
    if uses.last().is_some_and(|last| !branch.contains(last)) {
        for at in uses {
            if cx.claimed.insert(at) {
                cx.rename(at, "HIPIFY_WARP_SIZE", ChangeKind::Name, None);
            }
        }
        cx.need_header(HEADER);
    }
    Some(())
}

pub fn wrapper_of(query: &[u8]) -> Option<&'static str> {
    match query {
        b"cudaDeviceGetAttribute" => Some("hipify_device_get_attribute"),
        b"cuDeviceGetAttribute" => Some("hipify_driver_device_get_attribute"),
        _ => None,
    }
}

/// What a name that a macro builds must stand for, if it is one of the queries.
pub fn pasted_query(cx: &mut Context<'_>, name: &[u8]) -> Option<&'static str> {
    let wrapper = wrapper_of(name).filter(|_| cx.options.warp == Warp::Lanes32)?;
    cx.file.declarations(name).is_empty().then(|| cx.need_header(HEADER))?;
    Some(wrapper)
}

fn wrap_member<'a>(cx: &mut Context<'a>, name: usize) -> Option<()> {
    let member = cx.syntax.expression_at(name)?;
    let ExprKind::Member { object, is_arrow, .. } = member.kind() else { return None };
    let whole = member.with_parentheses();
    let is_no_read = |user: Expr<'a>| match user.kind() {
        ExprKind::Unary { operator: b"&", .. } => true,
        ExprKind::Call { callee } => callee == whole,
        _ => user.written() == Some(whole),
    };
    if whole.parent().is_some_and(is_no_read) || !is_property(cx, member, name)? {
        return None;
    }
    let (open, close) = if has_comma(cx, object) { ("(", ")") } else { ("", "") };
    let star = if is_arrow { "*" } else { "" };
    cx.insert_before(object.tokens().start, format!("HIPIFY_WARP_SIZE_OF({star}{open}"), ChangeKind::Call);
    cx.also_replace(cx.tokens.range(object.tokens().end), close);
    cx.also_replace(cx.tokens.range(name), ")");
    cx.need_header(HEADER);
    Some(())
}

/// Whether a macro would take the object for two arguments, as it would `get<A, B>()`.
fn has_comma(cx: &Context<'_>, object: Expr<'_>) -> bool {
    cx.tokens.outermost(object.tokens()).any(|at| cx.tokens.is_punct(at, b','))
}

fn is_property<'a>(cx: &Context<'a>, member: Expr<'a>, name: usize) -> Option<bool> {
    let is_ambiguous = !cx.file.declarations(b"warpSize").is_empty();
    match cx.semantics.is_device_property(member) {
        Some(true) => Some(true),
        Some(false) if is_ambiguous => Some(false),
        // In C++, the header looks at the type. In C it can't.
        None if is_ambiguous && cx.file.traits_around().has_c_unit => cx.syntax.give_up(name),
        _ => Some(true),
    }
}

/// Sends a query through our wrapper, unless it plainly asks for another attribute.
fn redirect_query(cx: &mut Context<'_>, site: Site, wrapper: &str) {
    let at = site.token;
    let Some(entry) = cx.semantics.name(site).filter(|entry| !entry.is_users) else {
        return;
    };
    let is_other = |name: &[u8]| {
        (name.starts_with(b"cudaDevAttr") && name != b"cudaDevAttrWarpSize")
            || (name.starts_with(b"CU_DEVICE_ATTRIBUTE_") && name != b"CU_DEVICE_ATTRIBUTE_WARP_SIZE")
    };
    // The wrapper is right for any attribute, so a call that can't be read gets it too.
    let attribute = cx.syntax.quietly(|| cx.syntax.call_of(at)?.arguments().get(1)?.name());
    let is_projects = cx.semantics.own(site, |own| own.is_global || own.is_aliased);
    let is_passed = || {
        !cx.claimed.contains(&at)
            && cx.syntax.quietly(|| cx.syntax.expression_at(at)?.as_argument()).is_some()
    };
    // `#define gpuDeviceGetAttribute cudaDeviceGetAttribute`
    let is_macros_body = || cx.source.macro_of(at).is_some_and(|found| found.body == (at..at + 1));
    if (cx.tokens.is_called(at) || is_macros_body() || is_passed())
        && !attribute.is_some_and(|name| is_other(cx.tokens.word(name)))
        && !is_projects
        && !cx.reach(at).is_amd_only
    {
        cx.claimed.insert(at);
        cx.libraries.insert(entry.library);
        cx.rename(at, wrapper, ChangeKind::Call, Some(entry.library));
        cx.need_header(HEADER);
    }
}
