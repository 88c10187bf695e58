//! Calls whose arguments decide their HIP form.
//!
//! ```cpp
//! cudaEventCreate(&event, flags);           // before
//! hipEventCreateWithFlags(&event, flags);   // after
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, back};
use crate::engine::mapping::Entry;
use crate::engine::rules::Context;
use crate::engine::source::Site;
use crate::engine::translation::ChangeKind;
use crate::engine::tree_path;

/// Brings CUDA's own overloads of a name whose arguments can't be counted. False if there are none to bring.
pub fn supply_overloads(cx: &mut Context<'_>, name: &[u8]) -> bool {
    let is_supplied = matches!(name, b"cudaEventCreate" | b"cudaGraphInstantiate");
    if is_supplied {
        cx.need_header("hipify/call_overloads.h");
    }
    is_supplied
}

/// Whether a macro, a template or brackets stand between a function's name and its arguments.
fn hides_arguments(cx: &Context<'_>, at: usize) -> bool {
    let tokens = cx.tokens;
    match tokens.inside(at + 1).filter(|_| tokens.is_called(at)) {
        Some(list) => tokens.is_punct(list.end - 1, b'.') || cx.syntax.arguments(at).is_none(),
        None if tokens.is_punct(back(at, 1), b'&') => false,
        None => {
            tokens.kind(at + 1) == Kind::EndOfDirective
                || tokens.is_punct(at + 1, b',')
                || (tokens.kind(at + 1) == Kind::Close(b')') && tokens.is_called(at + 1))
        }
    }
}

/// C has no default for the flags that `hipHostMalloc` takes and `cudaMallocHost` doesn't.
fn add_c_flags(cx: &mut Context<'_>, at: usize, target: &str) {
    if target == "hipHostMalloc"
        && tree_path::has_extension(cx.source.path(), &["c", "h"])
        && cx.semantics.binding_at(at).is_none()
        && !cx.file.traits_around().declares_api
        && let Some([_, size]) = cx.syntax.arguments(at).as_deref()
        && !size.is_empty()
    {
        let end = cx.tokens.span(size.clone()).end;
        cx.replace(end..end, ", 0", ChangeKind::Call, None);
    }
}

/// Rewrites a call by its `[calls]` entry. False where the name alone is to be renamed.
pub fn rewrite(cx: &mut Context<'_>, site: Site, entry: &Entry<'_>, usual_target: &str) -> bool {
    let at = site.token;
    add_c_flags(cx, at, usual_target);
    if !entry.by_count.is_empty() && hides_arguments(cx, at) && supply_overloads(cx, cx.tokens.word(at)) {
        return false;
    }
    if (entry.by_count.is_empty() && entry.wrap.is_empty()) || !cx.tokens.is_called(at) {
        return false;
    }
    let Some(arguments) = cx.syntax.arguments(at) else {
        let name = cx.spelling(at);
        let message = format!("the arguments of `{name}` decide its HIP form, and can't be read here");
        cx.report(
            Code::Unparsed,
            at,
            &name,
            message,
            &format!("it is renamed to `{usual_target}`; spell the arguments out"),
        );
        return false;
    };
    let by_count =
        entry.by_count.iter().rfind(|(count, _)| *count == arguments.len()).map(|(_, target)| *target);
    let is_declaration = cx.semantics.binding_at(at).is_some();
    let wrapped: Vec<_> = (entry.wrap.iter().filter(|_| !is_declaration))
        .filter_map(|&(index, wrapper)| Some((arguments.get(index)?.clone(), wrapper)))
        .filter(|(argument, wrapper)| cx.tokens.word(argument.start) != wrapper.as_bytes())
        .collect();
    if by_count.is_none() && wrapped.is_empty() {
        return false;
    }
    cx.rename(at, by_count.unwrap_or(usual_target), ChangeKind::Call, Some(entry.library));
    for (argument, wrapper) in wrapped {
        // The wrapper may be a macro, which would split `kernel<a, b>`.
        let has_comma = cx.tokens.outermost(argument.clone()).any(|token| cx.tokens.is_punct(token, b','));
        let (open, close) = if has_comma { ("((", "))") } else { ("(", ")") };
        cx.surround(argument, &format!("{wrapper}{open}"), close);
    }
    if let Some(header) = entry.call_header {
        cx.need_header(header);
    }
    true
}
