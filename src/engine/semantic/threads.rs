//! Which threads of a block get past a condition, by trying it for each of them.

use super::resolve::Semantics;
use crate::engine::syntax::{Declarator, Expr, ExprKind, Stmt, StmtKind};

const WARP: i64 = 32;
const WAVEFRONT: i64 = 64;
/// How many calls and variables are followed. Past that, threads are taken to differ.
const MAX_STEPS: usize = 32;

/// A search for a value that differs among so many neighbouring threads.
struct Search<'a> {
    lanes: i64,
    /// Only arithmetic on a thread's index counts, and not what memory, a function or an unseen caller gives.
    is_strict: bool,
    /// The variables that were followed.
    seen: Vec<Declarator<'a>>,
}

impl Search<'_> {
    fn among(lanes: i64) -> Self {
        Self { lanes, is_strict: false, seen: Vec::new() }
    }
}

impl<'a> Semantics<'a> {
    /// The value of an expression in one thread of the first block, which is one-dimensional.
    /// `is_thread` picks the parameters that hold the thread's number.
    fn value_in_thread(
        &self,
        expression: Expr<'a>,
        thread: i64,
        is_thread: &dyn Fn(Declarator<'a>) -> bool,
    ) -> Option<i64> {
        let tokens = self.tokens;
        let given = |part: Expr<'a>| match part.kind() {
            ExprKind::Member { object, member, .. } => {
                match (tokens.word(object.name()?), tokens.word(member)) {
                    (b"threadIdx", b"x") => Some(thread),
                    (b"threadIdx" | b"blockIdx", _) => Some(0),
                    (b"blockDim", b"x") => Some(4 * WAVEFRONT),
                    (b"blockDim", _) => Some(1),
                    _ => None,
                }
            }
            ExprKind::Call { .. } => match tokens.word(part.callee_name()?) {
                b"thread_rank" => Some(thread),
                b"LaneId" | b"__lane_id" | b"get_sreg_laneid" => Some(thread % WARP),
                b"meta_group_rank" | b"WarpId" => Some(thread / WARP),
                _ => None,
            },
            ExprKind::Name(name) if tokens.word(name) == b"warpSize" => Some(WARP),
            ExprKind::Name(name) => self
                .variable(name)
                .filter(|&found| found.declaration.is_parameter() && is_thread(found))
                .map(|_| thread),
            _ => None,
        };
        self.evaluate(expression, &given)
    }

    /// Whether a declarator is an integer that a device function's caller gives it.
    fn may_be_thread(&self, variable: Declarator<'a>) -> bool {
        let body = variable.declaration.owner().and_then(|function| function.body());
        let function = body.and_then(|open| self.syntax.function_with_body(open));
        function.is_some_and(|function| !self.is_kernel(function))
            && self.type_of_declared(variable).is_some_and(|found| found.is_integer())
    }

    /// Whether an expression may differ between the lanes of a warp.
    pub fn differs_in_warp(&self, expression: Expr<'a>) -> bool {
        self.syntax.quietly(|| self.differs(expression, &mut Search::among(WARP)))
    }

    /// The same for the 64 lanes of a wavefront, whose two warps may each have a row of the block.
    pub fn differs_in_wavefront(&self, expression: Expr<'a>) -> bool {
        self.syntax.quietly(|| self.differs(expression, &mut Search::among(WAVEFRONT)))
    }

    /// Whether it does so by arithmetic on a thread's index.
    pub fn plainly_differs_in_wavefront(&self, expression: Expr<'a>) -> bool {
        self.syntax
            .quietly(|| self.differs(expression, &mut Search { is_strict: true, ..Search::among(WAVEFRONT) }))
    }

    /// The least and the greatest value of an expression among the lanes of the first warp.
    pub fn range_in_warp(&self, expression: Expr<'a>) -> Option<(i64, i64)> {
        (0..WARP).try_fold((i64::MAX, i64::MIN), |(least, most), lane| {
            self.value_in_thread(expression, lane, &|found| self.may_be_thread(found))
                .map(|value| (least.min(value), most.max(value)))
        })
    }

    fn differs(&self, expression: Expr<'a>, search: &mut Search<'a>) -> bool {
        let lanes = search.lanes;
        let value = |thread| self.value_in_thread(expression, thread, &|_| false);
        let is_row = |part: Expr<'a>| {
            matches!(part.kind(), ExprKind::Member { object, member, .. }
                if self.tokens.word(member) == b"y" && object.name().is_some_and(|name| self.tokens.word(name) == b"threadIdx"))
        };
        if lanes > WARP && expression.parts().any(is_row) {
            return true;
        }
        if value(0).is_some() {
            let last_lanes = (2..1024 / lanes).map(|group| (group + 1) * lanes - 1);
            return (0..2 * lanes)
                .chain(last_lanes)
                .any(|thread| value(thread) != value(thread / lanes * lanes));
        }
        match expression.kind() {
            ExprKind::Name(name) => {
                self.variable(name).is_some_and(|variable| self.variable_differs(variable, search))
            }
            // A vote or a broadcast gives every lane the same.
            ExprKind::Call { .. }
                if expression.callee_name().is_some_and(|name| is_uniform(self.tokens.word(name), lanes)) =>
            {
                false
            }
            ExprKind::Call { .. } | ExprKind::Subscript { .. }
                if search.is_strict
                    && expression
                        .callee_name()
                        .is_none_or(|name| self.tokens.word(name) != b"__shfl_sync") =>
            {
                false
            }
            // A thread's number, divided by a width that isn't known, is a warp's.
            ExprKind::Binary { operator: b"/" | b">>", right, .. }
                if lanes == WARP && self.constant(right).is_none() =>
            {
                self.differs(right, search)
            }
            _ => expression.operands().into_iter().any(|operand| self.differs(operand, search)),
        }
    }

    fn variable_differs(&self, variable: Declarator<'a>, search: &mut Search<'a>) -> bool {
        if search.seen.contains(&variable) || !self.is_private(variable) {
            return false;
        }
        search.seen.push(variable);
        if search.seen.len() > MAX_STEPS
            || self.values(variable).iter().any(|&value| self.differs(value, search))
        {
            return true;
        }
        let reads_lane = |used: usize| {
            let statement = self.syntax.statement_start(self.tokens.enclosing(used).unwrap_or(used))..used;
            statement
                .map(|at| self.tokens.spelling(at))
                .any(|text| text.ends_with(b"%laneid;\"") || text.ends_with(b"%tid.x;\""))
        };
        if self.uses(variable).take(1).any(reads_lane) {
            return true;
        }
        let Some(owner) = variable.declaration.owner() else { return false };
        let function = owner.body().and_then(|open| self.syntax.function_with_body(open));
        let Some(function) = function.filter(|&function| !self.is_kernel(function)) else { return false };
        let position = function.parameters().iter().position(|&parameter| parameter == variable.declaration);
        let mut arguments = self
            .calls(function)
            .take(MAX_STEPS)
            .filter_map(|call| call.arguments().get(position?).copied())
            .peekable();
        // With no caller in sight, a number may be a lane's.
        if arguments.peek().is_none() {
            !search.is_strict && self.may_be_thread(variable)
        } else {
            arguments.any(|argument| self.differs(argument, search))
        }
    }

    /// Whether at most one thread of a wavefront reaches a statement, while the others wait at no other work.
    pub fn is_for_one_thread(&self, statement: Stmt<'a>) -> bool {
        self.syntax.quietly(|| self.is_alone(statement, &mut { MAX_STEPS }))
    }

    fn is_alone(&self, statement: Stmt<'a>, steps: &mut usize) -> bool {
        let start = statement.tokens().start;
        let Some((function, rest)) = self.syntax.function_at(start).zip(steps.checked_sub(1)) else {
            return false;
        };
        *steps = rest;
        let guards = |outer: Stmt<'a>| match outer.kind() {
            StmtKind::If { condition, otherwise: None, .. } => self.passes_one(condition, true),
            _ => false,
        };
        let sends_others_away = |earlier: Stmt<'a>| match earlier.kind() {
            StmtKind::If { condition, then, otherwise: None } => {
                then.statements().next().is_some_and(|first| matches!(first.kind(), StmtKind::Return))
                    && self.passes_one(condition, false)
            }
            _ => false,
        };
        let mut callers = self.calls(function).peekable();
        statement.outwards().skip(1).any(guards)
            || function
                .statements()
                .take(MAX_STEPS)
                .take_while(|earlier| earlier.tokens().end <= start)
                .any(sends_others_away)
            || (callers.peek().is_some()
                && callers.all(|call| call.statement().is_some_and(|call| self.is_alone(call, steps))))
    }

    /// Whether a condition has an outcome for at most one thread of a wavefront.
    fn passes_one(&self, condition: Expr<'a>, outcome: bool) -> bool {
        let is_thread = |found: Declarator<'a>| {
            let function =
                found.declaration.owner().and_then(|owner| self.syntax.function_with_body(owner.body()?));
            function.is_some_and(|function| self.calls(function).next().is_some())
                && self.variable_differs(found, &mut Search::among(WARP))
        };
        let may_pass = |&thread: &i64| {
            self.value_in_thread(condition, thread, &is_thread).is_none_or(|value| (value != 0) == outcome)
        };
        (0..WAVEFRONT).filter(may_pass).nth(1).is_none()
    }
}

fn is_uniform(function: &[u8], lanes: i64) -> bool {
    let is_of_warp = matches!(
        function,
        b"__ballot_sync" | b"__any_sync" | b"__all_sync" | b"__shfl_sync" | b"__activemask"
    ) || function.starts_with(b"__reduce_");
    (is_of_warp && lanes == WARP) || function.starts_with(b"__syncthreads_")
}
