//! Initializes an array of run-time length in a statement of its own, since clang takes no braces for one.
//!
//! ```cpp
//! float gains[bands] = {1};                                          // before
//! float gains[bands]; hipify_initialize(sizeof gains, gains, 1);     // after
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::source::Mark;
use crate::engine::syntax::{Declarator, Expr, ExprKind, StmtKind};
use crate::engine::translation::ChangeKind;

/// How many constants are followed to one that is no constant after all.
const MAX_STEPS: usize = 4;

pub fn apply(cx: &mut Context<'_>) {
    let uses_cuda = cx.file.traits_around().uses_cuda;
    for bound in cx.source.marked(Mark::InitializedArray).filter(|_| uses_cuda) {
        let is_host_code = cx.is_cuda_code(bound) && cx.space(bound) == Some(Space::Unmarked);
        let array = is_host_code.then(|| cx.syntax.quietly(|| array_at(cx, bound))).flatten();
        if let Some(array) = array {
            initialize(cx, array);
        }
    }
}

fn array_at<'a>(cx: &Context<'a>, token: usize) -> Option<Declarator<'a>> {
    let StmtKind::Declaration(declaration) = cx.syntax.statement_at(token)?.kind() else { return None };
    if declaration.specifier(b"static").or(declaration.specifier(b"constexpr")).is_some() {
        return None;
    }
    let array = declaration.declarators().into_iter().find(|found| found.tokens().contains(&token))?;
    let mut bounds =
        array.tokens().filter(|&at| Some(at) != array.name() && cx.tokens.kind(at) == Kind::Word);
    bounds
        .any(|word| cx.syntax.expression_at(word).is_some_and(|name| varies(cx, name, MAX_STEPS)))
        .then_some(array)
}

/// Whether a name is surely no constant.
fn varies<'a>(cx: &Context<'a>, name: Expr<'a>, steps: usize) -> bool {
    let ExprKind::Name(at) = name.kind() else { return false };
    let tokens = cx.tokens;
    let is_measured = tokens.word_before(at) == b"sizeof"
        || tokens.enclosing(at).is_some_and(|open| tokens.word_before(open) == b"sizeof");
    let Some(variable) = cx.semantics.variable(at).filter(|_| !is_measured && steps > 0) else {
        return false;
    };
    let declaration = variable.declaration;
    let is_template_parameter = declaration.is_parameter() && declaration.owner().is_none();
    if declaration.specifier(b"constexpr").is_some()
        || is_template_parameter
        || declaration.is_alias()
        || declaration.type_name().is_none()
        || variable.parameters().is_some()
    {
        return false;
    }
    declaration.is_parameter()
        || declaration.specifier(b"const").is_none()
        || variable.value().is_some_and(|value| value.parts().any(|part| varies(cx, part, steps - 1)))
}

fn initialize<'a>(cx: &mut Context<'a>, array: Declarator<'a>) -> Option<()> {
    let (tokens, name, end) = (cx.tokens, array.name()?, array.tokens().end);
    let open = end + usize::from(tokens.is_punct(end, b'='));
    let (values, spelling) = (tokens.inside(open)?, cx.spelling(name));
    let is_last = tokens.is_punct(values.end + 1, b';') && array.declaration.specifier(b"const").is_none();
    let is_flat =
        tokens.skip(name + 1) == end && values.clone().all(|at| tokens.kind(at) != Kind::Open(b'{'));
    let is_zero = values
        .clone()
        .all(|at| matches!(tokens.kind(at), Kind::Open(_) | Kind::Close(_)) || tokens.integer(at) == Some(0));
    let call = if is_last && is_flat && !tokens.is_punct(values.end - 1, b',') {
        cx.need_header("hipify/dialect.h");
        let comma = if values.is_empty() { "" } else { "," };
        format!("; hipify_initialize(sizeof {spelling}, {spelling}{comma}")
    } else if is_last && is_zero && values.clone().any(|at| tokens.kind(at) == Kind::Number) {
        format!("; __builtin_memset({spelling}, 0, sizeof {spelling}")
    } else {
        let message = format!("clang takes no initializer for `{spelling}`, whose length is no constant");
        cx.report(Code::CompileError, name, &spelling, message, "fill it in a statement of its own");
        return None;
    };
    cx.insert_after(end - 1, call, ChangeKind::Declaration);
    (end..if is_flat { values.start } else { values.end }).for_each(|at| cx.also_remove(at));
    cx.also_replace(tokens.range(values.end), ")");
    Some(())
}
