//! Lets the project's own intrinsics and operators on halves win over HIP's.
//!
//! CUDA's headers lack some overloads, so projects write them. HIP has them too, and not always with the same meaning.
//! The mark makes the project's a separate overload that wins a tie, so nothing is removed.
//!
//! ```cpp
//! __device__ float atomicMax(float* at, float value) { … }                    // before
//! __device__ float atomicMax(float* at, float value) HIPIFY_PREFERRED { … }   // after
//! ```

use std::cell::LazyCell;

use crate::engine::lex::Kind;
use crate::engine::mapping::Entry;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::source::Mark;
use crate::engine::syntax::{Binding, Declaration, Declarator, Entity, Place, ScopeKind, is_name};
use crate::engine::translation::ChangeKind;

const MARKER: &str = "HIPIFY_PREFERRED";
/// Where no mark helps, the project's function gets another name: no template wins over HIP's `powi`, and nothing may
/// be declared beside a function that clang has built in.
const OTHER_NAMES: [(&str, &str); 9] = [
    ("powi", "hipify_own_powi"),
    ("powif", "hipify_own_powif"),
    ("__cpuidex", "hipify_own_cpuidex"),
    ("__rdtsc", "hipify_own_rdtsc"),
    ("__rdtscp", "hipify_own_rdtscp"),
    ("_mm_lfence", "hipify_own_mm_lfence"),
    ("_mm_mfence", "hipify_own_mm_mfence"),
    ("_mm_pause", "hipify_own_mm_pause"),
    ("_xgetbv", "hipify_own_xgetbv"),
];

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().sees_toolkit() && !cx.file.own_traits().has_device_code {
        return;
    }
    let (source, tokens) = (cx.source, cx.tokens);
    let has_own_half =
        LazyCell::new(|| source.marked(Mark::Class).any(|keyword| tokens.word(keyword + 1) == b"half"));
    let is_half = |word: &[u8]| is_half_type(word) && !(word == b"half" && *has_own_half);
    for keyword in source.marked(Mark::Operator) {
        if let Some(operator) = operator_on_halves(cx, keyword, is_half) {
            mark(cx, operator);
        }
    }
    for binding in
        source.bindings.iter().filter(|found| matches!(found.entity, Entity::Function | Entity::Prototype))
    {
        let name = tokens.word(binding.token);
        let Some(function) =
            meets_hips(cx, binding).then(|| cx.syntax.declarator_at(binding.token)).flatten()
        else {
            continue;
        };
        if name.starts_with(b"__shfl") && cx.is_cuda_code(binding.token) {
            cx.need_header("hipify/wide_masks.h");
        }
        let other_name = OTHER_NAMES.iter().find(|(taken, _)| taken.as_bytes() == name);
        let is_defined_here = binding.entity == Entity::Function && !has_prototype(cx, name);
        match other_name
            .filter(|_| function.declaration.is_template() || (name[0] == b'_' && is_defined_here))
        {
            Some((_, own))
                if !cx.reach(binding.token).is_live
                    || source.occurrences(own.as_bytes(), 0..binding.token).next().is_some() => {}
            Some(&(taken, own)) => drop(cx.aliases.insert(taken.into(), own)),
            _ if is_for_device(cx, function, name) && may_tie(cx, function, name) => mark(cx, function),
            _ => {}
        }
    }
}

fn mark<'a>(cx: &mut Context<'a>, function: Declarator<'a>) {
    let (tokens, end) = (cx.tokens, function.tokens().end);
    let is_marked = [end - 1, end].iter().any(|&at| tokens.word(at) == MARKER.as_bytes());
    if !is_marked
        && matches!(tokens.kind(end), Kind::Open(b'{') | Kind::Punct(b';'))
        && !cx.reach(end).is_amd_only
    {
        cx.insert_after(end - 1, format!(" {MARKER}"), ChangeKind::Declaration);
        cx.need_header("hipify/preferred.h");
    }
}

/// The free or friend operator at a keyword, if it takes only halves and numbers.
fn operator_on_halves<'a>(
    cx: &Context<'a>,
    keyword: usize,
    is_half: impl Fn(&[u8]) -> bool,
) -> Option<Declarator<'a>> {
    let tokens = cx.tokens;
    let open = (keyword + 2..keyword + 5).find(|&at| tokens.kind(at) == Kind::Open(b'('))?;
    tokens.words(tokens.inside(open)?).take(32).find(|&word| is_half(word))?;
    let is_call = tokens.is_member_access(keyword) || cx.syntax.function_at(keyword).is_some();
    let operator = (!is_call && tokens.kind_before(keyword) != Kind::Scope)
        .then(|| cx.syntax.declarator_at(keyword))??;
    // A friend without the mark would be another function.
    let is_free = cx
        .syntax
        .scopes(keyword)
        .all(|scope| matches!(scope.kind, ScopeKind::Namespace | ScopeKind::Linkage))
        || operator.declaration.specifier(b"friend").is_some();
    let is_hips = operator.parameters()?.into_iter().all(|parameter| is_hips_type(cx, parameter));
    (is_free && is_hips && !operator.declaration.is_template()).then_some(operator)
}

/// Whether one call can find both this function and one of HIP's.
fn meets_hips(cx: &Context<'_>, binding: &Binding) -> bool {
    let (tokens, at) = (cx.tokens, binding.token);
    let Some(&site) = cx.source.sites_within(at..at + 1).first() else { return false };
    let is_taken = |entry: &Entry<'_>| entry.is_reserved || entry.header().is_some();
    match binding.place {
        Place::Global => cx.semantics.name(site).is_some_and(|entry| is_taken(&entry)),
        // After a prototype, the definition may be a qualified one, which is not marked.
        Place::Namespace(name) => {
            !has_prototype(cx, tokens.word(at))
                && (cx.semantics.is_used_namespace(tokens.word(name))
                    || cx.semantics.is_used_name(b"", tokens.word(at)))
                && cx.semantics.name(site).is_some_and(|entry| is_taken(&entry))
        }
        Place::Member(_) => {
            cx.mappings.entry(site.known, "").is_some_and(|entry| is_taken(&entry))
                && !cx
                    .syntax
                    .scopes(at)
                    .any(|scope| scope.kind == ScopeKind::Namespace && scope.name.is_some())
                && cx.syntax.declaration_at(at).is_some_and(|found| found.specifier(b"friend").is_some())
        }
        Place::Local(_) => false,
    }
}

fn has_prototype(cx: &Context<'_>, name: &[u8]) -> bool {
    cx.file.declarations(name).iter().any(|found| found.entity == Entity::Prototype)
}

/// Whether the name is one of those that only device code can call.
fn is_intrinsic(name: &[u8]) -> bool {
    name.starts_with(b"__") || name.windows(6).any(|part| part.eq_ignore_ascii_case(b"atomic"))
}

/// A macro from outside the tree may hide the qualifiers. Since all of a function's declarations must agree, that is
/// assumed only for a name that host code has no use for, or where there is just the one.
fn is_for_device<'a>(cx: &Context<'a>, function: Declarator<'a>, name: &[u8]) -> bool {
    let (tokens, declaration) = (cx.tokens, function.declaration);
    let result = declaration.type_name().map_or(0..0, |written| written.tokens());
    let has_macro = || declaration.specifiers().any(|at| is_name(tokens.word(at)) && !result.contains(&at));
    cx.semantics.space_of(declaration.specifiers().map(|at| tokens.word(at))) != Space::Unmarked
        || ((is_intrinsic(name) || !has_prototype(cx, name)) && has_macro())
}

/// Whether HIP may have an overload that fits the same arguments equally well.
fn may_tie<'a>(cx: &Context<'a>, function: Declarator<'a>, name: &[u8]) -> bool {
    let parameters = function.parameters().unwrap_or_default();
    let is_hips = |&parameter: &Declaration<'a>| is_hips_type(cx, parameter);
    if function.declaration.is_template() {
        // HIP's only templates that projects write too are `min` and `max` of any two values.
        let is_bare = |parameter: &Declaration<'_>| {
            parameter.type_name().is_some_and(|written| written.tokens().len() == 1)
        };
        return matches!(name, b"min" | b"max")
            && parameters.len() == 2
            && parameters.iter().all(|parameter| is_bare(parameter) && !is_hips(parameter));
    }
    // Another file's typedef may stand for one of HIP's types.
    is_intrinsic(name) || parameters.iter().all(is_hips)
}

/// Whether a parameter is a number or a half, or points to one. HIP has no overload for a type of the project's.
fn is_hips_type<'a>(cx: &Context<'a>, parameter: Declaration<'a>) -> bool {
    let found = parameter.type_name().and_then(|written| cx.semantics.type_named(written));
    found.is_some_and(|found| found.is_number() || is_half_type(found.name) || found.name == b"void")
}

fn is_half_type(word: &[u8]) -> bool {
    matches!(word.strip_prefix(b"__").unwrap_or(word), b"half" | b"half2" | b"nv_bfloat16" | b"nv_bfloat162")
}
