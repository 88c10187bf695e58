//! Constants that a project declares by hand, to do without the toolkit's headers.
//!
//! ```cpp
//! enum { CUBLAS_OP_N = 0 };      // before
//! enum { HIPBLAS_OP_N = 111 };   // after
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::mapping::Entry;
use crate::engine::rules::Context;
use crate::engine::syntax::ExprKind;
use crate::engine::translation::ChangeKind;

/// Gives such a constant HIP's number along with HIP's name, or says that it can't.
pub fn check(cx: &mut Context<'_>, at: usize, entry: &Entry<'_>) {
    let is_declared = || cx.semantics.binding_at(at).is_some() && cx.file.own_traits().declares_api;
    let Some((cuda, hip)) = entry.values.filter(|_| is_declared()) else { return };
    match lone_literal(cx, at).filter(|&literal| cx.tokens.integer(literal) == cuda.parse().ok()) {
        Some(literal) => {
            cx.replace(cx.tokens.range(literal), hip, ChangeKind::Declaration, Some(entry.library))
        }
        None => {
            let name = cx.spelling(at);
            let message = format!("`{name}` is declared by hand with CUDA's value");
            let advice = format!("it is {cuda} in CUDA and {hip} in HIP; write out each enumerator's number");
            cx.report(Code::EnumeratorValue, at, &name, message, &advice);
        }
    }
}

/// The literal in `NAME = 3` or `#define NAME 3`, unless the next enumerator counts on from it.
fn lone_literal(cx: &Context<'_>, name: usize) -> Option<usize> {
    let value = cx.syntax.quietly(|| match cx.source.macro_of(name) {
        Some(definition) => cx.semantics.body_of(&definition),
        None => cx.syntax.declarator_at(name).filter(|found| !found.declaration.is_counted_from())?.value(),
    })?;
    match value.bare().kind() {
        ExprKind::Literal(literal) => Some(literal),
        _ => None,
    }
}
