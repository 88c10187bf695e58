//! Lets a function for one side hold the other side's code, in the branches that only that side's pass takes.
//!
//! ```text
//! __device__ int count(int x) {       __device__ int count(int x) { HIPIFY_DEVICE_BODY_BEGIN
//! #ifdef __CUDA_ARCH__                #ifdef HIPIFY_CUDA_ARCH
//!   return __popc(x);                   return __popc(x);
//! #else                               #else
//!   return count_on_host(x);            return count_on_host(x);
//! #endif                              #endif
//! }                                   HIPIFY_DEVICE_BODY_END }
//! ```
//!
//! nvcc's host pass doesn't ask where a device function's callees run, nor its device pass a host function's.
//! clang does. In that pass, whose version of the function never runs, the macros spare the body the question.
//! nvcc's host pass doesn't instantiate a device template either, so one may call an overload that only the device
//! pass defines.

use std::collections::BTreeMap;

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::{Pass, PassMacro, Space};
use crate::engine::source::Mark;
use crate::engine::syntax::{Function, ScopeKind, StmtKind};
use crate::engine::translation::ChangeKind;

const HEADER: &str = "hipify/other_side.h";

pub fn apply(cx: &mut Context<'_>) {
    let (source, tokens) = (cx.source, cx.tokens);
    if source.conditions.outline.is_translated {
        return;
    }
    let mut places = Vec::new();
    for stretch in source.conditions.stretches(tokens.len()) {
        if let Some(pass) = Pass::only(cx.reach(stretch.start)) {
            places.extend(stretch.filter(|&at| pass.may_be_needed_by(tokens, at)).map(|at| (at, pass)));
        }
    }
    places.extend(uses_of_macros(cx, Pass::Host).into_iter().map(|at| (at, Pass::Host)));
    let mut enclosed_until = 0;
    for at in uses_of_macros(cx, Pass::Device) {
        if enclosed_until <= at {
            enclosed_until = enclose_use(cx, at).unwrap_or(at);
        }
    }
    let mut functions = BTreeMap::new();
    for (at, pass) in places.into_iter().filter(|&(at, _)| !tokens.in_directive(at)) {
        let (reach, function) = (cx.reach(at), cx.syntax.function_at(at));
        let is_compiled = if pass == Pass::Host { reach.is_in_host_pass } else { reach.is_in_device_pass };
        if let Some(function) = function.filter(|_| is_compiled && !reach.is_amd_only) {
            functions.insert((function.body().start, pass == Pass::Host), function);
        }
    }
    let templates = templates_for_device_pass(cx);
    functions.extend(templates.iter().map(|(&start, &function)| ((start, true), function)));
    for ((start, is_host_pass), function) in functions {
        let macros = if is_host_pass { for_device(cx, function) } else { for_host(cx, function) };
        let macros = macros.map(|pair| match pair.0 {
            "HIPIFY_DEVICE_BODY_BEGIN" if templates.contains_key(&start) => {
                ("HIPIFY_DEVICE_TEMPLATE_BEGIN", "HIPIFY_DEVICE_TEMPLATE_END")
            }
            _ => pair,
        });
        let (open, close) = (start - 1, function.body().end);
        // Braces in different branches can't be paired from here.
        let is_whole = cx.reach(open) == cx.reach(close) && !source.controls.is_off(tokens.range(open).start);
        if let Some((begin, end)) = macros.filter(|_| is_whole && Pass::only(cx.reach(open)).is_none()) {
            cx.need_header(super::HEADER);
            cx.need_header(HEADER);
            let after = if tokens.touches_next(open) { " " } else { "" };
            cx.insert_after(open, format!(" {begin}{after}"), ChangeKind::Guard);
            let offset = tokens.range(close).start;
            cx.also_replace(offset..offset, format!("{end} "));
        }
    }
}

/// The templates that call a function which only the device pass defines, by the starts of their bodies.
fn templates_for_device_pass<'a>(cx: &Context<'a>) -> BTreeMap<usize, Function<'a>> {
    let tokens = cx.tokens;
    let is_template = |at: usize| {
        let mut headers = cx.syntax.scopes(at).flat_map(|scope| tokens.outermost(scope.header));
        headers.any(|part| tokens.word(part) == b"template" && !tokens.is_punct(part + 2, b'>'))
    };
    let is_call = |&at: &usize| {
        (tokens.is_called(at) || tokens.is_punct(at + 1, b'<'))
            && !tokens.is_member_access(at)
            && !tokens.in_directive(at)
            && cx.reach(at).is_in_host_pass
            && cx.is_cuda_code(at)
    };
    let names = cx.file.functions_of_device_pass().into_iter();
    let calls = names.flat_map(|name| cx.source.occurrences(name, 0..tokens.len())).filter(is_call);
    let callers = calls.filter(|&at| is_template(at)).filter_map(|at| cx.syntax.functions_around(at).last());
    callers.map(|function| (function.body().start, function)).collect()
}

/// In order.
fn uses_of_macros(cx: &Context<'_>, pass: Pass) -> Vec<usize> {
    let names = cx.file.pass_macros(PassMacro::Needs(pass));
    let mut uses: Vec<_> =
        names.into_iter().flat_map(|name| cx.source.occurrences(name, 0..cx.tokens.len())).collect();
    uses.sort_unstable();
    uses
}

/// Encloses a host function's use of a macro for an intrinsic, and gives its end. The whole body may launch kernels.
fn enclose_use(cx: &mut Context<'_>, name: usize) -> Option<usize> {
    let (tokens, reach) = (cx.tokens, cx.reach(name));
    let is_common = reach.is_in_device_pass && reach.is_in_host_pass && !reach.is_amd_only;
    cx.syntax.function_at(name).filter(|&function| {
        is_common
            && !tokens.in_directive(name)
            && cx.space(name) == Some(Space::Unmarked)
            && is_plain_host(cx, function)
    })?;
    let call = cx
        .syntax
        .quietly(|| cx.syntax.call_of(name))
        .filter(|_| !cx.source.controls.is_off(tokens.range(name).start))?;
    let is_statement = matches!(call.statement()?.kind(), StmtKind::Expression(whole) if whole == call);
    cx.need_header(super::HEADER);
    cx.need_header(HEADER);
    cx.insert_before(
        name,
        if is_statement { "HIPIFY_HOST_STATEMENT(" } else { "HIPIFY_HOST_VALUE(" },
        ChangeKind::Guard,
    );
    let end = tokens.span(call.tokens()).end;
    cx.also_replace(end..end, ")");
    Some(call.tokens().end)
}

fn has_word(function: Function<'_>, wanted: &[u8]) -> bool {
    function.header_words().any(|word| word == wanted)
}

/// Whether callers learn the function's type from its body. `None` for `void`.
fn is_deduced<'a>(cx: &Context<'a>, function: Function<'a>) -> Option<bool> {
    let result = cx.syntax.quietly(|| function.result());
    result.map(|(name, _)| name.is_deduced()).or(function.is_lambda.then_some(true))
}

/// What a `constexpr` function calls is `constexpr` too, and so for both sides.
fn for_device<'a>(cx: &Context<'a>, function: Function<'a>) -> Option<(&'static str, &'static str)> {
    let is_marked = cx.semantics.space_of(function.header_words()) == Space::Device
        || (!function.is_lambda && cx.space(function.body().start) == Some(Space::Device));
    match is_deduced(cx, function) {
        _ if !is_marked || has_word(function, b"constexpr") => None,
        Some(true) => Some(("HIPIFY_DEVICE_RESULT_BEGIN", "HIPIFY_DEVICE_RESULT_END")),
        _ => Some(("HIPIFY_DEVICE_BODY_BEGIN", "HIPIFY_DEVICE_BODY_END")),
    }
}

/// A function for both sides can't launch a kernel.
fn for_host<'a>(cx: &Context<'a>, function: Function<'a>) -> Option<(&'static str, &'static str)> {
    let launches = cx.source.marked_within(Mark::Launch, function.body()).next().is_some();
    let is_hosts =
        !launches && cx.space(function.body().start) == Some(Space::Unmarked) && is_plain_host(cx, function);
    match is_deduced(cx, function).filter(|_| is_hosts) {
        Some(false) => Some(("HIPIFY_HOST_BODY_BEGIN(hipify_any_result)", "HIPIFY_HOST_BODY_END")),
        None if is_hosts => Some(("HIPIFY_HOST_BODY_BEGIN(void)", "HIPIFY_HOST_BODY_END")),
        _ => None,
    }
}

/// Whether a function with no qualifier is surely the host's, and can take a lambda in one pass alone.
fn is_plain_host<'a>(cx: &Context<'a>, function: Function<'a>) -> bool {
    let tokens = cx.tokens;
    let name = cx.syntax.quietly(|| function.declarator()?.name()).map(|name| tokens.word(name));
    // A macro from outside the tree may say `__device__`.
    let may_hide_qualifier = |word: &[u8]| {
        let is_spelled_as_macro =
            word.starts_with(b"__") || (word.len() > 2 && !word.iter().any(u8::is_ascii_lowercase));
        is_spelled_as_macro
            && word != b"__host__"
            && Some(word) != name
            && cx.semantics.expansion(word).is_none()
    };
    // The symbol of a kernel that takes a local type says where that type lies, and must be the same in both passes.
    let has_local_type = |at: usize| {
        tokens.kind(at) == Kind::Open(b'{')
            && matches!(cx.syntax.scope(at), scope if scope.is_lambda || scope.kind == ScopeKind::Class)
    };
    name.is_some()
        && !has_word(function, b"constexpr")
        && !function.header_words().any(may_hide_qualifier)
        && !function.body().any(has_local_type)
}
