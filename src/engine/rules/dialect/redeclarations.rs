//! Gives a function's declarations the same sides, where its definition names one that its prototype lacks or a
//! method's definition names fewer. nvcc merges them, and to clang they are different functions.
//!
//! ```cpp
//! struct Box { float side() const; };                      // before
//! struct Box { float HIPIFY_HOST_DEVICE side() const; };   // after
//! __host__ __device__ float Box::side() const { … }
//! ```
//!
//! nvcc also ignores the qualifiers of a method that is `= default` in its class, and lets both sides call it.
//! With `--expt-relaxed-constexpr` it does so for a `constexpr` function too.

use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::semantic::heads::{KnownHead, Overload, head_word, head_words};
use crate::engine::syntax::Head;
use crate::engine::translation::ChangeKind;

const BOTH: &str = "HIPIFY_HOST_DEVICE ";
const DEVICE: &str = "HIPIFY_DEVICE ";

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().uses_cuda || cx.source.conditions.outline.is_translated {
        return;
    }
    for head in cx.syntax.heads() {
        let is_on =
            || cx.is_cuda_code(head.name) && !cx.source.controls.is_off(cx.tokens.range(head.name).start);
        let marker = if is_for_both_anyway(cx, head) { Some(BOTH) } else { missing_side(cx, head) };
        if let Some(marker) = marker.filter(|_| is_on()) {
            cx.insert_before(head.qualified, marker, ChangeKind::Declaration);
            cx.need_header("hipify/guards.h");
        }
    }
}

/// Whether a function names one side, and nvcc lets the other call it too.
fn is_for_both_anyway(cx: &Context<'_>, head: &Head) -> bool {
    let (tokens, semantics) = (cx.tokens, cx.semantics);
    let says = |wanted: &[u8]| head_words(tokens, head).any(|word| semantics.means(word, wanted));
    let is_defaulted =
        head.class.is_some() && head.body.is_none() && tokens.word_before(head.end - 1) == b"default";
    // A specialization needn't be `constexpr`, and must be for the same sides. HIP may have the other side's overload.
    let are_all_constexpr = || {
        let (name, own) = (head_word(tokens, head), KnownHead::new(cx.source, cx.syntax, head));
        let overloads = semantics.overloads(name);
        let may_be_same: Vec<_> = match own.may_be_method || name == b"operator" {
            true => overloads.same_as(&own).collect(),
            false => overloads.owned_by(&own.owner).collect(),
        };
        let is_constexpr =
            |other: &Overload<'_>| other.words().any(|word| semantics.means(word, b"constexpr"));
        may_be_same.iter().all(is_constexpr)
            && (own.may_be_method || !own.owner.is_empty() || !semantics.may_be_foreign(name))
    };
    says(b"__device__") != says(b"__host__")
        && (is_defaulted || (says(b"constexpr") && are_all_constexpr()))
        // All that override a virtual destructor must be for the same sides.
        && !says(b"virtual")
        && !tokens.words(head.open..head.body.unwrap_or(head.end)).any(|word| word == b"override")
}

fn missing_side(cx: &Context<'_>, head: &Head) -> Option<&'static str> {
    use Space::{Device, HostAndDevice, Unmarked};
    let (tokens, semantics) = (cx.tokens, cx.semantics);
    let (own, has_body) = (semantics.space_of(head_words(tokens, head)), head.body.is_some());
    let is_defined_outside = has_body && head.class.is_none() && head.owner.is_some();
    if own == HostAndDevice || (has_body && !(is_defined_outside && own == Device)) {
        return None;
    }
    let overloads = semantics.overloads(head_word(tokens, head));
    overloads.all.get(1)?;
    let known = KnownHead::new(cx.source, cx.syntax, head);
    let is_kernel = |word: &[u8]| semantics.means(word, b"__global__");
    let mut others: Vec<_> = overloads.same_as(&known).collect();
    others.retain(|other| other.head.has_body != has_body && !other.words().any(is_kernel));
    let theirs = semantics.space_of(others.first()?.words());
    // Classes of one name, or parameters that only look alike, may disagree.
    if others.iter().any(|other| semantics.space_of(other.words()) != theirs)
        || head_words(tokens, head).any(is_kernel)
    {
        return None;
    }
    match (own, theirs) {
        (_, HostAndDevice) => Some(BOTH),
        (Unmarked, Device) if head.class.is_some() => Some(DEVICE),
        _ => None,
    }
}
