//! Reports the includes that nvcc's build finds, that no table translates, and that clang won't find.
//!
//! ```cpp
//! #include <cub/agent/agent_reduce.cuh>   // the toolkit's inner parts have no equivalent
//! #include <quadmath.h>                   // gcc keeps this in a folder of its own
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;

const TOOLKIT_PREFIXES: [&str; 4] = ["crt/", "cub/", "nvfunctional", "thrust/system/cuda/"];
const OF_GCC: [&str; 4] = ["backtrace.h", "backtrace-supported.h", "quadmath.h", "quadmath_weak.h"];
/// With it, Boost.Stacktrace includes `backtrace.h`.
const BOOST_SWITCH: &str = "BOOST_STACKTRACE_USE_BACKTRACE";

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().uses_cuda {
        return;
    }
    for (position, include) in cx.source.includes.iter().enumerate() {
        let (path, at) = (include.path.as_str(), include.token);
        let is_toolkits = TOOLKIT_PREFIXES.iter().any(|prefix| path.starts_with(prefix));
        let is_switched = || cx.source.occurrences(BOOST_SWITCH.as_bytes(), 0..at).next().is_some();
        let is_gccs = OF_GCC.contains(&path) || (path.starts_with("boost/stacktrace") && is_switched());
        if !(is_toolkits || is_gccs)
            || include.is_probe
            || !cx.is_cuda_code(at)
            || cx.file.included(position).is_some()
            || cx.mappings.header(path).is_some()
        {
            continue;
        }
        if is_toolkits {
            let advice =
                "use the library's public headers, or port this part under `#ifdef __HIP_PLATFORM_AMD__`";
            cx.report(
                Code::UnsupportedHeader,
                at,
                path,
                format!("ROCm has no equivalent of `{path}`"),
                advice,
            );
        } else if cx.file.traits_around().has_device_code || cx.file.traits_around().hides_device_code {
            let message = format!("`{path}` needs gcc's own include folder, which clang doesn't search");
            let advice = "compile with `-idirafter \"$(gcc -print-file-name=include)\"`";
            cx.report(Code::UnsupportedHeader, at, path, message, advice);
        }
    }
}
