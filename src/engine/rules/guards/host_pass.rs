//! Helpers that are device code in the device pass and host code in the host pass.
//!
//! Each of nvcc's passes skips the other side's functions. clang checks them too, and refuses their calls of such a helper.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{HEADER, reach_of};
use crate::engine::lex::Kind;
use crate::engine::preprocess::{Branch, Macro};
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::source::Mark;
use crate::engine::syntax::is_keyword;
use crate::engine::translation::ChangeKind;

/// A macro or a function that one branch defines.
struct Helper<'a> {
    name: &'a [u8],
    space: Space,
    /// Where the marker goes, and its text.
    offset: usize,
    marker: &'static str,
}

pub fn apply(cx: &mut Context<'_>) {
    if cx.source.conditions.outline.is_translated {
        return;
    }
    mark_behind_qualifiers(cx);
    let branches = || cx.source.conditions.chains.iter().flat_map(|chain| &chain.branches);
    let in_one_pass = |on_device: bool| {
        let is_wanted = |branch: &&Branch| {
            let (inside, around) = (reach_of(cx, branch), cx.reach(branch.directive.start));
            (inside.is_in_device_pass, inside.is_in_host_pass) == (on_device, !on_device)
                && around.is_in_device_pass
                && around.is_in_host_pass
                && !inside.is_amd_only
                && cx.space(branch.directive.start).is_none()
        };
        branches().filter(is_wanted).flat_map(|branch| helpers(cx, branch)).collect::<Vec<_>>()
    };
    let (mut on_device, mut on_host) = (in_one_pass(true), in_one_pass(false));
    on_device.retain(|helper| helper.space != Space::Unmarked);
    on_host.retain(|helper| helper.space == Space::Unmarked);
    let [device_names, host_names] =
        [&on_device, &on_host].map(|side| side.iter().map(|helper| helper.name).collect::<FxHashSet<_>>());
    for Helper { name, space, offset, marker } in on_device.into_iter().chain(on_host) {
        if space != Space::HostAndDevice && device_names.contains(name) && host_names.contains(name) {
            cx.need_header(HEADER);
            cx.replace(offset..offset, marker, ChangeKind::Declaration, None);
        }
    }
}

/// Deals with a function whose qualifiers stand alone in a branch for the device pass.
fn mark_behind_qualifiers(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for chain in &cx.source.conditions.chains {
        let is_words = |branch: &Branch| branch.body.clone().all(|at| tokens.kind(at) == Kind::Word);
        let is_marked =
            |branch: &&Branch| tokens.words(branch.body.clone()).any(|word| word == b"__device__");
        let Some(endif) = chain.endif.as_ref().filter(|_| chain.branches.iter().all(is_words)) else {
            continue;
        };
        let marked = || chain.branches.iter().filter(is_marked).map(|branch| reach_of(cx, branch));
        let next = endif.end + 1;
        let ends = |&at: &usize| matches!(tokens.kind(at), Kind::Open(_) | Kind::Punct(b'=' | b';'));
        let is_function = (next..next + 64).find(ends).is_some_and(|end| {
            tokens.kind(end) == Kind::Open(b'(') || tokens.words(next..end).any(|word| word == b"operator")
        });
        if is_function
            && !tokens.in_directive(next)
            && marked().any(|reach| reach.is_in_device_pass && !reach.is_amd_only)
            && !marked().any(|reach| reach.is_in_host_pass)
        {
            let offset = tokens.range(next).start;
            cx.need_header(HEADER);
            cx.replace(offset..offset, "HIPIFY_HOST_DEVICE ", ChangeKind::Declaration, None);
        }
    }
}

fn helpers<'a>(cx: &Context<'a>, branch: &Branch) -> Vec<Helper<'a>> {
    let tokens = cx.tokens;
    let macros = macros_within(cx, branch.body.clone())
        .filter(|found| !has_qualifier(cx, found) || qualifies_functions(cx, found))
        .map(|found| Helper {
            name: tokens.word(found.name),
            space: Space::spelled_in(tokens.words(found.body.clone())),
            offset: tokens.range(found.body.start - 1).end,
            marker: " HIPIFY_HOST_DEVICE",
        });
    let functions = functions(cx, branch.body.clone()).map(|(name, space)| Helper {
        name: tokens.word(name),
        space,
        offset: tokens.range(name).start,
        marker: "HIPIFY_HOST_DEVICE ",
    });
    macros.chain(functions).collect()
}

fn macros_within<'a>(cx: &Context<'a>, range: Range<usize>) -> impl Iterator<Item = Macro> + use<'a> {
    let (tokens, all) = (cx.tokens, &cx.source.directives);
    let directives = all[all.partition_point(|line| line.start < range.start)..].iter();
    directives
        .take_while(move |line| line.start < range.end)
        .filter_map(move |line| Macro::parse(tokens, line))
}

fn has_qualifier(cx: &Context<'_>, found: &Macro) -> bool {
    cx.source.marked_within(Mark::DeviceQualifier, found.body.clone()).next().is_some()
}

/// `__device__` alone may also mark a variable, of which the host then has a copy of its own.
fn qualifies_functions(cx: &Context<'_>, found: &Macro) -> bool {
    let tokens = cx.tokens;
    let has = |wanted: &[&[u8]]| tokens.words(found.body.clone()).any(|word| wanted.contains(&word));
    let name = tokens.word(found.name);
    let is_named_for_data = ["CONST", "DATA", "MEM", "TABLE", "VAR"]
        .iter()
        .any(|part| memchr::memmem::find(name, part.as_bytes()).is_some());
    let marks_variable = |at: usize| {
        let ends = |&end: &usize| matches!(tokens.kind(end), Kind::Open(_) | Kind::Punct(b'=' | b';'));
        tokens.word(at) == name
            && !tokens.in_directive(at)
            && (at..at + 32).find(ends).is_some_and(|end| {
                tokens.kind(end) != Kind::Open(b'(') && !tokens.words(at..end).any(|word| word == b"operator")
            })
    };
    let may_mark_data = || {
        has(&[b"const", b"__constant__", b"__shared__", b"__managed__"])
            || is_named_for_data
            || (found.body.end..tokens.len()).take(1 << 14).any(marks_variable)
    };
    let is_whole_definition = found.body.clone().any(|at| tokens.kind(at) == Kind::Open(b'{'));
    has(&[b"__device__"]) && !is_whole_definition && (has(&[b"__host__"]) || !may_mark_data())
}

/// The unqualified names of the functions, other than kernels, that some tokens declare, and where each runs.
fn functions(cx: &Context<'_>, body: Range<usize>) -> impl Iterator<Item = (usize, Space)> {
    let tokens = cx.tokens;
    let is_declarator = move |&at: &usize| {
        let word = tokens.word(at);
        let is_name =
            tokens.is_called(at) && !word.is_empty() && !is_keyword(word) && !word.starts_with(b"__");
        let is_constructor = || {
            let class = cx.syntax.scopes(at).next().and_then(|scope| scope.name);
            class.is_some_and(|name| tokens.word(name) == word) && tokens.kind_before(at) != Kind::Punct(b'~')
        };
        !tokens.in_directive(at)
            && (is_name || word == b"operator")
            && (matches!(tokens.kind_before(at), Kind::Word | Kind::Punct(b'*' | b'&' | b'>'))
                || is_constructor())
    };
    let with_header = |at: usize| (at, cx.syntax.statement_start(at)..at);
    (tokens.outermost(body).filter(is_declarator).map(with_header))
        .filter(move |(_, header)| tokens.words(header.clone()).all(|word| word != b"__global__"))
        .map(move |(at, header)| {
            (at, cx.resolver.space_of(tokens.outermost(header).map(|at| tokens.word(at))))
        })
}
