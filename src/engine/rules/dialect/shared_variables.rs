//! `__shared__` variables that nvcc accepts and clang refuses.
//!
//! nvcc never runs such a variable's constructor, so it becomes raw storage and a reference of the same name:
//!
//! ```cpp
//! __shared__ Sum sums[4];   // before
//! typedef Sum hipify_type_sums[4]; __shared__ hipify_shared<hipify_type_sums> hipify_sums; auto& sums = hipify_sums.get();
//! ```
//!
//! nvcc also takes `extern __shared__ float a[64];` for a plain array, so that becomes `static`.

use std::cell::LazyCell;

use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, back};
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::{Declaration, Declarator, Place, TypeName, is_keyword, is_name};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let semantics = cx.semantics;
    let takes_classes = LazyCell::new(|| semantics.may_instantiate_with_constructor());
    for at in semantics.spellings_of_shared() {
        let has_size =
            |inner: usize| tokens.kind(inner) == Kind::Open(b'[') && tokens.partner(inner) != Some(inner + 1);
        let statement = || cx.syntax.tokens_of_statement(at);
        let may_be_sized =
            tokens.words(statement()).any(|word| word == b"extern") && statement().any(has_size);
        let may_construct = *takes_classes || statement().any(|inner| may_have_constructor(cx, inner));
        let is_mended = || tokens.words(statement()).any(|word| word == b"hipify_shared");
        if (may_be_sized || may_construct) && !is_mended() && cx.is_cuda_code(at) {
            mend(cx, at, *takes_classes);
        }
    }
}

fn may_have_constructor(cx: &Context<'_>, name: usize) -> bool {
    let word = cx.tokens.word(name);
    let is_candidate = !word.is_empty() && !is_keyword(word) && !word.starts_with(b"__");
    is_candidate && cx.semantics.needs_construction(word)
}

/// Whether a type is a template's parameter, or a member of one.
fn is_parameter<'a>(cx: &Context<'a>, written: TypeName<'a>) -> bool {
    let first = written.tokens().find(|&at| is_name(cx.tokens.word(at)));
    let is_local = |name: usize| matches!(cx.semantics.binding_of(name), Some(found) if matches!(found.place, Place::Local(_)));
    let is_member = first != written.name()
        && first.is_some_and(|name| is_local(name) && cx.semantics.variable(name).is_none());
    is_member || (first.is_some() && !written.is_deduced() && cx.semantics.type_named(written).is_none())
}

/// `takes_classes` says that a template's parameter may be a class with a constructor.
fn mend(cx: &mut Context<'_>, qualifier: usize, takes_classes: bool) -> Option<()> {
    let declaration = cx.syntax.declaration_at(qualifier)?;
    let (declarators, is_local) = (declaration.declarators(), cx.syntax.function_at(qualifier).is_some());
    if let Some(keyword) = declaration.specifier(b"extern") {
        let size = cx.semantics.constant(declarators.first()?.first_bound()?);
        // A name between the brackets may be a macro for nothing.
        if is_local && size.is_some_and(|size| size > 0) {
            cx.rename(keyword, "static", ChangeKind::Declaration, None);
        }
    } else if (declaration.type_name()?.tokens().any(|at| may_have_constructor(cx, at))
        || (takes_classes && is_local && is_parameter(cx, declaration.type_name()?)))
        && declarators.iter().any(|one| one.is_object())
    {
        if is_local || cx.tokens.in_directive(qualifier) {
            leave_unconstructed(cx, declaration, &declarators)?;
        } else {
            let message = "clang refuses a `__shared__` variable whose class has a constructor".to_owned();
            let advice = "declare it inside the function that uses it, where it is translated";
            cx.report(Code::UnsupportedName, qualifier, "__shared__", message, advice);
        }
    }
    Some(())
}

/// Whether a `case` or a `goto` may lead past the declaration that ends at a token, where no reference may be bound.
fn may_be_jumped_over(cx: &Context<'_>, end: usize) -> bool {
    let tokens = cx.tokens;
    let Some(block) = tokens.enclosing(end) else { return false };
    let rest = end..tokens.skip(block);
    let is_beside = |at: usize| tokens.enclosing(at) == Some(block);
    let before = cx.syntax.function_at(end).map_or(0..0, |function| function.body().start..end);
    cx.source.marked_within(Mark::Case, rest.clone()).any(is_beside)
        || cx.source.occurrences(b"default", rest).any(is_beside)
        || cx.source.occurrences(b"goto", before).next().is_some()
}

fn leave_unconstructed<'a>(
    cx: &mut Context<'a>,
    declaration: Declaration<'a>,
    declarators: &[Declarator<'a>],
) -> Option<()> {
    let (tokens, whole) = (cx.tokens, declaration.tokens());
    let names: Vec<_> =
        declarators.iter().map(|one| Some(one.name()?..one.qualified_name().end)).collect::<Option<_>>()?;
    // In a macro, the name may be a parameter.
    let paste = if tokens.in_directive(whole.start) { "##" } else { "" };
    let written = declaration.type_name()?.tokens();
    let is_storage = |&at: &usize| {
        let word = tokens.word(at);
        !written.contains(&at) && !word.is_empty() && !matches!(word, b"const" | b"volatile")
    };
    let storage: Vec<_> = declaration.specifiers().filter(is_storage).collect();
    let with_arguments = |at: usize| at..if tokens.is_called(at) { tokens.skip(at + 1) } else { at + 1 };
    let spell = |range| String::from_utf8_lossy(&cx.translated_on_one_line(range)).into_owned();
    let qualifiers = storage.iter().map(|&at| spell(with_arguments(at))).collect::<Vec<_>>().join(" ");
    let is_jumped_over = paste.is_empty() && may_be_jumped_over(cx, whole.end);
    let definition = |name: &std::ops::Range<usize>| {
        let name = spell(name.clone());
        let (alias, room) = (format!("hipify_type_{paste}{name}"), format!("hipify_{paste}{name}"));
        let reference = if is_jumped_over { String::new() } else { format!("; auto& {name} = {room}.get()") };
        format!("; {qualifiers} hipify_shared<{alias}> {room}{reference}")
    };
    let definitions: String = names.iter().map(definition).collect();
    // A lambda needs no capture to reach a `__shared__` variable, and `[=]` would copy what a reference names.
    let lacks_reference = |&used: &usize| {
        is_jumped_over || cx.syntax.function_at(used).is_some_and(|inner| whole.start < inner.tokens().start)
    };
    let gives_type = |&used: &usize| {
        tokens.word(back(used, 2)) == b"decltype" && tokens.partner(used - 1) == Some(used + 1)
    };
    let (types, uses): (Vec<_>, Vec<_>) =
        declarators.iter().flat_map(|&one| cx.semantics.uses(one)).partition(gives_type);
    let direct_uses: Vec<_> = uses.into_iter().filter(lacks_reference).collect();

    // A macro's use of the name can't be rewritten for one place alone.
    let in_macros =
        names.iter().flat_map(|name| cx.source.occurrences(tokens.word(name.start), 0..whole.start));
    let macros = in_macros.filter(|_| paste.is_empty()).filter_map(|at| cx.source.macro_of(at));
    let extent = whole.end..tokens.enclosing(whole.start).map_or(whole.end, |open| tokens.skip(open));
    for used in macros
        .flat_map(|found| cx.source.occurrences(tokens.word(found.name), extent.clone()))
        .filter(lacks_reference)
    {
        cx.syntax.give_up::<()>(used);
    }

    cx.insert_before(whole.start, "typedef ", ChangeKind::Declaration);
    for at in storage.into_iter().flat_map(with_arguments) {
        cx.also_remove(at);
    }
    for name in &names {
        cx.surround(name.clone(), &format!("hipify_type_{paste}"), "");
    }
    let mut rest = tokens.outermost(whole.start..tokens.len());
    let end = rest.find(|&at| matches!(tokens.kind(at), Kind::Punct(b';') | Kind::EndOfDirective))?;
    cx.surround(whole.start..end, "", &definitions);
    for used in direct_uses {
        cx.surround(used..used + 1, &format!("hipify_{paste}"), ".get()");
    }
    // The reference's type would make a copy of the variable another reference to it.
    for used in types {
        cx.surround(used..used + 1, &format!("hipify_declared<hipify_type_{paste}"), ">::value");
    }
    cx.need_header("hipify/shared.h");
    Some(())
}
