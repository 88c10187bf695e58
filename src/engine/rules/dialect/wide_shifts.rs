//! Shifts by a lane's number that reach 32. C++ leaves them undefined: NVIDIA's GPUs shift all bits out, AMD's none.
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
    if !cx.file.own_traits().has_device_code {
        return;
    }
    // Only a sum or a difference takes a lane's number to 32.
    let may_reach = |at: usize| {
        matches!(tokens.kind(at), Kind::Punct(b'<' | b'>'))
            && tokens.kind(at + 1) == tokens.kind(at)
            && (at + 2..at + 8).any(|near| matches!(tokens.kind(near), Kind::Punct(b'-' | b'+')))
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
            && cx.resolver.range_in_warp(right).is_some_and(|(least, most)| least < 32 && most == 32)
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
