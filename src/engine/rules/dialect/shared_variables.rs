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

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::syntax::{Declaration, Declarator, is_keyword};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for at in cx.semantics.spellings_of_shared() {
        let has_size =
            |inner: usize| tokens.kind(inner) == Kind::Open(b'[') && tokens.partner(inner) != Some(inner + 1);
        let statement = || cx.syntax.tokens_of_statement(at);
        let may_be_sized =
            tokens.words(statement()).any(|word| word == b"extern") && statement().any(has_size);
        let may_construct = statement().any(|inner| may_have_constructor(cx, inner));
        if (may_be_sized || may_construct) && cx.is_cuda_code(at) {
            mend(cx, at);
        }
    }
}

fn may_have_constructor(cx: &Context<'_>, name: usize) -> bool {
    let word = cx.tokens.word(name);
    let is_candidate = !word.is_empty() && !is_keyword(word) && !word.starts_with(b"__");
    is_candidate && cx.semantics.needs_construction(word)
}

fn mend(cx: &mut Context<'_>, qualifier: usize) -> Option<()> {
    let declaration = cx.syntax.declaration_at(qualifier)?;
    let (declarators, is_local) = (declaration.declarators(), cx.syntax.function_at(qualifier).is_some());
    if let Some(keyword) = declaration.specifier(b"extern") {
        let size = cx.semantics.constant(declarators.first()?.first_bound()?);
        // A name between the brackets may be a macro for nothing.
        if is_local && size.is_some_and(|size| size > 0) {
            cx.rename(keyword, "static", ChangeKind::Declaration, None);
        }
    } else if declaration.type_name()?.tokens().any(|at| may_have_constructor(cx, at))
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
    let definition = |name: &std::ops::Range<usize>| {
        let name = spell(name.clone());
        let (alias, room) = (format!("hipify_type_{paste}{name}"), format!("hipify_{paste}{name}"));
        format!("; {qualifiers} hipify_shared<{alias}> {room}; auto& {name} = {room}.get()")
    };
    let definitions: String = names.iter().map(definition).collect();
    // A lambda needs no capture to reach a `__shared__` variable, and `[=]` would copy what a reference names.
    let is_in_lambda =
        |&used: &usize| cx.syntax.function_at(used).is_some_and(|inner| whole.start < inner.tokens().start);
    let from_lambdas: Vec<_> =
        declarators.iter().flat_map(|&one| cx.semantics.uses(one)).filter(is_in_lambda).collect();

    // A macro's use of the name can't be rewritten for the lambda alone.
    let in_macros =
        names.iter().flat_map(|name| cx.source.occurrences(tokens.word(name.start), 0..whole.start));
    let macros = in_macros.filter(|_| paste.is_empty()).filter_map(|at| cx.source.macro_of(at));
    let extent = whole.end..tokens.enclosing(whole.start).map_or(whole.end, |open| tokens.skip(open));
    for used in macros
        .flat_map(|found| cx.source.occurrences(tokens.word(found.name), extent.clone()))
        .filter(is_in_lambda)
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
    for used in from_lambdas {
        cx.surround(used..used + 1, &format!("hipify_{paste}"), ".get()");
    }
    cx.need_header("hipify/shared.h");
    Some(())
}
