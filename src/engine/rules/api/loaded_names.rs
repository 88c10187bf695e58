//! CUDA's libraries and functions, where code loads them by name at run time.

use std::cell::OnceCell;

use crate::engine::diagnostic::Code;
use crate::engine::lex::{Kind, Tokens};
use crate::engine::mapping::is_vendor_name;
use crate::engine::preprocess::Macro;
use crate::engine::rules::Context;

/// Libraries of the toolkit and the driver that ROCm has no twin of.
const WITHOUT_TWIN: [&str; 8] =
    ["cufile", "cupti", "cutensor", "nvcuvid", "nvJitLink", "nvjpeg", "nvidia-ptxjitcompiler", "nvvm"];
/// More macros that look functions up are not followed.
const MAX_MACROS: usize = 16;

/// Reports the uses of macros such as `#define LOAD(f) dlsym(library, #f)`.
pub fn apply(cx: &mut Context<'_>) {
    let tokens = cx.tokens;
    let asks_for_parameter = |found: &Macro| {
        found.parameters.is_some()
            && found.body.clone().any(|at| tokens.spelling(at) == b"#")
            && tokens.words(found.body.clone()).any(is_lookup)
    };
    let definitions = cx.source.directives.iter().filter_map(|directive| Macro::parse(tokens, directive));
    let macros: Vec<_> = definitions
        .filter(asks_for_parameter)
        .map(|found| tokens.word(found.name))
        .take(MAX_MACROS)
        .collect();
    for site in cx.source.sites.iter().filter(|_| !macros.is_empty()) {
        let at = site.token;
        if tokens.enclosing(at).is_some_and(|open| macros.contains(&tokens.word_before(open)))
            && !cx.reach(at).is_amd_only
        {
            check_function(cx, at, tokens.word(at));
        }
    }
}

/// `looks_up_names` remembers whether the file calls `dlsym` or the like.
pub fn check_string(cx: &mut Context<'_>, at: usize, looks_up_names: &OnceCell<bool>) {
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
    let callee = callee(tokens, at).to_ascii_lowercase();
    let names =
        |parts: &[&str]| parts.iter().any(|part| memchr::memmem::find(&callee, part.as_bytes()).is_some());
    // In a table or a variable, or given to the project's own loader. A label for an error is neither.
    let may_reach_lookup = callee.is_empty() || names(&["load", "resolve", "lookup", "find", "get", "bind"]);
    let file_looks_up = || tokens.words(0..tokens.len()).any(is_lookup);
    if names(&["sym", "procaddress", "entrypoint"])
        || (may_reach_lookup
            && tokens.word_before(at) != b"return"
            && *looks_up_names.get_or_init(file_looks_up))
    {
        check_function(cx, at, text);
    }
}

fn is_lookup(word: &[u8]) -> bool {
    matches!(word, b"dlsym" | b"dlvsym") || word.ends_with(b"GetProcAddress")
}

/// The function to which a token is passed; empty where it is no argument.
fn callee<'a>(tokens: Tokens<'a>, argument: usize) -> &'a [u8] {
    let Some(open) = tokens.enclosing(argument).filter(|&open| tokens.kind(open) == Kind::Open(b'(')) else {
        return b"";
    };
    let follows_template_arguments = tokens.kind_before(open) == Kind::Punct(b'>');
    let less =
        (open.saturating_sub(16)..open).rfind(|&at| follows_template_arguments && tokens.is_punct(at, b'<'));
    tokens.word_before(less.unwrap_or(open))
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
