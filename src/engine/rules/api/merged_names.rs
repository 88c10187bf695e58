//! Names that differ in CUDA and are one in HIP, where C++ needs them to differ.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::ScopeKind;
use crate::engine::translation::ChangeKind;

/// No overload on a status has a longer parameter list.
const MAX_PARAMETER_TOKENS: usize = 96;

pub fn apply(cx: &mut Context<'_>) {
    drop_repeated_labels(cx);
    retire_driver_overloads(cx);
}

/// Whether no build compiles both tokens, because they lie in two branches of one `#if`.
fn are_alternatives(cx: &Context<'_>, first: usize, second: usize) -> bool {
    let conditions = &cx.source.conditions;
    conditions.chain_of(first).is_some_and(|chain| {
        let branch_of = |token| chain.branches.partition_point(|branch| branch.body.start <= token);
        chain.endif.as_ref().is_some_and(|endif| second < endif.start)
            && branch_of(first) != branch_of(second)
    })
}

fn drop_repeated_labels(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let mut seen = FxHashMap::default();
    for keyword in cx.source.marked(Mark::Case).filter(|&at| tokens.is_punct(at + 2, b':')) {
        let at = keyword + 1;
        let entry = cx.source.sites_within(at..at + 1).first().and_then(|&site| cx.resolver.name(site));
        let Some(twin) = entry.and_then(|entry| entry.target()).filter(|_| cx.reach(at).is_live) else {
            continue;
        };
        let Some(switch) = tokens.enclosing(at) else { continue };
        let first = *seen.entry((switch, twin)).or_insert(at);
        if tokens.word(first) != tokens.word(at) && !are_alternatives(cx, first, at) {
            let (name, other) = (cx.spelling(at), cx.spelling(first));
            cx.claimed.insert(at);
            cx.rename(at, &format!("/* case {name}: */"), ChangeKind::Name, None);
            cx.rename(keyword, "", ChangeKind::Name, None);
            cx.also_replace(tokens.range(at + 1), "");
            let message = format!("`{name}` and `{other}` are both `{twin}`, so this label is left out");
            cx.report(Code::BehavesDifferently, at, &name, message, "the earlier label takes both values");
        }
    }
}

/// `cudaError_t` and `CUresult` are both `hipError_t`, so two overloads on them would be one function.
/// The driver's becomes a template that no call can choose.
fn retire_driver_overloads(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let declared_with = |types: &[&[u8]]| -> Vec<_> {
        let sites = cx.source.sites.iter().filter(|site| types.contains(&tokens.word(site.token)));
        sites.filter_map(|site| function_with_parameter(cx, site.token)).collect()
    };
    let for_driver = declared_with(&[b"CUresult"]);
    if for_driver.is_empty() {
        return;
    }
    let for_runtime: FxHashMap<_, _> = (declared_with(&[b"cudaError_t", b"cudaError"]).into_iter())
        .map(|name| (signature(cx, name), name))
        .collect();
    let mut done = FxHashSet::default();
    for name in for_driver.into_iter().filter(|&name| done.insert(name)) {
        let Some(&other) = for_runtime.get(&signature(cx, name)) else { continue };
        let start = cx.syntax.statement_start(name);
        if other == name
            || are_alternatives(cx, name.min(other), name.max(other))
            || tokens.word(start) == b"template"
        {
            continue;
        }
        let offset = tokens.range(start).start;
        cx.replace(offset..offset, "template <class> ", ChangeKind::Declaration, None);
        let spelling = cx.spelling(name);
        let message = format!("calls of this `{spelling}` go to its overload for `cudaError_t`");
        let advice = "HIP has one status type for the driver and the runtime; check that the two do the same";
        cx.report(Code::BehavesDifferently, name, &spelling, message, advice);
    }
}

/// The name of the live function whose declaration has a token among its parameters.
fn function_with_parameter(cx: &Context<'_>, parameter: usize) -> Option<usize> {
    let tokens = cx.tokens;
    let open = tokens.enclosing(parameter).filter(|&open| tokens.kind(open) == Kind::Open(b'('))?;
    let is_declaration = tokens.inside(open)?.len() <= MAX_PARAMETER_TOKENS
        && tokens.kind_before(open) == Kind::Word
        && !tokens.in_directive(open)
        && cx.reach(open).is_live
        && cx.syntax.scopes(open).all(|scope| !matches!(scope.kind, ScopeKind::Function | ScopeKind::Block));
    is_declaration.then(|| open - 1)
}

/// A function's scope, name and parameter types, with the two status types as one.
fn signature<'a>(cx: &Context<'a>, name: usize) -> (Option<usize>, Vec<&'a [u8]>) {
    let tokens = cx.tokens;
    let parameters: Range<usize> = tokens.inside(name + 1).unwrap_or_default();
    let is_parameter_name = |at: usize| {
        tokens.kind(at) == Kind::Word
            && !matches!(tokens.kind_before(at), Kind::Open(_) | Kind::Punct(b',') | Kind::Scope)
            && matches!(tokens.kind(at + 1), Kind::Punct(b',' | b'=') | Kind::Close(_))
    };
    let types = parameters.filter(|&at| !is_parameter_name(at)).filter_map(|at| match tokens.spelling(at) {
        b"const" => None,
        b"CUresult" | b"cudaError" => Some(&b"cudaError_t"[..]),
        other => Some(other),
    });
    (tokens.enclosing(name), std::iter::once(tokens.word(name)).chain(types).collect())
}
