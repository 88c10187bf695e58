//! Lets a function for one side ask for the result type of a function for the other. clang allows that only outside
//! functions, and a local class is outside enough.
//!
//! ```cpp
//! using Weight = decltype(weight(x));   // before
//! struct hipify_result_0 { using type = decltype(weight(x)); }; using Weight = typename hipify_result_0::type;
//! ```

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::syntax::{ScopeKind, is_name};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    if !cx.file.traits_around().uses_cuda {
        return;
    }
    let keywords: Vec<_> = cx.source.occurrences(b"decltype", 0..tokens.len()).collect();
    for (count, keyword) in keywords.into_iter().enumerate() {
        let Some(operand) = tokens.inside(keyword + 1).filter(|_| is_in_declaration(cx, keyword)) else {
            continue;
        };
        let space = cx.syntax.quietly(|| cx.space(keyword)).filter(|&space| space != Space::HostAndDevice);
        let mut calls = operand.clone().filter(|&at| is_name(tokens.word(at)) && tokens.is_called(at));
        if space.is_some_and(|space| calls.any(|at| is_for_other_side(cx, at, space)))
            && cx.is_cuda_code(keyword)
            && !cx.source.controls.is_off(tokens.range(keyword).start)
            && operand.clone().all(|at| can_move(cx, at))
        {
            move_to_class(cx, keyword..operand.end + 1, &format!("hipify_result_{count}"));
        }
    }
}

/// Whether a `decltype` is the type of an alias or a variable that is declared directly in a block.
fn is_in_declaration(cx: &Context<'_>, keyword: usize) -> bool {
    let tokens = cx.tokens;
    let is_block = |open: usize| {
        tokens.kind(open) == Kind::Open(b'{')
            && matches!(cx.syntax.scope(open).kind, ScopeKind::Function | ScopeKind::Block)
    };
    let is_declaration = || {
        let start = cx.syntax.statement_start(keyword);
        start == keyword || matches!(tokens.word(start), b"using" | b"typedef" | b"const")
    };
    !tokens.in_directive(keyword)
        && tokens.enclosing(keyword).is_some_and(is_block)
        && tokens.kind(tokens.skip(keyword + 1)) != Kind::Scope
        && is_declaration()
}

fn is_for_other_side(cx: &Context<'_>, name: usize, space: Space) -> bool {
    let word = cx.tokens.word(name);
    match space {
        Space::Unmarked => cx.semantics.may_be_for_device_alone(word),
        _ => cx.semantics.is_for_host_alone(word),
    }
}

/// A local class has another `this`, so it can't call the methods of the class around it.
fn can_move(cx: &Context<'_>, at: usize) -> bool {
    let word = cx.tokens.word(at);
    let is_method = || {
        let overloads = cx.semantics.overloads(word);
        !overloads.all.is_empty() && !overloads.has_free_function
    };
    word != b"this" && cx.tokens.kind(at) != Kind::Directive && !(cx.syntax.is_plain_call(at) && is_method())
}

fn move_to_class(cx: &mut Context<'_>, whole: std::ops::Range<usize>, class: &str) {
    let (start, bytes) = (cx.syntax.statement_start(whole.start), cx.tokens.span(whole.clone()));
    let moved = cx.translated_on_one_line(whole);
    let definition = [format!("struct {class} {{ using type = ").as_bytes(), &moved, b"; }; "].concat();
    let line_ends = cx.source.text()[bytes.clone()].iter().filter(|byte| matches!(byte, b'\r' | b'\n'));
    let name: Vec<_> = format!("typename {class}::type").bytes().chain(line_ends.copied()).collect();
    cx.insert_before(start, definition, ChangeKind::Declaration);
    cx.also_replace(bytes, name);
}
