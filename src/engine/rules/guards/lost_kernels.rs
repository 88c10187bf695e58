//! Reports the kernels that `--cuda-arch` leaves out or empty. It edits nothing.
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
use crate::engine::lex::Kind;
use crate::engine::preprocess::{Chain, Predefined};
use crate::engine::rules::Context;
use crate::engine::source::Mark;

pub fn apply(cx: &mut Context<'_>) {
    let conditions = &cx.source.conditions;
    for chain in &conditions.chains {
        if chain.branches.iter().any(|branch| conditions.test(branch).names(|name| name == Predefined::Arch))
        {
            report(cx, chain);
        }
    }
}

fn has_kernel(cx: &Context<'_>, body: &Range<usize>) -> bool {
    cx.source
        .marked_within(Mark::DeviceQualifier, body.clone())
        .take(256)
        .any(|at| cx.tokens.word(at) == b"__global__")
}

fn report(cx: &mut Context<'_>, chain: &Chain) {
    let (tokens, first) = (cx.tokens, &chain.branches[0]);
    let mut with_kernels = chain.branches.iter().filter(|branch| has_kernel(cx, &branch.body)).peekable();
    let left_out = with_kernels
        .peek()
        .copied()
        .filter(|_| with_kernels.all(|branch| !reach_of(cx, branch).is_in_device_pass));
    let is_whole_body = || {
        let open = first.directive.start.checked_sub(1).filter(|&at| tokens.kind(at) == Kind::Open(b'{'))?;
        let is_alone =
            chain.branches.len() == 1 && tokens.partner(open) == Some(chain.endif.as_ref()?.end + 1);
        let is_dead = !reach_of(cx, first).is_in_device_pass;
        (is_alone && is_dead && has_kernel(cx, &cx.syntax.scope(open).header)).then_some(first)
    };
    let (code, branch, outcome) = match (left_out, is_whole_body()) {
        (Some(branch), _) => (Code::PortingNote, branch, "the kernels in this branch are left out"),
        // A test of the capability at run time, which AMD GPUs pass, is often all that keeps it from a launch.
        (_, Some(branch)) => (Code::BehavesDifferently, branch, "this kernel does nothing"),
        _ => return,
    };
    let message = format!("with `--cuda-arch {}`, {outcome}", cx.options.cuda_arch);
    let advice = "choose an architecture that passes the test, if the code needs nothing that AMD GPUs lack";
    cx.report(code, branch.directive.start + 1, "__CUDA_ARCH__", message, advice);
}
