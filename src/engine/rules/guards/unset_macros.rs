//! Finds the branches that hang on a macro which the project defines only for NVIDIA, in another file.
//!
//! A header says `#define HAS_PTX` in the `#else` of a test for AMD. No AMD build then compiles what other
//! files put under `#ifdef HAS_PTX`, so nothing there needs a person.

use crate::engine::preprocess::{Belief, holds};
use crate::engine::rules::Context;

pub fn apply(cx: &mut Context<'_>) {
    let (source, file) = (cx.source, cx.file);
    if !file.has_unset_macros() {
        return;
    }
    let believe = |name: &[u8]| if file.is_unset_macro(name) { Belief::UNDEFINED } else { Belief::default() };
    for chain in &source.conditions.chains {
        let mut is_taken = false;
        for branch in &chain.branches {
            let condition = holds(cx.tokens, &branch.directive, &believe);
            let is_dead = is_taken || condition == Some(false);
            if is_dead && branch.reach.is_live && cx.reach(branch.directive.start).is_live {
                cx.set_live(branch.body.clone(), false);
            }
            is_taken |= condition == Some(true);
        }
    }
}
