//! Keeps bit operations on texture and surface handles, which are integers in CUDA and pointers in HIP.
//!
//! ```cpp
//! unsigned low(cudaTextureObject_t texture) { return texture & 0xffff; }                       // before
//! unsigned low(hipTextureObject_t texture) { return hipify_handle_bits(texture) & 0xffff; }    // after
//! ```

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::rules::Context;
use crate::engine::syntax::{Expr, ExprKind, Place};
use crate::engine::translation::ChangeKind;

const WRAPPER: &str = "hipify_handle_bits";
const HEADER: &str = "hipify/handle_bits.h";

pub fn apply(cx: &mut Context<'_>) {
    let (mut operands, mut candidates, mut members) = (BTreeSet::new(), BTreeMap::new(), BTreeSet::new());
    for &site in &cx.source.sites {
        let at = site.token;
        let is_handle = matches!(
            cx.tokens.word(at),
            b"cudaTextureObject_t" | b"cudaSurfaceObject_t" | b"CUtexObject" | b"CUsurfObject"
        );
        if !is_handle || !cx.is_cuda_code(at) || cx.semantics.name(site).is_none() {
            continue;
        }
        if cx.syntax.may_convert(at) && cast_to(cx, at).is_some_and(is_used_as_bits) {
            cx.claimed.insert(at);
            cx.rename(at, WRAPPER, ChangeKind::Name, None);
            cx.need_header(HEADER);
        }
        // Few handles are used so, and the others' declarations needn't be parsed.
        let Some(name) = cx.syntax.first_declared_after(at) else { continue };
        let is_member = matches!(cx.syntax.place(at), Place::Member(_))
            && cx.syntax.function_with_parameter(at).is_none();
        let mut mentions = cx.source.occurrences(cx.tokens.word(name), 0..usize::MAX);
        let may_be_bits = *candidates
            .entry(cx.tokens.word(name))
            .or_insert_with(|| mentions.any(|used| cx.syntax.may_be_bit_operand(used)));
        let has_more = cx.tokens.is_punct(name + 1, b',') && cx.syntax.function_at(at).is_some();
        if (may_be_bits || has_more) && (!is_member || members.insert(cx.tokens.word(name))) {
            operands.extend(uses_as_bits(cx, at));
        }
    }
    for (start, end) in operands {
        cx.insert_before(start, format!("{WRAPPER}("), ChangeKind::Call);
        cx.surround(start..end, "", ")");
        cx.need_header(HEADER);
    }
}

fn cast_to<'a>(cx: &Context<'a>, type_name: usize) -> Option<Expr<'a>> {
    let is_in_code = cx.tokens.in_directive(type_name) || cx.syntax.function_at(type_name).is_some();
    let cast = is_in_code.then(|| cx.syntax.expression_at(type_name))??;
    matches!(cast.kind(), ExprKind::Cast { to, .. } if to.name() == Some(type_name) && to.indirections() == 0)
        .then_some(cast)
}

/// Whether an expression is an operand of `&`, `|` or `^`, or is shifted. In `stream << handle` it is neither.
fn is_used_as_bits(operand: Expr<'_>) -> bool {
    let whole = operand.with_parentheses();
    whole.parent().is_some_and(|user| match user.kind() {
        ExprKind::Binary { operator: b"<<" | b">>", left, .. } => left == whole,
        ExprKind::Binary { operator, .. } => matches!(operator, b"&" | b"|" | b"^"),
        _ => false,
    })
}

/// The first and the end token of each such operand that is a variable of the declaration whose type is at a token.
fn uses_as_bits<'a>(cx: &Context<'a>, type_name: usize) -> Vec<(usize, usize)> {
    let declaration =
        cx.syntax.first_declared_after(type_name).and_then(|_| cx.syntax.declaration_at(type_name));
    let declaration =
        declaration.filter(|found| found.type_name().and_then(|written| written.name()) == Some(type_name));
    let declarators = declaration.map(|found| found.declarators()).unwrap_or_default().into_iter();
    let handles = declarators.filter(|one| one.indirections() == 0 && one.parameters().is_none());
    let uses = handles
        .flat_map(|handle| cx.semantics.uses(handle))
        .filter(|&used| cx.syntax.may_be_bit_operand(used));
    let operands =
        uses.filter_map(|used| cx.syntax.expression_at(used)).filter(|&operand| is_used_as_bits(operand));
    // Another class may have a member of the same name.
    let is_handle = |operand: &Expr<'a>| {
        cx.type_of(*operand).is_some_and(|found| found.name == cx.tokens.word(type_name))
    };
    operands.filter(is_handle).map(|operand| (operand.tokens().start, operand.tokens().end)).collect()
}
