//! Names the object in a device method's call of a method that its class inherits from a template. nvcc looks for
//! the name in such a base, and clang doesn't.
//!
//! ```cpp
//! template <class T> struct Heap : List<T> { __device__ T top(T* v) { return decode(v[0]); } };         // before
//! template <class T> struct Heap : List<T> { __device__ T top(T* v) { return this->decode(v[0]); } };   // after
//! ```

use crate::engine::lex::Kind;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::semantic::heads::Overload;
use crate::engine::translation::ChangeKind;

/// No class has more bases, direct or not.
const MAX_BASES: usize = 64;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    if !cx.semantics.may_have_device_code() {
        return;
    }
    for head in cx.syntax.heads() {
        let Some((class, open)) = head.owner.zip(head.body) else { continue };
        let start = head.class.map_or(head.start, |brace| cx.syntax.scope(brace).header.start);
        let is_in_template = tokens.word(start) == b"template" && !tokens.is_punct(start + 2, b'>');
        let bases = if is_in_template { template_bases(cx, tokens.word(class)) } else { Vec::new() };
        if bases.is_empty() || cx.space(open + 1).is_none_or(|space| space == Space::Unmarked) {
            continue;
        }
        for name in (open..head.end).filter(|&at| cx.syntax.is_plain_call(at)) {
            match is_static_in(cx, name, tokens.word(class), &bases) {
                Some(true) => {
                    cx.insert_before(name, format!("{}::", cx.spelling(class)), ChangeKind::Declaration)
                }
                Some(false) => cx.insert_before(name, "this->", ChangeKind::Declaration),
                None => {}
            }
        }
    }
}

/// A class's bases that have template arguments, and all the bases of those.
fn template_bases<'a>(cx: &Context<'a>, class: &[u8]) -> Vec<&'a [u8]> {
    let direct = cx.semantics.bases(class).into_iter().filter(|&(_, has_arguments)| has_arguments);
    let mut bases: Vec<_> = direct.map(|(name, _)| name).collect();
    for next in 0..MAX_BASES {
        let Some(&base) = bases.get(next) else { break };
        bases.extend(cx.semantics.bases(base).into_iter().map(|(name, _)| name));
    }
    bases.truncate(MAX_BASES);
    bases.retain(|&base| base != class);
    bases
}

/// Whether the method that a call means is static. `None` unless only the bases have anything of that name.
fn is_static_in(cx: &Context<'_>, name: usize, class: &[u8], bases: &[&[u8]]) -> Option<bool> {
    let (tokens, word) = (cx.tokens, cx.tokens.word(name));
    let overloads = cx.semantics.overloads(word);
    let mut inherited: Vec<_> = bases.iter().flat_map(|base| overloads.owned_by(base)).collect();
    inherited.first().filter(|_| !bases.contains(&word))?;
    let is_brought_in = |at: usize| {
        let around = || cx.syntax.scopes(at).next()?.name.map(|own| tokens.word(own));
        tokens.kind_before(at) == Kind::Scope && tokens.is_punct(at + 1, b';') && around() == Some(class)
    };
    let is_variable = || cx.semantics.variable(name).is_some_and(|found| found.parameters().is_none());
    if overloads.has_free_function
        || overloads.owned_by(class).next().is_some()
        || !cx.is_cuda_code(name)
        || cx.semantics.may_be_foreign(word)
        || cx.source.occurrences(word, 0..tokens.len()).any(is_brought_in)
        || cx.syntax.quietly(is_variable)
    {
        return None;
    }
    // A definition outside the class doesn't repeat `static`.
    let says_static = |found: &Overload<'_>| found.words().any(|word| cx.semantics.means(word, b"static"));
    let statics: Vec<_> = inherited.iter().copied().filter(says_static).collect();
    inherited.retain(|found| !statics.iter().any(|other| other.head.declares_same(found.head)));
    Some(inherited.is_empty())
}
