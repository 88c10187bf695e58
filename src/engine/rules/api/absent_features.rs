//! Answers queries about features that AMD GPUs lack, and accepts cache hints.
//!
//! HIP has no enumerator for these, so the call that is given one goes to a function of ours.
//!
//! ```cpp
//! cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, n);   // before
//! hipify_set_cache_hint(…, n);                             // after
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;
use crate::engine::translation::ChangeKind;

const HEADER: &str = "hipify/host_api/absent.h";
const PREFIXES: [&[u8]; 4] = [b"cudaDevAttr", b"cudaLimit", b"CU_DEVICE_ATTRIBUTE_", b"CU_LIMIT_"];

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for &site in &cx.source.sites {
        let at = site.token;
        if !PREFIXES.iter().any(|prefix| tokens.word(at).starts_with(prefix)) {
            continue;
        }
        let Some(entry) = cx.semantics.name(site).filter(|entry| entry.header() == Some(HEADER)) else {
            continue;
        };
        if let Some((callee, wrapper)) = receiver(cx, at) {
            if cx.claimed.insert(callee) {
                cx.rename(callee, wrapper, ChangeKind::Call, Some(entry.library));
            }
        } else if cx.claimed.insert(at) {
            let name = cx.spelling(at);
            let message = format!("`{name}` has no equivalent in HIP");
            let advice = "it is translated only as the very argument of the call that gets or sets it";
            cx.report(Code::UnsupportedName, at, &name, message, advice);
        }
    }
}

/// The call of which a constant is a whole argument, and the function of ours that stands for it.
fn receiver(cx: &Context<'_>, constant: usize) -> Option<(usize, &'static str)> {
    let (call, given) = cx.syntax.quietly(|| cx.syntax.expression_at(constant)?.as_argument())?;
    let callee = call.callee_name()?;
    let (position, wrapper) = match cx.tokens.word(callee) {
        b"cudaDeviceGetAttribute" | b"cuDeviceGetAttribute" => (1, "hipify_absent_attribute"),
        b"cudaDeviceGetLimit" | b"cuCtxGetLimit" => (1, "hipify_get_cache_hint"),
        b"cudaDeviceSetLimit" | b"cuCtxSetLimit" => (0, "hipify_set_cache_hint"),
        _ => return None,
    };
    (given == position).then_some((callee, wrapper))
}
