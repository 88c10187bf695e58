//! Puts a compatibility header ahead of each of ROCm's that must not be read before it.
//!
//! CUDA's vector types must come before any of ROCm's headers. A few headers of ours add to a class of ROCm's while
//! it is read, and so must come before hipCUB or PyTorch can include it.
//!
//! ```text
//! #ifdef WITH_GPU               #ifdef WITH_GPU
//! #include <cufft.h>       →    #include "_hipify/include/hipify/toolkit.h"
//! #endif                        #line 2
//!                               #include <hipfft/hipfft.h>
//!                               #endif
//!                               #line 4
//! ```

use std::collections::BTreeMap;

use super::Context;
use super::api::includes::compat_path;
use super::prologue::{self, TOOLKIT};
use crate::engine::compat;
use crate::engine::options::CompatStyle;
use crate::engine::preprocess::{Include, directive_name};

const FP8: &str = "hipify/device/rocm_fp8.h";

/// The starts of the paths that lead to a header that needs one of ours first, and that header.
const READ_THROUGH_OURS: &[(&str, &str)] = &[
    ("hip/hip_bf16.h", "hipify/device/bf16.h"),
    ("hipcub/", "hipify/cub/prelude.h"),
    ("hiprand/hiprand_kernel.h", "hipify/device/rand.h"),
    ("thrust/", "hipify/thrust.h"),
    ("glm/", "hipify/glm.h"),
    ("hip/hip_fp4.h", FP8),
    ("hip/hip_fp6.h", "hipify/device/rocm_fp6.h"),
    ("hip/hip_fp8.h", FP8),
    ("hipblaslt/", FP8),
    ("hipsparselt/", "hipify/host_api/sparselt.h"),
    ("rocwmma/", FP8),
    ("ATen/", FP8),
    ("c10/", FP8),
    ("THC/", FP8),
    ("torch/", FP8),
];

pub fn is_rocm_header(path: &str) -> bool {
    path.split_once('/').is_some_and(|(folder, _)| folder.starts_with("hip") || folder.starts_with("roc"))
        && !path.starts_with("hipify/")
}

pub fn apply(cx: &mut Context<'_>) {
    let source = cx.source;
    if cx.file.own_traits().has_compat || !source.controls.carried_headers.is_empty() {
        return;
    }
    let is_unit = source.is_cuda_unit() || prologue::needs_runtime(cx);
    let leading_end = leading_includes_end(cx);
    // Each header that has been put in, with the end of its branch.
    let mut covered = BTreeMap::new();
    let mut preceded = Vec::new();
    for (position, include) in source.includes.iter().enumerate() {
        if include.is_probe
            || cx.file.included(position).is_some()
            || !cx.reach(include.token).is_live
            || source.controls.is_off(cx.tokens.range(include.token).start)
        {
            continue;
        }
        let Some(directive) = source.directive_of(include.token) else { continue };
        let mut lines = String::new();
        for header in prerequisites(cx, include, is_unit) {
            if covered.get(header).is_some_and(|&end| include.token < end) {
                continue;
            }
            covered.insert(header, branch_end(cx, include.token));
            if include.token < leading_end {
                cx.need_header(header);
            } else if cx.options.compat == CompatStyle::Relative {
                cx.included_headers.entry(header).or_insert(usize::MAX);
                lines += &format!("#include \"{}\"\n", compat_path(cx, header));
            } else if header != TOOLKIT || !cx.reach(include.token).is_conditional {
                cx.need_header(header);
            }
        }
        if !lines.is_empty() {
            prologue::insert_lines(cx, start_of_line(cx, directive.start), &lines);
            preceded.push(include.token);
        }
    }
    // A build that skips a branch skips its `#line` too.
    for offset in branch_exits(cx, &preceded).into_iter().filter(|&offset| offset < source.text().len()) {
        prologue::insert_lines(cx, offset, "");
    }
}

/// The headers of ours that must come before an include of a header from outside the tree.
fn prerequisites(
    cx: &Context<'_>,
    include: &Include,
    is_unit: bool,
) -> impl Iterator<Item = &'static str> + use<> {
    let around = cx.file.traits_around();
    let name = cx.mappings.header_name(&include.path);
    let target = cx.mappings.header(&name).and_then(|entry| entry.target());
    let is_in_cuda_code = around.uses_cuda && (cx.reach(include.token).is_amd_only || cx.file.is_included());
    let brings_vectors = match target {
        // Ours see to the order themselves.
        Some(target) => compat::find(target).is_none(),
        None => is_in_cuda_code && is_rocm_header(&include.path),
    };
    let path = target.unwrap_or(&name);
    let is_read_by_nvcc = is_unit || (cx.file.is_included() && around.has_toolkit);
    let reader =
        READ_THROUGH_OURS.iter().find(|(start, _)| path.starts_with(start) || name.starts_with(start));
    let reader = reader.filter(|_| is_read_by_nvcc || brings_vectors).map(|&(_, header)| header);
    let has_handles = ["cublas", "cusolver", "cusparse", "ATen/"].iter().any(|start| name.starts_with(start));
    let handles = (has_handles && cx.file.overloads_on_handles()).then_some("hipify/handles.h");
    (brings_vectors && !is_unit).then_some(TOOLKIT).into_iter().chain(handles).chain(reader)
}

/// The first token after the includes at the top of the file, whose headers no macro of the file configures.
fn leading_includes_end(cx: &Context<'_>) -> usize {
    let mut end = prologue::preamble_end(cx);
    let first = cx.source.directives.partition_point(|directive| directive.start < end);
    for directive in &cx.source.directives[first..] {
        if directive.start != end || directive_name(cx.tokens, directive) != b"include" {
            break;
        }
        end = directive.end + 1;
    }
    end
}

/// Where the innermost branch around a token ends.
fn branch_end(cx: &Context<'_>, token: usize) -> usize {
    let branches = cx.source.conditions.chain_of(token).into_iter().flat_map(|chain| &chain.branches);
    branches.map(|branch| &branch.body).find(|body| body.contains(&token)).map_or(usize::MAX, |body| body.end)
}

/// The offsets of the lines at which a build that skips one of these tokens can go on.
fn branch_exits(cx: &Context<'_>, tokens: &[usize]) -> Vec<usize> {
    let conditions = &cx.source.conditions;
    let mut exits = Vec::new();
    for chain in conditions.chains.iter().skip(usize::from(conditions.has_include_guard)) {
        let Some(&first) = tokens.get(tokens.partition_point(|&at| at < chain.branches[0].body.start)) else {
            break;
        };
        let directives = chain.branches.iter().map(|branch| &branch.directive).chain(&chain.endif);
        for directive in directives.filter(|directive| directive.start > first) {
            let line = cx.lines().number(cx.tokens.range(directive.end).start);
            exits.push(cx.lines().range(line, cx.source.text()).end);
        }
    }
    exits
}

/// The start of a directive's line, unless a comment ends there before it.
fn start_of_line(cx: &Context<'_>, token: usize) -> usize {
    let (text, offset) = (cx.source.text(), cx.tokens.range(token).start);
    let start = cx.lines().range(cx.lines().number(offset), text).start;
    if text[start..offset].iter().all(u8::is_ascii_whitespace) { start } else { offset }
}
