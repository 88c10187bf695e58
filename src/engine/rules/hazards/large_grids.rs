//! Launches of more threads along x than an AMD GPU can count.
//!
//! ```cpp
//! wipe<<<8388608, 1024>>>(bytes);   // warning
//! ```
//!
//! Where the sizes are no constants, `host_api/grid_limit.h` refuses the launch as it is made.

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::{Expr, ExprKind};

/// Fewer blocks, of at most 1,024 threads each, stay under the limit.
const LEAST_BLOCKS: i64 = 1 << 22;

pub fn apply(cx: &mut Context<'_>) {
    let calls = cx.source.sites.iter().map(|site| site.token);
    let calls = calls.filter(|&at| matches!(cx.tokens.word(at), b"cudaLaunchKernel" | b"cuLaunchKernel"));
    for at in cx.source.marked(Mark::Launch).chain(calls).collect::<Vec<_>>() {
        if cx.is_cuda_code(at)
            && cx.syntax.quietly(|| threads_along_x(cx, at)).is_some_and(|threads| threads >> 32 > 0)
        {
            let message = "this launch fails on AMD GPUs, which run fewer than 2^32 threads along x";
            let advice = "launch fewer blocks, and let each thread loop with a stride of the whole grid";
            cx.report(Code::BehavesDifferently, at, "launch size", message.into(), advice);
        }
    }
}

fn threads_along_x<'a>(cx: &Context<'a>, at: usize) -> Option<i64> {
    let (sizes, grid, block) = match cx.tokens.word(at) {
        b"cudaLaunchKernel" => (cx.syntax.call_of(at)?.arguments(), 1, 2),
        b"cuLaunchKernel" => (cx.syntax.call_of(at)?.arguments(), 1, 4),
        _ if has_small_grid(cx, at) => return None,
        _ => (cx.syntax.launch_parts(&cx.syntax.launch(at)?)?.2, 0, 1),
    };
    first_size(cx, *sizes.get(grid)?)?.checked_mul(first_size(cx, *sizes.get(block)?)?)
}

/// Spares most launches the parser: their grid is one word or number, which is no constant or a small one.
fn has_small_grid(cx: &Context<'_>, opening: usize) -> bool {
    let grid = opening + 3;
    let blocks = || {
        cx.tokens.integer(grid).or_else(|| match cx.semantics.only_value(grid) {
            Some(value) => first_size(cx, value),
            None => cx.file.number(cx.tokens.word(grid)),
        })
    };
    cx.tokens.is_punct(grid + 1, b',') && blocks().is_none_or(|blocks| blocks < LEAST_BLOCKS)
}

/// The value of `n`, or the `x` of `dim3(x, y)`, of `{x, y}` or of a variable that holds one.
fn first_size<'a>(cx: &Context<'a>, size: Expr<'a>) -> Option<i64> {
    let size = size.name().and_then(|name| cx.semantics.only_value(name)).unwrap_or(size);
    let is_dim3 = size.callee_name().is_some_and(|name| cx.tokens.word(name) == b"dim3");
    let is_list = is_dim3 || matches!(size.kind(), ExprKind::List { .. });
    cx.semantics.constant(if is_list { *size.arguments().first()? } else { size })
}
