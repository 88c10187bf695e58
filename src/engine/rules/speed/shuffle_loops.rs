//! Gives a loop that scans or reduces by shuffles a way round the data share, which has the same result.
//!
//! ```text
//! for (int d = 1; d < 32; d *= 2) { int y = __shfl_up_sync(~0u, x, d); if (lane >= d) x += y; }
//! for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
//! if (lane == 0) *out = sum;
//!
//! if (!hipify_scan_warp<int>(x, lane, 32)) for (…) { … }
//! if (!hipify_reduce_to_first<…>(sum, lane == 0, [&](… hipify_other) { sum += hipify_other; }, 16)) for (…) …
//! ```
//!
//! The functions check the bounds as they are compiled, and what the code takes for its lane as it runs.

use std::ops::Range;

use super::{ends_statement, has_branches, has_jumps, is_protected, place_before, spaced};
use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::syntax::{Declarator, Expr, ExprKind, Stmt, StmtKind};
use crate::engine::translation::ChangeKind;

const MAX_TOKENS: usize = 256;
/// A variable that is named more often isn't followed.
const MAX_USES: usize = 256;

/// A shuffle of a variable by the counter of the loop around it.
struct Shuffle<'a> {
    call: Expr<'a>,
    value: Declarator<'a>,
    counter: Declarator<'a>,
    width: Option<Expr<'a>>,
    whole: Stmt<'a>,
    condition: Expr<'a>,
    update: Expr<'a>,
    body: Vec<Stmt<'a>>,
}

pub fn apply(cx: &mut Context<'_>) {
    let (syntax, tokens) = (cx.syntax, cx.tokens);
    for name in cx.source.sites.iter().map(|site| site.token) {
        let (shortcut, target): (for<'a> fn(&Context<'a>, &Shuffle<'a>) -> _, &[u8]) = match tokens.word(name)
        {
            b"__shfl_up_sync" => (scan, b"hipify_shfl_up_sync"),
            b"__shfl_down_sync" => (reduction, b"hipify_shfl_down_sync"),
            _ => continue,
        };
        let plan = || {
            let is_cudas = cx.translated(tokens.range(name)) == target && !tokens.in_directive(name);
            let shuffle = (is_cudas && cx.is_cuda_code(name)).then(|| Shuffle::at(cx, name))??;
            let width =
                shuffle.width.map(|width| format!(", {}", text(cx, width.tokens()))).unwrap_or_default();
            Some((place_before(cx, shuffle.whole)?, format!("if (!{}{width}))", shortcut(cx, &shuffle)?)))
        };
        if let Some((offset, text)) = syntax.quietly(plan).filter(|&(offset, _)| !is_protected(cx, offset)) {
            cx.need_header("hipify/shuffle_loops.h");
            cx.replace(offset..offset, spaced(cx, offset, &text), ChangeKind::Call, None);
        }
    }
}

impl<'a> Shuffle<'a> {
    fn at(cx: &Context<'a>, name: usize) -> Option<Self> {
        let call = cx.syntax.call_of(name)?;
        let arguments = call.arguments();
        let (&[mask, value, distance], width) = (arguments.first_chunk()?, arguments.get(3).copied());
        let whole =
            call.statement()?.outwards().take(3).find(|part| matches!(part.kind(), StmtKind::Loop(_)))?;
        let StmtKind::Loop(found) = whole.kind() else { return None };
        let (value, counter) = (variable(cx, value)?, variable(cx, distance)?);
        let (first, declared) = (whole.tokens().start, counter.declaration.tokens());
        let shuffle = Self {
            call,
            value,
            counter,
            width,
            whole,
            condition: found.condition?.without_parentheses(),
            update: found.update?.without_parentheses(),
            body: found.body.statements().collect(),
        };
        let is_plain = whole.tokens().len() <= MAX_TOKENS
            && cx.tokens.word(first) == b"for"
            && declared.start == first + 2
            && counter.declaration.declarators().len() == 1
            && value.tokens().end <= first
            && !has_branches(cx, whole.tokens())
            && cx.space(name) == Some(Space::Device)
            && [Some(mask), width].into_iter().flatten().all(|part| shuffle.is_fixed(cx, part));
        is_plain.then_some(shuffle)
    }

    /// Whether an expression changes nothing, and has the same value before the loop, in it and after it.
    fn is_fixed(&self, cx: &Context<'a>, expression: Expr<'a>) -> bool {
        expression.parts().all(|part| match part.kind() {
            ExprKind::Name(name) => cx.semantics.variable(name).is_none_or(|found| {
                let is_inside = self.whole.tokens().contains(&found.tokens().start);
                !is_inside && !is_same(found, self.value) && !found.is_reference()
            }),
            ExprKind::Unary { operator, .. } => matches!(operator, b"!" | b"~" | b"-"),
            ExprKind::Member { is_arrow, .. } => !is_arrow,
            ExprKind::Literal(_)
            | ExprKind::Parenthesized(_)
            | ExprKind::Cast { .. }
            | ExprKind::Binary { .. } => true,
            _ => false,
        })
    }

    /// Whether the loop's update is `d *= 2` or `d <<= 1`, for these two operators.
    fn steps_by(&self, cx: &Context<'a>, scaling: &[u8], shifting: &[u8]) -> bool {
        operation_on(cx, self.update, self.counter).is_some_and(|(operator, by)| match number(cx, by) {
            Some(2) => operator == scaling,
            Some(1) => operator == shifting,
            _ => false,
        })
    }
}

/// `y = __shfl_up_sync(mask, x, d); if (lane >= d) x += y;` for `d` from 1 upwards.
fn scan<'a>(cx: &Context<'a>, shuffle: &Shuffle<'a>) -> Option<String> {
    let (earlier, &[first, second]) = (shuffle.call.with_parentheses().initializes()?, &shuffle.body[..])
    else {
        return None;
    };
    let StmtKind::If { condition, then, otherwise: None } = second.kind() else { return None };
    let (lane, b">=") = compared_with(cx, condition, shuffle.counter)? else { return None };
    let (bound, beyond) = match compared_with(cx, shuffle.condition, shuffle.counter)? {
        (bound, b">") => (bound, ""),
        (bound, b">=") => (bound, " + 1"),
        _ => return None,
    };
    let (b"+", added) = operation_on(cx, only_expression(then)?, shuffle.value)? else { return None };
    let spelled = |declarator: Declarator<'a>| {
        let words = cx.tokens.words(declarator.type_name()?.tokens()).filter(|&word| word != b"const");
        Some(words.collect::<Vec<_>>())
    };
    let counter_type = shuffle.counter.type_name().filter(|written| !written.is_deduced())?;
    let is_scan = first.tokens().contains(&earlier.tokens().start)
        && earlier.declaration.declarators().len() == 1
        && (earlier.type_name()?.is_deduced() || spelled(earlier)? == spelled(shuffle.value)?)
        && variable(cx, added).is_some_and(|found| is_same(found, earlier))
        && condition.tokens().start == second.tokens().start + 2
        && number(cx, shuffle.counter.value()?) == Some(1)
        && shuffle.steps_by(cx, b"*", b"<<")
        && [lane, bound].into_iter().all(|part| shuffle.is_fixed(cx, part));
    let name = shuffle.value.name()?;
    let [counter, value, lane, bound] =
        [counter_type.tokens(), name..name + 1, lane.tokens(), bound.tokens()].map(|part| text(cx, part));
    let end = if beyond.is_empty() { bound } else { format!("({bound}){beyond}") };
    is_scan.then(|| format!("hipify_scan_warp<{counter}>({value}, {lane}, {end}"))
}

/// `x += __shfl_down_sync(mask, x, d);` for `d` down to 1, where only the `if` that follows reads `x`.
fn reduction<'a>(cx: &Context<'a>, shuffle: &Shuffle<'a>) -> Option<String> {
    let &[only] = &shuffle.body[..] else { return None };
    let (step, is_shuffle) =
        (only_expression(only)?, |part: Expr<'a>| part.without_parentheses() == shuffle.call);
    let is_value = |part: Expr<'a>| variable(cx, part).is_some_and(|found| is_same(found, shuffle.value));
    let picks = || {
        let ExprKind::Assignment { target, operator: b"=", value } = step.kind() else { return None };
        let call = value.without_parentheses();
        let (name, &[a, b]) = (cx.tokens.word(call.callee_name()?), &call.arguments()[..]) else {
            return None;
        };
        Some(
            is_pick(name)
                && is_value(target)
                && ((is_value(a) && is_shuffle(b)) || (is_shuffle(a) && is_value(b))),
        )
    };
    let ends_at_one = match compared_with(cx, shuffle.condition, shuffle.counter) {
        Some((bound, b"<" | b"!=")) => number(cx, bound) == Some(0),
        Some((bound, b"<=")) => number(cx, bound) == Some(1),
        _ => variable(cx, shuffle.condition).is_some_and(|found| is_same(found, shuffle.counter)),
    };
    let first = shuffle.counter.value()?;
    let is_reduction = (operation_on(cx, step, shuffle.value).is_some_and(|(_, other)| is_shuffle(other))
        || picks() == Some(true))
        && ends_at_one
        && shuffle.steps_by(cx, b"/", b">>")
        && shuffle.is_fixed(cx, first);
    let reader = is_reduction.then(|| only_reader(cx, shuffle))??;
    let (name, call) = (shuffle.value.name()?, shuffle.call.tokens());
    let [value, reader, before, after, first] = [
        name..name + 1,
        reader.tokens(),
        step.tokens().start..call.start,
        call.end..step.tokens().end,
        first.tokens(),
    ]
    .map(|part| text(cx, part));
    Some(format!(
        "hipify_reduce_to_first<decltype({value})>({value}, {reader}, \
         [&](hipify_shuffled<decltype({value})> hipify_other) {{ {before} hipify_other{after}; }}, {first}"
    ))
}

/// The condition of the `if` after the loop, if it picks out a lane and no other code can see the result.
fn only_reader<'a>(cx: &Context<'a>, shuffle: &Shuffle<'a>) -> Option<Expr<'a>> {
    let (tokens, end) = (cx.tokens, shuffle.whole.tokens().end);
    let next =
        cx.syntax.statement_at(end).filter(|next| next.tokens().start == end && tokens.is_called(end))?;
    let StmtKind::If { condition, then, .. } = next.kind() else { return None };
    let declared = shuffle.value.name()?;
    let function = |at: usize| cx.syntax.function_at(at).map(|function| function.body());
    let picks_lane = |part: Expr<'a>| match part.kind() {
        ExprKind::Binary { left, operator: b"==", right } => {
            [left, right].iter().any(|&side| number(cx, side) == Some(0))
        }
        _ => matches!(part.kind(), ExprKind::Unary { operator: b"!", .. }),
    };
    // A later round of a loop would read it too, and a macro may be a loop.
    let body = function(end)?;
    let runs_once = |open: usize| {
        let before = open.saturating_sub(1);
        let head = tokens.partner(before).filter(|_| tokens.kind(before) == Kind::Close(b')'));
        let keyword = head.map_or(before, |head| head.saturating_sub(1));
        let first = keyword.saturating_sub(usize::from(tokens.word_before(keyword) == b"else"));
        ends_statement(cx, before)
            || (matches!(tokens.word(keyword), b"if" | b"else")
                && ends_statement(cx, first.saturating_sub(1)))
    };
    let blocks = std::iter::successors(tokens.enclosing(end), |&open| tokens.enclosing(open));
    // No earlier use may keep its address.
    let is_computed_with = |name: Expr<'a>| {
        name.with_parentheses().parent().is_some_and(|around| match around.kind() {
            ExprKind::Assignment { .. } | ExprKind::Binary { .. } => true,
            _ => around.callee_name().map(|callee| tokens.word(callee)).is_some_and(|callee| {
                is_pick(callee)
                    || matches!(callee, b"fma" | b"fmaf" | b"__fmaf_rn" | b"__dp4a" | b"__shfl_down_sync")
            }),
        })
    };
    let is_hidden = |at: usize| {
        let is_earlier = at < end && function(at) == function(end);
        then.tokens().contains(&at)
            || (is_earlier && cx.syntax.expression_at(at).is_some_and(is_computed_with))
    };
    let is_only_reader = cx.semantics.is_private(shuffle.value)
        && cx.syntax.function_at(end)?.tokens().contains(&declared)
        && condition.tokens().start == end + 2
        && !has_branches(cx, next.tokens())
        && shuffle.is_fixed(cx, condition)
        && condition.parts().any(picks_lane)
        && blocks.take_while(|&open| open > declared.max(body.start - 1)).all(runs_once)
        && !has_jumps(cx, body.clone())
        && !cx.file.is_free_in_macro(tokens.word(declared))
        && cx.semantics.uses(shuffle.value).enumerate().all(|(count, at)| count < MAX_USES && is_hidden(at));
    is_only_reader.then_some(condition)
}

fn is_pick(function: &[u8]) -> bool {
    matches!(function, b"fmaxf" | b"fminf" | b"fmax" | b"fmin" | b"max" | b"min")
}

fn text(cx: &Context<'_>, tokens: Range<usize>) -> String {
    String::from_utf8_lossy(&cx.translated_on_one_line(tokens)).into_owned()
}

fn variable<'a>(cx: &Context<'a>, expression: Expr<'a>) -> Option<Declarator<'a>> {
    let ExprKind::Name(name) = expression.without_parentheses().kind() else { return None };
    cx.semantics.variable(name)
}

fn is_same(one: Declarator<'_>, other: Declarator<'_>) -> bool {
    one.name() == other.name()
}

/// A literal, since a build may define a macro in another way.
fn number(cx: &Context<'_>, expression: Expr<'_>) -> Option<i64> {
    let ExprKind::Literal(token) = expression.bare().kind() else { return None };
    cx.tokens.integer(token)
}

fn only_expression(statement: Stmt<'_>) -> Option<Expr<'_>> {
    let mut all = statement.statements();
    match (all.next()?.kind(), all.next()) {
        (StmtKind::Expression(value), None) => Some(value.without_parentheses()),
        _ => None,
    }
}

/// The operator and the other operand of `target op= other` or `target = target op other`.
fn operation_on<'a>(
    cx: &Context<'a>,
    whole: Expr<'a>,
    target: Declarator<'a>,
) -> Option<(&'a [u8], Expr<'a>)> {
    let is_target = |part: Expr<'a>| variable(cx, part).is_some_and(|found| is_same(found, target));
    let ExprKind::Assignment { target, operator, value } = whole.kind() else { return None };
    match (operator, value.without_parentheses().kind()) {
        _ if !is_target(target) => None,
        (b"=", ExprKind::Binary { left, operator, right }) => is_target(left).then_some((operator, right)),
        (b"=", _) => None,
        _ => Some((operator.strip_suffix(b"=")?, value)),
    }
}

/// A comparison with a variable, turned so that the variable is on the right: the left side, and the operator.
fn compared_with<'a>(
    cx: &Context<'a>,
    whole: Expr<'a>,
    with: Declarator<'a>,
) -> Option<(Expr<'a>, &'a [u8])> {
    let is_it = |part: Expr<'a>| variable(cx, part).is_some_and(|found| is_same(found, with));
    let ExprKind::Binary { left, operator, right } = whole.without_parentheses().kind() else { return None };
    let turned: &[u8] = match operator {
        b"<" => b">",
        b"<=" => b">=",
        b">" => b"<",
        b">=" => b"<=",
        b"!=" => b"!=",
        _ => return None,
    };
    if is_it(right) { Some((left, operator)) } else { is_it(left).then_some((right, turned)) }
}
