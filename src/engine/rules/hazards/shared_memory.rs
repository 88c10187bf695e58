//! Requests for more shared memory than AMD GPUs have.
//!
//! ```cpp
//! constexpr int bytes = 96 * 1024;
//! cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);   // warning
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;

/// What a block has on every AMD GPU before gfx950.
const SHARED_BYTES: i64 = 64 << 10;

pub fn apply(cx: &mut Context<'_>) {
    for at in cx.source.sites.iter().map(|site| site.token) {
        let is_request = matches!(
            cx.tokens.word(at),
            b"cudaFuncAttributeMaxDynamicSharedMemorySize"
                | b"CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"
        );
        if is_request && cx.is_cuda_code(at) && requested(cx, at).is_some_and(|bytes| bytes > SHARED_BYTES) {
            let message =
                "a block has 64 KiB of shared memory on AMD GPUs before gfx950, and this asks for more";
            let advice = "size the tiles by `sharedMemPerBlock`";
            cx.report(Code::BehavesDifferently, at, "shared memory", message.into(), advice);
        }
    }
}

/// The argument after the attribute, where that is a constant.
fn requested(cx: &Context<'_>, attribute: usize) -> Option<i64> {
    let (call, position) = cx.syntax.expression_at(attribute)?.as_argument()?;
    cx.semantics.constant(*call.arguments().get(position + 1)?)
}
