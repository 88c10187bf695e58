//! What some of the project's functions and macros do, for the rules that look at their callers.

use std::ops::Range;

use super::index::Fact;
use crate::engine::lex::Kind;
use crate::engine::source::{Mark, Source};
use crate::engine::syntax::Syntax;

/// A longer function does more than read a flag.
const MAX_POLL_TOKENS: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Habit {
    /// It only returns what it reads through `volatile`, an atomic or a load in PTX.
    Polls,
    /// It returns the time.
    TellsTime,
    /// It asks a library for a function by its name.
    LooksUpNames,
    /// It is a macro that does so for the spelling of its argument.
    LooksUpSpelling,
}

pub fn survey<'a>(source: &Source, syntax: &'a Syntax<'a>) -> Vec<Fact<Habit>> {
    let tokens = source.tokens();
    let mut found = Vec::new();
    for at in source.marked(Mark::Lookup) {
        let function = || syntax.functions_around(at).last()?.declarator()?.name();
        let name = source.macro_of(at).map(|definition| definition.name).or_else(function);
        let spells = source
            .macro_of(at)
            .is_some_and(|mut definition| definition.body.any(|at| tokens.is_punct(at, b'#')));
        let habit = if spells { Habit::LooksUpSpelling } else { Habit::LooksUpNames };
        found.extend(name.map(|name| Fact::at(source, name, habit)));
    }
    let in_string = |at: usize, text: &str| {
        tokens.kind(at) == Kind::String
            && memchr::memmem::find(tokens.spelling(at), text.as_bytes()).is_some()
    };
    let habit_of = |body: Range<usize>| {
        let has = |wanted: &[&[u8]]| tokens.words(body.clone()).any(|word| wanted.contains(&word));
        let has_ptx = |wanted: &[&str]| body.clone().any(|at| wanted.iter().any(|text| in_string(at, text)));
        // Adding anything but zero takes a turn.
        let adds = |at: usize| {
            tokens.word(at) == b"atomicAdd" && tokens.integer(tokens.skip(at + 1).wrapping_sub(2)) != Some(0)
        };
        if body.len() > MAX_POLL_TOKENS
            || !has(&[b"return"])
            || has(&[b"for", b"while"])
            || body.clone().any(adds)
        {
            None
        } else if has(&[b"clock", b"clock64"]) || has_ptx(&["%clock", "%globaltimer"]) {
            Some(Habit::TellsTime)
        } else {
            (!has(&[b"asm", b"__asm", b"__asm__"]) || has_ptx(&["ld.", "atom."])).then_some(Habit::Polls)
        }
    };
    for at in source.marked(Mark::SharedRead).chain(source.marked(Mark::Clock)) {
        let Some(function) = syntax.function_at(at).or_else(|| syntax.function_with_parameter(at)) else {
            continue;
        };
        let fact = || Some((habit_of(function.body())?, function.declarator()?.name()?));
        found.extend(fact().map(|(habit, name)| Fact::at(source, name, habit)));
    }
    found.dedup();
    found
}
