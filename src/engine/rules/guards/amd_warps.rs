//! Gives a project's own branches for AMD the same 32-lane warps as the code around them.
//!
//! ```text
//! #ifdef __HIP_PLATFORM_AMD__                  #ifdef __HIP_PLATFORM_AMD__
//! #define DOWN(x, by) __shfl_down(x, by)       #define DOWN(x, by) hipify_shfl_down(x, by)
//! ```
//!
//! They then do what they do on a GPU with 32-lane wavefronts. Code that counts on 64 lanes stays as it is, and
//! gets a warning.

use crate::engine::options::Warp;
use crate::engine::rules::Context;
use crate::engine::rules::hazards::follows_wavefront;
use crate::engine::translation::ChangeKind;

const HEADER: &str = "hipify/warp.h";

pub fn apply(cx: &mut Context<'_>) {
    let (source, tokens) = (cx.source, cx.tokens);
    if cx.options.warp != Warp::Lanes32 {
        return;
    }
    let for_amd =
        source.conditions.stretches(tokens.len()).filter(|stretch| cx.reach(stretch.start).is_amd_only);
    let renames: Vec<_> = for_amd.flatten().filter_map(|at| Some((at, replacement(cx, at)?))).collect();
    if renames.is_empty() || follows_wavefront(cx, |reach| reach.is_amd_only).is_some() {
        return;
    }
    cx.need_header(HEADER);
    for (at, name) in renames {
        cx.claimed.insert(at);
        cx.rename(at, name, ChangeKind::Name, None);
    }
}

fn replacement<'a>(cx: &Context<'a>, at: usize) -> Option<&'a str> {
    let tokens = cx.tokens;
    if tokens.word(at) == b"__lane_id" && tokens.is_called(at) {
        return (!cx.source.controls.is_off(tokens.range(at).start)).then_some("hipify_lane_id");
    }
    let site = *cx.source.sites_within(at..at + 1).first()?;
    let entry = cx.semantics.name(site).filter(|_| !cx.semantics.own(site, |own| own.is_aliased_for_amd))?;
    entry.target().filter(|_| entry.header() == Some(HEADER) || tokens.word(at) == b"warpSize")
}
