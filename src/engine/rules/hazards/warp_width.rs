//! Code whose idea of a warp's width is not the one that `--warp` gives it.

use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, Tokens, back};
use crate::engine::options::Warp;
use crate::engine::rules::Context;
use crate::engine::source::Mark;

pub fn apply(cx: &mut Context<'_>) {
    let (place, message, advice) = match cx.options.warp {
        Warp::Lanes32 => (
            knows_wavefronts(cx),
            "this code follows the hardware's wavefront, but warps are translated with 32 lanes",
            "translate it with `--warp native`",
        ),
        Warp::Native => (
            assumes_32_lanes(cx),
            "this code takes a warp to have 32 lanes, but warps are translated with the hardware's width",
            "give AMD builds the hardware's width, or translate it with `--warp 32`",
        ),
    };
    if let Some(at) = place {
        cx.report(Code::WarpWidth, at, "warp size", message.into(), advice);
    }
}

fn knows_wavefronts(cx: &Context<'_>) -> Option<usize> {
    let tokens = cx.tokens;
    let asks_hardware = |at: usize| {
        let word = tokens.word(at);
        word == b"warpSize"
            || word == b"__builtin_amdgcn_wavefrontsize"
            || word.windows(14).any(|part| part == b"WAVEFRONT_SIZE")
    };
    let mut amd_code = cx
        .source
        .conditions
        .stretches(tokens.len())
        .map(|range| (range.clone(), cx.reach(range.start)))
        .filter(|(_, reach)| reach.is_amd_only && reach.is_live);
    let in_amd_code =
        amd_code.find_map(|(mut range, _)| range.find(|&at| asks_hardware(at) || sets_width(tokens, at, 64)));
    // Code that is copied from PyTorch may give the name a value of its own.
    let torch_names = || cx.source.marked(Mark::HardwareWarpSize).filter(|&at| cx.reach(at).is_live);
    let from_torch =
        torch_names().next().filter(|_| torch_names().all(|at| tokens.word_before(at) != b"define"));
    in_amd_code.into_iter().chain(from_torch).min()
}

fn assumes_32_lanes(cx: &Context<'_>) -> Option<usize> {
    let tokens = cx.tokens;
    // The constant is often in a header, and the shuffles in the files that include it.
    if !cx.file.traits_around().uses_warp_functions {
        return None;
    }
    let takes_lane = |at: usize| {
        tokens.word(at) == b"threadIdx"
            && matches!(
                (tokens.kind(at + 3), tokens.integer(at + 4)),
                (Kind::Punct(b'%'), Some(32)) | (Kind::Punct(b'&'), Some(31))
            )
    };
    let mut common_code = cx
        .source
        .conditions
        .stretches(tokens.len())
        .map(|range| (range.clone(), cx.reach(range.start)))
        .filter(|(_, reach)| reach.is_certain && !reach.is_amd_only);
    common_code.find_map(|(mut range, _)| range.find(|&at| sets_width(tokens, at, 32) || takes_lane(at)))
}

/// Whether a token is the name in `#define WARP_SIZE 64` or `kWarpSize = 64`.
fn sets_width(tokens: Tokens<'_>, at: usize, lanes: i64) -> bool {
    let is_macro = tokens.word_before(at) == b"define" && tokens.kind(back(at, 2)) == Kind::Directive;
    let value = at + 1 + usize::from(!is_macro);
    let value = value + usize::from(tokens.kind(value) == Kind::Open(b'('));
    if tokens.integer(value) != Some(lanes) || !(is_macro || tokens.is_punct(at + 1, b'=')) {
        return false;
    }
    let name = String::from_utf8_lossy(tokens.word(at)).to_ascii_lowercase().replace('_', "");
    ["warpsize", "warpwidth", "warplanes", "warpthreads", "perwarp", "wavesize", "wavefrontsize"]
        .iter()
        .any(|part| name.ends_with(part))
        && (!name.ends_with("perwarp") || name.ends_with("threadsperwarp"))
}
