//! Marks for both sides the functions that are `__device__` in the device pass and the host's in the host pass.
//!
//! ```text
//! #ifdef __CUDA_ARCH__                      #ifdef HIPIFY_CUDA_ARCH
//! #define ANYWHERE __host__ __device__      #define ANYWHERE __host__ __device__
//! #else                                     #else
//! #define ANYWHERE                          #define ANYWHERE HIPIFY_HOST_DEVICE
//! #endif                                    #endif
//! ```
//!
//! Each of nvcc's passes skips the other side's calls. clang checks them too, and refuses those of such a function.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{HEADER, reach_of};
use crate::engine::lex::Kind;
use crate::engine::preprocess::Branch;
use crate::engine::rules::Context;
use crate::engine::semantic::{Pass, PassMacro, PassQualifiers, Space, signature};
use crate::engine::translation::ChangeKind;

const MARKER: &str = "HIPIFY_HOST_DEVICE";

pub fn apply(cx: &mut Context<'_>) {
    let has_pass_macros = || !cx.file.pass_macros(PassMacro::Qualifier).is_empty();
    let conditions = &cx.source.conditions;
    if conditions.outline.is_translated || (conditions.chains.is_empty() && !has_pass_macros()) {
        return;
    }
    let (before, after) = (
        [declared_for_each_side(cx), defined_outside_class(cx), behind_qualifiers(cx)].concat(),
        [macros(cx), uses_of_macros(cx)].concat(),
    );
    let is_on = |&at: &usize| !cx.source.controls.is_off(cx.tokens.range(at).start);
    let [before, after] = [before, after].map(|places| places.into_iter().filter(is_on).collect::<Vec<_>>());
    if !before.is_empty() || !after.is_empty() {
        cx.need_header(HEADER);
    }
    before.into_iter().for_each(|at| cx.insert_before(at, format!("{MARKER} "), ChangeKind::Declaration));
    after.into_iter().for_each(|at| cx.insert_after(at, format!(" {MARKER}"), ChangeKind::Declaration));
}

/// The token before the body of each definition of a macro that only functions take.
fn macros(cx: &Context<'_>) -> Vec<usize> {
    let tokens = cx.tokens;
    (PassQualifiers::new(cx.source).marked_at_definitions.into_iter())
        .filter(|found| cx.is_cuda_code(found.name))
        .filter(|found| Space::spelled_in(tokens.words(found.body.clone())) != Space::HostAndDevice)
        .map(|found| found.body.start - 1)
        .collect()
}

/// Where any other such macro qualifies a function. Of a variable, the host has a copy of its own.
fn uses_of_macros(cx: &Context<'_>) -> Vec<usize> {
    let names = cx.file.pass_macros(PassMacro::Qualifier);
    let uses = names.into_iter().flat_map(|name| cx.source.occurrences(name, 0..cx.tokens.len()));
    let is_use = |&at: &usize| {
        !cx.tokens.in_directive(at) || cx.source.macro_of(at).is_some_and(|found| found.body.contains(&at))
    };
    let uses = uses
        .filter(is_use)
        .filter(|&at| cx.is_cuda_code(at) && (declares_function(cx, at) || is_beside_host(cx, at)));
    uses.map(|at| if cx.tokens.is_called(at) { cx.tokens.skip(at + 1) - 1 } else { at }).collect()
}

/// Whether a token lies in a macro for qualifiers that only a function takes, as in `#define BOTH HOST DEVICE`.
fn is_beside_host(cx: &Context<'_>, token: usize) -> bool {
    let (tokens, wanted) = (cx.tokens, [&b"__host__"[..], b"__forceinline__", b"__inline__", b"inline"]);
    cx.source.macro_of(token).is_some_and(|found| {
        let mut others = found.body.clone().filter(|&at| at != token).map(|at| tokens.word(at));
        found.body.clone().all(|at| tokens.kind(at) == Kind::Word)
            && others.any(|word| wanted.iter().any(|wanted| cx.semantics.means(word, wanted)))
    })
}

fn declares_function(cx: &Context<'_>, token: usize) -> bool {
    let is_lambdas =
        cx.tokens.kind_before(token) == Kind::Close(b']') && cx.tokens.kind(token + 1) != Kind::Word;
    let parameters = || cx.syntax.declaration_at(token + 1)?.declarators().first()?.parameters();
    is_lambdas || cx.syntax.head_at(token + 1).is_some() || cx.syntax.quietly(parameters).is_some()
}

/// The first token after qualifiers that stand alone in a branch for the device pass.
fn behind_qualifiers(cx: &Context<'_>) -> Vec<usize> {
    let tokens = cx.tokens;
    let is_words = |branch: &Branch| branch.body.clone().all(|at| tokens.kind(at) == Kind::Word);
    let chains = cx.source.conditions.chains.iter().filter(|chain| chain.branches.iter().all(is_words));
    let places = chains.filter_map(|chain| {
        let is_marked = |branch: &&Branch| {
            tokens.words(branch.body.clone()).any(|word| cx.semantics.means(word, b"__device__"))
        };
        let marked = || chain.branches.iter().filter(is_marked).map(|branch| reach_of(cx, branch));
        let is_one_sided = marked().any(|reach| Pass::only(reach) == Some(Pass::Device))
            && !marked().any(|reach| reach.is_in_host_pass);
        Some(chain.endif.as_ref()?.end + 1).filter(|_| is_one_sided)
    });
    places.filter(|&next| !tokens.in_directive(next) && declares_function(cx, next - 1)).collect()
}

/// The names of the functions that each pass declares for its own side.
fn declared_for_each_side(cx: &Context<'_>) -> Vec<usize> {
    let tokens = cx.tokens;
    let functions_of = |pass| {
        let stretches = cx.source.conditions.stretches(tokens.len());
        let code = stretches.filter(|stretch| Pass::only(cx.reach(stretch.start)) == Some(pass)).flatten();
        let functions =
            code.filter_map(|at| Some((at, cx.syntax.quietly(|| space_of_function_named(cx, at))?)));
        functions.filter(|&(_, space)| (space == Space::Unmarked) == (pass == Pass::Host)).collect::<Vec<_>>()
    };
    let on_device = functions_of(Pass::Device);
    let on_host = if on_device.is_empty() { Vec::new() } else { functions_of(Pass::Host) };
    // The second token tells operators apart. After any other name it is `(`.
    let name = |at: usize| {
        (tokens.word(at), tokens.spelling(at + 1).first().filter(|_| tokens.word(at + 1).is_empty()))
    };
    let [device_names, host_names] =
        [&on_device, &on_host].map(|side| side.iter().map(|&(at, _)| name(at)).collect::<FxHashSet<_>>());
    let is_in_both = |at: usize| device_names.contains(&name(at)) && host_names.contains(&name(at));
    let unmarked = on_device
        .into_iter()
        .chain(on_host)
        .filter(|&(at, space)| space != Space::HostAndDevice && is_in_both(at));
    unmarked.map(|(at, _)| at).chain(declared_alike(cx)).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The same where the build's own macros take part in the tests, so that a branch may be either pass's.
/// nvcc takes no two functions that differ only in their side, so it reads only one of them in each pass.
fn declared_alike(cx: &Context<'_>) -> Vec<usize> {
    let tokens = cx.tokens;
    let tests_pass =
        |branch: &Branch| tokens.words(branch.directive.clone()).any(|word| word == b"__CUDA_ARCH__");
    let chains = cx.source.conditions.chains.iter().filter(|chain| chain.branches.iter().any(tests_pass));
    let branches = chains.flat_map(|chain| &chain.branches);
    let mut named: FxHashMap<_, BTreeSet<usize>> = FxHashMap::default();
    for at in
        branches.flat_map(|branch| tokens.outermost(branch.body.clone())).filter(|&at| tokens.is_called(at))
    {
        named.entry((tokens.enclosing(at), tokens.word(at))).or_default().insert(at);
    }
    let mut alike: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for at in named.into_values().filter(|all| all.len() > 1).flatten().filter(|&at| cx.is_cuda_code(at)) {
        cx.syntax.quietly(|| {
            let space = space_of_function_named(cx, at)?;
            let key = (tokens.enclosing(at), signature(tokens, cx.syntax.declarator_at(at)?));
            alike.entry(key).or_default().push((at, space));
            Some(())
        });
    }
    let has = |all: &[(usize, Space)], wanted| all.iter().any(|&(_, space)| space == wanted);
    let pairs = alike.into_values().filter(|all| has(all, Space::Device) && has(all, Space::Unmarked));
    pairs.flatten().filter(|&(_, space)| space != Space::HostAndDevice).map(|(at, _)| at).collect()
}

/// Where the qualified names start in the definitions of such methods, which must say what their class now says.
fn defined_outside_class(cx: &Context<'_>) -> Vec<usize> {
    if !cx.file.has_methods() {
        return Vec::new();
    }
    let methods = cx.syntax.free_functions().filter(|&function| cx.semantics.may_be_device_method(function));
    let methods = methods.filter_map(|function| cx.syntax.quietly(|| function.declarator()));
    methods
        .filter(|&method| cx.semantics.is_declared_for_each_side(method))
        .map(|method| method.qualified_name().start)
        .collect()
}

/// Where the function runs that a token declares without a `::`, unless it is a kernel.
fn space_of_function_named(cx: &Context<'_>, name: usize) -> Option<Space> {
    let tokens = cx.tokens;
    let may_be_name =
        (tokens.kind(name) == Kind::Word && tokens.is_called(name)) || tokens.word(name) == b"operator";
    if !may_be_name || tokens.in_directive(name) || cx.syntax.function_at(name).is_some() {
        return None;
    }
    let is_function = || cx.syntax.declarator_at(name).is_some_and(|found| found.parameters().is_some());
    let is_declared =
        tokens.kind_before(name) != Kind::Scope && (tokens.word(name) == b"operator" || is_function());
    let words = || {
        tokens
            .outermost(cx.syntax.statement_start(name)..name)
            .filter(|&at| !tokens.in_directive(at))
            .map(|at| tokens.word(at))
    };
    (is_declared && !words().any(|word| cx.semantics.means(word, b"__global__")))
        .then(|| cx.semantics.space_of(words()))
}
