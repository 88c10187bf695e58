//! Qualifies a global name of the project's that `using namespace std` makes ambiguous.
//!
//! clang reads `<complex>` and `<algorithm>` before every file, and HIP `<array>` and `<tuple>`. nvcc reads none of them.
//!
//! ```cpp
//! typedef float real; using namespace std; real length;     // before
//! typedef float real; using namespace std; ::real length;   // after
//! ```

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::StandardName;
use crate::engine::source::Mark;
use crate::engine::syntax::Place;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let (source, tokens, around) = (cx.source, cx.tokens, cx.file.traits_around());
    let is_for_nvcc = source.is_cuda_unit() || (cx.file.is_included() && around.has_device_code);
    if !is_for_nvcc || !around.uses_cuda || around.has_c_unit || cx.file.standard_names(b"std").is_empty() {
        return;
    }
    for at in source.marked(Mark::StandardName).filter(|&at| !tokens.in_directive(at)) {
        let found = cx.file.standard_names(tokens.word(at));
        let is_all = |kind| !found.is_empty() && found.iter().all(|&&other| other == kind);
        // A variable's name in a method may be that of a member, which another file declares.
        let is_global = is_all(StandardName::GlobalType)
            || (is_all(StandardName::GlobalVariable)
                && cx.syntax.function_at(at).is_some()
                && cx.syntax.quietly(|| cx.semantics.class_around(at)).is_none());
        if is_global && cx.is_cuda_code(at) && cx.syntax.quietly(|| is_use(cx, at)) {
            let text = if tokens.is_punct(at.wrapping_sub(1), b':') { " ::" } else { "::" };
            cx.insert_before(at, text, ChangeKind::Name);
        }
    }
}

fn is_use(cx: &Context<'_>, at: usize) -> bool {
    let tokens = cx.tokens;
    let is_label = tokens.word_before(at) == b"goto"
        || tokens.is_punct(at + 1, b':') && cx.syntax.expression_at(at).is_none();
    tokens.kind_before(at) != Kind::Scope
        && !tokens.is_member_access(at)
        && !tokens.is_punct(at.wrapping_sub(1), b'~')
        && !is_label
        && !matches!(tokens.word_before(at), b"struct" | b"class" | b"union")
        && cx.semantics.class_around(at) != Some(tokens.word(at))
        && cx.syntax.binding(at).is_none()
        && cx.syntax.declarator_at(at).is_none()
        && cx.semantics.binding_of(at).is_none_or(|found| found.place == Place::Global)
}
