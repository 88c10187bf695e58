//! `clock()` in device code. The mapping tables can't warn about it, since the host has one too.

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::Space;

pub fn apply(cx: &mut Context<'_>) {
    for at in cx.source.marked(Mark::Clock) {
        let is_built_in = !cx.tokens.is_member_access(at) && cx.tokens.kind(at + 2) == Kind::Close(b')');
        if is_built_in && cx.space(at) == Some(Space::Device) && !cx.reach(at).is_amd_only {
            let message = "on gfx11, `clock` wraps after 20 bits, so a long wait never ends";
            let advice = "use `clock64`, which is translated to a timer that doesn't wrap";
            cx.report_once(Code::BehavesDifferently, at, "clock", message.into(), advice);
        }
    }
}
