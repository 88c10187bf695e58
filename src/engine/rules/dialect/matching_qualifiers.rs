//! Gives a specialization, an instantiation or a definition the qualifiers of its template or its prototype.
//! nvcc merges those that differ, and to clang they are other functions.
//!
//! ```cpp
//! template <class T> __host__ __device__ T ceiling();
//! template <> __device__ float ceiling<float>() { … }            // before
//! template <> __host__ __device__ float ceiling<float>() { … }   // after
//! ```

use std::ops::Range;

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::functions::{Declarations, FunctionKind, namespace_of};
use crate::engine::semantic::{Space, signature};
use crate::engine::source::Mark;
use crate::engine::translation::ChangeKind;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Kernel,
    Function(Space),
}

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().uses_cuda {
        return;
    }
    for keyword in cx.source.marked(Mark::Template) {
        match_template(cx, keyword);
    }
    for function in cx.syntax.free_functions() {
        match_prototype(cx, function.tokens().start);
    }
}

fn match_template(cx: &mut Context<'_>, keyword: usize) -> Option<()> {
    let tokens = cx.tokens;
    let start = match cx.syntax.template_at(keyword) {
        Some(template) => template.head.is_empty().then_some(template.declaration.start)?,
        None if tokens.is_member_access(keyword) || tokens.kind_before(keyword) == Kind::Scope => {
            return None;
        }
        None => (tokens.kind(keyword + 1) == Kind::Word).then_some(keyword + 1)?,
    };
    let (name, _) = cx.syntax.function_name_after(start)?;
    namespace_of(cx.source, cx.syntax, name)?;
    let wanted = agreed_side(cx, name, |found| found.kind == FunctionKind::Template)?;
    adopt(cx, start..name, wanted, true)
}

fn match_prototype(cx: &mut Context<'_>, start: usize) -> Option<()> {
    let start = match cx.syntax.template_at(start) {
        Some(template) => (!template.head.is_empty()).then_some(template.declaration.start)?,
        None => start,
    };
    let (name, _) = cx.syntax.function_name_after(start)?;
    // Most definitions have no prototype that disagrees, and needn't be parsed.
    let own = side_of(cx, cx.tokens.outermost(start..name).map(|at| cx.tokens.word(at)));
    let differs = |found: &&Declarations| {
        matches!(found.kind, FunctionKind::Prototype(..)) && declared_side(cx, found) != own
    };
    cx.file.functions(cx.tokens.word(name)).iter().copied().find(differs)?;
    let declarator = cx.syntax.quietly(|| cx.syntax.declarator_at(name))?;
    let kind = FunctionKind::Prototype(
        signature(cx.tokens, declarator),
        namespace_of(cx.source, cx.syntax, name)?.into(),
    );
    let wanted = agreed_side(cx, name, |found| found.kind == kind)?;
    adopt(cx, declarator.declaration.tokens().start..name, wanted, false)
}

fn agreed_side(cx: &Context<'_>, name: usize, is_wanted: impl Fn(&Declarations) -> bool) -> Option<Side> {
    let all = cx.file.functions(cx.tokens.word(name));
    let mut sides = all.into_iter().filter(|found| is_wanted(found)).map(|found| declared_side(cx, found));
    let first = sides.next()?;
    sides.all(|side| side == first).then_some(first)
}

fn declared_side(cx: &Context<'_>, found: &Declarations) -> Side {
    side_of(cx, found.qualifiers.iter().map(|word| &**word))
}

fn side_of<'w, 'a: 'w>(cx: &Context<'a>, words: impl Iterator<Item = &'w [u8]>) -> Side {
    let words: Vec<_> = words.collect();
    match words.iter().any(|word| cx.semantics.means(word, b"__global__")) {
        true => Side::Kernel,
        false => Side::Function(cx.semantics.space_of(words.into_iter())),
    }
}

/// `specifiers` end at the function's name.
fn adopt(cx: &mut Context<'_>, specifiers: Range<usize>, wanted: Side, may_narrow: bool) -> Option<()> {
    use Space::{Device, HostAndDevice, Unmarked};
    let (tokens, name) = (cx.tokens, specifiers.end);
    let own = side_of(cx, tokens.outermost(specifiers.clone()).map(|at| tokens.word(at)));
    // Directives among the words may choose other qualifiers for each pass.
    if own == wanted
        || !cx.is_cuda_code(name)
        || specifiers.clone().any(|at| tokens.kind(at) == Kind::Directive)
    {
        return None;
    }
    // A host compiler's copy of the function needs none.
    let is_for_nvcc = cx.source.is_cuda_unit() || cx.file.own_traits().has_device_code;
    if own == Side::Function(Unmarked) && !is_for_nvcc {
        return None;
    }
    let host = specifiers.clone().find(|&at| tokens.word(at) == b"__host__");
    let added = match (own, wanted) {
        (Side::Function(Unmarked), Side::Kernel) => "__global__ ",
        (Side::Function(Unmarked), Side::Function(HostAndDevice)) => "__host__ __device__ ",
        (Side::Function(Device), Side::Function(HostAndDevice)) => "__host__ ",
        (Side::Function(Unmarked), Side::Function(Device)) if host.is_none() => "__device__ ",
        // A macro from outside the tree may be the other's qualifiers.
        (_, Side::Function(Unmarked)) => return None,
        (Side::Function(HostAndDevice), Side::Function(Device)) if may_narrow && host.is_some() => {
            cx.rename(host?, "", ChangeKind::Declaration, None);
            return Some(());
        }
        _ => {
            let spelling = cx.spelling(name);
            let message = format!(
                "`{spelling}` is first declared with other qualifiers, so clang takes this for another function"
            );
            cx.report(
                Code::CompileError,
                name,
                &spelling,
                message,
                "give each declaration the same qualifiers",
            );
            return None;
        }
    };
    cx.insert_before(name, added, ChangeKind::Declaration);
    Some(())
}
