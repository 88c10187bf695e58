//! The macros, inline functions and templates that call a function which ROCm lacks. A compiler makes no code for
//! them until they are used, so the build fails only then.

use super::index::{Fact, Name};
use crate::engine::source::Source;
use crate::engine::syntax::{Function, ScopeKind, Syntax};

/// Past so many uses of the helpers around one call, some use is taken to be compiled.
const MAX_USES: usize = 32;

/// The names of the helpers that lead to the call at a token, in this file. `None` if the file's own code needs the call.
pub fn leading_to<'a>(source: &Source, syntax: &'a Syntax<'a>, call: usize) -> Option<Vec<usize>> {
    let tokens = source.tokens();
    let (mut helpers, mut uses) = (Vec::new(), vec![call]);
    for _ in 0..MAX_USES {
        let Some(at) = uses.pop() else { return Some(helpers) };
        let is_tested = tokens.in_directive(at) && source.macro_of(at).is_none();
        if is_tested || !source.conditions.reach(at).is_live || is_unevaluated(syntax, at) {
            continue;
        }
        let helper = syntax.quietly(|| holder(source, syntax, at))?;
        if helpers.iter().all(|&known| tokens.word(known) != tokens.word(helper)) {
            helpers.push(helper);
            let is_use = |&other: &usize| other != helper && tokens.word_before(other) != b"define";
            uses.extend(source.occurrences(tokens.word(helper), 0..usize::MAX).filter(is_use).take(MAX_USES));
        }
    }
    None
}

/// Whether a token is the name that a macro's definition or a declaration outside all functions gives.
pub fn is_declared_at<'a>(source: &Source, syntax: &'a Syntax<'a>, at: usize) -> bool {
    let declares = || syntax.declaration_at(at)?.declarators().first()?.name();
    source.tokens().word_before(at) == b"define"
        || (syntax.function_at(at).is_none() && syntax.quietly(declares) == Some(at))
}

/// The helpers that lead to any of these functions, all under one key.
pub(super) fn survey<'a>(source: &Source, syntax: &'a Syntax<'a>, functions: &[&[u8]]) -> Vec<Fact<Name>> {
    let calls = functions.iter().flat_map(|name| source.occurrences(name, 0..usize::MAX));
    let mut helpers: Vec<_> = calls.filter_map(|at| leading_to(source, syntax, at)).flatten().collect();
    helpers.sort_unstable();
    helpers.dedup();
    helpers.into_iter().map(|at| Fact::named(source, at, b"", source.tokens().word(at).into())).collect()
}

fn is_unevaluated<'a>(syntax: &'a Syntax<'a>, at: usize) -> bool {
    syntax.quietly(|| syntax.expression_at(at)).is_some_and(|found| !found.is_evaluated())
}

/// The name of the helper that holds a token.
fn holder<'a>(source: &Source, syntax: &'a Syntax<'a>, at: usize) -> Option<usize> {
    match source.macro_of(at) {
        Some(definition) => Some(definition.name),
        None => syntax
            .functions_around(at)
            .last()
            .filter(|&it| is_inline(source, syntax, it))?
            .declarator()?
            .name(),
    }
}

/// gcc compiles an unused `static` function unless it optimizes, so that word doesn't count. Methods and operators
/// are left out, because they are also called without their names.
fn is_inline<'a>(source: &Source, syntax: &'a Syntax<'a>, function: Function<'a>) -> bool {
    let (tokens, start) = (source.tokens(), function.tokens().start);
    let has = |wanted: &[&[u8]]| function.header_words().any(|word| wanted.contains(&word));
    let is_template = tokens.word(start) == b"template" && !tokens.is_punct(start + 2, b'>');
    let is_method =
        syntax.scopes(start).any(|scope| scope.kind == ScopeKind::Class) || function.qualifier().is_some();
    (is_template || has(&[b"inline", b"__inline__", b"__forceinline__"]))
        && !is_method
        && !has(&[b"operator"])
}
