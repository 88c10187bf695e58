//! Reports the kernels that the assumed GPU or toolkit leaves out or empty. It edits nothing.
//!
//! ```text
//! __global__ void newest_only(int* v) {
//! #if __CUDA_ARCH__ >= 900     // warning: with `--cuda-arch 800`, this kernel does nothing
//!   *v = 1;
//! #endif
//! }
//! ```

use std::ops::Range;

use super::reach_of;
use crate::engine::diagnostic::Code;
use crate::engine::preprocess::{Branch, Chain, Predefined};
use crate::engine::rules::Context;
use crate::engine::source::Mark;

pub fn apply(cx: &mut Context<'_>) {
    let conditions = &cx.source.conditions;
    for chain in &conditions.chains {
        let names_arch = chain.branches.iter().any(|branch| {
            let test = conditions.test(branch);
            !test.is_verbatim && test.names(|name| name == Predefined::Arch)
        });
        let (code, branch, outcome) = match (left_out(cx, chain).filter(|_| names_arch), emptied(cx, chain)) {
            (Some(branch), _) => (Code::PortingNote, branch, "the kernels in this branch are left out"),
            // A test of the capability at run time, which AMD GPUs pass, is often all that keeps it from a launch.
            (_, Some(branch)) => (Code::BehavesDifferently, branch, "this kernel does nothing"),
            _ => continue,
        };
        let (subject, message, advice) = if names_arch {
            let advice =
                "choose an architecture that passes the test, if the code needs nothing that AMD GPUs lack";
            ("__CUDA_ARCH__", format!("with `--cuda-arch {}`, {outcome}", cx.options.cuda_arch), advice)
        } else {
            let advice = "see whether `--cuda-arch` or `--cuda-version` can make it hold";
            ("#if", format!("this test fails on AMD, so {outcome}"), advice)
        };
        cx.report(code, branch.directive.start + 1, subject, message, advice);
    }
}

/// The first branch with kernels, where the device pass takes none that has any.
fn left_out<'c>(cx: &Context<'_>, chain: &'c Chain) -> Option<&'c Branch> {
    /// Nested chains would each search the same tokens.
    const MAX_QUALIFIERS: usize = 256;
    let has_kernel = |body: &Range<usize>| {
        let qualifiers = cx.source.marked_within(Mark::DeviceQualifier, body.clone());
        qualifiers.take(MAX_QUALIFIERS).any(|at| cx.tokens.word(at) == b"__global__")
    };
    let mut with_kernels = chain.branches.iter().filter(|branch| has_kernel(&branch.body)).peekable();
    with_kernels
        .peek()
        .copied()
        .filter(|_| with_kernels.all(|branch| !reach_of(cx, branch).is_in_device_pass))
}

/// The lone branch that is a kernel's whole body, where nvcc may take it and the device pass doesn't.
fn emptied<'c>(cx: &Context<'_>, chain: &'c Chain) -> Option<&'c Branch> {
    let [branch] = &chain.branches[..] else { return None };
    let reach = reach_of(cx, branch);
    if reach.is_in_device_pass || !reach.is_live_with_nvcc {
        return None;
    }
    let function = cx.syntax.function_at(branch.body.start)?;
    let is_alone = function.body() == (branch.directive.start..chain.endif.as_ref()?.end + 1);
    (is_alone && cx.semantics.is_kernel(function)).then_some(branch)
}
