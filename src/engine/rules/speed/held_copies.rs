//! Keeps the loads of asynchronous copies in flight: their data is held in registers, and lands before the next wait.
//!
//! ```text
//! for (…) { wait(); __syncthreads(); fetch(next); multiply(); }
//!
//! HIPIFY_HOLD_COPIES(1)
//! for (…) { HIPIFY_LAND(1) wait(); __syncthreads(); HIPIFY_TAKE(1) fetch(next); HIPIFY_TAKEN(1) multiply(); }
//! ```
//!
//! The data also lands before any call of a function that isn't known, and when the function returns.

use std::ops::{BitOr, Range};

use super::{has_branches, has_jumps, is_protected, place_before, spaced};
use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::semantic::copies::{Copies, Effects};
use crate::engine::syntax::{Function, Stmt, StmtKind};
use crate::engine::translation::ChangeKind;

/// Each run of statements that copy has registers of its own.
const MAX_RUNS: usize = 4;
const MAX_NESTING: usize = 16;
const MAX_TOKENS: usize = 1 << 15;

pub fn apply(cx: &mut Context<'_>) {
    let (syntax, tokens) = (cx.syntax, cx.tokens);
    let is_translated = || memchr::memmem::find(cx.source.text(), b"HIPIFY_HOLD_COPIES").is_some();
    let Some(copies) =
        syntax.quietly(|| Copies::new(cx.source, syntax, cx.file)).filter(|_| !is_translated())
    else {
        return;
    };
    let (mut holds, mut slow, mut at) = (false, None, 0);
    while at < tokens.len() {
        let is_body = tokens.kind(at) == Kind::Open(b'{') && !tokens.in_directive(at) && cx.is_cuda_code(at);
        let Some(function) = is_body.then(|| syntax.quietly(|| syntax.function_with_body(at))).flatten()
        else {
            at += 1;
            continue;
        };
        at = function.body().end.max(at + 1);
        let body = syntax.quietly(|| Body::new(cx, &copies, function));
        // A call that also waits is judged where its function is defined.
        let mut starts =
            body.tokens_with(Effects::COPIES).filter(|&at| !body.within(at..at + 1).any(Effects::WAITS));
        let (Some(first_copy), Some(_)) = (starts.next(), body.tokens_with(Effects::WAITS).next()) else {
            continue;
        };
        drop(starts);
        let Some(insertions) =
            syntax.quietly(|| body.plan(function)).filter(|_| !copies.has_implicit_waits())
        else {
            slow = slow.or(Some(first_copy));
            continue;
        };
        holds = true;
        cx.need_header("hipify/held_copies.h");
        for (offset, turn, text) in insertions {
            match turn {
                // Other rules open and close blocks at the same places, and these belong to the outer one.
                Turn::Holding | Turn::Closing => cx.insert_first(offset, format!(" {text}"), ChangeKind::Ptx),
                _ => cx.replace(offset..offset, spaced(cx, offset, &text), ChangeKind::Ptx, None),
            }
        }
    }
    if let Some(token) = slow.or_else(|| copies.implicit_copy().filter(|_| !holds)) {
        let message = "an asynchronous copy takes a slow path: its data arrives before the thread goes on";
        let advice = "where its speed matters, start the copies, do the work and wait in one function, and between the \
                      copies and the work call no functor";
        cx.report_once(Code::PortingNote, token, "cp.async", message.into(), advice);
    }
}

/// The order of the texts that go at one place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Holding,
    Closing,
    Landing,
    Opening,
}

/// Neighbouring statements that start copies.
struct Run {
    tokens: Range<usize>,
    opening: usize,
    /// It ends with a wait, which may let the newest groups stay in flight.
    ends_with_wait: bool,
    in_loop: Option<Range<usize>>,
}

/// A statement that may wait.
struct Wait {
    tokens: Range<usize>,
    before: usize,
    /// It is a statement of the function's own block, which no loop repeats.
    is_outermost: bool,
}

struct Body<'c, 'a> {
    cx: &'c Context<'a>,
    start: usize,
    effects: Vec<Effects>,
}

#[derive(Default)]
struct Found {
    runs: Vec<Run>,
    waits: Vec<Wait>,
}

impl<'c, 'a> Body<'c, 'a> {
    fn new(cx: &'c Context<'a>, copies: &Copies<'a>, function: Function<'a>) -> Self {
        let (tokens, body) = (cx.tokens, function.body());
        let parameters: Vec<_> = tokens.words(function.tokens().start..body.start).collect();
        // A functor may have the name of any function.
        let is_functor = |at: usize| {
            tokens.is_called(at)
                && parameters.contains(&tokens.word(at))
                && cx.semantics.variable(at).is_some()
        };
        let effects = |at: usize| match () {
            () if tokens.in_directive(at) && tokens.kind(at) != Kind::HeaderName => Effects::default(),
            () if is_functor(at) => Effects::UNKNOWN,
            () => copies.at(at),
        };
        Self { cx, start: body.start, effects: body.map(effects).collect() }
    }

    fn tokens_with(&self, wanted: Effects) -> impl Iterator<Item = usize> {
        (self.start..).zip(&self.effects).filter(move |(_, effects)| effects.any(wanted)).map(|(at, _)| at)
    }

    fn within(&self, tokens: Range<usize>) -> Effects {
        let part =
            self.effects.get(tokens.start.saturating_sub(self.start)..tokens.end.saturating_sub(self.start));
        part.map_or(Effects::UNKNOWN, |all| all.iter().copied().fold(Effects::default(), BitOr::bitor))
    }

    /// The texts to insert, in order. `None` if no copy gains, or if some wait can't be given a landing.
    fn plan(&self, function: Function<'a>) -> Option<Vec<(usize, Turn, String)>> {
        let (cx, body) = (self.cx, function.body());
        let is_plain = body.len() <= MAX_TOKENS
            && cx.space(body.start) == Some(Space::Device)
            && !function.header_words().any(|word| word == b"constexpr")
            && !has_jumps(cx, body.clone());
        let mut found = Found::default();
        self.walk(&Vec::from_iter(is_plain.then(|| function.statements())?), None, 0, &mut found)?;
        let Found { mut runs, waits } = found;
        let is_covered = |at: usize| {
            let next = waits.partition_point(|wait| wait.tokens.end <= at);
            waits.get(next).is_some_and(|wait| wait.tokens.contains(&at))
        };
        runs.retain(|run| run.ends_with_wait || self.is_work_at(run.tokens.end));
        // The copies that fill a pipeline before its loop have no work to overlap.
        if runs.iter().any(|run| run.in_loop.is_some()) {
            runs.retain(|run| run.in_loop.is_some());
        }
        runs.truncate(MAX_RUNS);
        if runs.is_empty() || !self.tokens_with(Effects::MAY_WAIT).all(is_covered) {
            return None;
        }

        let multiplies = self.within(body.clone()).any(Effects::MULTIPLIES);
        let opening = if multiplies { "HIPIFY_TAKE_BESIDE_MMA" } else { "HIPIFY_TAKE" };
        let mut insertions = Vec::new();
        for (number, run) in (1..).zip(&runs) {
            let closing = if run.ends_with_wait { "HIPIFY_TAKEN_UNLESS_DUE" } else { "HIPIFY_TAKEN" };
            let mut add =
                |offset, turn, name: &str| insertions.push((offset, turn, format!("{name}({number})")));
            add(cx.tokens.range(body.start - 1).end, Turn::Holding, "HIPIFY_HOLD_COPIES");
            add(cx.tokens.range(run.tokens.end - 1).end, Turn::Closing, closing);
            add(run.opening, Turn::Opening, opening);
            let needs_landing = |wait: &&Wait| {
                wait.tokens.start >= run.tokens.end
                    || (wait.tokens.start < run.tokens.start && !wait.is_outermost)
            };
            for Wait { tokens, before, .. } in waits.iter().filter(needs_landing) {
                let follows_work =
                    |around: &Range<usize>| (run.tokens.end..around.end).contains(&tokens.start);
                let is_late = run.in_loop.as_ref().is_some_and(follows_work);
                // Inside another run, a landing would keep the optimiser from following that one.
                let other = runs.iter().find(|other| other.tokens.contains(&tokens.start));
                let offset = other.map_or(*before, |other| other.opening);
                add(offset, Turn::Landing, if is_late { "HIPIFY_LAND_AFTER_WORK" } else { "HIPIFY_LAND" });
            }
        }
        insertions.sort();
        insertions.iter().all(|&(offset, ..)| !is_protected(cx, offset)).then_some(insertions)
    }

    /// Whether there is work from a token on, before anything may wait.
    fn is_work_at(&self, from: usize) -> bool {
        let end = self
            .tokens_with(Effects::MAY_WAIT)
            .find(|&at| at >= from)
            .unwrap_or(self.start + self.effects.len());
        self.within(from..end).any(Effects::WORKS)
    }

    /// Goes through the statements of a block. `in_loop` is the outermost loop around it.
    fn walk(
        &self,
        all: &[Stmt<'a>],
        in_loop: Option<Range<usize>>,
        depth: usize,
        found: &mut Found,
    ) -> Option<()> {
        let mut run_end = 0;
        for (index, &statement) in all.iter().enumerate() {
            let tokens = statement.tokens();
            if let Some(run) = (tokens.start >= run_end).then(|| self.run_from(&all[index..])).flatten() {
                run_end = run.tokens.end;
                found.runs.push(Run { in_loop: in_loop.clone(), ..run });
            }
            if found.runs.len() > MAX_TOKENS / 256 {
                return None;
            } else if !self.within(tokens.clone()).any(Effects::MAY_WAIT | Effects::COPIES) {
                continue;
            }
            let mut blocks = Vec::new();
            if tokens.start >= run_end && depth < MAX_NESTING && self.blocks_of(statement, &mut blocks) {
                // What isn't a block may be a loop too.
                let repeats = statement.parts().take_while(|part| blocks.first() != Some(part)).any(is_loop)
                    || blocks
                        .iter()
                        .any(|block| block.outwards().take_while(|&part| part != statement).any(is_loop));
                let in_loop = in_loop.clone().or_else(|| repeats.then(|| tokens.clone()));
                for block in blocks {
                    self.walk(&Vec::from_iter(block.statements()), in_loop.clone(), depth + 1, found)?;
                }
            } else if self.within(tokens.clone()).any(Effects::MAY_WAIT) {
                let before =
                    place_before(self.cx, statement).filter(|_| !has_branches(self.cx, tokens.clone()))?;
                found.waits.push(Wait { tokens, before, is_outermost: depth == 0 });
            }
        }
        Some(())
    }

    /// Adds the blocks that a statement leads to, and tells whether nothing else in it may wait.
    fn blocks_of(&self, statement: Stmt<'a>, blocks: &mut Vec<Stmt<'a>>) -> bool {
        let (mut pending, mut parts) = (vec![statement], Vec::new());
        while let Some(part) = pending.pop() {
            match part.kind() {
                StmtKind::Block => parts.push(part),
                StmtKind::If { then, otherwise, .. } => pending.extend(otherwise.into_iter().chain([then])),
                StmtKind::Loop(found) => pending.push(found.body),
                _ => {}
            }
        }
        let starts = parts.iter().map(|part| part.tokens().start).chain([statement.tokens().end]);
        let ends = [statement.tokens().start].into_iter().chain(parts.iter().map(|part| part.tokens().end));
        let is_quiet = ends.zip(starts).all(|(from, to)| !self.within(from..to).any(Effects::MAY_WAIT));
        blocks.extend(&parts);
        is_quiet && !parts.is_empty()
    }

    /// The run that starts with the first of some statements.
    fn run_from(&self, all: &[Stmt<'a>]) -> Option<Run> {
        /// So many other statements may lie between two that copy.
        const MAX_GAP: usize = 8;
        let effects = |statement: &Stmt<'a>| self.within(statement.tokens());
        let is_declaration = |statement: &Stmt<'a>| matches!(statement.kind(), StmtKind::Declaration(_));
        let start =
            all.first().filter(|first| effects(first).any(Effects::COPIES) && !is_declaration(first))?;
        let mut length = 0;
        for (index, statement) in all.iter().enumerate() {
            let gap = all[index.saturating_sub(1)].tokens().end.min(statement.tokens().start)
                ..statement.tokens().end;
            if effects(statement).any(Effects::MAY_WAIT | Effects::ORDERS) || has_branches(self.cx, gap) {
                break;
            } else if effects(statement).any(Effects::COPIES | Effects::COMMITS) {
                length = index + 1;
            } else if is_loop(*statement) || index >= length + MAX_GAP {
                break;
            }
        }
        let (last, next) = (all[..length].last()?, all.get(length));
        // Such a wait can be followed by the landing, since it does nothing else.
        let only_waits = |wait: &&Stmt<'a>| {
            let other = Effects::COPIES | Effects::WAITS_OTHERWISE | Effects::UNKNOWN | Effects::WORKS;
            matches!(wait.kind(), StmtKind::Expression(_))
                && effects(wait).any(Effects::WAITS_FOR_GROUPS)
                && !effects(wait).any(other)
                && !has_branches(self.cx, last.tokens().end..wait.tokens().end)
                && !self.waits_for_all(wait.tokens())
        };
        let wait = next.filter(only_waits);
        let tokens = start.tokens().start..wait.unwrap_or(last).tokens().end;
        Some(Run {
            tokens,
            opening: place_before(self.cx, *start)?,
            ends_with_wait: wait.is_some(),
            in_loop: None,
        })
    }

    /// Whether a wait spells no number of groups but 0, in which case nothing can stay in flight.
    fn waits_for_all(&self, statement: Range<usize>) -> bool {
        let tokens = self.cx.tokens;
        statement.skip(1).all(|at| match tokens.kind(at) {
            Kind::Number => tokens.integer(at) == Some(0),
            Kind::String => !tokens.spelling(at).iter().any(|byte| (b'1'..=b'9').contains(byte)),
            Kind::Word => tokens.is_called(at) || tokens.kind_before(at) == Kind::Scope,
            _ => true,
        })
    }
}

fn is_loop(statement: Stmt<'_>) -> bool {
    matches!(statement.kind(), StmtKind::Loop(_))
}
