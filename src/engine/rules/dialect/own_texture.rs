//! Renames a project's global class `texture`. CUDA 12 dropped its template of that name, and HIP still has one.
//!
//! ```cpp
//! #define texture hipify_own_texture   // added at the top
//! class texture { … };
//! ```

use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::{Entity, Place};

const OWN: &str = "hipify_own_texture";

pub fn apply(cx: &mut Context<'_>) {
    let names = cx.source.marked(Mark::Class).map(|keyword| keyword + 1);
    let is_declared = |at: usize| {
        let binding = cx.syntax.binding(at).filter(|found| found.place == Place::Global);
        binding.is_some_and(|found| matches!(found.entity, Entity::Other | Entity::Opaque))
    };
    let first =
        { names }.find(|&at| cx.tokens.word(at) == b"texture" && cx.is_cuda_code(at) && is_declared(at));
    let is_renamed = |at: usize| cx.source.occurrences(OWN.as_bytes(), 0..at).next().is_some();
    if cx.file.traits_around().sees_toolkit() && first.is_some_and(|at| !is_renamed(at)) {
        cx.aliases.insert("texture".into(), OWN);
    }
}
