//! Keeps the host compiler's warnings off device code, which nvcc never shows to that compiler.
//!
//! clang reads device functions in its host pass too, so no flag can do it. Each function gets a pair of
//! pragmas instead, on its own lines: `__device__ int f(int spare) {}` becomes `OFF __device__ int f(int spare) {} ON`.

use std::collections::BTreeSet;

use crate::engine::edit::{self, Edit};
use crate::engine::lex::{Kind, Lexed, Tokens, lex};
use crate::engine::preprocess::{Macro, directive_name};
use crate::toolchain::gcc::{Argument, Call};

const OFF: &str = "HIPIFY_WARNINGS_OFF";
const ON: &str = "HIPIFY_WARNINGS_ON";
/// The most tokens and bracketed groups between a qualifier and its function's body.
const LONGEST_HEAD: usize = 256;

/// The definitions of the two macros. There are none unless the call turns some warning on.
pub fn macros(call: &Call) -> Vec<Argument> {
    let groups = call.arguments.iter().filter_map(|argument| match argument {
        Argument::Other(flag) => flag.strip_prefix("-Werror=").or(flag.strip_prefix("-W")),
        _ => None,
    });
    let is_name = |group: &&str| group.chars().all(|c| c.is_ascii_alphanumeric() || "+-".contains(c));
    let is_warning = |group: &&str| !["", "error"].contains(group) && !group.starts_with("no-");
    let groups: BTreeSet<_> = groups.filter(is_name).filter(is_warning).collect();
    if groups.is_empty() || !call.is_hip() {
        return Vec::new();
    }
    let pragma = |order: &str| format!("_Pragma(\"clang diagnostic {}\")", order.replace('"', "\\\""));
    let ignored: String = groups.iter().map(|group| pragma(&format!("ignored \"-W{group}\""))).collect();
    // nvcc itself warns of a missing return.
    let off = [pragma("push"), ignored, pragma("warning \"-Wreturn-type\"")].concat();
    vec![Argument::Define(format!("{OFF}={off}")), Argument::Define(format!("{ON}={}", pragma("pop")))]
}

/// Puts the macros around each device function in these files of one unit.
pub fn mark(texts: Vec<&mut Vec<u8>>) {
    let lexed: Vec<_> = texts.iter().map(|text| lex(text)).collect();
    let mut qualifiers = BTreeSet::from([b"__device__".to_vec(), b"__global__".to_vec()]);
    // The second round finds a macro that names another.
    for (text, lexed) in [texts.iter().zip(&lexed), texts.iter().zip(&lexed)].into_iter().flatten() {
        let tokens = Tokens { text, list: &lexed.tokens };
        for found in lexed.directives.iter().filter_map(|directive| Macro::parse(tokens, directive)) {
            let has_body = found.body.clone().any(|at| tokens.kind(at) == Kind::Open(b'{'));
            if !has_body && tokens.words(found.body).any(|word| qualifiers.contains(word)) {
                qualifiers.insert(tokens.word(found.name).to_vec());
            }
        }
    }
    for (text, lexed) in texts.into_iter().zip(&lexed) {
        let edits = edits(Tokens { text, list: &lexed.tokens }, lexed, &qualifiers);
        *text = edit::apply(text, 0..text.len(), &edits);
    }
}

fn edits(tokens: Tokens<'_>, lexed: &Lexed, qualifiers: &BTreeSet<Vec<u8>>) -> Vec<Edit> {
    let (mut edits, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        // A macro may make a string of its arguments. A lambda's qualifier follows its captures.
        let is_argument = || {
            tokens.enclosing(at).is_some_and(|open| tokens.kind(open) == Kind::Open(b'('))
                && tokens.kind_before(at) != Kind::Close(b']')
        };
        let is_start =
            qualifiers.contains(tokens.word(at)) && tokens.word_before(at) != b"define" && !is_argument();
        if let Some(end) = is_start
            .then(|| body_end(tokens, at))
            .flatten()
            .filter(|&end| is_one_branch(tokens, lexed, at, end))
        {
            let (before, after) = (tokens.range(at).start, tokens.range(end).end);
            edits.push(Edit { range: before..before, text: format!("{OFF} ").into_bytes().into() });
            edits.push(Edit { range: after..after, text: format!(" {ON} ").into_bytes().into() });
            at = end;
        }
        at += 1;
    }
    edits
}

/// The closing brace of the function that has this qualifier.
fn body_end(tokens: Tokens<'_>, qualifier: usize) -> Option<usize> {
    let mut at = qualifier;
    for _ in 0..LONGEST_HEAD {
        match tokens.kind(at) {
            Kind::Open(b'{') => {
                let close = tokens.partner(at)?;
                // Those braces were a member's initializer.
                let goes_on = tokens.kind(close + 1) == Kind::Open(b'{')
                    || (tokens.is_punct(close + 1, b',')
                        && tokens.kind_before(at) == Kind::Word
                        && tokens.word_before(at) != b"mutable");
                if !goes_on {
                    return Some(close);
                }
            }
            Kind::Punct(b';') | Kind::Close(_) | Kind::Directive | Kind::EndOfDirective | Kind::Edge => {
                return None;
            }
            _ => {}
        }
        at = tokens.skip(at);
    }
    None
}

/// Whether the compiler sees both tokens or neither.
fn is_one_branch(tokens: Tokens<'_>, lexed: &Lexed, first: usize, last: usize) -> bool {
    let later = &lexed.directives[lexed.directives.partition_point(|directive| directive.start <= first)..];
    let mut depth = 0;
    for directive in later.iter().take_while(|directive| directive.start < last) {
        match directive_name(tokens, directive) {
            [b'i', b'f', ..] => depth += 1,
            b"endif" | [b'e', b'l', ..] if depth == 0 => return false,
            b"endif" => depth -= 1,
            _ => {}
        }
    }
    depth == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_device_functions_are_marked() {
        let marked = |text: &str| {
            let mut text = Vec::from(text);
            mark(vec![&mut text]);
            String::from_utf8_lossy(&text).replace(&format!("{OFF} "), "<").replace(&format!(" {ON} "), ">")
        };
        for expected in [
            "static <__device__ int f(int a) { if (a) {} }> int g() {} __device__ int h();",
            "#define DEV inline __device__\nstruct S { <DEV S() : a{1}, b{2} {}> };",
            "void f() { each([=] <__device__(int i) {}>, 1); TEXT(__global__ void k() {}); }",
            "#define KERNEL(name) <__global__ void name() {}>\nKERNEL(a) int b() {}",
            "#if A\n__device__ int f(int) {\n#else\n__device__ int f() {\n#endif\n}",
        ] {
            assert_eq!(marked(&expected.replace(['<', '>'], "")), expected);
        }
    }
}
