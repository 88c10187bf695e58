//! Gives plain vector types to a source for hipRTC, which has read HIP's before the source begins.
//!
//! ```cpp
//! float2 operator*(float2 a, float2 b);                        // before
//! hipify_float2 operator*(hipify_float2 a, hipify_float2 b);   // after
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::source::{Mark, is_vector_type};
use crate::engine::translation::ChangeKind;

/// Parts of the names of HIP's functions and types that give a vector, or take its address.
const TRADE_IN_VECTORS: [&str; 9] =
    ["tex1D", "tex2D", "tex3D", "texCube", "surf", "2float2", "Complex", "curand", "__nv_fp"];

pub fn apply(cx: &mut Context<'_>) {
    if !cx.options.is_for_hiprtc {
        return;
    }
    let tokens = cx.tokens;
    let is_vector =
        |&at: &usize| is_vector_type(tokens.word(at).strip_prefix(b"make_").unwrap_or(tokens.word(at)));
    let vectors: Vec<_> = cx.source.marked(Mark::BuiltIn).filter(is_vector).collect();
    let follows_operator =
        |open: usize| tokens.words(open.saturating_sub(3)..open).any(|word| word == b"operator");
    let has_braces = |at: usize| {
        (at + 1..at + 4).any(|next| {
            tokens.kind(next) == Kind::Open(b'{') && tokens.kind_before(next) != Kind::Close(b')')
        })
    };
    let needs_plain = |&&at: &&usize| tokens.enclosing(at).is_some_and(follows_operator) || has_braces(at);
    let Some(&first) = vectors.iter().find(needs_plain) else { return };
    let trades = |at: &usize| TRADE_IN_VECTORS.iter().any(|part| cx.spelling(*at).contains(part));
    if let Some(other) = (0..tokens.len())
        .filter(|&at| tokens.is_called(at) || cx.source.sites_within(at..at + 1).len() == 1)
        .find(trades)
    {
        let (name, other) = (cx.spelling(first), cx.spelling(other));
        let message =
            format!("`{name}` has HIP's operators and constructors here, since `{other}` needs HIP's type");
        let advice = "write every element in braces, and check that your operators are the ones called";
        cx.report(Code::BehavesDifferently, first, &name, message, advice);
        return;
    }
    cx.need_header("hipify/rtc_vectors.h");
    // `threadIdx` and `dim3` convert only to HIP's `uint3`.
    for at in vectors.into_iter().filter(|&at| !tokens.word(at).ends_with(b"uint3")) {
        cx.rename(at, &format!("hipify_{}", cx.spelling(at)), ChangeKind::Name, None);
    }
}
