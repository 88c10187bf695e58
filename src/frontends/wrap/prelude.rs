//! CUDA's names on the command line itself: in `-D` and in `-include`.

use std::fmt::Write;

use crate::engine::mapping::{Action, Mappings};
use crate::toolchain::gcc::Argument;

/// The place of a header that stands for those arguments, and is translated like any other.
pub const PLACE: &str = "_hipify/command-line.h";

/// Takes out the macros whose values have CUDA's names, and returns them as source text.
/// A macro that has a HIP equivalent is defined under both names.
pub fn take_macros(arguments: &mut Vec<Argument>, mappings: &Mappings) -> String {
    let name_of = |argument: &Argument| match argument {
        Argument::Define(text) | Argument::Undefine(text) => text.split(['=', '(']).next().map(String::from),
        _ => None,
    };
    let is_cudas = |word: &str| {
        mappings.lookup(word).is_some_and(|entry| entry.namespace.is_some() || entry.target() != Some(word))
    };
    let needs_translation = |argument: &&Argument| match argument {
        Argument::Define(text) => text.split_once('=').is_some_and(|(_, value)| {
            !value.starts_with('"')
                && value.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').any(is_cudas)
        }),
        _ => false,
    };
    let moved: Vec<_> = arguments.iter().filter(needs_translation).filter_map(name_of).collect();
    let (mut text, mut kept) = (String::new(), Vec::new());
    for argument in arguments.drain(..) {
        let Some(name) = name_of(&argument) else {
            kept.push(argument);
            continue;
        };
        if moved.contains(&name) {
            let _ = writeln!(text, "#undef {name}");
            if let Argument::Define(definition) = &argument {
                let (head, value) = definition.split_once('=').unwrap_or((definition, "1"));
                let _ = writeln!(text, "#define {head} {}", value.lines().next().unwrap_or_default());
            }
            continue;
        }
        let twin = twin(&name, mappings).map(|twin| match &argument {
            Argument::Define(definition) => Argument::Define(definition.replacen(&name, twin, 1)),
            _ => Argument::Undefine(twin.into()),
        });
        kept.extend([argument].into_iter().chain(twin));
    }
    *arguments = kept;
    text
}

fn twin<'a>(name: &str, mappings: &'a Mappings) -> Option<&'a str> {
    if name == "CUDA_API_PER_THREAD_DEFAULT_STREAM" {
        return Some("HIP_API_PER_THREAD_DEFAULT_STREAM");
    }
    match mappings.lookup(name)?.action? {
        Action::Rename { target, header: None } if target != name && !target.contains(':') => Some(target),
        _ => None,
    }
}
