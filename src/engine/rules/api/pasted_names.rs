//! Names that macros build with `##`.
//!
//! The macro stays as it is, since it may build the project's own names too, and no new prefix would turn
//! `cudaDeviceProp` into `hipDeviceProp_t`. Each CUDA name that a use of it builds gets a `#define`.
//!
//! ```cpp
//! #define CALL(name) cuda##name
//! CALL(Free)(p);   // stays, and the file gets `#define cudaFree hipFree`
//! ```

use super::{calls, names, warp_size};
use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::mapping::{Action, is_vendor_name};
use crate::engine::preprocess::Macro;
use crate::engine::rules::Context;
use crate::engine::semantic::pastes::{self, Pattern, Piece};
use crate::engine::syntax::Entity;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    if !cx.file.has_pastes() {
        return;
    }
    let mut used = rustc_hash::FxHashSet::default();
    for (name, pair) in tokens.list.windows(2).enumerate() {
        if matches!((pair[0].kind, pair[1].kind), (Kind::Word, Kind::Open(b'(')))
            && cx.file.may_paste(tokens.word(name))
            && tokens.word_before(name) != b"define"
            && !cx.reach(name).is_amd_only
            && !cx.source.controls.is_off(tokens.range(name).start)
            && let Some(patterns) = cx.semantics.paste_patterns(name)
        {
            used.insert(tokens.word(name));
            translate_use(cx, name, &patterns);
        }
    }
    let passed = passed_macros(cx);
    let calls = if passed.is_empty() { Vec::new() } else { calls_of_parameters(cx) };
    for name in passed {
        used.insert(tokens.word(name));
        let patterns = cx.semantics.paste_patterns(name).unwrap_or_default();
        calls.iter().for_each(|&call| translate_use(cx, call, &patterns));
    }
    for run in pastes::paste_runs(cx.source) {
        let Some(definition) = cx.source.macro_of(run.start).filter(|_| !cx.reach(run.start).is_amd_only)
        else {
            continue;
        };
        match pastes::pattern(tokens, run.clone(), Some(&definition)).as_ref().map(pastes::spell) {
            Some(Some(name)) => alias(cx, run.start, &name),
            Some(None)
                if is_library_prefix(tokens.word(run.start))
                    && !cx.file.is_included()
                    && !used.contains(tokens.word(definition.name)) =>
            {
                let name = cx.spelling(definition.name);
                let advice = "translate this file together with the files that use the macro";
                cx.report(
                    Code::Unparsed,
                    run.start,
                    &name,
                    format!("`{name}` builds CUDA names, and no use of it is in sight"),
                    advice,
                );
            }
            _ => {}
        }
    }
}

/// The file's macros that build a library's names and are passed to a list, as in `FOR_EACH_CALL(DECLARE)`.
fn passed_macros(cx: &Context<'_>) -> Vec<usize> {
    /// Each is tried with every list, so more are reported.
    const MAX_MACROS: usize = 64;
    let tokens = cx.tokens;
    let runs = pastes::paste_runs(cx.source).filter(|run| is_library_prefix(tokens.word(run.start)));
    let mut seen = rustc_hash::FxHashSet::default();
    let names = runs
        .filter_map(|run| Some(cx.source.macro_of(run.start)?.name))
        .filter(|&name| seen.insert(tokens.word(name)));
    let is_passed = |&name: &usize| {
        let mut uses = cx.source.occurrences(tokens.word(name), 0..usize::MAX);
        uses.any(|at| !tokens.is_called(at) && tokens.enclosing(at).is_some())
    };
    let within_bound = |(count, name)| if count < MAX_MACROS { Some(name) } else { cx.syntax.give_up(name) };
    names.filter(is_passed).enumerate().filter_map(within_bound).collect()
}

/// The `X`s in `#define FOR_EACH_CALL(X) X(Malloc) X(Free)`.
fn calls_of_parameters(cx: &Context<'_>) -> Vec<usize> {
    let tokens = cx.tokens;
    let mut calls = Vec::new();
    for found in cx.source.directives.iter().filter_map(|directive| Macro::parse(tokens, directive)) {
        let is_call =
            |&at: &usize| tokens.is_called(at) && found.parameter(tokens, tokens.word(at)).is_some();
        calls.extend(found.body.clone().filter(is_call));
    }
    calls
}

/// The names that a pattern spells where one of its pieces is a macro, as after `#define PREFIX cuda`.
fn expansions(cx: &Context<'_>, pattern: &Pattern) -> Vec<Vec<u8>> {
    let mut names = Vec::new();
    for (index, piece) in pattern.iter().enumerate() {
        let Piece::Text(text) = piece else { continue };
        for word in cx.file.macro_words(text) {
            let mut expanded = pattern.clone();
            expanded[index] = Piece::Text(word.to_vec());
            names.extend(pastes::spell(&expanded));
        }
    }
    names
}

fn is_library_prefix(word: &[u8]) -> bool {
    let prefixes = ["cuda", "cublas", "curand", "cufft", "cusparse", "cusolver", "cudnn", "nvrtc", "nvml"];
    word == b"cu"
        || prefixes
            .iter()
            .any(|prefix| word.strip_prefix(prefix.as_bytes()).is_some_and(|rest| !rest.starts_with(b"_")))
}

fn translate_use(cx: &mut Context<'_>, name: usize, patterns: &[Pattern]) {
    let tokens = cx.tokens;
    let Some(runs) = cx.syntax.macro_arguments(name) else { return };
    let within = cx.source.macro_of(name);
    // In `CALL(Free(p))`, only the callee is pasted.
    let pasted = |run: &std::ops::Range<usize>| {
        if run.len() > 1 && tokens.is_called(run.start) { run.start..run.start + 1 } else { run.clone() }
    };
    let argument = |run: &std::ops::Range<usize>| {
        let built = pastes::argument(tokens, cx.syntax, run.clone(), within.as_ref());
        let built = built.and_then(|pattern| cx.semantics.without_calls(&pattern));
        built.or_else(|| pastes::pattern(tokens, pasted(run), within.as_ref()))
    };
    let arguments: Vec<_> = runs.iter().map(argument).collect();
    for pattern in patterns {
        if let Some(whole) = pastes::substitute(pattern, &arguments) {
            for built in pastes::spell(&whole).into_iter().chain(expansions(cx, &whole)) {
                alias(cx, name, &built);
            }
        }
        // An argument that is pasted must keep its spelling, or `LOAD(cuInit)` would define `hipInit_ptr`.
        for piece in pattern {
            let Piece::Parameter(index) = piece else { continue };
            let Some(&[site]) =
                runs.get(*index).filter(|run| run.len() == 1).map(|run| cx.source.sites_within(run.clone()))
            else {
                continue;
            };
            if is_vendor_name(tokens.word(site.token))
                && cx.semantics.name(site).is_some()
                && cx.claimed.insert(site.token)
            {
                alias(cx, site.token, tokens.word(site.token));
            }
        }
    }
}

pub fn alias(cx: &mut Context<'_>, at: usize, name: &[u8]) {
    let entry = cx.mappings.find(name).and_then(|known| cx.mappings.entry(known, ""));
    let Some(entry) = entry
        .filter(|entry| !entry.needs_include || cx.file.traits_around().libraries.contains(entry.library))
    else {
        return;
    };
    if cx
        .file
        .declarations(name)
        .iter()
        .any(|declared| declared.entity == Entity::Macro && declared.reach.is_certain)
    {
        return;
    }
    let name = String::from_utf8_lossy(name).into_owned();
    match entry.action {
        Some(Action::Rename { target, header })
            if cx.file.traits_around().sees_toolkit() || is_vendor_name(name.as_bytes()) =>
        {
            cx.libraries.insert(entry.library);
            cx.needed_headers.extend(header.and_then(crate::engine::compat::find));
            names::advise(cx, at, &name, &entry);
            calls::supply_overloads(cx, name.as_bytes());
            // A name that stands by itself is here only because some macro pastes a suffix to it.
            let is_built = cx.tokens.word(at) != name.as_bytes() && !entry.is_users;
            let query = is_built.then(|| warp_size::pasted_query(cx, name.as_bytes())).flatten();
            let target = query.unwrap_or(target);
            if target != name {
                cx.aliases.insert(name, target);
            }
        }
        Some(Action::Unsupported(advice)) if cx.file.declarations(name.as_bytes()).is_empty() => {
            super::missing_names::alias(cx, at, &name, &entry, advice)
        }
        _ => {}
    }
}
