//! Code whose idea of a warp's width is not the one that `--warp` gives it. It edits nothing.
//!
//! ```text
//! #ifdef __HIP_PLATFORM_AMD__
//! #define LANES 64     // warning: this code follows the hardware's wavefront, ...
//! #else
//! #define LANES 32
//! #endif
//! ```

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::diagnostic::Code;
use crate::engine::options::Warp;
use crate::engine::preprocess::{Port, Reach};
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::{Expr, ExprKind, StmtKind, is_name};

/// What a constant is for 64 lanes and for 32: the width, the last lane, half the width, its logarithm.
const WIDTHS: [(i64, i64); 4] = [(64, 32), (63, 31), (32, 16), (6, 5)];
const USUAL_NAMES: [&str; 5] = ["threadsperwarp", "warplanes", "warpsize", "warpthreads", "warpwidth"];
/// The functions and macros of ROCm that follow the wavefront, and that no header of ours replaces.
const HARDWARE_PREFIXES: [&str; 12] = [
    "HIPCUB_DEVICE_WARP_THREADS",
    "HIPCUB_HOST_WARP_THREADS",
    "HIPCUB_WARP_THREADS",
    "ROCPRIM_WAVEFRONT_SIZE",
    "__AMDGCN_WAVEFRONT_SIZE",
    "__builtin_amdgcn_ballot",
    "__builtin_amdgcn_mbcnt",
    "__builtin_amdgcn_read_exec",
    "__builtin_amdgcn_readfirstlane",
    "__builtin_amdgcn_readlane",
    "__builtin_amdgcn_wavefrontsize",
    "__lanemask_",
];

pub fn apply(cx: &mut Context<'_>) {
    if cx.options.warp == Warp::Native {
        let message =
            "this code takes a warp to have 32 lanes, but warps are translated with the hardware's width";
        let advice = "give AMD builds the hardware's width, or translate it with `--warp 32`";
        if let Some(at) = assumes_32_lanes(cx) {
            cx.report(Code::WarpWidth, at, "warp size", message.into(), advice);
        }
    } else if let Some(at) = follows_wavefront(cx, |reach| reach.is_live)
        .into_iter()
        .chain(torchs_width(cx))
        .chain(wide_shuffle(cx))
        .min()
    {
        let message = "this code follows the hardware's wavefront, but warps are translated with 32 lanes";
        let advice = "translate it with `--warp native`, or take the CUDA code with `--amd-port off`";
        cx.report(Code::WarpWidth, at, "warp size", message.into(), advice);
    } else if cx.file.port() != Port::LeftOut
        && let Some(at) = follows_wavefront(cx, |reach| reach.is_amd_only)
    {
        // The branch is dead only as long as the build doesn't define the port's switch.
        let message = "the project's AMD port, which is left out, follows the hardware's wavefront";
        let advice = "if your build turns the port on, translate it with `--amd-port on --warp native`";
        cx.report_bytes(Code::AmdPort, cx.tokens.range(at), "warp size", message.into(), advice);
    }
}

fn stretches<'c>(
    cx: &'c Context<'_>,
    is_wanted: impl Fn(Reach) -> bool + 'c,
) -> impl Iterator<Item = Range<usize>> + 'c {
    cx.source.conditions.stretches(cx.tokens.len()).filter(move |stretch| is_wanted(cx.reach(stretch.start)))
}

/// The first place where code that nvcc never compiles counts on the wavefront's own width.
pub fn follows_wavefront(cx: &Context<'_>, is_wanted: fn(Reach) -> bool) -> Option<usize> {
    let tokens = cx.tokens;
    let for_amd = || stretches(cx, move |reach| !reach.is_live_with_nvcc && is_wanted(reach)).flatten();
    for_amd().next()?;
    let is_wide =
        |&at: &usize| tokens.integer(at).is_some_and(|value| WIDTHS.iter().any(|width| width.0 == value));
    let wide: Vec<_> = for_amd().filter(is_wide).map(|at| (at, name_given(cx, at))).collect();
    let mut with_nvcc: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for at in stretches(cx, |reach| reach.is_live_with_nvcc && reach.is_conditional).flatten() {
        let value = tokens.integer(at).filter(|&value| value == 32 || !wide.is_empty());
        if let Some((value, name)) = value.and_then(|value| Some((value, name_given(cx, at)?))) {
            with_nvcc.entry(name).or_default().push(value);
        }
    }
    let uses_warps = cx.file.traits_around().uses_warp_functions;
    let sets_width = |&&(at, name): &&(usize, Option<&[u8]>)| {
        let value = tokens.integer(at).unwrap_or(0);
        match name.map(|name| with_nvcc.get(name)) {
            Some(Some(others)) => {
                (value >= 63 || uses_warps) && others.iter().any(|&other| WIDTHS.contains(&(value, other)))
            }
            // Its value for NVIDIA may be in another file.
            Some(None) => value == 64 && uses_warps,
            None => spans_wavefront(cx, at, value),
        }
    };
    let asks_hardware = |&at: &usize| {
        let word = tokens.word(at);
        HARDWARE_PREFIXES.iter().any(|prefix| word.starts_with(prefix.as_bytes()))
            || (word == b"warpSize" && tokens.is_member_access(at))
            || word == b"hipDeviceAttributeWarpSize"
    };
    let constant = wide.iter().find(sets_width).map(|&(at, _)| at);
    let is_32_with_nvcc = |name: &[u8]| with_nvcc.get(name).is_some_and(|values| values.contains(&32));
    // The build may give the width with `-D`, so that no number stands in the source.
    let is_from_build = |&at: &usize| {
        let word = tokens.word(at);
        is_name(word)
            && word != b"warpSize"
            && cx.source.macro_of(at).is_none_or(|found| found.body.contains(&at))
            && name_given(cx, at).is_some_and(is_32_with_nvcc)
            && cx.semantics.binding_of(at).is_none()
            && cx.syntax.quietly(|| cx.semantics.constant(cx.syntax.expression_at(at)?)).is_none()
    };
    let given = for_amd().take_while(|_| !with_nvcc.is_empty()).find(is_from_build);
    [constant, given, for_amd().find(asks_hardware), chosen_by_vendor(cx, for_amd())]
        .into_iter()
        .flatten()
        .min()
}

/// The macro, variable or function of which the number at a token is the whole value.
fn name_given<'a>(cx: &Context<'a>, number: usize) -> Option<&'a [u8]> {
    let tokens = cx.tokens;
    let name = cx.syntax.quietly(|| {
        let whole = cx.syntax.expression_at(number).map(Expr::with_casts);
        if let Some(found) = cx.source.macro_of(number)
            && (found.body.len() == 1 || whole.is_some_and(|whole| whole.tokens() == found.body))
        {
            return Some(found.name);
        }
        let whole = whole?;
        match whole.parent().map(Expr::kind) {
            Some(ExprKind::Assignment { target, operator: b"=", .. }) => target.name(),
            None if matches!(whole.statement().map(|around| around.kind()), Some(StmtKind::Return)) => {
                cx.syntax.function_at(number)?.declarator()?.name()
            }
            _ => whole.initializes().filter(|given| given.first_bound().is_none())?.name(),
        }
    });
    name.map(|name| tokens.word(name))
}

/// Whether a number is the one in `threadIdx.x % 64`, `threadIdx.x & 63`, `__shfl(x, 63)` or `__shfl_xor(x, 32)`.
fn spans_wavefront(cx: &Context<'_>, number: usize, value: i64) -> bool {
    let spans = || {
        let whole = cx.syntax.expression_at(number)?.with_casts();
        let Some((call, _)) = whole.as_argument() else { return Some(takes_lane(cx, whole.parent()?, 64)) };
        let name = cx.tokens.word(call.callee_name()?);
        // A last argument of 32 may be the width.
        let is_lane = call.arguments().get(1 + usize::from(name.ends_with(b"_sync"))) == Some(&whole);
        Some(name.starts_with(b"__shfl") && (value >= 63 || (value == 32 && is_lane)))
    };
    cx.syntax.quietly(spans).unwrap_or(false)
}

/// Whether an expression is a thread's index modulo some number of lanes.
fn takes_lane<'a>(cx: &Context<'a>, expression: Expr<'a>, lanes: i64) -> bool {
    let ExprKind::Binary { left, operator, right } = expression.kind() else { return false };
    let is_index = |part: Expr<'_>| {
        matches!(part.name().map(|name| cx.tokens.word(name)), Some(b"threadIdx" | b"hipThreadIdx_x"))
    };
    let wanted = match operator {
        b"%" => lanes,
        b"&" => lanes - 1,
        _ => return false,
    };
    left.parts().any(is_index) && cx.semantics.constant(right) == Some(wanted)
}

/// The place of `ON_AMD ? 64 : 32`, where the condition names something that a branch for AMD does too.
fn chosen_by_vendor(cx: &Context<'_>, for_amd: impl Iterator<Item = usize>) -> Option<usize> {
    let tokens = cx.tokens;
    let flags: FxHashSet<_> = for_amd
        .filter(|&at| {
            tokens.integer(at).is_some_and(|value| value <= 1)
                || matches!(tokens.word(at), b"true" | b"false")
        })
        .filter_map(|at| name_given(cx, at))
        .collect();
    let is_choice = |&at: &usize| {
        let whole = cx.syntax.quietly(|| cx.syntax.expression_at(at)?.with_casts().parent());
        matches!(whole.map(Expr::kind), Some(ExprKind::Conditional { condition, then, otherwise })
            if [then, otherwise].iter().any(|arm| cx.semantics.constant(*arm) == Some(32))
                && tokens.words(condition.tokens()).any(|word| flags.contains(word)))
    };
    let live = stretches(cx, |reach| reach.is_live && !flags.is_empty()).flatten();
    live.filter(|&at| tokens.integer(at) == Some(64)).find(is_choice)
}

/// The distance that a shuffle starts with, and its width.
fn extents<'a>(cx: &Context<'a>, name: usize) -> Option<(Expr<'a>, Option<Expr<'a>>)> {
    let word = cx.tokens.word(name);
    let arguments = cx.syntax.call_of(name).filter(|_| word.starts_with(b"__shfl"))?.arguments();
    let position = 1 + usize::from(word.ends_with(b"_sync"));
    let distance = *arguments.get(position)?;
    let start = distance.name().and_then(|name| cx.semantics.variable(name)?.value());
    Some((start.unwrap_or(distance), arguments.get(position + 1).copied()))
}

/// The first shuffle that may span 64 lanes where no test of AMD's macros says so: in a file that is written in HIP,
/// or through a constant that is 64 under a switch of the project's own.
fn wide_shuffle(cx: &Context<'_>) -> Option<usize> {
    let (source, tokens) = (cx.source, cx.tokens);
    let sites = source.sites.iter().map(|site| site.token);
    let shuffles: Vec<_> =
        sites.filter(|&at| tokens.word(at).starts_with(b"__shfl") && cx.is_cuda_code(at)).collect();
    let conditional =
        stretches(cx, |reach| reach.is_conditional && reach.is_in_device_pass && !shuffles.is_empty());
    let wide: FxHashSet<_> = conditional
        .flatten()
        .filter(|&at| tokens.integer(at) == Some(64))
        .filter_map(|at| name_given(cx, at))
        .collect();
    let is_hip = source
        .includes
        .iter()
        .any(|include| include.path.starts_with("hip/") && cx.reach(include.token).is_live);
    let spans = |at: usize| {
        let (start, width) = extents(cx, at)?;
        let is_wide = |part: Expr<'_>| part.name().is_some_and(|name| wide.contains(tokens.word(name)));
        let is_chosen = [Some(start), width]
            .into_iter()
            .flatten()
            .any(|extent| tokens.words(extent.tokens()).any(|word| wide.contains(word)));
        let [start, width] = [Some(start), width]
            .map(|extent| cx.semantics.evaluate(extent?, &|part| is_wide(part).then_some(64)));
        Some((is_hip || is_chosen) && (start == Some(32) || width == Some(64)))
    };
    shuffles
        .iter()
        .copied()
        .filter(|_| is_hip || !wide.is_empty())
        .find(|&at| cx.syntax.quietly(|| spans(at)) == Some(true))
}

/// The first use of PyTorch's name for the width. Code that is copied from PyTorch may give it a value of its own.
fn torchs_width(cx: &Context<'_>) -> Option<usize> {
    let names = || cx.source.marked(Mark::HardwareWarpSize).filter(|&at| cx.reach(at).is_live);
    names().next().filter(|_| names().all(|at| cx.tokens.word_before(at) != b"define"))
}

/// The first place where code that both vendors compile takes a thread's lane modulo 32, shuffles over 32 lanes,
/// or defines the usual constant, whose uses may be in any file.
fn assumes_32_lanes<'a>(cx: &Context<'a>) -> Option<usize> {
    let tokens = cx.tokens;
    if !cx.file.traits_around().uses_warp_functions {
        return None;
    }
    let is_usual = |name: &[u8]| {
        let name = String::from_utf8_lossy(name).to_ascii_lowercase().replace('_', "");
        USUAL_NAMES.iter().any(|usual| name.ends_with(usual))
    };
    // The usual constant is reported once, where it is defined.
    let is_new = |part: Expr<'a>| !tokens.words(part.tokens()).any(is_usual);
    let is_32 =
        |part: Expr<'a>| part.name().is_some() && is_new(part) && cx.semantics.constant(part) == Some(32);
    let assumes = |at: usize| match tokens.word(at) {
        b"threadIdx" => {
            let around = std::iter::successors(cx.syntax.expression_at(at), |part| part.parent());
            Some(around.take(8).any(|part| takes_lane(cx, part, 32) && is_new(part)))
        }
        name if name.starts_with(b"__shfl") => {
            let (start, _) = extents(cx, at)?;
            Some((is_new(start) && cx.semantics.constant(start) == Some(16)) || start.parts().any(is_32))
        }
        b"" if tokens.integer(at) == Some(32) => name_given(cx, at).map(is_usual),
        _ => None,
    };
    let mut common = stretches(cx, |reach| reach.is_in_device_pass && reach.is_live_with_nvcc).flatten();
    common.find(|&at| cx.syntax.quietly(|| assumes(at)) == Some(true))
}
