//! The parts of the C library that nvcc declares in every file.

use crate::engine::lex::Kind;
use crate::engine::rules::Context;

/// The includes that declare a group of functions outside `std`, and its commonest names, less any suffix `f`.
const GROUPS: [(&[&str], &str); 6] = [
    (
        &["math.h"],
        "abs acos asin atan atan2 cbrt ceil copysign cos cosh erf exp exp2 fabs floor fma fmax fmin fmod hypot \
         isfinite isinf isnan isnormal ldexp log log10 log2 pow rint round signbit sin sinh sqrt tan tanh trunc",
    ),
    (
        &["string.h", "cstring"],
        "memchr memcmp memcpy memmove memset strcasecmp strcat strchr strcmp strcpy strcspn strdup strerror \
         strlen strncasecmp strncat strncmp strncpy strpbrk strrchr strspn strstr strtok",
    ),
    (&["stdio.h", "cstdio"], "fclose fflush fopen fprintf fread fwrite perror printf puts snprintf sprintf"),
    (&["ctype.h", "cctype"], "isalnum isalpha isdigit isspace tolower toupper"),
    (&["time.h", "ctime"], "clock clock_gettime time"),
    (&["assert.h", "cassert"], "assert"),
];

/// Whether the file calls one of them, and doesn't include its header.
pub fn is_left_to_nvcc(cx: &Context<'_>) -> bool {
    let tokens = cx.tokens;
    let is_included =
        |headers: &[&str]| cx.source.includes.iter().any(|found| headers.contains(&&*found.path));
    let missing: rustc_hash::FxHashSet<_> = (GROUPS.iter().filter(|(headers, _)| !is_included(headers)))
        .flat_map(|(_, names)| names.split_whitespace().map(str::as_bytes))
        .collect();
    (0..tokens.len()).filter(|&at| tokens.kind(at) == Kind::Word && tokens.is_called(at)).any(|at| {
        let word = tokens.word(at);
        (missing.contains(word) || word.strip_suffix(b"f").is_some_and(|stem| missing.contains(stem)))
            && !tokens.is_member_access(at)
            && tokens.kind_before(at) != Kind::Scope
    })
}
