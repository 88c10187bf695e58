//! Lets a nest of loops ask once whether both warps of a 64-lane wavefront are there, and not at each product.
//!
//! ```text
//! for (int i = 0; i < N; ++i) wmma::mma_sync(sums[i], a, b[i], sums[i]);
//!
//! HIPIFY_BEGIN_PRODUCTS for (int i = 0; i < hipify_check(N); ++i)
//!   wmma::mma_sync(hipify_check, sums[i], a, b[i], sums[i]); HIPIFY_END_PRODUCTS
//! ```
//!
//! The check is shown each value that decides a branch, and asks again after one that the compiler can't work out.

use std::ops::Range;

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::syntax::{Expr, ExprKind, Stmt, StmtKind};

/// A larger nest is left as it is.
const MAX_TOKENS: usize = 2048;

/// Tells the names, and the `asm` keywords, of the matrix operations. None of those jumps.
type IsOperation<'f> = &'f dyn Fn(usize) -> bool;

pub struct Nest {
    /// The token before it and its pragmas.
    pub before: usize,
    pub tokens: Range<usize>,
    /// The bytes of each value that decides whether a product is reached.
    pub conditions: Vec<Range<usize>>,
    /// The declared names of the loops' counters whose bounds are among those.
    pub counters: Vec<usize>,
}

/// The nests around some products, which are given in order by a token and their statement.
pub fn nests<'a>(
    cx: &Context<'a>,
    calls: IsOperation<'_>,
    products: impl Iterator<Item = (usize, Stmt<'a>)>,
) -> Vec<Nest> {
    let (products, mut found): (Vec<_>, Vec<Nest>) = (products.collect(), Vec::new());
    for (index, &(name, statement)) in products.iter().enumerate() {
        let is_new = found.last().is_none_or(|last| name >= last.tokens.end);
        let Some(nest) = is_new.then(|| nest_around(cx, calls, statement)).flatten() else { continue };
        let Some(before) = code_before(cx, nest) else { continue };
        let inside = || products[index..].iter().take_while(|(inner, _)| *inner < nest.tokens().end);
        let guards_product = |part: &Stmt<'_>| inside().any(|(inner, _)| part.tokens().contains(inner));
        let (counters, values): (Vec<_>, Vec<_>) =
            nest.parts().filter(guards_product).map(|part| deciding(cx, part)).unzip();
        let conditions = values.iter().flatten().map(|value| cx.tokens.span(value.tokens())).collect();
        found.push(Nest {
            before,
            tokens: nest.tokens(),
            conditions,
            counters: counters.into_iter().flatten().collect(),
        });
    }
    found
}

/// The counter of a loop and its bounds, which are known before it is unrolled, or else a statement's whole condition.
fn deciding<'a>(cx: &Context<'a>, statement: Stmt<'a>) -> (Option<usize>, Vec<Expr<'a>>) {
    let Some(condition) = tested(cx, statement) else { return (None, Vec::new()) };
    let bounds = || {
        let (
            StmtKind::Loop(found),
            ExprKind::Binary { left, operator: b"<" | b"<=" | b">" | b">=" | b"!=", right },
        ) = (statement.kind(), condition.kind())
        else {
            return None;
        };
        let counter = cx
            .semantics
            .variable(left.name()?)
            .filter(|it| statement.tokens().contains(&it.tokens().start))?;
        let (start, update) = (counter.value()?, found.update?);
        let step = match update.kind() {
            ExprKind::Assignment { operator: b"+=" | b"-=", value, .. } => Some(value),
            ExprKind::Unary { .. } => None,
            _ => return None,
        };
        let is_only_counted = cx.semantics.values(counter)[..] == [start, update]
            && !matches!(start.kind(), ExprKind::List { .. });
        is_only_counted.then(|| (counter.name(), [start, right].into_iter().chain(step)))
    };
    let is_open = |value: &Expr<'a>| !matches!(value.bare().kind(), ExprKind::Literal(_));
    bounds().map_or_else(
        || (None, vec![condition]),
        |(counter, values)| (counter, values.filter(is_open).collect()),
    )
}

/// The outermost loop around a product that is likely to be unrolled whole.
fn nest_around<'a>(cx: &Context<'a>, calls: IsOperation<'_>, product: Stmt<'a>) -> Option<Stmt<'a>> {
    // A lambda can't capture the members of an anonymous union.
    let before =
        cx.syntax.functions_around(product.tokens().start).last()?.body().start..product.tokens().start;
    let is_anonymous = |at: usize| cx.tokens.kind(at + 1) == Kind::Open(b'{');
    if cx.source.occurrences(b"union", before).any(is_anonymous) {
        return None;
    }
    let around = product.outwards().take_while(|&outer| is_plain(cx, calls, outer));
    let unrolled =
        around.take_while(|&outer| !matches!(outer.kind(), StmtKind::Loop(_)) || is_counted(cx, outer));
    unrolled.filter(|outer| matches!(outer.kind(), StmtKind::Loop(_))).last()
}

/// Whether a loop's condition names no variable but constants and its own.
fn is_counted<'a>(cx: &Context<'a>, statement: Stmt<'a>) -> bool {
    let is_fixed = |part: Expr<'a>| {
        let Some(variable) = part.name().and_then(|name| cx.semantics.variable(name)) else { return true };
        let (declaration, start) = (variable.declaration, variable.tokens().start);
        let is_constant = |at: usize| matches!(cx.tokens.word(at), b"const" | b"constexpr");
        match declaration.is_parameter() {
            // Only a template's parameter has no function.
            true => declaration.owner().is_none(),
            false => statement.tokens().contains(&start) || declaration.specifiers().any(is_constant),
        }
    };
    tested(cx, statement).is_some_and(|condition| condition.parts().all(is_fixed))
}

/// Whether all the ways through a statement are spelled out in it, as `for` and `if`. Any other call might be a macro
/// that jumps.
fn is_plain<'a>(cx: &Context<'a>, calls: IsOperation<'_>, statement: Stmt<'a>) -> bool {
    let tokens = cx.tokens;
    let is_plain_part = |part: Stmt<'a>| {
        let first = tokens.word(part.tokens().start);
        code_before(cx, part).is_some()
            && match part.kind() {
                StmtKind::Loop(_) => first == b"for" && tested(cx, part).is_some(),
                StmtKind::If { .. } => {
                    tested(cx, part).is_some() || tokens.word(part.tokens().start + 1) == b"constexpr"
                }
                StmtKind::Expression(value) => {
                    value.written().is_some() || calls(value.callee_name().unwrap_or(part.tokens().start))
                }
                StmtKind::Block | StmtKind::Declaration(_) | StmtKind::Empty => true,
                _ => false,
            }
    };
    let function = |at: usize| cx.syntax.function_at(at).map(|function| function.body());
    let is_own_statement = |name: usize| {
        let call = cx.syntax.call_of(name);
        let is_whole = |call: Expr<'a>| matches!(call.statement().map(Stmt::kind), Some(StmtKind::Expression(value)) if value == call);
        let is_asm = || cx.syntax.statement_at(name).is_some_and(|found| found.tokens().start == name);
        call.map_or_else(is_asm, is_whole) && function(name) == function(statement.tokens().start)
    };
    let is_odd_directive = |at: usize| tokens.kind(at) == Kind::Directive && tokens.word(at + 1) != b"pragma";
    statement.tokens().len() <= MAX_TOKENS
        && !statement.tokens().any(is_odd_directive)
        && statement.parts().all(is_plain_part)
        && statement.tokens().filter(|&at| calls(at)).all(is_own_statement)
}

/// The condition of a loop or a plain `if`, where it is a comparison or a logical operation, and so a `bool`.
fn tested<'a>(cx: &Context<'a>, statement: Stmt<'a>) -> Option<Expr<'a>> {
    let condition = match statement.kind() {
        StmtKind::Loop(found) => found.condition?,
        StmtKind::If { condition, .. } if cx.tokens.is_called(statement.tokens().start) => condition,
        _ => return None,
    };
    let is_whole =
        matches!(cx.tokens.kind_before(condition.tokens().start), Kind::Open(b'(') | Kind::Punct(b';'));
    let is_test = matches!(
        condition.kind(),
        ExprKind::Binary { operator: b"<" | b"<=" | b">" | b">=" | b"==" | b"!=" | b"&&" | b"||", .. }
    );
    (is_whole && is_test).then_some(condition)
}

/// The token before a statement and its pragmas. `None` where another macro stands there, which may be an `if`, and
/// where a comment keeps the statement as it is.
pub fn code_before(cx: &Context<'_>, statement: Stmt<'_>) -> Option<usize> {
    let tokens = cx.tokens;
    let is_pragma = |at: usize| cx.semantics.means(tokens.word(at), b"_Pragma");
    let mut at = statement.tokens().start.checked_sub(1)?;
    loop {
        let call = tokens
            .partner(at)
            .filter(|_| tokens.kind(at) == Kind::Close(b')'))
            .and_then(|open| open.checked_sub(1));
        let first = match tokens.kind(at) {
            Kind::EndOfDirective => Some(cx.source.directive_of(at.checked_sub(1)?)?.start)
                .filter(|&hash| tokens.word(hash + 1) == b"pragma")?,
            Kind::Word if is_pragma(at) => at,
            _ => match call.filter(|&name| is_pragma(name)) {
                Some(name) => name,
                None => break,
            },
        };
        at = first.checked_sub(1)?;
    }
    let is_off = |at: usize| cx.source.controls.is_off(tokens.range(at).start);
    let is_structure = match tokens.kind(at) {
        Kind::Close(b')') => {
            matches!(tokens.word_before(tokens.partner(at)?), b"for" | b"if" | b"constexpr" | b"while")
        }
        Kind::Open(_) | Kind::Close(b'}') | Kind::Punct(b';') => true,
        _ => tokens.word(at) == b"else",
    };
    (is_structure && !is_off(at) && !is_off(statement.tokens().end - 1)).then_some(at)
}
