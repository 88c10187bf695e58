//! `clock()` in device code. The mapping tables can't warn about it, since the host has one too.
//!
//! ```cpp
//! __global__ void pause(clock_t end) { while (clock() < end); }   // warning
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::source::Mark;

pub fn apply(cx: &mut Context<'_>) {
    for at in cx.source.marked(Mark::Clock) {
        if cx.tokens.word(at) == b"clock"
            && !cx.tokens.is_member_access(at)
            && cx.is_cuda_code(at)
            && cx.space(at) == Some(Space::Device)
            && cx.tokens.inside(at + 1).is_some_and(|arguments| arguments.is_empty())
        {
            let message = "on gfx11, `clock` wraps after 20 bits, so a long wait never ends";
            let advice = "use `clock64`, which is translated to a timer that doesn't wrap";
            cx.report_once(Code::BehavesDifferently, at, "clock", message.into(), advice);
        }
    }
}
