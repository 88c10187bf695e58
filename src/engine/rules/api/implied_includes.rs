//! Includes the header of a Thrust or CUB name where the code leaves that to another of the library's headers.
//!
//! NVIDIA's headers bring much of the library with them, and ROCm's bring less.

use std::collections::BTreeMap;

use crate::engine::lex::{Kind, back};
use crate::engine::preprocess::directive_name;
use crate::engine::rules::Context;
use crate::engine::semantic::Owner;
use crate::engine::source::Mark;
use crate::engine::syntax::is_name;
use crate::engine::translation::ChangeKind;

/// The names that aren't in a header of the same name, by header.
const ELSEWHERE: [(&str, &str); 16] = [
    ("cub/thread/thread_operators.cuh", "ArgMax ArgMin Equality Inequality Max Min Sum"),
    (
        "cub/util_type.cuh",
        "DoubleBuffer Int2Type KeyValuePair Log2 NullType NumericTraits PowerOfTwo Traits Uninitialized",
    ),
    ("thrust/binary_search.h", "equal_range lower_bound upper_bound"),
    ("thrust/copy.h", "copy_if copy_n"),
    ("thrust/count.h", "count_if"),
    ("thrust/execution_policy.h", "device host seq"),
    ("thrust/extrema.h", "max max_element min min_element minmax_element"),
    ("thrust/fill.h", "fill_n"),
    ("thrust/find.h", "find_if find_if_not"),
    ("thrust/for_each.h", "for_each_n"),
    ("thrust/logical.h", "all_of any_of none_of"),
    ("thrust/reduce.h", "reduce_by_key"),
    ("thrust/remove.h", "remove_copy remove_copy_if remove_if"),
    ("thrust/scan.h", "exclusive_scan exclusive_scan_by_key inclusive_scan inclusive_scan_by_key"),
    ("thrust/sort.h", "is_sorted sort_by_key stable_sort stable_sort_by_key"),
    ("thrust/unique.h", "unique_by_key unique_copy"),
];
const CUB_UMBRELLAS: [&str; 2] = ["cub/cub.cuh", "hipcub/hipcub.hpp"];

/// Translates the names of libcu++ where only CUB or Thrust includes it.
pub fn apply(cx: &mut Context<'_>) {
    let (source, tokens) = (cx.source, cx.tokens);
    let is_global = |&at: &usize| {
        tokens.word(at) == b"cuda"
            && (tokens.kind_before(at) != Kind::Scope || !is_name(tokens.word(back(at, 2))))
    };
    for at in source.marked(Mark::TemplateLibrary).filter(is_global) {
        let member = cx.spelling(at + 2);
        let Some(entry) =
            cx.mappings.lookup(&format!("cuda::{member}")).filter(|entry| entry.target().is_some())
        else {
            continue;
        };
        let is_own = |name: &[u8]| {
            cx.file
                .declarations(name)
                .iter()
                .any(|found| matches!(&found.owner, Owner::Namespace(owner) if **owner == *b"cuda"))
        };
        // Other libraries have a `cuda::device` too, and a namespace `cuda` inside their own.
        let may_be_others = member == "device"
            || (member != "std" && cx.options.torch.is_some() && tokens.kind_before(at) != Kind::Scope);
        if cx.file.traits_around().libraries.contains(entry.library)
            || may_be_others
            || is_own(member.as_bytes())
            || !cx.is_cuda_code(at)
            || !uses_toolkits_copy(cx)
        {
            continue;
        }
        let name = if member == "std" { cx.spelling(at + 4) } else { member };
        let is_atomic =
            ["atomic", "memory_order", "thread_scope"].iter().any(|start| name.starts_with(start));
        cx.need_header(if is_atomic { "hipify/libcudacxx/atomic.h" } else { "hipify/libcudacxx/std.h" });
        cx.claimed.insert(at);
        cx.rename(at, "hipify_cuda", ChangeKind::Name, Some(entry.library));
    }
}

/// The lines to add near the top of the file.
pub fn lines(cx: &Context<'_>) -> String {
    let tokens = cx.tokens;
    // For each name, whether all of its uses are under some condition.
    let mut names = BTreeMap::new();
    for at in cx.source.marked(Mark::TemplateLibrary).filter(|&at| tokens.word(at) != b"cuda") {
        let reach = cx.reach(at);
        if reach.is_live && !reach.is_amd_only {
            let name = (tokens.word(at) == b"cub", String::from_utf8_lossy(tokens.word(at + 2)));
            *names.entry(name).or_insert(true) &= reach.is_conditional || tokens.in_directive(at);
        }
    }
    if names.is_empty() || !uses_toolkits_copy(cx) || configures_libraries(cx) {
        return String::new();
    }
    let has_all_of_cub = CUB_UMBRELLAS.iter().any(|path| cx.file.reaches_header(path));
    let mut missing = BTreeMap::new();
    for ((is_cub, name), is_conditional) in
        names.into_iter().filter(|((is_cub, _), _)| !(*is_cub && has_all_of_cub))
    {
        let twin = |path: String| Some((cx.mappings.header(&path)?.target()?, path));
        let Some((twin, path)) = headers(is_cub, &name).into_iter().find_map(twin) else { continue };
        if !cx.file.reaches_header(&path) && !cx.file.reaches_header(twin) {
            *missing.entry(twin).or_insert(true) &= is_conditional;
        }
    }
    let lines: String = missing.keys().map(|twin| format!("#include <{twin}>\n")).collect();
    // gcc may read a header too, and can't read these.
    if missing.is_empty()
        || (cx.source.is_cuda_unit() && missing.values().any(|is_conditional| !is_conditional))
    {
        lines
    } else {
        format!("#ifdef __HIP__\n{lines}#endif\n")
    }
}

/// The headers that may declare a name.
fn headers(is_cub: bool, name: &str) -> Vec<String> {
    let listed = ELSEWHERE.iter().find(|(header, names)| {
        header.starts_with("cub/") == is_cub && names.split(' ').any(|listed| listed == name)
    });
    if let Some((header, _)) = listed {
        return vec![(*header).to_owned()];
    }
    if !is_cub {
        let name = name.strip_prefix("make_").unwrap_or(name);
        return vec![format!("thrust/{name}.h"), format!("thrust/iterator/{name}.h")];
    }
    let mut file = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !file.is_empty() {
            file.push('_');
        }
        file.push(letter.to_ascii_lowercase());
    }
    ["block", "warp", "device"].map(|folder| format!("cub/{folder}/{file}.cuh")).into()
}

/// False where the tree holds the libraries themselves, or has namespaces of its own with their names.
fn uses_toolkits_copy(cx: &Context<'_>) -> bool {
    let libraries = cx.file.traits_around().libraries;
    let is_used = |header| cx.mappings.header(header).is_some_and(|entry| libraries.contains(entry.library));
    let is_part = cx.source.path().split('/').any(|folder| matches!(folder, "thrust" | "cub"));
    !is_part && (is_used("thrust/copy.h") || is_used("cub/cub.cuh"))
}

/// Whether the file defines a macro that the libraries' headers must not come before.
fn configures_libraries(cx: &Context<'_>) -> bool {
    cx.source.directives.iter().any(|directive| {
        let name = cx.tokens.word(directive.start + 2);
        directive_name(cx.tokens, directive) == b"define"
            && [&b"THRUST_DEVICE_SYSTEM"[..], b"THRUST_HOST_SYSTEM", b"CUB_STDERR", b"HIPCUB_STDERR"]
                .contains(&name)
    })
}
