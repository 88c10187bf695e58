//! Kernel launches: tidied for clang, or turned into `hipLaunchKernelGGL`.
//!
//! ```cpp
//! scale<< <{n, 2}, 256>> >(v);       // before
//! scale<<<dim3{n, 2}, 256>>>(v);     // after
//! ```

use std::ops::Range;

use crate::engine::diagnostic::Code;
use crate::engine::lex::Kind;
use crate::engine::options::LaunchStyle;
use crate::engine::rules::Context;
use crate::engine::semantic::Space;
use crate::engine::source::Mark;
use crate::engine::syntax::{Expr, Launch, StmtKind};
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    protect_bounds(cx);
    separate_operator_arguments(cx);
    for opening in cx.source.marked(Mark::Launch) {
        let Some(launch) = cx.syntax.launch(opening) else { continue };
        if cx.reach(opening).is_amd_only {
            continue;
        }
        if cx.space(opening) == Some(Space::Device) {
            let advice = "launch it from the host, or call its body as a `__device__` function";
            cx.report_once(
                Code::DynamicParallelism,
                opening,
                "<<<",
                "HIP can't launch a kernel from device code".into(),
                advice,
            );
        }
        let braces = braced_sizes(cx, &launch);
        if cx.options.launch == LaunchStyle::Macro {
            if write_macro(cx, &launch).is_some() {
                continue;
            }
            let advice = "`hipLaunchKernelGGL` needs a whole statement; the chevrons compile as they are";
            cx.report(Code::PortingNote, opening, "<<<", "this launch keeps its chevrons".into(), advice);
        }
        join_chevrons(cx, launch.opening, "<<<");
        join_chevrons(cx, launch.closing, ">>>");
        for open in braces {
            cx.replace(cx.tokens.range(open), "dim3{", ChangeKind::Launch, None);
        }
    }
}

/// The `{` of a grid or block given as `{x, y}`, which clang takes only after a type.
fn braced_sizes(cx: &Context<'_>, launch: &Launch) -> Vec<usize> {
    let tokens = cx.tokens;
    let starts_part = |at: usize| at == launch.opening + 3 || tokens.kind_before(at) == Kind::Punct(b',');
    let parts = tokens.outermost(launch.configuration());
    parts.filter(|&at| tokens.kind(at) == Kind::Open(b'{') && starts_part(at)).take(2).collect()
}

/// HIP's `__launch_bounds__` is a macro, which would split `Shape<a, b>::threads`.
fn protect_bounds(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    for at in cx.source.marked(Mark::LaunchBounds) {
        for bound in cx.syntax.arguments(at).unwrap_or_default() {
            if tokens.outermost(bound.clone()).any(|token| tokens.is_punct(token, b',')) {
                let bytes = tokens.span(bound);
                cx.replace(bytes.start..bytes.start, "(", ChangeKind::Declaration, None);
                cx.also_replace(bytes.end..bytes.end, ")");
            }
        }
    }
}

/// clang reads a launch's chevrons in `operator<<<T>`, and nvcc doesn't.
fn separate_operator_arguments(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    if !cx.file.traits_around().uses_cuda {
        return;
    }
    for keyword in cx.source.marked(Mark::Operator) {
        if (1..=3).all(|step| tokens.is_punct(keyword + step, b'<')) && tokens.touches_next(keyword + 2) {
            cx.replace(tokens.range(keyword + 3), " <", ChangeKind::Declaration, None);
        }
    }
}

/// nvcc accepts `<< <`, which some editors write, and clang doesn't.
fn join_chevrons(cx: &mut Context<'_>, first: usize, joined: &str) {
    let bytes = cx.tokens.span(first..first + 3);
    if bytes.len() > 3 {
        cx.replace(
            bytes,
            [joined.as_bytes(), &gaps(cx, first..first + 3)].concat(),
            ChangeKind::Launch,
            None,
        );
    }
}

/// What lies between some tokens, if it is more than spaces.
fn gaps(cx: &Context<'_>, tokens: Range<usize>) -> Vec<u8> {
    let gap = |at: usize| &cx.source.text()[cx.tokens.range(at).end..cx.tokens.range(at + 1).start];
    (tokens.start..tokens.end - 1)
        .map(gap)
        .filter(|gap| gap.iter().any(|&byte| byte != b' '))
        .flatten()
        .copied()
        .collect()
}

fn write_macro(cx: &mut Context<'_>, launch: &Launch) -> Option<()> {
    let tokens = cx.tokens;
    let (whole, kernel, configuration) = cx.syntax.quietly(|| cx.syntax.launch_parts(launch))?;
    let (kernel, open) = (kernel.tokens(), launch.closing + 3);
    let configuration: Vec<_> = configuration.into_iter().map(Expr::tokens).collect();
    let arguments = tokens.inside(open).filter(|_| (2..=4).contains(&configuration.len()))?;
    let is_variadic = launch
        .configuration()
        .any(|at| tokens.word(at) == b"__VA_ARGS__" || tokens.kind(at) == Kind::Directive);
    let is_statement = matches!(whole.statement()?.kind(), StmtKind::Expression(only) if only == whole);
    if is_variadic || !is_statement {
        return None;
    }
    let has_comma =
        |range: &Range<usize>| tokens.outermost(range.clone()).any(|at| tokens.is_punct(at, b','));

    let start = tokens.range(kernel.start).start;
    cx.replace(start..start, "hipLaunchKernelGGL(", ChangeKind::Launch, None);
    if has_comma(&kernel) {
        cx.surround(kernel, "HIP_KERNEL_NAME(", ")");
    }
    cx.also_replace(
        tokens.span(launch.opening..launch.opening + 3),
        [b", ", &gaps(cx, launch.opening..launch.opening + 3)[..]].concat(),
    );
    for (index, part) in configuration.iter().enumerate() {
        let is_dim3 = tokens.word(part.start) == b"dim3"
            && tokens.skip(part.start + 1) == part.end
            && tokens.is_called(part.start);
        if index < 2 && !is_dim3 {
            cx.surround(part.clone(), "dim3(", ")");
        } else if has_comma(part) {
            cx.surround(part.clone(), "(", ")");
        }
    }
    let mut rest = ", 0".repeat(4 - configuration.len()).into_bytes();
    if !arguments.is_empty() {
        // A macro's variable arguments may be empty.
        rest.extend(if tokens.word(arguments.start) == b"__VA_ARGS__" && arguments.len() == 1 {
            &b", ##"[..]
        } else {
            b", "
        });
    }
    let gaps = gaps(cx, launch.closing..open + 1);
    let text = if rest.ends_with(b"##") { [gaps, rest] } else { [rest, gaps] }.concat();
    cx.also_replace(tokens.span(launch.closing..open + 1), text);
    Some(())
}
