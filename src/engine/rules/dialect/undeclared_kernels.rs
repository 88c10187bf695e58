//! Declares a kernel that a template launches and nothing declares. nvcc minds that only once the template is used.
//!
//! ```cpp
//! template <class T> void blur(T* cells) { blur_cells<<<1, 32>>>(cells); }        // before
//! template <class Never> __global__ void blur_cells(typename Never::declared);    // added above
//! ```

use rustc_hash::FxHashSet;

use crate::engine::lex::{Kind, back};
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::syntax::is_name;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let (source, tokens, mut done) = (cx.source, cx.tokens, FxHashSet::default());
    // A macro, or a header from outside the tree, may hold any kernel.
    if source.marked(Mark::Launch).next().is_none()
        || !cx.file.functions(b"").is_empty()
        || cx.options.torch.is_some()
        || source.includes.iter().enumerate().any(|(position, include)| {
            cx.file.included(position).is_none()
                && include.is_quoted
                && cx.mappings.header(&include.path).is_none()
        })
    {
        return;
    }
    for name in source.marked(Mark::Launch).map(|opening| back(opening, 1)) {
        let word = tokens.word(name);
        let is_plain =
            is_name(word) && tokens.kind_before(name) != Kind::Scope && !tokens.is_member_access(name);
        if !is_plain || !done.insert(word) || !cx.is_cuda_code(name) || !cx.file.functions(word).is_empty() {
            continue;
        }
        let scopes: Vec<_> = cx.syntax.scopes(name).collect();
        let is_in_template = scopes.iter().any(|scope| tokens.word(scope.header.start) == b"template");
        let is_launch = |at: usize| (1..=3).all(|step| tokens.is_punct(at + step, b'<'));
        if let [.., outermost] = &scopes[..]
            && is_in_template
            && !tokens.in_directive(name)
            && cx.file.macro_words(word).is_empty()
            && source.occurrences(word, 0..tokens.len()).all(is_launch)
        {
            let kernel = cx.spelling(name);
            let text = format!("template <class Never> __global__ void {kernel}(typename Never::declared); ");
            cx.insert_before(outermost.header.start, text, ChangeKind::Declaration);
        }
    }
}
