//! Device loops that do nothing but wait for another thread.
//!
//! ```cpp
//! while (atomicCAS(lock, 0, 1) != 0) __nanosleep(8);            // warning
//! if (threadIdx.x == 0) while (atomicCAS(lock, 0, 1) != 0);     // none: it can only wait for another block
//! do { seen = old; old = atomicCAS(p, seen, 2 * seen); } while (seen != old);   // none: each round gets further
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::{Habit, Space};
use crate::engine::source::Mark;
use crate::engine::syntax::{Declarator, Expr, ExprKind, Function, Stmt, StmtKind};

/// A loop with more tokens does more than wait.
const MAX_LOOP_TOKENS: usize = 256;

pub fn apply(cx: &mut Context<'_>) {
    for keyword in cx.source.marked(Mark::While) {
        let condition = keyword + 1..cx.tokens.skip(keyword + 1);
        // A macro from outside the tree may hide the qualifier.
        let is_on_device = cx.space(keyword).is_some_and(|space| space != Space::Unmarked)
            || cx.tokens.words(condition).take(MAX_LOOP_TOKENS).any(is_device_atomic)
            || is_in_device_macro(cx, keyword);
        let is_long = |brace: usize| {
            cx.tokens.partner(brace).is_some_and(|other| other.abs_diff(brace) > MAX_LOOP_TOKENS)
        };
        let is_on_device = is_on_device && !is_long(cx.tokens.skip(keyword + 1));
        let statement =
            (is_on_device && cx.is_cuda_code(keyword)).then(|| cx.syntax.statement_at(keyword)).flatten();
        let Some(statement) = statement.filter(|found| found.tokens().len() <= MAX_LOOP_TOKENS) else {
            continue;
        };
        let Some(round) = Round::read(cx, statement) else { continue };
        let Some(polled) = round.polled(cx) else { continue };
        // As in `while (*arrived < gridDim.x);`
        let counts_blocks =
            round.tests.iter().flat_map(|test| cx.tokens.words(test.tokens())).any(|word| word == b"gridDim")
                && !polled.iter().any(|&read| cx.semantics.differs_in_warp(read));
        let waits_for_others = counts_blocks
            || cx.semantics.is_for_one_thread(statement)
            || is_used_by_one_thread(cx, keyword)
            || cx.syntax.function_at(keyword).is_some_and(|function| is_uniform_kernel(cx, function));
        if !waits_for_others || polled.into_iter().any(|read| names_shared_memory(cx, read)) {
            let message = "this loop waits for another thread, and never ends if they share a wavefront";
            let advice = "wait only for other blocks, or do the guarded work inside the loop";
            cx.report(Code::SpinWait, keyword, "while", message.into(), advice);
        }
    }
}

/// Whether a loop lies in a macro that device code uses, or that pauses as only device code can.
fn is_in_device_macro(cx: &Context<'_>, keyword: usize) -> bool {
    cx.source.macro_of(keyword).is_some_and(|found| {
        let mut words = cx.tokens.words(found.body.clone()).take(MAX_LOOP_TOKENS);
        words.any(|word| is_device_atomic(word) || (is_pause(word) && word.starts_with(b"__")))
            || uses_of_macro(cx, keyword).any(|at| cx.space(at).is_some_and(|space| space != Space::Unmarked))
    })
}

/// The file's uses of the macro that holds a token.
fn uses_of_macro(cx: &Context<'_>, token: usize) -> impl Iterator<Item = usize> {
    let found = cx.source.macro_of(token).into_iter();
    found.flat_map(|found| {
        cx.source.occurrences(cx.tokens.word(found.name), found.body.end..usize::MAX).take(MAX_LOOP_TOKENS)
    })
}

/// Whether a token lies in a macro that the file uses, and only ever for one thread of a block.
fn is_used_by_one_thread(cx: &Context<'_>, token: usize) -> bool {
    let is_for_one = |at| cx.syntax.statement_at(at).is_some_and(|used| cx.semantics.is_for_one_thread(used));
    uses_of_macro(cx, token).next().is_some()
        && cx.syntax.quietly(|| uses_of_macro(cx, token).all(is_for_one))
}

/// The condition of a loop that ends a macro, unless each use of the macro gives the loop a body.
fn condition_without_body<'a>(cx: &Context<'a>, statement: Stmt<'a>) -> Option<Expr<'a>> {
    let (tokens, keyword) = (cx.tokens, statement.tokens().start);
    let ends_statement =
        |at: usize| tokens.is_punct(if tokens.is_called(at) { tokens.skip(at + 1) } else { at + 1 }, b';');
    let is_last = tokens.kind(tokens.skip(keyword + 1)) == Kind::EndOfDirective;
    let is_unused = uses_of_macro(cx, keyword).next().is_none();
    (is_last && (is_unused || uses_of_macro(cx, keyword).any(ends_statement)))
        .then(|| statement.condition())?
}

/// What one round of a loop does, where that is no work of its own.
struct Round<'a> {
    /// The conditions that decide whether it ends.
    tests: Vec<Expr<'a>>,
    /// The thread's own variables that it sets, each with the expression that does.
    writes: Vec<(Declarator<'a>, Expr<'a>)>,
}

impl<'a> Round<'a> {
    fn read(cx: &Context<'a>, statement: Stmt<'a>) -> Option<Self> {
        let (condition, update, body) = match statement.kind() {
            StmtKind::Loop(found) => (found.condition, found.update, Some(found.body)),
            _ => (Some(condition_without_body(cx, statement)?), None, None),
        };
        let mut round = Self { tests: Vec::from_iter(condition), writes: Vec::new() };
        let mut parts: Vec<_> = condition.into_iter().chain(update).flat_map(Expr::parts).collect();
        let mut conditions = round.tests.clone();
        for inner in body.into_iter().flat_map(Stmt::parts) {
            match inner.kind() {
                StmtKind::If { condition, .. } => {
                    let leaves = |part: Stmt<'a>| {
                        matches!(part.kind(), StmtKind::Break | StmtKind::Return | StmtKind::Jump)
                    };
                    round.tests.extend(inner.parts().any(leaves).then_some(condition));
                    // Otherwise it matters only to the variables that it sets.
                    let set =
                        inner.expressions().filter_map(|part| own_variable(cx, part.written()?.name()?));
                    round.writes.extend(set.map(|variable| (variable, condition)));
                    conditions.push(condition);
                }
                StmtKind::Declaration(declaration) => {
                    let declarators = declaration.declarators().into_iter();
                    round
                        .writes
                        .extend(declarators.filter_map(|variable| Some((variable, variable.value()?))));
                }
                StmtKind::Loop(_) | StmtKind::Switch { .. } | StmtKind::Other => return None,
                _ => {}
            }
        }
        parts.extend(body.into_iter().flat_map(Stmt::expressions));
        for &part in &parts {
            let changed = match part.kind() {
                ExprKind::Unary { operator: b"&", operand } => {
                    operand.name().and_then(|name| own_variable(cx, name))
                }
                ExprKind::Asm => asm_output(cx, part),
                _ => match part.written() {
                    Some(target) => Some(own_variable(cx, target.name()?)?),
                    None => None,
                },
            };
            round.writes.extend(changed.map(|variable| (variable, part)));
        }
        let is_idle = round.writes.is_empty();
        parts
            .into_iter()
            .all(|part| {
                !matches!(part.kind(), ExprKind::Call { .. }) || only_waits(cx, part, is_idle, &conditions)
            })
            .then_some(round)
    }

    /// The reads of memory that its end depends on, unless it also depends on something that each round moves on.
    fn polled(&self, cx: &Context<'a>) -> Option<Vec<Expr<'a>>> {
        let mut reads = Vec::new();
        self.tests.iter().try_for_each(|&test| self.follow(cx, test, &mut Vec::new(), &mut reads))?;
        (!reads.is_empty()).then_some(reads)
    }

    /// `path` has the variables whose values led here. Coming back to one means that it changes with each round.
    fn follow(
        &self,
        cx: &Context<'a>,
        value: Expr<'a>,
        path: &mut Vec<Declarator<'a>>,
        reads: &mut Vec<Expr<'a>>,
    ) -> Option<()> {
        // The target of a plain assignment is no read.
        let value = match value.kind() {
            ExprKind::Assignment { operator: b"=", value, .. } => value,
            _ => value,
        };
        let variable = value
            .name()
            .and_then(|name| own_variable(cx, name))
            .filter(|_| matches!(value.kind(), ExprKind::Name(_)));
        match (variable, value.kind()) {
            (Some(variable), _) => {
                (!path.contains(&variable) && reads.len() < MAX_LOOP_TOKENS).then(|| path.push(variable))?;
                let mut writes = self.writes.iter().filter(|(written, _)| *written == variable);
                writes.try_for_each(|&(_, write)| self.follow(cx, write, path, reads))?;
                path.pop();
            }
            (_, ExprKind::Asm) => reads.push(value),
            (_, ExprKind::Call { .. })
                if value.callee_name().is_some_and(|name| is_clock(cx, cx.tokens.word(name))) =>
            {
                return None;
            }
            (_, kind) => {
                let is_read = match kind {
                    ExprKind::Name(name) => {
                        let word = cx.tokens.word(name);
                        // With no other read, only a macro's argument can end the loop.
                        let is_argument = cx
                            .source
                            .macro_of(name)
                            .is_some_and(|found| found.parameter(cx.tokens, word).is_some());
                        (is_argument && self.writes.is_empty())
                            || (cx.semantics.constant(value).is_none()
                                && cx
                                    .semantics
                                    .variable(name)
                                    .is_some_and(|found| found.parameters().is_none()))
                    }
                    ExprKind::Member { is_arrow, .. } => is_arrow,
                    _ => matches!(
                        kind,
                        ExprKind::Call { .. }
                            | ExprKind::Subscript { .. }
                            | ExprKind::Unary { operator: b"*", .. }
                    ),
                };
                reads.extend(is_read.then_some(value));
                value.operands().into_iter().try_for_each(|operand| self.follow(cx, operand, path, reads))?;
            }
        }
        Some(())
    }
}

fn own_variable<'a>(cx: &Context<'a>, name: usize) -> Option<Declarator<'a>> {
    cx.semantics.variable(name).filter(|&variable| cx.semantics.is_private(variable))
}

/// The variable that a load in PTX fills.
fn asm_output<'a>(cx: &Context<'a>, statement: Expr<'a>) -> Option<Declarator<'a>> {
    let is_load = statement.tokens().any(|at| memchr::memmem::find(cx.tokens.spelling(at), b"ld.").is_some());
    statement.parts().filter(|_| is_load).find_map(|part| own_variable(cx, part.name()?))
}

/// Whether a call reads a flag or pauses. In a loop that sets nothing, so may a test by any function that isn't seen to work.
fn only_waits<'a>(cx: &Context<'a>, call: Expr<'a>, is_idle: bool, tests: &[Expr<'a>]) -> bool {
    let Some(name) = call.callee_name() else { return false };
    let word = cx.tokens.word(name);
    let is_test = tests.iter().any(|test| test.tokens().contains(&name));
    let is_used = is_test || call.parent().is_some() || call.initializes().is_some();
    let only_returns = |function: Function<'a>| {
        let is_plain = |part: Expr<'a>| part.written().is_none();
        function
            .statements()
            .all(|inner| matches!(inner.kind(), StmtKind::Return) && inner.expressions().all(is_plain))
    };
    let takes_turn = || {
        let amount = call.arguments().get(1).and_then(|&amount| cx.semantics.constant(amount));
        // `compare_exchange` tries again from the value that it saw.
        let names = || {
            call.arguments()
                .into_iter()
                .flat_map(Expr::parts)
                .filter_map(|part| Some(cx.tokens.word(part.name()?)))
        };
        let retries = || names().next().is_some_and(|seen| names().skip(1).any(|other| other == seen));
        (word.starts_with(b"compare_exchange_") && retries())
            || matches!(word, b"atomicInc" | b"atomicDec")
            || (matches!(word, b"atomicAdd" | b"atomicSub") && amount != Some(0))
    };
    // Only through a pointer can it see what another thread does.
    let may_point = |argument: &Expr<'a>| cx.type_of(*argument).is_none_or(|found| found.indirections > 0);
    is_pause(word)
        || matches!(word, b"min" | b"max")
        || is_clock(cx, word)
        || (is_used && ((is_atomic_read(word) && !takes_turn()) || cx.file.has_habit(word, Habit::Polls)))
        || (is_idle
            && is_test
            && !takes_turn()
            && (cx.semantics.definition(name).is_some() || call.arguments().iter().any(may_point))
            && cx.mappings.find(word).is_none()
            && !is_device_atomic(word)
            && cx.semantics.definition(name).is_none_or(only_returns))
}

fn is_pause(word: &[u8]) -> bool {
    matches!(word, b"__nanosleep" | b"atomic_thread_fence" | b"yield") || word.starts_with(b"__threadfence")
}

fn is_clock(cx: &Context<'_>, word: &[u8]) -> bool {
    matches!(word, b"clock" | b"clock64") || cx.file.has_habit(word, Habit::TellsTime)
}

fn is_device_atomic(word: &[u8]) -> bool {
    word.strip_prefix(b"atomic").is_some_and(|rest| rest.first().is_some_and(u8::is_ascii_uppercase))
}

/// CUDA's atomics and loads, and the methods of the standard library's atomics.
fn is_atomic_read(word: &[u8]) -> bool {
    is_device_atomic(word)
        || word.starts_with(b"__ld")
        || word.starts_with(b"compare_exchange_")
        || word.starts_with(b"try_wait")
        || matches!(word, b"load" | b"exchange" | b"test_and_set" | b"test" | b"try_acquire" | b"ThreadLoad")
}

/// Whether an expression names a `__shared__` variable, which only the same block can write.
fn names_shared_memory<'a>(cx: &Context<'a>, read: Expr<'a>) -> bool {
    let mut variables = read.parts().filter_map(|part| cx.semantics.variable(part.name()?));
    variables.any(|variable| {
        variable.declaration.specifiers().any(|at| cx.semantics.means(cx.tokens.word(at), b"__shared__"))
    })
}

/// Whether all threads of a kernel do the same, and so wait for the host or for another kernel.
fn is_uniform_kernel<'a>(cx: &Context<'a>, function: Function<'a>) -> bool {
    let tells_threads_apart = |part: Expr<'a>| match part.kind() {
        ExprKind::Name(name) => cx.tokens.word(name) == b"threadIdx",
        ExprKind::Call { .. } => part.callee_name().is_none_or(|name| !is_pause(cx.tokens.word(name))),
        kind => matches!(kind, ExprKind::Asm),
    };
    cx.semantics.is_kernel(function)
        && !function.statements().flat_map(Stmt::expressions).any(tells_threads_apart)
}
