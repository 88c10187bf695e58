//! What PyTorch's names need beyond the tables.
//!
//! ```cpp
//! at::cuda::getCurrentCUDAStream();                  // before
//! at::hip::getCurrentHIPStreamMasqueradingAsCUDA();   // after, with version 1 of PyTorch's hipify
//! ```

use crate::engine::lex::{Kind, back};
use crate::engine::options::Torch;
use crate::engine::preprocess::classify;
use crate::engine::rules::Context;
use crate::engine::source::{Mark, Site};
use crate::engine::translation::ChangeKind;
use crate::engine::tree_path::has_extension;

const LIBRARY: &str = "torch";
const ALLOCATOR: &[u8] = b"CUDACachingAllocator";
/// In version 1 these take or give a masquerading class, so they lie in a namespace of their own.
const MASQUERADING_MEMBERS: [(&[u8], &str); 2] =
    [(b"get", "get"), (b"recordStream", "recordStreamMasqueradingAsCUDA")];

pub fn apply(cx: &mut Context<'_>) {
    let Some(version) = cx.options.torch else { return };
    supply_bfloat16(cx);
    for &site in &cx.source.sites {
        if cx.tokens.word(site.token) == b"USE_CUDA" {
            spare_amd_branch(cx, site.token);
        } else if version == Torch::V1 {
            rename_qualified(cx, site);
        }
    }
}

/// PyTorch's builds give such a file to the host compiler, where `__CUDA_ARCH__` is undefined for either vendor.
pub fn is_host_unit(cx: &Context<'_>) -> bool {
    cx.options.torch.is_some()
        && has_extension(cx.source.path(), &["c", "cc", "cpp", "cxx"])
        && !cx.file.is_included()
        && cx.source.marked(Mark::DeviceQualifier).next().is_none()
}

/// Under nvcc PyTorch's headers include `cuda_bf16.h`, and code relies on that. On ROCm they include no equivalent.
fn supply_bfloat16(cx: &mut Context<'_>) {
    let is_use = |site: &Site| {
        let word = cx.tokens.word(site.token);
        word.strip_prefix(b"__").unwrap_or(word).starts_with(b"nv_bfloat16")
            && cx.reach(site.token).is_live
            && cx.semantics.name(*site).is_some()
    };
    let is_included =
        || ["cuda_bf16.h", "cuda_bf16.hpp", "hip/hip_bf16.h"].iter().any(|path| cx.file.reaches_header(path));
    if cx.source.is_cuda_unit() && cx.source.sites.iter().any(is_use) && !is_included() {
        cx.need_header("hipify/device/bf16.h");
    }
}

/// `USE_CUDA` becomes `USE_ROCM`, unless that would take AMD builds away from a later branch written for them.
fn spare_amd_branch(cx: &mut Context<'_>, at: usize) {
    let conditions = &cx.source.conditions;
    let Some(chain) = conditions.chain_of(at).filter(|_| conditions.condition_of(at).is_some()) else {
        return;
    };
    let mut from_here = chain.branches.iter().filter(|branch| branch.directive.end > at);
    let own = from_here.next().map_or(0..0, |branch| branch.directive.clone());
    // `defined(USE_CUDA) && !defined(USE_ROCM)` needs no help, and neither does `||`.
    let is_decided = cx.tokens.words(own).any(|word| word == b"USE_ROCM");
    if is_decided
        || from_here
            .any(|branch| cx.tokens.words(branch.directive.clone()).any(|word| classify(word).is_some()))
    {
        cx.claimed.insert(at);
    }
}

/// Code reaches these names through `at::cuda`, `c10::cuda`, `cuda` and aliases of its own.
fn rename_qualified(cx: &mut Context<'_>, site: Site) {
    let (tokens, at) = (cx.tokens, site.token);
    let Some(entry) = cx.mappings.entry(site.known, "") else { return };
    let is_torchs =
        cx.mappings.library(entry.library).id == LIBRARY && cx.file.declarations(tokens.word(at)).is_empty();
    let Some(target) = entry.target().filter(|_| is_torchs && !tokens.is_member_access(at)) else { return };
    let member = MASQUERADING_MEMBERS.iter().find(|(name, _)| {
        tokens.word(at) == ALLOCATOR && tokens.kind(at + 1) == Kind::Scope && tokens.word(at + 2) == *name
    });
    if let Some((_, member)) = member {
        cx.rename(at, "HIPCachingAllocatorMasqueradingAsCUDA", ChangeKind::Name, Some(entry.library));
        cx.rename(at + 2, member, ChangeKind::Name, Some(entry.library));
    } else if tokens.kind_before(at) == Kind::Scope && tokens.kind(back(at, 2)) == Kind::Word {
        cx.rename(at, target, ChangeKind::Name, Some(entry.library));
    } else {
        return;
    }
    cx.libraries.insert(entry.library);
    cx.claimed.insert(at);
}
