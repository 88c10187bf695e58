//! Converts the second launch bound, which counts blocks in CUDA and wavefronts in HIP.
//!
//! ```text
//! __global__ void __launch_bounds__(256, 2) halve(float* v);
//! __global__ void HIPIFY_LAUNCH_BOUNDS(256, 2) halve(float* v);
//! ```

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().uses_cuda {
        return;
    }
    for at in cx.source.marked(Mark::LaunchBounds) {
        if cx.tokens.word_before(at) != b"define" && !cx.reach(at).is_amd_only && may_count_blocks(cx, at) {
            cx.rename(at, "HIPIFY_LAUNCH_BOUNDS", ChangeKind::Launch, None);
            cx.need_header("hipify/launch_bounds.h");
        }
    }
}

/// A lone name, with or without arguments, may be a macro for several bounds.
fn may_count_blocks(cx: &Context<'_>, at: usize) -> bool {
    match cx.syntax.arguments(at).as_deref() {
        None => cx.tokens.is_called(at),
        Some([]) => false,
        Some([only]) => {
            let after = only.start + 1;
            let is_lone =
                after == only.end || (cx.tokens.is_called(only.start) && cx.tokens.skip(after) == only.end);
            cx.tokens.kind(only.start) == Kind::Word && is_lone
        }
        Some(_) => true,
    }
}
