//! The compatibility code as hipRTC can read it. hipRTC has HIP's device headers built in, and may have no others.

use std::borrow::Cow;

use super::compat;

const TRAITS: &str = "hipify/rtc.h";

/// hipRTC has read what a kernel can use of these before the source begins, and can't find their files.
const BUILT_IN: &[&str] = &[
    "hip/device_functions.h",
    "hip/driver_types.h",
    "hip/hip_bfloat16.h",
    "hip/hip_complex.h",
    "hip/hip_cooperative_groups.h",
    "hip/hip_fp16.h",
    "hip/hip_math_constants.h",
    "hip/hip_runtime.h",
    "hip/hip_runtime_api.h",
    "hip/hip_vector_types.h",
    "hip/hip_version.h",
    "hip/library_types.h",
    "hip/math_functions.h",
];

/// The starts of the names of the compatibility headers that only host code can use.
const HOST_ONLY: &[&str] = &["hipify/host_api/common.h", "hipify/cudnn", "hipify/nv", "hipify/profiler.h"];

/// These are built on the standard library, so they need its headers under hipRTC too.
const ON_STANDARD_LIBRARY: &str = "hipify/libcudacxx/";

/// Also true of the header whose include stands in place of one of ours.
pub fn lacks_file(path: &str) -> bool {
    BUILT_IN.contains(&path) || path == "stddef.h"
}

/// `expand` gives the text of some headers, with each line changed by a function.
pub fn carried(
    headers: Vec<&'static str>,
    expand: impl Fn(Vec<&'static str>, compat::Adapt) -> String,
) -> String {
    let is_host_only = |header: &&'static str| {
        let closure = compat::closure([*header]);
        // That header keeps its own part for the host from hipRTC.
        let is_for_both = closure.contains("hipify/warp_size.h") && !header.starts_with("hipify/host_api/");
        !is_for_both && closure.iter().any(|path| HOST_ONLY.iter().any(|start| path.starts_with(start)))
    };
    let (host, device): (Vec<_>, Vec<_>) = headers.into_iter().partition(is_host_only);
    let mut text = String::new();
    if !device.is_empty() {
        text += &expand([vec![TRAITS], device].concat(), adapt);
    }
    if !host.is_empty() {
        text += &format!("#ifndef __HIPCC_RTC__\n{}#endif\n", expand(host, |_, line| line.into()));
    }
    text
}

/// Makes a line of a compatibility header do without the headers that hipRTC lacks.
fn adapt<'a>(header: &'static str, line: &'a str) -> Cow<'a, str> {
    let uses_own_traits = header != TRAITS && !header.starts_with(ON_STANDARD_LIBRARY);
    let included = line.strip_prefix("#include <").and_then(|rest| rest.split('>').next());
    match included {
        Some(path) if BUILT_IN.contains(&path) || (uses_own_traits && !path.contains('/')) => {
            format!("#ifndef __HIPCC_RTC__\n{line}\n#endif").into()
        }
        _ if uses_own_traits && line.contains("std::") => line.replace("std::", "hipify_std::").into(),
        _ => line.into(),
    }
}
