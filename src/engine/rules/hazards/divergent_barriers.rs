//! A block's barrier that the warps of one wavefront reach at different places.
//!
//! ```cpp
//! if (threadIdx.x < 32) { fill(); __syncthreads(); }   // warning
//! else { __syncthreads(); use(); }
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use memchr::memmem;

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::{Expr, ExprKind, StmtKind};

const BUILT_IN: [&[u8]; 4] =
    [b"__syncthreads", b"__syncthreads_count", b"__syncthreads_and", b"__syncthreads_or"];
/// A barrier is followed to the callers of its function this many times.
const MAX_CALLS: usize = 4;

pub fn apply(cx: &mut Context<'_>) {
    if !cx.semantics.may_have_device_code() {
        return;
    }
    let mut by_function: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for at in barriers(cx) {
        if let Some(body) = cx.syntax.function_at(at).map(|function| function.body()) {
            by_function.entry((body.start, body.end)).or_default().push(at);
        }
    }
    for (&(start, end), barriers) in &by_function {
        if barriers.len() < 2 || !cx.tokens.words(start..end).any(|word| matches!(word, b"if" | b"switch")) {
            continue;
        }
        let forks: Vec<_> = barriers.iter().map(|&at| fork_around(cx, at)).collect();
        let is_met_elsewhere = |fork: &Fork| {
            let mut later = barriers.iter().zip(&forks).filter(|(at, _)| **at >= fork.arm.end);
            // CUDA wants a lone branch with a barrier to be uniform, so two such need better evidence than two arms do.
            later.any(|(at, other)| {
                fork.ends_thread
                    || other.as_ref().is_some_and(|other| *at < fork.end || (fork.is_plain && other.is_plain))
            })
        };
        if let Some((&at, _)) =
            barriers.iter().zip(&forks).find(|(_, fork)| fork.as_ref().is_some_and(is_met_elsewhere))
        {
            let message = "on AMD, this barrier doesn't meet the one that the other threads reach";
            let advice = "put one barrier after the branch, or branch on whole groups of 64 threads";
            cx.report(Code::DivergentBarrier, at, "barrier", message.into(), advice);
        }
    }
}

/// The barriers, and the calls of the file's functions that hold one.
fn barriers(cx: &Context<'_>) -> BTreeSet<usize> {
    let named = |word: &'static [u8]| cx.source.occurrences(word, 0..usize::MAX);
    let built_in = BUILT_IN.into_iter().flat_map(named);
    let of_groups = named(b"sync").filter(|&at| is_block_sync(cx, at) == Some(true));
    let in_ptx = cx.source.marked(Mark::Asm).filter(|&at| is_ptx_barrier(cx, at));
    let mut found: BTreeSet<_> =
        built_in.chain(of_groups).chain(in_ptx).filter(|&at| cx.is_cuda_code(at)).collect();
    let mut followed = BTreeSet::new();
    for _ in 0..MAX_CALLS {
        let functions = found.iter().filter_map(|&at| cx.syntax.function_at(at));
        let helpers = functions.filter(|&it| followed.insert(it.body().start) && !cx.semantics.is_kernel(it));
        let calls: Vec<_> =
            helpers.flat_map(|it| cx.semantics.calls(it)).filter_map(Expr::callee_name).collect();
        found.extend(calls);
    }
    found
}

/// `block.sync()` or `sync(block)`.
fn is_block_sync(cx: &Context<'_>, name: usize) -> Option<bool> {
    let call = cx.syntax.quietly(|| cx.syntax.call_of(name))?;
    let ExprKind::Call { callee } = call.kind() else { return None };
    let group = match callee.kind() {
        ExprKind::Member { object, .. } => object,
        _ => *call.arguments().first()?,
    };
    let made = group.name().and_then(|name| cx.semantics.variable(name)?.value()).unwrap_or(group);
    let is_this_block = made.callee_name().is_some_and(|name| cx.tokens.word(name) == b"this_thread_block");
    Some(is_this_block || cx.type_of(group)?.name == b"thread_block")
}

fn is_ptx_barrier(cx: &Context<'_>, keyword: usize) -> bool {
    let operands = (keyword + 1..keyword + 3).find_map(|open| cx.tokens.inside(open));
    let text = operands
        .filter(|inside| !inside.is_empty())
        .map_or(&b""[..], |inside| &cx.source.text()[cx.tokens.span(inside)]);
    ["bar.sync", "barrier.sync", "cta.sync", "bar.red"]
        .iter()
        .any(|name| memmem::find(text, name.as_bytes()).is_some())
}

/// The arm of a branch that only some threads of a wavefront take.
struct Fork {
    arm: Range<usize>,
    ends_thread: bool,
    /// The end of the whole `if` or `switch`.
    end: usize,
    /// Its condition is arithmetic on a thread's index.
    is_plain: bool,
}

fn fork_around(cx: &Context<'_>, barrier: usize) -> Option<Fork> {
    cx.syntax.statement_at(barrier)?.outwards().find_map(|outer| {
        let (condition, arm, ends_thread) = match outer.kind() {
            StmtKind::If { condition, then, otherwise } => {
                let arm = [Some(then), otherwise]
                    .into_iter()
                    .flatten()
                    .find(|arm| arm.tokens().contains(&barrier))?;
                let ends_thread =
                    arm.statements().last().is_some_and(|last| matches!(last.kind(), StmtKind::Return));
                (condition, arm.tokens(), ends_thread)
            }
            StmtKind::Switch { value } => {
                let is_later_case = |at: &usize| matches!(cx.tokens.word(*at), b"case" | b"default");
                let end = (barrier..outer.tokens().end).find(is_later_case).unwrap_or(outer.tokens().end);
                (value, barrier..end, false)
            }
            _ => return None,
        };
        cx.semantics.differs_in_wavefront(condition).then(|| Fork {
            arm,
            ends_thread,
            end: outer.tokens().end,
            is_plain: cx.semantics.plainly_differs_in_wavefront(condition),
        })
    })
}
