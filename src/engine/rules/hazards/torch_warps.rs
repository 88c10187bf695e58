//! PyTorch's warp helpers, which follow the hardware, in code whose warps have 32 lanes.
//!
//! ```cpp
//! sum = at::native::cuda_utils::BlockReduceSum(sum, shared);   // warning
//! ```
//!
//! Unless the width is set, this warning gives an extension the hardware's width instead.

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::options::Warp;
use crate::engine::rules::Context;

const HELPERS: [&[u8]; 15] = [
    b"ACTIVE_MASK",
    b"BlockReduce",
    b"BlockReduceMax",
    b"BlockReduceSum",
    b"WARP_BALLOT",
    b"WARP_SHFL",
    b"WARP_SHFL_DOWN",
    b"WARP_SHFL_UP",
    b"WARP_SHFL_XOR",
    b"WarpReduce",
    b"WarpReduceMax",
    b"WarpReduceSum",
    b"getLaneId",
    b"getLaneMaskLt",
    b"warp_size",
];

pub fn apply(cx: &mut Context<'_>) {
    if cx.options.torch.is_none() || cx.options.warp != Warp::Lanes32 {
        return;
    }
    let uses = HELPERS.into_iter().flat_map(|name| cx.source.occurrences(name, 0..usize::MAX));
    if let Some(at) = uses.filter(|&at| cx.reach(at).is_live && is_torchs(cx, at)).min() {
        let message = format!(
            "PyTorch's `{}` follows the hardware's wavefront, but warps are translated with 32 lanes",
            cx.spelling(at)
        );
        cx.report(Code::WarpWidth, at, "warp size", message, "translate it with `--warp native`");
    }
}

/// A call in one of PyTorch's namespaces, or of a name that neither CUB nor the project has.
fn is_torchs(cx: &Context<'_>, at: usize) -> bool {
    let (tokens, name) = (cx.tokens, cx.tokens.word(at));
    if tokens.kind_before(at) == Kind::Scope {
        return matches!(tokens.word_before(at - 1), b"at" | b"cuda" | b"cuda_utils" | b"native")
            && cx.file.declarations(name).is_empty();
    }
    tokens.is_called(at)
        && !tokens.is_member_access(at)
        && !matches!(name, b"BlockReduce" | b"WarpReduce" | b"warp_size" | b"getLaneId" | b"getLaneMaskLt")
        && cx.semantics.binding_of(at).is_none()
        && cx.file.declarations(name).is_empty()
        && !cx.source.occurrences(name, 0..at + 1).any(|earlier| tokens.word_before(earlier) == b"define")
}
