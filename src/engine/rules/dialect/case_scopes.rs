//! Keeps a `case` in device code from jumping past a variable's initializer, which nvcc allows and clang doesn't.
//!
//! ```cpp
//! case 0: int a = load(); use(a); break;     case 1: …   // before
//! case 0: { int a = load(); use(a); break; } case 1: …   // after
//! ```

use std::collections::BTreeSet;

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::source::Mark;
use crate::engine::syntax::{Declarator, StmtKind, is_keyword, is_name};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    if !cx.semantics.may_have_device_code() {
        return;
    }
    let blocks: BTreeSet<_> =
        cx.source.marked(Mark::Case).filter_map(|label| tokens.enclosing(label)).collect();
    for open in blocks {
        let parts = || tokens.outermost(tokens.inside(open).unwrap_or_default());
        let is_label = |&at: &usize| {
            tokens.word(at) == b"case" || (tokens.word(at) == b"default" && tokens.is_punct(at + 1, b':'))
        };
        if !parts().any(|at| cx.syntax.may_initialize(at))
            || cx.syntax.quietly(|| cx.space(open)).is_none_or(|space| space == Space::Unmarked)
        {
            continue;
        }
        let labels: Vec<_> = parts().filter(is_label).collect();
        for pair in labels.windows(2) {
            enclose(cx, pair[0]..pair[1], tokens.skip(open));
        }
    }
}

/// `arm` reaches from one label to the next, and `end` is that of the `switch`.
fn enclose(cx: &mut Context<'_>, arm: std::ops::Range<usize>, end: usize) -> Option<()> {
    let tokens = cx.tokens;
    let declared_at = |name: usize| {
        let found = cx.syntax.quietly(|| cx.syntax.declarator_at(name))?;
        let statement = cx.syntax.quietly(|| cx.syntax.statement_at(name))?;
        matches!(statement.kind(), StmtKind::Declaration(_)).then_some(found)
    };
    let names =
        tokens.outermost(arm.clone()).filter(|&at| is_name(tokens.word(at)) && cx.syntax.may_be_declared(at));
    let variables: Vec<_> = names.filter(|&at| cx.is_cuda_code(at)).filter_map(declared_at).collect();
    let first = variables
        .iter()
        .position(|it| it.has_initializer() && it.declaration.specifier(b"static").is_none())?;
    let (name, start) = (variables[first].name()?, variables[first].declaration.tokens().start);
    let is_used_later = |name: usize| {
        cx.source.occurrences(tokens.word(name), arm.end..end).any(|at| {
            !tokens.is_member_access(at)
                && cx.syntax.quietly(|| cx.semantics.binding_of(at)).is_none_or(|it| it.token == name)
        })
    };
    let enclosed = variables.iter().filter_map(|it| it.name()).filter(|&at| at > start);
    let crosses_branch = cx.reach(start) != cx.reach(arm.end)
        || tokens
            .outermost(start..arm.end)
            .any(|at| tokens.kind(at) == Kind::Directive && !is_pragma(cx, at));
    // The next arm may still use what the variables point to, or name them through a macro.
    let last = (start..arm.end)
        .rfind(|&at| tokens.is_punct(at, b';'))
        .and_then(|at| cx.syntax.quietly(|| cx.syntax.statement_at(at)));
    let falls_through = !last.is_some_and(|jump| {
        matches!(jump.kind(), StmtKind::Break | StmtKind::Return | StmtKind::Continue | StmtKind::Jump)
            && jump
                .outwards()
                .skip(1)
                .take_while(|outer| outer.tokens().start > arm.start)
                .all(|outer| matches!(outer.kind(), StmtKind::Block))
    });
    let may_be_needed = |variable: &Declarator<'_>| {
        let is_number = variable.indirections() == 0
            && variable
                .type_name()
                .and_then(|it| it.name())
                .is_some_and(|at| is_keyword(tokens.word(at)) || tokens.word(at).ends_with(b"_t"));
        let mut mentions = cx.source.occurrences(variable.name().map_or(&[], |at| tokens.word(at)), 0..end);
        !is_number
            || mentions
                .any(|at| tokens.in_directive(at) || (arm.contains(&at) && tokens.is_punct(at - 1, b'&')))
    };
    let is_kept = [start, arm.end].iter().any(|&at| cx.source.controls.is_off(tokens.range(at).start));
    if crosses_branch || (falls_through && variables[first..].iter().any(may_be_needed)) || is_kept || {
        enclosed
    }
    .any(is_used_later)
    {
        let name_text = cx.spelling(name);
        let message = format!("clang refuses the `case` that jumps past the initializer of `{name_text}`");
        cx.report(Code::CompileError, name, &name_text, message, "declare the variable before the `switch`");
        return None;
    }
    cx.insert_before(start, "{ ", ChangeKind::Declaration);
    let offset = tokens.range(arm.end).start;
    cx.also_replace(offset..offset, "} ");
    Some(())
}

fn is_pragma(cx: &Context<'_>, directive: usize) -> bool {
    cx.tokens.word(directive + 1) == b"pragma"
}
