//! Drops the default arguments where a class template's method is defined outside the class. clang refuses them, and
//! nvcc drops them from host code.
//!
//! ```cpp
//! template <class T> int Table<T>::load(int flag = 0) { … }   // before
//! template <class T> int Table<T>::load(int flag) { … }       // after
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::syntax::Function;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().uses_cuda {
        return;
    }
    for function in cx.syntax.free_functions() {
        let header = function.tokens().start..function.body().start;
        let has_head = cx.syntax.template_at(header.start).is_some_and(|template| !template.head.is_empty());
        // Most definitions needn't be parsed.
        if has_head && function.has_qualified_name() && header.clone().any(|at| cx.tokens.is_punct(at, b'='))
        {
            drop_defaults(cx, function);
        }
    }
}

fn drop_defaults<'a>(cx: &mut Context<'a>, function: Function<'a>) -> Option<()> {
    let tokens = cx.tokens;
    let class =
        function.qualifier().filter(|&class| tokens.is_punct(class + 1, b'<') && cx.is_cuda_code(class))?;
    for parameter in function.parameters() {
        let Some(sign) = tokens.outermost(parameter.tokens()).find(|&at| tokens.is_punct(at, b'=')) else {
            continue;
        };
        let bytes = tokens.range(sign - 1).end..tokens.range(parameter.tokens().end - 1).end;
        let line_ends: Vec<_> =
            cx.source.text()[bytes.clone()].iter().copied().filter(|byte| b"\r\n".contains(byte)).collect();
        cx.replace(bytes, line_ends, ChangeKind::Declaration, None);
        // Only in device code may a call rely on it.
        if cx.space(function.body().start).is_some_and(|space| space != Space::Unmarked) {
            let class = cx.spelling(class);
            let message = format!(
                "clang takes no default argument outside `{class}`, so a call that relies on it won't compile"
            );
            cx.report(
                Code::CompileError,
                sign,
                &class,
                message,
                "move the default to the declaration in the class",
            );
        }
    }
    Some(())
}
