//! Adds the keyword `template` to a member template in a type after `typename`. Elsewhere nvcc wants it too.
//!
//! ```cpp
//! template <class P> void fill() { typename P::slot<int> first; }            // before
//! template <class P> void fill() { typename P::template slot<int> first; }   // after
//! ```

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let (tokens, mut done) = (cx.tokens, 0);
    if !cx.file.traits_around().uses_cuda {
        return;
    }
    for keyword in cx.source.marked(Mark::Template) {
        let Some(template) = (keyword >= done).then(|| cx.syntax.template_at(keyword)).flatten() else {
            continue;
        };
        done = template.declaration.end;
        let mut parameters = rustc_hash::FxHashSet::default();
        for at in keyword..done {
            if tokens.word(at) == b"template" {
                let inner = cx.syntax.template_at(at);
                let names = inner.iter().flat_map(|inner| cx.syntax.template_parameters(inner));
                parameters.extend(names.map(|name| tokens.word(name)));
            } else if tokens.word(at) == b"typename" && cx.is_cuda_code(at) {
                complete(cx, at + 1, parameters.contains(tokens.word(at + 1)));
            }
        }
    }
}

/// Follows the parts of the qualified name that starts at a token.
fn complete(cx: &mut Context<'_>, first: usize, starts_with_parameter: bool) {
    let (tokens, mut part, mut is_in_class) = (cx.tokens, first, starts_with_parameter);
    while tokens.kind(part) == Kind::Word {
        let has_keyword = tokens.word(part) == b"template";
        part += usize::from(has_keyword);
        let close = cx.syntax.closing_angle(part + 1);
        if close.is_some() && part > first && !has_keyword && (is_in_class || is_alias(cx, first)) {
            cx.insert_before(part, "template ", ChangeKind::Declaration);
        }
        is_in_class |= close.is_some();
        let last = close.unwrap_or(part);
        if tokens.kind(last + 1) != Kind::Scope {
            break;
        }
        part = last + 2;
    }
}

fn is_alias(cx: &Context<'_>, name: usize) -> bool {
    cx.tokens.word(name) != b"std"
        && cx.syntax.quietly(|| cx.semantics.variable(name)).is_some_and(|found| found.declaration.is_alias())
}
