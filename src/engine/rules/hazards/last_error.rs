//! Before ROCm 7, a call that succeeds clears the last error.
//!
//! ```cpp
//! kernel<<<1, 1>>>(); cudaFree(p);
//! check(cudaGetLastError());   // note: with ROCm 6 this sees only cudaFree
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;

pub fn apply(cx: &mut Context<'_>) {
    if cx.options.rocm.major >= 7 {
        return;
    }
    for site in &cx.source.sites {
        if matches!(cx.tokens.word(site.token), b"cudaGetLastError" | b"cudaPeekAtLastError") {
            let name = cx.spelling(site.token);
            let message = format!("in ROCm {}, `{name}` sees only the latest call", cx.options.rocm);
            let advice = "a later call that succeeds clears the error; ask right after the launch";
            cx.report_first(Code::PortingNote, site.token, "last error", &name, message, advice);
        }
    }
}
