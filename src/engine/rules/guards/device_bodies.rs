//! Lets a device function hold host code in the branches that only the host pass takes.
//!
//! ```text
//! __device__ int count(int x) {       __device__ int count(int x) { HIPIFY_DEVICE_BODY_BEGIN
//! #ifdef __CUDA_ARCH__                #ifdef HIPIFY_CUDA_ARCH
//!   return __popc(x);                   return __popc(x);
//! #else                               #else
//!   return count_on_host(x);            return count_on_host(x);
//! #endif                              #endif
//! }                                   HIPIFY_DEVICE_BODY_END }
//! ```
//!
//! nvcc's host pass doesn't ask where a device function's callees run, and clang's does. In that pass, whose
//! version of the function never runs, the two macros turn the body into one that clang doesn't ask it of.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::HEADER;
use crate::engine::lex::Tokens;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::syntax::is_keyword;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let (source, tokens) = (cx.source, cx.tokens);
    let is_hosts = |stretch: &Range<usize>| {
        let reach = cx.reach(stretch.start);
        reach.is_in_host_pass && !reach.is_in_device_pass && !reach.is_amd_only
    };
    let stretches = source.conditions.stretches(tokens.len()).filter(is_hosts);
    let (in_macros, mut places): (Vec<_>, Vec<_>) =
        stretches.flatten().filter(|&at| may_need_host(tokens, at)).partition(|&at| tokens.in_directive(at));
    let macros: FxHashSet<_> = (in_macros.into_iter())
        .filter_map(|at| source.macro_of(at).filter(|found| found.body.contains(&at)))
        .map(|found| tokens.word(found.name))
        .collect();
    if !macros.is_empty() {
        places.extend(
            (0..tokens.len()).filter(|&at| macros.contains(tokens.word(at)) && !tokens.in_directive(at)),
        );
    }
    let bodies: BTreeSet<_> = places.into_iter().filter_map(|at| device_body(cx, at)).collect();
    for (open, close) in bodies {
        cx.need_header(HEADER);
        let (start, end) = (tokens.range(open).end, tokens.range(close).start);
        cx.replace(start..start, " HIPIFY_DEVICE_BODY_BEGIN ", ChangeKind::Guard, None);
        cx.also_replace(end..end, "HIPIFY_DEVICE_BODY_END ");
    }
}

/// Whether a token throws, or calls what may be a host function. CUDA's own start with two underscores.
fn may_need_host(tokens: Tokens<'_>, at: usize) -> bool {
    let word = tokens.word(at);
    let is_intrinsic = word.starts_with(b"__") && !word.starts_with(b"__sync_");
    let is_function = word.iter().any(u8::is_ascii_lowercase) && !is_keyword(word) && word != b"defined";
    matches!(word, b"throw" | b"try" | b"std") || (is_function && !is_intrinsic && tokens.is_called(at))
}

/// The braces of the device function around a token.
fn device_body(cx: &Context<'_>, at: usize) -> Option<(usize, usize)> {
    let tokens = cx.tokens;
    let function = cx.syntax.function_at(at)?;
    let open = function.body().start - 1;
    // Callers need the type or the value that such a body gives.
    let is_needed = function.header_words().any(|word| matches!(word, b"auto" | b"constexpr"));
    (cx.resolver.space_of(function.header_words()) == Space::Device
        && !is_needed
        && cx.reach(open).is_in_device_pass
        && tokens.word(open + 1) != b"HIPIFY_DEVICE_BODY_BEGIN")
        .then_some((open, tokens.partner(open)?))
}
