//! Adds what a file needs near its top: the runtime header, compatibility headers and aliases.
//!
//! ```cpp
//! __global__ void k() {}         // before
//!
//! #include <hip/hip_runtime.h>   // after
//! #line 1
//! __global__ void k() {}
//! ```

use std::fmt::Write;

use super::Context;
use super::api::{c_library, implied_includes, includes};
use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, bom_length};
use crate::engine::options::CompatStyle;
use crate::engine::preprocess::{Include, Macro, directive_name};
use crate::engine::source::{CARRIED, Mark, is_vector_type, line_end};
use crate::engine::translation::ChangeKind;
use crate::engine::{compat, tree_path};

const RUNTIME: &str = "hip/hip_runtime.h";
const HOST: &str = "hipify/host.h";
const IMPLICIT: &str = "hipify/implicit.h";
pub const TOOLKIT: &str = "hipify/toolkit.h";
const PER_THREAD: &[u8] = b"CUDA_API_PER_THREAD_DEFAULT_STREAM";
/// Each brings those after it, and comes before any other header.
const FIRST: [&str; 3] = [TOOLKIT, IMPLICIT, HOST];

pub fn apply(cx: &mut Context<'_>) {
    let hoisted = cx.file.hoisted_headers();
    cx.needed_headers.extend(hoisted);
    choose_first_header(cx);
    let preamble_end = preamble_end(cx);
    let headers = missing_headers(cx, preamble_end);
    if headers.iter().any(|header| header.contains("/host_api/")) {
        report_late_switch(cx, preamble_end);
    }
    let implied = implied_includes::lines(cx);
    // The aliases must not reach the runtime's header, and the implied includes need it.
    let adds_runtime = needs_runtime(cx)
        && (!cx.aliases.is_empty()
            || !implied.is_empty()
            || !includes_early(cx, preamble_end, |path| is_runtime(cx, path)));
    if headers.is_empty() && cx.aliases.is_empty() && implied.is_empty() && !adds_runtime {
        return;
    }
    let mut lines = String::new();
    if cx.options.compat == CompatStyle::Inline && !headers.is_empty() {
        let text = compat::amalgamate(headers.iter().copied(), cx.options);
        let _ = write!(lines, "/* hipify: off {CARRIED} {}) */\n{text}/* hipify: on */\n", headers.join(" "));
        cx.needed_headers.clear();
    } else {
        lines.extend(
            headers.iter().map(|header| format!("#include \"{}\"\n", includes::compat_path(cx, header))),
        );
    }
    if adds_runtime {
        lines += &format!("#include <{RUNTIME}>\n");
    }
    lines += &implied;
    lines.extend(cx.aliases.iter().map(|(name, target)| format!("#define {name} {target}\n")));

    insert_lines(cx, insertion_offset(cx, preamble_end), &lines);
}

/// Our headers read the runtime's above the macro that should configure it. nvcc does the same to its own files.
fn report_late_switch(cx: &mut Context<'_>, preamble_end: usize) {
    let defined = cx.source.directives.iter().filter_map(|directive| Macro::parse(cx.tokens, directive));
    let late = defined
        .map(|found| found.name)
        .find(|&name| name > preamble_end && cx.tokens.word(name) == PER_THREAD);
    if let Some(name) = late.filter(|_| !cx.source.is_cuda_unit()) {
        let message = "this macro comes too late to choose the default stream".into();
        let advice = "define it in the file's first line, or on the command line";
        cx.report(Code::BehavesDifferently, name, &cx.spelling(name), message, advice);
    }
}

/// Inserts whole lines, and then a `#line` that gives the lines after them their numbers back.
pub fn insert_lines(cx: &mut Context<'_>, offset: usize, lines: &str) {
    let (line, column) = cx.lines().position(offset);
    let line_break = if column > 1 { "\n" } else { "" };
    let lines = format!("{line_break}{lines}#line {line}\n").replace('\n', line_end(cx.source.text()));
    cx.insert_first(offset, lines, ChangeKind::Prologue);
}

/// Leaves one of [`FIRST`] among the needed headers, where the file needs any header or nvcc compiles it.
fn choose_first_header(cx: &mut Context<'_>) {
    let is_unit = needs_runtime(cx)
        || (cx.source.is_cuda_unit()
            && !cx.source.controls.is_all_off(cx.source.text())
            && c_library::is_left_to_nvcc(cx));
    let is_carried = cx.options.compat == CompatStyle::Inline;
    let has_others = !cx.needed_headers.is_empty() || !cx.included_headers.is_empty();
    if is_unit || (has_others && !is_carried) {
        cx.needed_headers.insert(IMPLICIT);
    }
    // A file that carries the headers' text gets no more of it than it needs.
    if is_carried && !may_use_vectors(cx) && !(is_unit && c_library::is_left_to_nvcc(cx)) {
        cx.needed_headers.retain(|header| ![TOOLKIT, IMPLICIT].contains(header));
        if is_unit && cx.file.own_traits().has_device_code {
            cx.need_header("hipify/lenient.h");
        }
    }
    let first = FIRST.into_iter().find(|header| cx.needed_headers.contains(header));
    cx.needed_headers.retain(|&header| Some(header) == first || !FIRST.contains(&header));
}

/// Whether the file names a vector type, or includes a header of the project's that may.
fn may_use_vectors(cx: &Context<'_>) -> bool {
    let is_own = |include: &Include| include.is_quoted && cx.mappings.header(&include.path).is_none();
    let is_vector = |word: &[u8]| is_vector_type(word.strip_prefix(b"make_").unwrap_or(word));
    cx.source.includes.iter().any(is_own)
        || cx.source.marked(Mark::BuiltIn).any(|at| is_vector(cx.tokens.word(at)))
        || cx.source.sites.iter().any(|site| cx.tokens.word(site.token).ends_with(b"Complex"))
}

/// The first token after the include guard, `#pragma once` and the macros that configure headers.
pub fn preamble_end(cx: &Context<'_>) -> usize {
    let tokens = cx.tokens;
    let guard = cx.source.conditions.chains.first().filter(|_| cx.source.conditions.has_include_guard);
    let mut end = 0;
    for directive in &cx.source.directives {
        // Any other macro, such as `N` or `min`, would break the headers; nvcc reads its own first too.
        let configures = Macro::parse(tokens, directive).is_some_and(|found| {
            let name = tokens.word(found.name);
            let is_switch =
                found.body.is_empty() && name.len() > 4 && !name.iter().any(u8::is_ascii_lowercase);
            found.parameters.is_none()
                && (is_switch || name == PER_THREAD || (name.starts_with(b"_") && name.ends_with(b"_SOURCE")))
        });
        let is_guard = guard.is_some_and(|guard| {
            [guard.branches[0].directive.start, guard.branches[0].body.start].contains(&directive.start)
        });
        let is_once =
            directive_name(tokens, directive) == b"pragma" && tokens.word(directive.start + 2) == b"once";
        if directive.start != end || !(configures || is_guard || is_once) {
            break;
        }
        end = directive.end + 1;
    }
    end
}

/// The start of the line of the first token after the preamble, above the comments that lead into it.
fn insertion_offset(cx: &Context<'_>, preamble_end: usize) -> usize {
    let (tokens, text, lines) = (cx.tokens, cx.source.text(), cx.lines());
    let floor = match preamble_end {
        0 => bom_length(text),
        end => lines.range(lines.number(tokens.range(end - 1).start), text).end,
    };
    let first = tokens.range(preamble_end).start;
    let line_start = lines.range(lines.number(first), text).start.max(floor).min(first);
    let is_blank = |bytes: &[u8]| bytes.iter().all(u8::is_ascii_whitespace);
    if !is_blank(&text[line_start..first]) || text[floor..line_start].trim_ascii_end().ends_with(b"\\") {
        return floor;
    }
    // A comment may speak of the line below it, so only a blank line or a directive is a safe place.
    let above = lines.range(lines.number(first).saturating_sub(1), text);
    let controls_next = text[above.clone()].windows(6).any(|word| word == b"hipify");
    let is_safe = !controls_next
        && (preamble_end == 0 || tokens.kind(preamble_end) == Kind::Directive || is_blank(&text[above]));
    if is_safe { line_start } else { floor }
}

/// Whether an include that passes the test comes before any code, under no condition.
fn includes_early(cx: &Context<'_>, preamble_end: usize, is_wanted: impl Fn(&str) -> bool) -> bool {
    let mut next = preamble_end;
    let mut includes = cx.source.includes.iter().enumerate().peekable();
    for directive in cx.source.directives.iter().skip_while(|directive| directive.start < preamble_end) {
        let is_carried = cx.source.controls.is_off(cx.tokens.range(directive.start).start);
        if directive.start != next && !is_carried {
            return false;
        }
        next = directive.end + 1;
        while let Some((position, include)) = includes.next_if(|(_, include)| include.token < directive.end) {
            match cx.file.included(position) {
                Some(own) if own.traits_below().uses_cuda => return false,
                None if is_wanted(&include.path) && !cx.reach(include.token).is_conditional => return true,
                // Most of hipCUB's headers are empty until the runtime's has named the platform.
                None if include.path.starts_with("cub/") => return false,
                _ => {}
            }
        }
        // A test or a macro that comes first could depend on the header, or break it.
        if !matches!(directive_name(cx.tokens, directive), b"include" | b"line" | b"pragma") {
            return false;
        }
    }
    false
}

fn is_runtime(cx: &Context<'_>, path: &str) -> bool {
    cx.mappings.header(path).and_then(|entry| entry.target()).unwrap_or(path) == RUNTIME
}

/// Whether nvcc would have included the runtime header for this file.
pub fn needs_runtime(cx: &Context<'_>) -> bool {
    let (own, below) = (cx.file.own_traits(), cx.file.traits_below());
    if cx.source.controls.is_all_off(cx.source.text()) {
        return false;
    }
    if cx.source.is_cuda_unit() {
        return below.uses_cuda;
    }
    // A file that none includes may be compiled with `-x cu`, or included from outside the tree.
    let is_cuda_header = tree_path::has_extension(cx.source.path(), &["cuh"]) && own.uses_cuda;
    let includes_runtime = || cx.source.includes.iter().any(|include| is_runtime(cx, &include.path));
    let is_device_code =
        own.has_device_code || (below.has_device_code && !below.has_toolkit && !below.has_compat);
    !cx.file.is_included()
        && !below.defines_qualifiers
        && (is_cuda_header || is_device_code)
        && !includes_runtime()
}

/// The needed compatibility headers that the file doesn't include early enough by itself.
fn missing_headers(cx: &Context<'_>, preamble_end: usize) -> Vec<&'static str> {
    let is_present = |header: &&'static str| {
        let spelled = format!("{}/{header}", compat::FOLDER);
        // Only this rule writes such an include, or a person who knows where it must go.
        let is_ours = cx
            .source
            .includes
            .iter()
            .any(|include| include.path.ends_with(&spelled) && !cx.reach(include.token).is_conditional);
        let is_translated =
            cx.included_headers.get(header).is_some_and(|&token| precedes_code(cx, preamble_end, token));
        (cx.options.compat == CompatStyle::Relative && (is_ours || is_translated))
            || cx.source.controls.carried_headers.contains(header)
    };
    let has_first = FIRST[..2].iter().any(is_present);
    let is_missing = |header: &&'static str| !(is_present(header) || has_first && FIRST.contains(header));
    let mut headers: Vec<_> = cx.needed_headers.iter().copied().filter(is_missing).collect();
    headers.sort_by_key(|header| !FIRST.contains(header));
    headers
}

/// Whether only directives come before a token.
fn precedes_code(cx: &Context<'_>, preamble_end: usize, token: usize) -> bool {
    token < cx.tokens.len() && (preamble_end..token).all(|at| cx.tokens.in_directive(at))
}
