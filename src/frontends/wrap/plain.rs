//! A quick way to see that a host compile has nothing of CUDA's. Most compiles of a build are such.
//!
//! It searches the text without parsing it. A doubt, even one from a comment, leaves the answer to the engine.

use std::fs;
use std::path::PathBuf;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::reach::Location;
use crate::engine::mapping::{Mappings, is_vendor_name};
use crate::engine::tree_path;
use crate::error::Result;
use crate::load::{Directive, Inputs, Resolver, Translator};
use crate::toolchain::gcc::{Argument, Call};

/// Each name that is CUDA's without any of its headers has one of these in it.
const PARTS: [&str; 5] = ["cu", "CU", "nv", "NV", "__"];
/// More files than this mean that links lead round in a circle.
const MOST_FILES: usize = 20_000;

/// The translator must have only the built-in tables.
pub fn has_no_cuda(call: &Call, translator: &Translator) -> Result<bool> {
    let mappings = translator.engine()?.mappings();
    let mut waiting: Vec<(String, PathBuf)> = Vec::new();
    for argument in &call.arguments {
        match argument {
            Argument::Source { is_hip: true, .. } => return Ok(false),
            Argument::Define(text) if names_cuda(text.as_bytes(), mappings) => return Ok(false),
            Argument::Source { path, .. } | Argument::Forced { path, .. } => match Location::of_file(path)? {
                Some(file) => waiting.push((file.place, file.real)),
                None => return Ok(false),
            },
            _ => {}
        }
    }
    let inputs = Inputs::default();
    let (mut resolver, mut seen) =
        (Resolver::new(translator.search(), mappings, &inputs), FxHashSet::default());
    while let Some((place, path)) = waiting.pop() {
        let text = fs::read(&path).ok().filter(|text| !names_cuda(text, mappings) && seen.len() < MOST_FILES);
        let Some(directives) = text.as_deref().and_then(includes) else { return Ok(false) };
        for directive in directives {
            if directive.is_absolute() || mappings.header(&directive.path).is_some() {
                return Ok(false);
            }
            let found = resolver.find(tree_path::folder(&place), &path.with_file_name(""), &directive);
            waiting.extend(
                found.into_iter().filter(|it| seen.insert(it.name.clone())).map(|it| (it.name, it.path)),
            );
        }
    }
    Ok(true)
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn names_cuda(text: &[u8], mappings: &Mappings) -> bool {
    PARTS.iter().any(|part| {
        let mut end = 0;
        memmem::find_iter(text, part).any(|at| {
            if at < end {
                return false;
            }
            let start = at - text[..at].iter().rev().take_while(|byte| is_in_word(byte)).count();
            end = at + text[at..].iter().take_while(|byte| is_in_word(byte)).count();
            let word = &text[start..end];
            let is_pasted = is_vendor_name(word) && text[end..].trim_ascii_start().starts_with(b"##");
            is_pasted || ((is_vendor_name(word) || word.starts_with(b"__")) && mappings.find(word).is_some())
        })
    })
}

/// `None` if one of them names no file outright.
fn includes(text: &[u8]) -> Option<Vec<Directive>> {
    let mut found = Vec::new();
    for at in memmem::find_iter(text, "include") {
        let (before, rest) = (text[..at].trim_ascii_end(), &text[at + "include".len()..]);
        let is_probe = before.ends_with(b"__has_");
        if !is_probe && !before.ends_with(b"#") && !before.ends_with(b"*/") {
            continue;
        }
        let after_next = rest.strip_prefix(b"_next");
        let rest = after_next.unwrap_or(rest).trim_ascii_start();
        let (opening, rest) = rest.strip_prefix(b"(").unwrap_or(rest).trim_ascii_start().split_first()?;
        let closing = match opening {
            b'"' => b'"',
            b'<' => b'>',
            _ if is_probe => continue,
            _ => return None,
        };
        let path = str::from_utf8(&rest[..memchr::memchr2(closing, b'\n', rest)?]).ok()?;
        found.push(Directive {
            path: path.into(),
            is_quoted: closing == b'"',
            is_next: after_next.is_some(),
        });
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::options::Options;

    #[test]
    fn cudas_names_are_told_from_words_like_them() {
        let mappings = Mappings::new(&Options::default(), &[]).unwrap();
        for text in ["#ifdef __CUDACC__", "f(\"cuInit\")", "cuda ## name", "x=CUDA_VERSION", "make_cuComplex"]
        {
            assert!(names_cuda(text.as_bytes(), &mappings), "{text}");
        }
        assert!(!names_cuda(b"int current = min(size, env); __attribute__((pure)) // no CUDA", &mappings));
    }

    #[test]
    fn includes_are_read_or_left_to_the_engine() {
        let paths =
            |text: &str| Some(Vec::from_iter(includes(text.as_bytes())?.into_iter().map(|it| it.path)));
        let text = "# include<a.h>\n// We include it.\n#if __has_include ( \"b.h\")\n#include_next <c.h>\n";
        assert_eq!(paths(text).unwrap(), ["a.h", "b.h", "c.h"]);
        for text in ["#include NAME\n", "#include /* */ <a.h>\n", "#include \\\n<a.h>\n", "#include <a"] {
            assert_eq!(paths(text), None, "{text}");
        }
    }
}
