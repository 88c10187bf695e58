//! Shifts by a lane's number, or by a count of zeros, that reach 32. C++ leaves them undefined: NVIDIA's GPUs shift all bits out, AMD's none.
//!
//! ```cpp
//! __popc(votes << (32 - lane))   // becomes
//! __popc(hipify_shift_left(votes, (32 - lane)))
//! ```

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::syntax::{Expr, ExprKind};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    if !cx.semantics.may_have_device_code() {
        return;
    }
    let counts_zeros = memchr::memmem::find(cx.source.text(), b"__clz").is_some();
    // Only a sum or a difference takes a lane's number to 32.
    let may_reach = |at: usize| {
        matches!(tokens.kind(at), Kind::Punct(b'<' | b'>'))
            && tokens.kind(at + 1) == tokens.kind(at)
            && (counts_zeros
                || (at + 2..at + 16).any(|near| matches!(tokens.kind(near), Kind::Punct(b'-' | b'+'))))
    };
    // Of two shifts in a row the later is the outer, and its call must open first.
    for at in (0..tokens.len()).rev().filter(|&at| may_reach(at)) {
        if cx.space(at) != Some(Space::Device) || !cx.is_cuda_code(at) {
            continue;
        }
        let Some(ExprKind::Binary { left, operator, right }) =
            cx.syntax.quietly(|| cx.syntax.expression_at(at)).map(Expr::kind)
        else {
            continue;
        };
        let function = match operator {
            b"<<" => "hipify_shift_left(",
            b">>" => "hipify_shift_right(",
            _ => continue,
        };
        if left.tokens().end == at
            && ((counts_zeros && is_count_of_zeros(cx, right))
                || cx.semantics.range_in_warp(right).is_some_and(|(least, most)| least < 32 && most == 32))
        {
            let between = tokens.range(at - 1).end..tokens.range(at + 1).end;
            let gap = &cx.source.text()[between.clone()];
            cx.replace(
                if gap.trim_ascii_start().len() == 2 && !gap.contains(&b'\n') {
                    between
                } else {
                    tokens.span(at..at + 2)
                },
                ",",
                ChangeKind::Call,
                None,
            );
            cx.surround(left.tokens().start..right.tokens().end, function, ")");
            cx.need_header("hipify/device/shifts.h");
        }
    }
}

/// Whether a value is that of `__clz`, which is 32 for zero, or of a variable that is given it.
fn is_count_of_zeros<'a>(cx: &Context<'a>, count: Expr<'a>) -> bool {
    let is_clz = |value: Expr<'a>| {
        value.parts().any(|part| part.callee_name().is_some_and(|name| cx.tokens.word(name) == b"__clz"))
    };
    let variable = count.name().and_then(|name| cx.semantics.variable(name));
    cx.syntax.quietly(|| {
        is_clz(count) || variable.is_some_and(|found| cx.semantics.values(found).iter().copied().any(is_clz))
    })
}
