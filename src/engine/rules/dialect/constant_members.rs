//! Names a static member through its class where a constant is needed, and the object is a reference or `this`.
//!
//! ```cpp
//! constexpr float each = 1 / dial.steps;                             // before
//! constexpr float each = 1 / hipify_class<decltype(dial)>::steps;    // after
//! ```

use std::ops::Range;

use crate::engine::lex::{Kind, back};
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::{Expr, ExprKind, StmtKind};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().uses_cuda {
        return;
    }
    let (source, mut members) = (cx.source, Vec::new());
    let in_statements = source.marked(Mark::Constant).chain(source.marked(Mark::Case));
    let constants = in_statements.filter_map(|keyword| cx.syntax.quietly(|| constant_after(cx, keyword)));
    for constant in
        constants.chain(source.marked(Mark::ArgumentMember).filter_map(|at| template_arguments(cx, at)))
    {
        members.extend(constant.filter(|&at| cx.tokens.is_member_access(at)));
    }
    members.sort_unstable();
    members.dedup();
    for member in members {
        let object = cx.syntax.quietly(|| unknown_object(cx, member));
        if let Some(object) = object.filter(|_| cx.is_cuda_code(member)) {
            cx.insert_before(object, "hipify_class<decltype(", ChangeKind::Name);
            cx.also_replace(cx.tokens.range(member - 1), ")>::");
            cx.need_header("hipify/dialect.h");
        }
    }
}

/// The tokens that `constexpr`, `static_assert` or `case` makes a constant, if a member is among them.
fn constant_after(cx: &Context<'_>, keyword: usize) -> Option<Range<usize>> {
    const MAX_PARTS: usize = 128;
    let tokens = cx.tokens;
    let ends = |&at: &usize| matches!(tokens.kind(at), Kind::Punct(b';') | Kind::Open(b'{') | Kind::Close(_));
    let rest = match tokens.inside(keyword + 1).filter(|_| tokens.word(keyword) != b"case") {
        Some(condition) => condition,
        None => keyword..tokens.outermost(keyword..tokens.len()).take(MAX_PARTS).find(ends)?,
    };
    rest.clone().take(16 * MAX_PARTS).find(|&at| tokens.is_member_access(at))?;
    if rest.start != keyword {
        return Some(rest);
    }
    match cx.syntax.statement_at(keyword)?.kind() {
        StmtKind::Case { value } => Some(value?.tokens()),
        StmtKind::Declaration(declaration) if declaration.body().is_none() => Some(rest),
        _ => None,
    }
}

/// The list of a call such as `sum<this->count>(…)`, given its `<`.
fn template_arguments(cx: &Context<'_>, open: usize) -> Option<Range<usize>> {
    let (tokens, close) = (cx.tokens, cx.syntax.closing_angle(open)?);
    let is_logic = |at| matches!(tokens.kind(at), Kind::Punct(b'&' | b'|' | b'?' | b'='));
    let is_used = match tokens.kind(close + 1) {
        Kind::Open(b'(') | Kind::Scope | Kind::Punct(b'<') => true,
        // A declaration, as in `Tile<shape.rows> tile;`.
        Kind::Word | Kind::Punct(b'*' | b'&') => {
            matches!(tokens.kind(back(open, 2)), Kind::Punct(b';') | Kind::Open(b'{') | Kind::Close(b'}'))
                && tokens.enclosing(open).is_none_or(|around| tokens.kind(around) == Kind::Open(b'{'))
        }
        _ => false,
    };
    let is_shift = tokens.is_punct(open + 1, b'<');
    (is_used && !is_shift && !tokens.outermost(open..close).any(is_logic)).then_some(open..close)
}

/// The first token of the object in `object.member`, where that is `this` or a reference or pointer with no constant value.
/// nvcc takes such a member for a constant only if it is static.
fn unknown_object(cx: &Context<'_>, member: usize) -> Option<usize> {
    let (tokens, whole) = (cx.tokens, cx.syntax.expression_at(member)?);
    let ExprKind::Member { object, is_arrow, .. } = whole.kind() else { return None };
    let is_unevaluated = |outer: Expr<'_>| {
        matches!(outer.kind(), ExprKind::Other)
            && matches!(tokens.word(outer.tokens().start), b"sizeof" | b"decltype" | b"alignof")
    };
    let goes_on = matches!(
        tokens.kind(whole.with_parentheses().tokens().end),
        Kind::Open(b'(') | Kind::Arrow | Kind::Punct(b'.')
    );
    let in_decltype = tokens.enclosing(member).is_some_and(|open| tokens.word_before(open) == b"decltype");
    if goes_on
        || in_decltype
        || std::iter::successors(whole.parent(), |inner| inner.parent()).any(is_unevaluated)
    {
        return None;
    }
    let is_unknown = match object.without_parentheses().kind() {
        ExprKind::This => true,
        ExprKind::Name(name) => cx.semantics.variable(name).is_some_and(|variable| {
            (variable.is_reference() || (is_arrow && variable.indirections() == 1))
                && (variable.declaration.is_parameter()
                    || cx.syntax.function_at(variable.tokens().start).is_some())
                && variable.declaration.specifier(b"constexpr").is_none()
                && (variable.declaration.is_parameter() || !names_constant(cx, variable.value()))
        }),
        _ => false,
    };
    is_unknown.then_some(object.tokens().start)
}

/// Whether a reference may be bound to a constant, whose members are then all constants.
fn names_constant<'a>(cx: &Context<'a>, value: Option<Expr<'a>>) -> bool {
    let first = value.and_then(|value| cx.semantics.variable(value.tokens().start));
    first.is_none_or(|variable| variable.declaration.specifier(b"constexpr").is_some())
}
