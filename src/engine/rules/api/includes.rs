//! Points includes at ROCm's headers, and at the project's own where those are renamed.
//!
//! ```cpp
//! #include <cublas_v2.h>         // before
//! #include <hipblas/hipblas.h>   // after
//! ```

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::engine::diagnostic::Code;
use crate::engine::mapping::{Action, Entry};
use crate::engine::options::CompatStyle;
use crate::engine::preprocess::{Include, Macro, directive_name};
use crate::engine::rules::Context;
use crate::engine::semantic::FileView;
use crate::engine::translation::ChangeKind;
use crate::engine::{compat, tree_path};

/// How many of a file's first directives are searched for a macro that configures a header.
const MAX_DIRECTIVES: usize = 256;
const PORT_BY_HAND: &str = "port this part by hand, under `#ifdef __HIP_PLATFORM_AMD__`";

pub fn apply(cx: &mut Context<'_>) {
    for (position, include) in cx.source.includes.iter().enumerate() {
        let ours = include
            .path
            .split_once(compat::FOLDER)
            .and_then(|(_, rest)| compat::find(rest.trim_start_matches('/')));
        if let Some(header) = ours.filter(|_| cx.options.compat == CompatStyle::Inline && !include.is_probe) {
            cx.need_header(header);
            cx.replace(cx.tokens.range(include.token), "<stddef.h>".to_owned(), ChangeKind::Include, None);
        } else if let Some(header) = ours {
            cx.included_headers.entry(header).or_insert(include.token);
        } else if cx.source.controls.is_off(cx.tokens.range(include.token).start) {
            continue;
        } else if let Some(own) = cx.file.included(position)
            && !cx.mappings.header(&include.path).is_some_and(|entry| entry.is_users)
        {
            follow_rename(cx, include, own);
            note_own_header(cx, include, own);
        } else {
            let path = cx.mappings.header_name(&include.path).into_owned();
            match cx.mappings.header(&path) {
                Some(entry) => translate(cx, &Include { path, ..*include }, &entry),
                None => report_likely_header(cx, include),
            }
        }
    }
    translate_computed(cx);
}

fn report_likely_header(cx: &mut Context<'_>, include: &Include) {
    let is_asked = !include.is_probe && cx.is_cuda_code(include.token);
    if let Some(name) = is_asked.then(|| cx.mappings.likely_header(&include.path)).flatten() {
        let message = format!("`{}` is not in the tree, and may be CUDA's `{name}`", include.path);
        let advice = "include CUDA's header by its name alone, or give the folder of your own with -I";
        cx.report(Code::UnsupportedHeader, include.token, &include.path, message, advice);
    }
}

/// Translates the header in `#define BLAS <cublas_v2.h>`, where the file has `#include BLAS`.
fn translate_computed(cx: &mut Context<'_>) {
    let (tokens, directives) = (cx.tokens, &cx.source.directives);
    let includes = directives.iter().filter(|directive| directive_name(tokens, directive) == b"include");
    let names: FxHashSet<_> =
        includes.flat_map(|directive| tokens.words(directive.start + 2..directive.end)).collect();
    let macros =
        directives.iter().filter(|_| !names.is_empty()).filter_map(|line| Macro::parse(tokens, line));
    for found in macros.filter(|found| names.contains(tokens.word(found.name)) && !found.body.is_empty()) {
        let bytes = tokens.span(found.body.clone());
        let ([b'<', path @ .., b'>'] | [b'"', path @ .., b'"']) = &tokens.text[bytes.clone()] else {
            continue;
        };
        let written = String::from_utf8_lossy(path);
        let path = cx.mappings.header_name(&written);
        let Some(entry) = cx.mappings.header(&path).filter(|_| !cx.source.controls.is_off(bytes.start))
        else {
            continue;
        };
        let Some(target) = entry.header_target(&path).or(entry.target().map(Into::into)) else {
            let message = format!("ROCm has no equivalent of `{path}`");
            cx.report(Code::UnsupportedHeader, found.name, &path, message, PORT_BY_HAND);
            continue;
        };
        let text = match compat::find(&target) {
            Some(header) => {
                cx.need_header(header);
                compat::extended_header(header).unwrap_or("stddef.h")
            }
            None => &target,
        };
        cx.libraries.insert(entry.library);
        if text != written {
            cx.replace(bytes, format!("<{text}>"), ChangeKind::Include, Some(entry.library));
        }
    }
}

/// The path by which the output includes a compatibility header.
pub fn compat_path(cx: &Context<'_>, header: &str) -> String {
    tree_path::relative(cx.file.output_path(), &format!("{}/{header}", cx.file.compat_folder()))
}

fn translate(cx: &mut Context<'_>, include: &Include, entry: &Entry<'_>) {
    let at = include.token;
    cx.libraries.insert(entry.library);
    let Some(Action::Rename { target, .. }) = entry.action else {
        if let Some(Action::Unsupported(advice)) = entry.action.filter(|_| !include.is_probe) {
            let advice = if advice.is_empty() { PORT_BY_HAND } else { advice };
            // Headers that share their advice are one library.
            cx.report_first(
                Code::UnsupportedHeader,
                at,
                advice,
                &include.path,
                format!("ROCm has no equivalent of `{}`", include.path),
                advice,
            );
        }
        return;
    };
    if !include.is_probe {
        crate::engine::rules::api::names::advise(cx, at, &include.path, entry);
    }
    let target = &*entry.header_target(&include.path).unwrap_or(target.into());
    let text = match compat::find(target) {
        Some(header) => include_compat(cx, include, header),
        None if include.is_quoted => format!("\"{target}\""),
        None => format!("<{target}>"),
    };
    // PyTorch's builds name the platform themselves.
    if !tree_path::has_extension(cx.source.path(), &["cu", "cuh", "hip"])
        && cx.options.torch.is_none()
        && !cx.reach(at).is_amd_only
        && target != include.path
    {
        cx.need_header("hipify/host.h");
    }
    if text.as_bytes() != cx.tokens.spelling(at) {
        cx.replace(cx.tokens.range(at), text, ChangeKind::Include, Some(entry.library));
    }
}

fn include_compat(cx: &mut Context<'_>, include: &Include, header: &'static str) -> String {
    // The include reads as in a port by hand, and our additions go near the top with the rest.
    let is_free_to_move = cx.options.compat == CompatStyle::Inline || !is_configured(cx, include);
    if let Some(twin) = compat::extended_header(header).filter(|_| is_free_to_move) {
        if !include.is_probe {
            cx.need_header(header);
        }
        return format!("<{twin}>");
    }
    if cx.options.compat == CompatStyle::Inline {
        // The text goes near the top of the file, and a header that any compiler has takes its place here.
        cx.need_header(header);
        return "<stddef.h>".into();
    }
    let is_nested =
        cx.source.directive_of(include.token).is_some_and(|line| cx.tokens.enclosing(line.start).is_some());
    if is_nested {
        cx.need_header(header);
    }
    let place = if cx.reach(include.token).is_conditional { usize::MAX } else { include.token };
    cx.included_headers.entry(header).and_modify(|first| *first = place.min(*first)).or_insert(place);
    format!("\"{}\"", compat_path(cx, header))
}

/// Whether an include depends on a condition, or may on a macro that the file defines before it.
fn is_configured(cx: &Context<'_>, include: &Include) -> bool {
    let configures = |directive: &Range<usize>| {
        let name = cx.tokens.word(directive.start + 2);
        directive_name(cx.tokens, directive) == b"define"
            && (name.starts_with(b"__") || name.starts_with(b"HIP"))
    };
    let before = cx.source.directives.iter().take_while(|directive| directive.end < include.token);
    let guard_lines = usize::from(cx.source.conditions.has_include_guard) * 2;
    cx.reach(include.token).is_conditional || before.skip(guard_lines).take(MAX_DIRECTIVES).any(configures)
}

/// A header that takes a library's place from another folder may be a mock or a stale copy, so the user hears of it.
fn note_own_header(cx: &mut Context<'_>, include: &Include, own: FileView<'_>) {
    let is_beside = tree_path::folder(own.path()) == tree_path::folder(cx.file.path());
    if !is_beside && cx.mappings.header(&include.path).is_some_and(|entry| entry.target().is_some()) {
        let message = format!("`{}` is taken for the project's own header, not for CUDA's", include.path);
        let advice = "if it is a mock or a copy, leave its folder out with --exclude, and give no -I for it";
        cx.report_once(Code::PortingNote, include.token, &include.path, message, advice);
    }
}

fn follow_rename(cx: &mut Context<'_>, include: &Include, own: FileView<'_>) {
    if own.output_path() == own.path()
        && tree_path::folder(cx.file.output_path()) == tree_path::folder(cx.file.path())
    {
        return;
    }
    let is_beside = tree_path::join(tree_path::folder(cx.file.path()), &include.path)
        .is_some_and(|path| path == own.path());
    let search_folder =
        own.path().strip_suffix(include.path.as_str()).filter(|_| !(is_beside && include.is_quoted));
    let path = match search_folder.and_then(|folder| own.output_path().strip_prefix(folder)) {
        Some(path) => path.to_owned(),
        None => tree_path::relative(cx.file.output_path(), own.output_path()),
    };
    if path != include.path {
        let text = if include.is_quoted || path.starts_with("..") {
            format!("\"{path}\"")
        } else {
            format!("<{path}>")
        };
        cx.replace(cx.tokens.range(include.token), text, ChangeKind::Include, None);
    }
}
