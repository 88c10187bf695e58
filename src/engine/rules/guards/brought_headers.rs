//! Supplies the 16-bit and 8-bit floats where code tests for them, and one of NVIDIA's libraries brings them along.
//!
//! ```text
//!                                       #include "_hipify/include/hipify/device/bf16.h"
//! #include <nccl.h>                     #include <rccl/rccl.h>
//! #ifdef __CUDA_BF16_TYPES_EXIST__      #ifdef _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_
//! ```

use crate::engine::rules::Context;

const WITH_FP8: [&str; 3] = ["cub", "nccl", "thrust"];
const WITH_16_BITS: [&str; 6] = ["blas", "blaslt", "cub", "nccl", "solver", "thrust"];

pub fn apply(cx: &mut Context<'_>) {
    for site in &cx.source.sites {
        let (header, bringers) = match cx.tokens.word(site.token) {
            b"__CUDA_FP16_H__" | b"__CUDA_FP16_TYPES_EXIST__" => ("hipify/device/fp16.h", &WITH_16_BITS[..]),
            b"__CUDA_BF16_H__" | b"__CUDA_BF16_TYPES_EXIST__" => ("hipify/device/bf16.h", &WITH_16_BITS[..]),
            b"__CUDA_FP8_H__" | b"__CUDA_FP8_TYPES_EXIST__" => ("hipify/device/fp8.h", &WITH_FP8[..]),
            _ => continue,
        };
        let (reach, libraries) = (cx.reach(site.token), cx.file.traits_below().libraries);
        let is_brought =
            libraries.iter().any(|library| bringers.contains(&cx.mappings.library(library).id.as_str()));
        if is_brought && reach.is_live && !reach.is_amd_only {
            cx.need_header(header);
        }
    }
}
