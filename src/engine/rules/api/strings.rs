//! Strings that name CUDA: libraries and functions to load, and kernels to compile at run time.
//!
//! Strings are data, so they are only reported, unless `--strings` asks for them to be translated.
//!
//! ```cpp
//! const char* code = "__global__ void k(cudaStream_t s) {}";   // warning
//! ```

use std::ops::Range;

use memchr::memmem;

use super::loaded_names;
use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, is_word_byte};
use crate::engine::mapping::{Action, Entry, is_vendor_name};
use crate::engine::rules::Context;
use crate::engine::source::Mark;
use crate::engine::translation::ChangeKind;

pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let mut done = 0;
    for first in cx.source.marked(Mark::String) {
        if first < done {
            continue;
        }
        done = (first..).find(|&at| tokens.kind(at) != Kind::String).unwrap_or(first);
        let is_kernel = (first..done).any(|at| holds_device_code(tokens.spelling(at)));
        let reach = cx.reach(first);
        if reach.is_amd_only || is_for_compiler(cx, first) {
            continue;
        }
        if is_kernel || cx.options.strings {
            let left_over = (first..done).map(|at| translate(cx, at, is_kernel)).fold(None, Option::or);
            if let Some(name) = left_over.filter(|_| is_kernel) {
                report_kernel(cx, first, name);
            }
        }
        if !is_kernel {
            loaded_names::check_string(cx, first);
        }
    }
}

fn holds_device_code(literal: &[u8]) -> bool {
    literal.len() > 16
        && memchr::memchr(b'_', literal).is_some()
        && ["__global__ ", "__device__ ", "__global__\n", "__global__\r", "__global__\\n", "__global__\t"]
            .iter()
            .any(|word| memmem::find(literal, word.as_bytes()).is_some())
}

/// Whether a literal belongs to a directive other than `#define`, as the name in `#line` does.
fn is_for_compiler(cx: &Context<'_>, at: usize) -> bool {
    cx.tokens.in_directive(at) && cx.source.macro_of(at).is_none()
}

/// Renames what `--strings` allows in one literal, and returns the first name that still needs translating.
fn translate(cx: &mut Context<'_>, at: usize, is_kernel: bool) -> Option<Range<usize>> {
    let text = cx.source.text();
    let mut left_over = None;
    for (range, is_header) in names_in(text, cx.tokens.range(at)) {
        let name = &text[range.clone()];
        let entry = if is_header {
            std::str::from_utf8(name).ok().and_then(|path| cx.mappings.header(path))
        } else if is_vendor_name(name) || (is_kernel && (name.starts_with(b"__") || name == b"warpSize")) {
            cx.mappings.find(name).and_then(|known| cx.mappings.entry(known, ""))
        } else {
            None
        };
        let Some(entry) = entry.filter(|entry| entry.action.is_some()) else { continue };
        match direct_twin(&entry, is_kernel) {
            Some(twin) if twin.as_bytes() == name => {}
            Some(twin) if cx.options.strings => {
                cx.replace(range, twin, ChangeKind::String, Some(entry.library))
            }
            _ => left_over = left_over.or(Some(range)),
        }
    }
    left_over
}

/// The name in ROCm itself. A kernel in a string can't reach the compatibility headers.
fn direct_twin<'a>(entry: &Entry<'a>, is_kernel: bool) -> Option<&'a str> {
    match entry.action? {
        Action::Rename { target, header: None } => {
            Some(target).filter(|target| !target.starts_with("hipify/"))
        }
        Action::Rename { .. } => entry.rocm_name.filter(|_| !is_kernel),
        Action::Unsupported(_) | Action::Guard(_) => None,
    }
}

/// The words of a literal, and the paths of its includes.
fn names_in(text: &[u8], literal: Range<usize>) -> impl Iterator<Item = (Range<usize>, bool)> {
    let is_raw =
        text[literal.clone()].split(|&byte| byte == b'"').next().is_some_and(|prefix| prefix.ends_with(b"R"));
    let Range { start: mut at, end } = literal;
    let mut follows_include = false;
    std::iter::from_fn(move || {
        while at < end && !is_word_byte(text[at]) {
            let is_escape = text[at] == b'\\' && !is_raw;
            at += 1 + usize::from(is_escape);
        }
        let (start, is_header) = (at, follows_include);
        let continues = |byte: u8| is_word_byte(byte) || (is_header && b"./".contains(&byte));
        at += text.get(start..end)?.iter().take_while(|&&byte| continues(byte)).count();
        follows_include = &text[start..at] == b"include" && text[..start].trim_ascii_end().ends_with(b"#");
        (start < at).then_some((start..at, is_header))
    })
}

fn report_kernel(cx: &mut Context<'_>, literal: usize, name: Range<usize>) {
    if cx.reach(literal).is_live {
        let word = String::from_utf8_lossy(&cx.source.text()[name.clone()]);
        let message = format!("the kernel in this string uses `{word}`, which is not translated");
        let advice = "keep the kernel in a file and translate it with `--stdout`, or try `--strings`";
        cx.report_bytes(Code::KernelInString, name, "kernel", message, advice);
    }
}
