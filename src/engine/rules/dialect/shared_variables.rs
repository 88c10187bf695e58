//! `__shared__` variables that nvcc accepts and clang refuses.
//!
//! nvcc never runs such a variable's constructor, and takes an `extern` array with a size for a plain one.

use std::ops::Range;

use crate::engine::lex::{Kind, Tokens};
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::ScopeKind;
use crate::engine::translation::ChangeKind;

const MAX_STATEMENT: usize = 128;
const MAX_BLOCK: usize = 1 << 14;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for at in cx.source.marked(Mark::BuiltIn).filter(|&at| tokens.word(at) == b"__shared__") {
        let ends = |&at: &usize| {
            matches!(tokens.kind(at), Kind::Punct(b';') | Kind::Close(_) | Kind::EndOfDirective)
        };
        let end = tokens.outermost(at..tokens.len()).take(MAX_STATEMENT).find(ends);
        let Some(end) = end.filter(|&end| tokens.is_punct(end, b';') && !cx.reach(at).is_amd_only) else {
            continue;
        };
        let start = cx.syntax.statement_start(at);
        let is_local = cx.syntax.scopes(at).any(|scope| scope.kind == ScopeKind::Function);
        if !is_local {
            continue;
        }
        if let Some(keyword) = tokens.outermost(start..end).find(|&at| tokens.word(at) == b"extern") {
            let bound = tokens.outermost(at..end).find(|&at| tokens.kind(at) == Kind::Open(b'['));
            // A name between the brackets may be a macro for nothing.
            if bound.is_some_and(|open| tokens.integer(open + 1).is_some_and(|size| size > 0)) {
                cx.rename(keyword, "static", ChangeKind::Declaration, None);
            }
        } else if start + usize::from(tokens.word(start) == b"static") == at {
            leave_uninitialized(cx, start..end, at + 1);
        }
    }
}

/// `__shared__ T a[4];` becomes raw storage, and a reference to it with the same name.
fn leave_uninitialized(cx: &mut Context<'_>, statement: Range<usize>, type_start: usize) -> Option<()> {
    let tokens = cx.tokens;
    let (class, type_end) = read_type(tokens, type_start..statement.end)?;
    let bytes = tokens.span(statement.start..statement.end + 1);
    if !(matches!(class, b"dim3" | b"complex" | b"pair" | b"tuple") || cx.file.is_initializing_class(class))
        || cx.source.text()[bytes.clone()].iter().any(|byte| b"\r\n".contains(byte))
        || is_copied_by_lambda(tokens, statement.end)
    {
        return None;
    }
    let type_text = cx.translated(tokens.span(type_start..type_end));
    let mut statements = Vec::new();
    for declarator in cx.syntax.split(type_end..statement.end)? {
        let bounds = declarator.start + 1..declarator.end;
        let name = tokens.word(declarator.start);
        if name.is_empty() || tokens.outermost(bounds.clone()).any(|at| tokens.kind(at) != Kind::Open(b'[')) {
            return None;
        }
        let bounds = if bounds.is_empty() { Vec::new() } else { cx.translated(tokens.span(bounds)) };
        let parts: [&[u8]; 10] = [
            b"__shared__ hipify_shared<",
            &type_text,
            &bounds,
            b"> hipify_",
            name,
            b"; auto& ",
            name,
            b" = hipify_",
            name,
            b".get();",
        ];
        statements.push(parts.concat());
    }
    cx.replace(bytes, statements.join(&b' '), ChangeKind::Declaration, None);
    cx.need_header("hipify/shared.h");
    Some(())
}

/// Reads `a::b<c>` at the start of some tokens: its last name, and where it ends.
fn read_type<'a>(tokens: Tokens<'a>, range: Range<usize>) -> Option<(&'a [u8], usize)> {
    let (mut class, mut angles) = (None, 0);
    for at in tokens.outermost(range.clone()) {
        match tokens.kind(at) {
            Kind::Punct(b'<') => angles += 1,
            Kind::Punct(b'>') => angles -= 1,
            _ if angles > 0 => {}
            Kind::Word if at == range.start || tokens.kind_before(at) == Kind::Scope => {
                class = Some(tokens.word(at))
            }
            Kind::Word => return Some((class?, at)),
            Kind::Scope => {}
            _ => return None,
        }
    }
    None
}

/// `[=]` copies what a reference names, but not a `__shared__` variable.
fn is_copied_by_lambda(tokens: Tokens<'_>, from: usize) -> bool {
    let end = tokens.enclosing(from).and_then(|open| tokens.partner(open)).unwrap_or(tokens.len());
    end - from > MAX_BLOCK
        || (from..end).any(|at| tokens.kind(at) == Kind::Open(b'[') && tokens.is_punct(at + 1, b'='))
}
