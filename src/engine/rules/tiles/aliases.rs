//! Whether code in a loop can get at an array without naming it.

use crate::engine::rules::Context;
use crate::engine::syntax::{Declarator, Expr, ExprKind, Function, Place, Stmt, StmtKind};

/// Pointers are followed through so many variables.
const MAX_STEPS: usize = 3;

/// The types whose variables hold a copy of a number, and no reference.
const PLAIN_TYPES: [&str; 14] = [
    "float",
    "double",
    "int",
    "unsigned",
    "bool",
    "uint32_t",
    "int32_t",
    "half",
    "half2",
    "__half",
    "__half2",
    "float2",
    "float4",
    "__nv_bfloat162",
];

/// Whether the use at a token, of the array declared at `declared`, may lead into the loop by a lambda, a pointer or a
/// reference. `is_operand` says that an instruction has it.
pub fn may_reach_into<'a>(
    cx: &Context<'a>,
    declared: usize,
    at: usize,
    is_operand: bool,
    held: Stmt<'a>,
) -> bool {
    let function = |at: usize| cx.syntax.function_at(at).map(Function::body);
    let (own, range) = (function(held.tokens().start), held.tokens());
    if range.contains(&at) || (function(at) != own && function(at) != function(declared)) {
        return function(at) != own;
    }
    let mut around = held.outwards().skip(1).take_while(|outer| outer.tokens().start > declared);
    let is_repeated =
        around.any(|outer| matches!(outer.kind(), StmtKind::Loop(_)) && outer.tokens().contains(&at));
    let comes_later = at >= range.end && own == function(declared) && !is_repeated;
    !comes_later && !is_operand && leaves_pointer(cx, at, range.start, MAX_STEPS).unwrap_or(true)
}

/// Whether the use at a token may leave a pointer or a reference behind that is still there at `until`.
fn leaves_pointer<'a>(cx: &Context<'a>, at: usize, until: usize, steps: usize) -> Option<bool> {
    let mut value: Expr<'a> = cx.syntax.expression_at(at)?;
    let mut depth = cx.semantics.variable(at)?.indirections();
    while let Some(outer) = value.parent() {
        depth = match outer.kind() {
            ExprKind::Subscript { object } if object == value => depth.checked_sub(1)?,
            ExprKind::Unary { operator: b"*", .. } | ExprKind::Member { is_arrow: true, .. } => {
                depth.checked_sub(1)?
            }
            ExprKind::Unary { operator: b"&", .. } => depth + 1,
            ExprKind::Cast { to, .. } if depth > 0 => to.indirections().max(1),
            ExprKind::Binary { operator: b"+", .. } if depth > 0 => depth,
            ExprKind::Parenthesized(_) | ExprKind::Cast { .. } | ExprKind::Member { .. } => depth,
            _ => break,
        };
        value = outer;
    }
    let statement = value.statement()?;
    if !value.is_evaluated() {
        return Some(false);
    } else if let StmtKind::Declaration(declaration) = statement.kind() {
        let variable = declaration.declarators().into_iter().rfind(|found| found.tokens().start < at)?;
        let is_copy = depth == 0 && holds_copy(cx, variable, value);
        let is_alias = variable.value().is_some_and(|given| given == value) && !variable.is_object();
        return Some(!is_copy && (!is_alias || outlives(cx, variable, until, steps)?));
    }
    // A macro or a function may turn an element into its address.
    let may_take_address = |outer: Expr<'a>| match outer.kind() {
        ExprKind::Unary { operator: b"&", .. } => true,
        ExprKind::Assignment { target, value, .. } if value.tokens().contains(&at) => target
            .name()
            .and_then(|name| cx.semantics.variable(name))
            .is_some_and(|found| !holds_copy(cx, found, value)),
        _ => false,
    };
    let is_used_up = value.as_argument().is_some_and(|(call, _)| {
        let is_copy =
            call.callee_name().is_some_and(|name| matches!(cx.tokens.word(name), b"memset" | b"memcpy"));
        let is_free = matches!(call.kind(), ExprKind::Call { callee } if callee.name().is_some());
        let has_no_other = call
            .arguments()
            .iter()
            .all(|it| it.tokens().contains(&at) || matches!(it.bare().kind(), ExprKind::Literal(_)));
        matches!(statement.kind(), StmtKind::Expression(whole) if whole == call)
            && (is_copy || (is_free && has_no_other))
    });
    let mut around = std::iter::successors(value.parent(), |outer| outer.parent());
    Some(if depth > 0 { !is_used_up } else { around.any(may_take_address) })
}

/// Whether a variable gets only a number from an expression.
fn holds_copy<'a>(cx: &Context<'a>, variable: Declarator<'a>, value: Expr<'a>) -> bool {
    let is_plain = |name: usize| PLAIN_TYPES.iter().any(|plain| plain.as_bytes() == cx.tokens.word(name));
    let is_element =
        || variable.value() == Some(value) && matches!(value.bare().kind(), ExprKind::Subscript { .. });
    variable.is_object()
        && variable
            .type_name()
            .is_some_and(|found| found.name().is_some_and(is_plain) || (found.is_deduced() && is_element()))
}

/// Whether a pointer or a reference, or a copy of it, is still there at `until`.
fn outlives<'a>(cx: &Context<'a>, alias: Declarator<'a>, until: usize, steps: usize) -> Option<bool> {
    let Place::Local(scope) = cx.syntax.binding(alias.name()?)?.place else { return None };
    let steps = steps.checked_sub(1)?;
    Some(
        scope.contains(&until)
            || cx.semantics.uses(alias).any(|at| leaves_pointer(cx, at, until, steps).unwrap_or(true)),
    )
}
