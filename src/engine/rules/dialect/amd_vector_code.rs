//! Supplies HIP's operators on vectors to a file that its authors ported to AMD, and that may count on them.
//!
//! ```text
//! #ifndef __HIP_PLATFORM_AMD__             #include "_hipify/include/hipify/vector_operators.h"
//! float2 operator+(float2, float2);    →   #ifndef __HIP_PLATFORM_AMD__
//! #endif                                   ...
//! ```

use crate::engine::rules::Context;
use crate::engine::rules::header_order::is_rocm_header;
use crate::engine::source::{Mark, is_vector_type};

pub fn apply(cx: &mut Context<'_>) {
    let (source, around) = (cx.source, cx.file.traits_around());
    let names_vector = || source.marked(Mark::BuiltIn).any(|at| is_vector_type(cx.tokens.word(at)));
    // A translation includes ROCm's headers and tests HIP's macros too.
    if around.has_compat || !around.uses_cuda {
        return;
    }
    let includes_rocm = source
        .includes
        .iter()
        .any(|include| is_rocm_header(&include.path) && cx.reach(include.token).is_live);
    let has_amd_branch = || {
        let branches = source.conditions.chains.iter().flat_map(|chain| &chain.branches);
        branches.map(|branch| cx.reach(branch.body.start)).any(|reach| reach.is_live && reach.is_amd_only)
    };
    let leaves_out_operator = || source.marked(Mark::Operator).any(|at| !cx.reach(at).is_live);
    let is_ported = includes_rocm || has_amd_branch() || leaves_out_operator();
    if is_ported && !is_hip(cx) && (includes_rocm || names_vector()) {
        cx.need_header("hipify/vector_operators.h");
    }
}

/// Whether the file is written in HIP alone, and so keeps HIP's own types unless CUDA code comes first.
fn is_hip(cx: &Context<'_>) -> bool {
    let mut includes = cx.source.includes.iter();
    !cx.source.is_cuda_unit()
        && !cx.file.is_included()
        && includes.any(|include| is_rocm_header(&include.path) && !cx.reach(include.token).is_conditional)
}
