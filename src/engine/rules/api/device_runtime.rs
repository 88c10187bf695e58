//! Calls of the runtime from device code. CUDA has a part of its runtime there, and HIP has none.
//!
//! ```cpp
//! __device__ void grow(void** p) { cudaMalloc(p, 8); }             // before
//! __device__ void grow(void** p) { hipify_device_malloc(p, 8); }   // after
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::translation::ChangeKind;

/// How the names of the rest of CUDA's device runtime go on after `cuda`.
const FAMILIES: [&str; 15] = [
    "DeviceGet",
    "DeviceSynchronize",
    "EventCreate",
    "EventDestroy",
    "EventRecord",
    "FuncGet",
    "GetDevice",
    "GetError",
    "GetLastError",
    "GraphLaunch",
    "Mem",
    "Occupancy",
    "PeekAt",
    "RuntimeGet",
    "Stream",
];

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    if !cx.semantics.may_have_device_code() {
        return;
    }
    for &site in &cx.source.sites {
        let at = site.token;
        let Some(rest) = tokens.word(at).strip_prefix(b"cuda").filter(|_| tokens.is_called(at)) else {
            continue;
        };
        if cx.space(at) != Some(Space::Device) || cx.reach(at).is_amd_only || rest.ends_with(b"_t") {
            continue;
        }
        let Some(entry) = cx.semantics.name(site).filter(|entry| !entry.is_users) else { continue };
        if cx.semantics.own(site, |own| own.is_global || own.is_aliased) {
            continue;
        }
        if let Some(target) = match rest {
            b"Malloc" => Some("hipify_device_malloc"),
            b"Free" => Some("hipify_device_free"),
            _ => None,
        } {
            cx.claimed.insert(at);
            cx.rename(at, target, ChangeKind::Call, Some(entry.library));
            cx.need_header("hipify/device_heap.h");
        } else if entry.target().is_some()
            && FAMILIES.iter().any(|family| rest.starts_with(family.as_bytes()))
        {
            let name = cx.spelling(at);
            let message = format!("HIP can't call `{name}` from device code");
            cx.report_once(
                Code::DynamicParallelism,
                at,
                &name,
                message,
                "call it on the host, and pass the kernel what it needs",
            );
        }
    }
}
