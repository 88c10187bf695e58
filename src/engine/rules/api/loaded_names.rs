//! CUDA's libraries and functions, where code loads them by name at run time.
//!
//! ```cpp
//! void* start = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuInit");   // two warnings
//! ```

use crate::engine::diagnostic::Code;
use crate::engine::mapping::is_vendor_name;
use crate::engine::rules::Context;
use crate::engine::semantic::Habit;
use crate::engine::source::Mark;
use crate::engine::syntax::{ExprKind, StmtKind};

/// Libraries of the toolkit and the driver that ROCm has no equivalent of.
const WITHOUT_TWIN: [&str; 8] =
    ["cufile", "cupti", "cutensor", "nvcuvid", "nvJitLink", "nvjpeg", "nvidia-ptxjitcompiler", "nvvm"];

/// Reports the names that are given to macros such as `#define LOAD(f) dlsym(library, #f)`.
pub fn apply(cx: &mut Context<'_>) {
    if !cx.file.traits_around().looks_up_names {
        return;
    }
    for at in cx.source.sites.iter().map(|site| site.token) {
        let callee = cx.tokens.enclosing(at).map_or(&b""[..], |open| cx.tokens.word_before(open));
        if cx.file.has_habit(callee, Habit::LooksUpSpelling) && cx.is_cuda_code(at) {
            check_function(cx, at, cx.tokens.word(at));
        }
    }
}

pub fn check_string(cx: &mut Context<'_>, at: usize) {
    let tokens = cx.tokens;
    let literal = tokens.spelling(at);
    let Some(text) = literal.split(|&byte| byte == b'"').nth(1).filter(|text| text.len() < 256) else {
        return;
    };
    if let Some(stem) = library_stem(text) {
        let mut links = cx.mappings.libraries().iter().flat_map(|library| &library.links);
        let advice = match links.find(|(cuda, _)| cuda == stem) {
            Some((_, twin)) => format!("under `#ifdef __HIP_PLATFORM_AMD__`, open `lib{twin}.so`"),
            None if WITHOUT_TWIN.contains(&stem) => "put it under `#ifndef __HIP_PLATFORM_AMD__`".into(),
            None => return,
        };
        return report(cx, at, text, &advice);
    }
    if cx.options.strings || !is_vendor_name(text) || cx.mappings.find(text).is_none() {
        return;
    }
    if cx.is_cuda_code(at) && reaches_lookup(cx, at) {
        check_function(cx, at, text);
    }
}

/// Whether a string that spells a function's name is used to find that function. A label for an error is not.
fn reaches_lookup(cx: &Context<'_>, string: usize) -> bool {
    let looks_up = cx.source.marked(Mark::Lookup).next().is_some();
    // Code that can't be read is judged as a table would be.
    let Some(literal) = cx.syntax.quietly(|| cx.syntax.expression_at(string)) else { return looks_up };
    let Some((call, name)) = literal.as_argument().and_then(|(call, _)| Some((call, call.callee_name()?)))
    else {
        let is_returned = matches!(literal.statement().map(|around| around.kind()), Some(StmtKind::Return));
        return looks_up && !is_returned;
    };
    let (callee, result) = (cx.tokens.word(name), call.with_parentheses());
    let is_cast = result.parent().is_some_and(|user| matches!(user.kind(), ExprKind::Cast { .. }));
    let is_kept =
        result.initializes().is_some() || result.parent().is_some_and(|user| user.written().is_some());
    Mark::of_word(callee) == Some(Mark::Lookup)
        || cx.file.has_habit(callee, Habit::LooksUpNames)
        || is_cast
        || (looks_up && is_kept && call.arguments().iter().all(|other| other.callee_name().is_none()))
}

/// The name under which the linker knows `libcuda.so.1`, `libcuda.dylib` or `cudart64_12.dll`.
fn library_stem(path: &[u8]) -> Option<&str> {
    memchr::memchr(b'.', path)?;
    let path = std::str::from_utf8(path).ok().filter(|path| !path.contains(' ') && !path.ends_with("\\n"))?;
    let (stem, ending) = path.rsplit(['/', '\\']).next()?.split_once('.')?;
    if ending == "dll" {
        return Some(match stem.split("64_").next()? {
            "nvcuda" => "cuda",
            "nvml" => "nvidia-ml",
            stem => stem,
        });
    }
    stem.strip_prefix("lib").filter(|_| matches!(ending.split('.').next(), Some("so" | "dylib")))
}

fn check_function(cx: &mut Context<'_>, at: usize, name: &[u8]) {
    let entry = cx.mappings.find(name).and_then(|known| cx.mappings.entry(known, ""));
    let Some(entry) = entry.filter(|entry| is_vendor_name(name) && entry.action.is_some()) else { return };
    let advice = match entry.rocm_name {
        Some(twin) if twin.as_bytes() == name => return,
        Some(twin) if !twin.starts_with("hipify") => {
            format!("ask for `{twin}` under `#ifdef __HIP_PLATFORM_AMD__`, or pass `--strings`")
        }
        _ => "no ROCm library exports it in this form; call it directly under `#ifdef __HIP_PLATFORM_AMD__`"
            .into(),
    };
    report(cx, at, name, &advice);
}

fn report(cx: &mut Context<'_>, at: usize, name: &[u8], advice: &str) {
    let name = String::from_utf8_lossy(name);
    cx.report(
        Code::LoadedByName,
        at,
        &name,
        format!("`{name}` is loaded by name, and ROCm doesn't have it"),
        advice,
    );
}
