//! Names that differ in CUDA and are one in HIP, where C++ needs them to differ.
//!
//! ```cpp
//! void check(cudaError_t); void check(CUresult);                   // before
//! void check(hipError_t); template <class> void check(hipError_t);  // after
//! ```

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::mapping::is_vendor_name;
use crate::engine::rules::Context;
use crate::engine::semantic::signature_tokens;
use crate::engine::source::Mark;
use crate::engine::syntax::{Declarator, StmtKind};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    drop_repeated_labels(cx);
    drop_enumeration_names(cx);
    retire_driver_overloads(cx);
    report_driver_specializations(cx);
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
    for keyword in cx.source.marked(Mark::Case) {
        let Some((label, at, twin)) = api_label(cx, keyword) else { continue };
        let first = *seen.entry((tokens.enclosing(keyword), twin)).or_insert(at);
        if tokens.word(first) != tokens.word(at) && !are_alternatives(cx, first, at) {
            let (name, other) = (cx.spelling(at), cx.spelling(first));
            cx.claimed.extend(label.clone());
            cx.rename(at, &format!("/* case {name}: */"), ChangeKind::Name, None);
            label.filter(|&part| part != at).for_each(|part| cx.also_replace(tokens.range(part), ""));
            let message = format!("`{name}` and `{other}` are both `{twin}`, so this label is left out");
            cx.report(Code::BehavesDifferently, at, &name, message, "the earlier label takes both values");
        }
    }
}

/// The tokens of a live label that names a library's constant, that name's token, and its HIP name.
fn api_label<'a>(cx: &Context<'a>, keyword: usize) -> Option<(Range<usize>, usize, &'a str)> {
    let colon = cx
        .tokens
        .outermost(keyword..cx.tokens.len())
        .find(|&at| !matches!(cx.tokens.kind(at), Kind::Word | Kind::Scope | Kind::Open(b'(')))?;
    let &site = cx.source.sites_within(keyword..colon).last().filter(|_| cx.reach(keyword).is_live)?;
    let twin = cx.semantics.name(site)?.target()?;
    let StmtKind::Case { value } = cx.syntax.statement_at(keyword)?.kind() else { return None };
    (value?.name() == Some(site.token)).then_some((keyword..value?.tokens().end + 1, site.token, twin))
}

/// `cudaError_t` and `CUresult` are both `hipError_t`, so two overloads on them would be one function.
/// The driver's becomes a template that no call can choose.
fn retire_driver_overloads(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let parameters_of = |types: &[&[u8]]| -> Vec<_> {
        let names =
            cx.source.sites.iter().map(|site| site.token).filter(|&at| types.contains(&tokens.word(at)));
        let is_listed =
            |&at: &usize| tokens.enclosing(at).is_some_and(|open| tokens.kind(open) == Kind::Open(b'('));
        names
            .filter(is_listed)
            .filter(|&at| {
                cx.reach(at).is_live && !tokens.in_directive(at) && cx.syntax.function_at(at).is_none()
            })
            .collect()
    };
    let (of_driver, of_runtime) =
        (parameters_of(&[b"CUresult"]), parameters_of(&[b"cudaError_t", b"cudaError"]));
    if of_driver.is_empty() || of_runtime.is_empty() {
        return;
    }
    let function = |at: usize| cx.syntax.declaration_at(at)?.owner()?.declarators().first().copied();
    let for_runtime: FxHashMap<_, _> = of_runtime
        .into_iter()
        .filter_map(function)
        .filter_map(|found| Some((signature(cx, found), found.name()?)))
        .collect();
    let mut for_driver: Vec<_> = of_driver.into_iter().filter_map(function).collect();
    for_driver.dedup();
    for found in for_driver.into_iter().filter(|found| !found.declaration.is_template()) {
        let Some((name, &other)) = found.name().zip(for_runtime.get(&signature(cx, found))) else { continue };
        if other == name || are_alternatives(cx, name.min(other), name.max(other)) {
            continue;
        }
        cx.insert_before(found.declaration.tokens().start, "template <class> ", ChangeKind::Declaration);
        let spelling = cx.spelling(name);
        let message = format!("calls of this `{spelling}` go to its overload for `cudaError_t`");
        let advice = "HIP has one status type for the driver and the runtime; check that the two do the same";
        // One that returns a C string spells the status out, as the other does.
        let gives_text =
            found.type_name().and_then(|written| written.name()).is_some_and(|at| tokens.word(at) == b"char")
                && tokens.is_punct(found.qualified_name().start.wrapping_sub(1), b'*');
        cx.report(
            if gives_text { Code::PortingNote } else { Code::BehavesDifferently },
            name,
            &spelling,
            message,
            advice,
        );
    }
}

/// Specializations for `cudaError_t` and for `CUresult` would be one, defined twice.
fn report_driver_specializations(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    if !cx.source.sites.iter().any(|site| tokens.word(site.token) == b"CUresult") {
        return;
    }
    let mut seen = FxHashMap::default();
    for keyword in cx.source.marked(Mark::Template) {
        let Some(template) = cx.syntax.template_at(keyword).filter(|_| cx.is_cuda_code(keyword)) else {
            continue;
        };
        let is_head =
            |&at: &usize| !matches!(tokens.kind(at), Kind::Open(b'{') | Kind::Punct(b';' | b'=' | b':'));
        let end = tokens.outermost(template.declaration.clone()).take_while(is_head).last();
        let head = template.declaration.start..end.map_or(0, |last| tokens.skip(last));
        let statuses: Vec<_> = head.clone().filter(|&at| merge(tokens.word(at)) == b"cudaError_t").collect();
        let is_class = matches!(tokens.word(head.start), b"struct" | b"class");
        if statuses.is_empty() || !(template.head.is_empty() || is_class) {
            continue;
        }
        // A parameter's name and its `const` say nothing.
        let is_name = |at: usize| {
            matches!(tokens.kind(at + 1), Kind::Punct(b',') | Kind::Close(b')'))
                && matches!(tokens.kind_before(at), Kind::Word | Kind::Punct(b'*' | b'&'))
                && !statuses.contains(&at)
        };
        let parts = head.filter(|&at| !is_name(at) && tokens.word(at) != b"const");
        let key: Vec<_> = parts.map(|at| merge(tokens.spelling(at))).collect();
        let drivers: Vec<_> = statuses.iter().map(|&at| tokens.word(at) == b"CUresult").collect();
        let (first, earlier) =
            seen.entry((tokens.enclosing(keyword), key)).or_insert((keyword, drivers.clone()));
        if *earlier != drivers && !are_alternatives(cx, *first, keyword) {
            let message = "this specialization repeats an earlier one, since `CUresult` and `cudaError_t` are one type in HIP";
            let advice = "put one of the two under `#ifndef __HIP_PLATFORM_AMD__`";
            cx.report(Code::UnsupportedName, statuses[0], "CUresult", message.into(), advice);
        }
    }
}

fn merge(word: &[u8]) -> &[u8] {
    if matches!(word, b"CUresult" | b"cudaError") { b"cudaError_t" } else { word }
}

/// A function's scope, name and parameter types, with the two status types as one.
fn signature<'a>(cx: &Context<'a>, function: Declarator<'a>) -> (Option<usize>, Vec<&'a [u8]>) {
    (cx.tokens.enclosing(function.tokens().start), signature_tokens(cx.tokens, function).map(merge).collect())
}

/// A constant that ROCm lacks is ours, and so no member of the enumeration: `cudaError::cudaErrorX` loses its scope.
fn drop_enumeration_names(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for pair in cx.source.sites.windows(2) {
        let (scope, member) = (pair[0].token, pair[1].token);
        if member == scope + 2
            && tokens.kind(scope + 1) == Kind::Scope
            && tokens.kind_before(scope) != Kind::Scope
            && [scope, member].iter().all(|&at| is_vendor_name(tokens.word(at)))
            && cx.semantics.name(pair[0]).is_some()
            && cx.semantics.name(pair[1]).is_some_and(|entry| entry.header().is_some())
            && cx.claimed.insert(scope)
        {
            cx.rename(scope, "", ChangeKind::Name, None);
            cx.also_replace(tokens.range(scope + 1), "");
        }
    }
}
