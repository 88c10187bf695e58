//! The names that the project's macros build with `##`.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::FileFacts;
use super::index::{Fact, Name};
use super::resolve::Semantics;
use crate::engine::lex::{Kind, Tokens};
use crate::engine::preprocess::Macro;
use crate::engine::source::{Mark, Source};
use crate::engine::syntax::Syntax;

/// A macro that builds more names, or one through more macros, is reported.
const MAX_PATTERNS: usize = 1024;
const MAX_FORWARDS: usize = 32;
/// A longer run is no name of a library's.
const MAX_PIECES: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Piece {
    Text(Vec<u8>),
    Parameter(usize),
    /// What another macro builds from these arguments, as the inner one does in `CAT(CAT(a, b), c)`.
    Call(Name, Vec<Option<Pattern>>),
}

/// The pieces of one pasted name.
pub type Pattern = Vec<Piece>;

/// What a macro does towards a name.
#[derive(PartialEq, Eq, Hash)]
pub enum Paste {
    Builds(Pattern),
    /// Its body passes a parameter on to another macro.
    Forwards {
        to: Name,
        arguments: Vec<Option<Pattern>>,
    },
}

/// The hashes of the names of all macros that may build names, so that other calls cost nothing.
pub struct Pasting {
    names: FxHashSet<u64>,
}

/// The tokens of each run such as `a##b##c`.
pub fn paste_runs(source: &Source) -> impl Iterator<Item = Range<usize>> {
    let tokens = source.tokens();
    let starts_run = move |&paste: &usize| paste > 1 && tokens.kind(paste - 2) != Kind::Paste;
    source.marked(Mark::Paste).filter(starts_run).map(move |paste| {
        let pastes = (paste..).step_by(2).take_while(|&at| tokens.kind(at) == Kind::Paste).count();
        paste - 1..paste + 2 * pastes
    })
}

/// `None` unless the tokens are words and numbers joined by `##`.
pub fn pattern(tokens: Tokens<'_>, run: Range<usize>, within: Option<&Macro>) -> Option<Pattern> {
    let is_joined = run.clone().skip(1).step_by(2).all(|at| tokens.kind(at) == Kind::Paste);
    if run.len() > 2 * MAX_PIECES || !is_joined {
        return None;
    }
    let piece = |at: usize| {
        let parameter = within.and_then(|definition| match tokens.spelling(at) {
            b"__VA_ARGS__" => Some(tokens.words(definition.parameters.clone()?).take(MAX_PIECES).count()),
            word => definition.parameter(tokens, word),
        });
        let is_piece = matches!(tokens.kind(at), Kind::Word | Kind::Number);
        is_piece
            .then(|| parameter.map_or_else(|| Piece::Text(tokens.spelling(at).to_vec()), Piece::Parameter))
    };
    run.step_by(2).map(piece).collect()
}

/// The pattern of a macro's argument, which may be a call of another macro.
pub fn argument(
    tokens: Tokens<'_>,
    syntax: &Syntax<'_>,
    run: Range<usize>,
    within: Option<&Macro>,
) -> Option<Pattern> {
    let is_call = tokens.kind(run.start) == Kind::Word
        && tokens.is_called(run.start)
        && tokens.skip(run.start + 1) == run.end;
    if !is_call || run.len() > 8 * MAX_PIECES {
        return pattern(tokens, run, within);
    }
    let inner = syntax.macro_arguments(run.start)?.into_iter();
    let arguments = inner.map(|run| argument(tokens, syntax, run, within)).collect();
    Some(vec![Piece::Call(tokens.word(run.start).into(), arguments)])
}

/// Puts arguments in the place of a pattern's parameters.
pub fn substitute(pattern: &Pattern, arguments: &[Option<Pattern>]) -> Option<Pattern> {
    let mut pieces = Vec::new();
    for piece in pattern {
        match piece {
            Piece::Text(_) | Piece::Call(..) => pieces.push(piece.clone()),
            Piece::Parameter(index) => pieces.extend_from_slice(arguments.get(*index)?.as_ref()?),
        }
    }
    (pieces.len() <= MAX_PIECES).then_some(pieces)
}

/// The name that a pattern with no parameter spells.
pub fn spell(pattern: &Pattern) -> Option<Vec<u8>> {
    pattern.iter().try_fold(Vec::new(), |mut name, piece| {
        let Piece::Text(text) = piece else { return None };
        name.extend(text);
        Some(name)
    })
}

/// Each is listed under its macro's name.
pub fn survey(source: &Source, syntax: &Syntax<'_>) -> Vec<Fact<Paste>> {
    let (tokens, mut pastes) = (source.tokens(), Vec::new());
    for run in paste_runs(source) {
        let Some(definition) = source.macro_of(run.start) else { continue };
        let pattern = pattern(tokens, run, Some(&definition));
        pastes.extend(pattern.map(|pattern| Fact::at(source, definition.name, Paste::Builds(pattern))));
    }
    let definitions = source.directives.iter().filter_map(|directive| Macro::parse(tokens, directive));
    for definition in definitions.filter(|definition| definition.parameters.is_some()) {
        let is_parameter = |at: usize| {
            definition.parameter(tokens, tokens.word(at)).is_some() || tokens.word(at) == b"__VA_ARGS__"
        };
        for call in
            definition.body.clone().filter(|&at| tokens.kind(at) == Kind::Word && tokens.is_called(at))
        {
            let mut inside = tokens.inside(call + 1).unwrap_or_default().take(8 * MAX_PIECES);
            let Some(arguments) = inside.any(is_parameter).then(|| syntax.macro_arguments(call)).flatten()
            else {
                continue;
            };
            let arguments: Vec<_> =
                arguments.into_iter().map(|run| argument(tokens, syntax, run, Some(&definition))).collect();
            if arguments.iter().flatten().flatten().any(|piece| !matches!(piece, Piece::Text(_))) {
                pastes.push(Fact::at(
                    source,
                    definition.name,
                    Paste::Forwards { to: tokens.word(call).into(), arguments },
                ));
            }
        }
    }
    pastes
}

impl Pasting {
    /// Also drops the forwards that lead to no `##` anywhere.
    pub fn new(files: &mut [FileFacts]) -> Self {
        let (mut waiting, mut callers) = (Vec::new(), FxHashMap::<u64, Vec<u64>>::default());
        for Fact { name, value, .. } in files.iter().flat_map(|file| &file.pastes) {
            match value {
                Paste::Builds(_) => waiting.push(*name),
                Paste::Forwards { to, .. } => callers.entry(xxh3_64(to)).or_default().push(*name),
            }
        }
        let mut pasting = Self { names: FxHashSet::default() };
        while let Some(name) = waiting.pop() {
            pasting.names.insert(name);
            waiting.extend(callers.remove(&name).into_iter().flatten());
        }
        for file in files {
            file.pastes
                .retain(|paste| !matches!(&paste.value, Paste::Forwards { to, .. } if !pasting.holds(to)));
        }
        pasting
    }

    pub fn holds(&self, name: &[u8]) -> bool {
        self.names.contains(&xxh3_64(name))
    }
}

impl<'a> Semantics<'a> {
    /// The names that the macro at a token builds from its arguments, by itself or through others.
    pub fn paste_patterns(&self, name: usize) -> Option<Rc<[Pattern]>> {
        self.patterns_of(self.tokens.word(name), MAX_FORWARDS).or_else(|| self.syntax.give_up(name))
    }

    /// The pattern with what each macro in it builds. `None` if one builds nothing.
    pub fn without_calls(&self, pattern: &Pattern) -> Option<Pattern> {
        self.expand_calls(pattern, MAX_FORWARDS)
    }

    fn expand_calls(&self, pattern: &Pattern, depth: usize) -> Option<Pattern> {
        let [Piece::Call(name, arguments)] = &pattern[..] else { return Some(pattern.clone()) };
        let built = self.patterns_of(name, depth.checked_sub(1)?)?;
        // The inner macros of its own body build parts of the name, and so shorter patterns.
        substitute(built.iter().max_by_key(|one| one.len())?, &self.expand_arguments(arguments, depth - 1))
    }

    fn expand_arguments(&self, arguments: &[Option<Pattern>], depth: usize) -> Vec<Option<Pattern>> {
        arguments.iter().map(|argument| self.expand_calls(argument.as_ref()?, depth)).collect()
    }

    fn patterns_of(&self, name: &[u8], depth: usize) -> Option<Rc<[Pattern]>> {
        if let Some(known) = self.patterns.borrow().get(name) {
            return known.clone();
        }
        // A macro is not expanded inside itself.
        self.patterns.borrow_mut().insert(name.into(), Some(Rc::default()));
        let mut patterns = Vec::new();
        let is_whole = self.file.pastes(name).into_iter().try_for_each(|paste| {
            match paste {
                Paste::Builds(pattern) => patterns.push(pattern.clone()),
                Paste::Forwards { to, arguments } => {
                    let inner = self.patterns_of(to, depth.checked_sub(1)?)?;
                    let arguments = self.expand_arguments(arguments, depth - 1);
                    patterns.extend(inner.iter().filter_map(|inner| substitute(inner, &arguments)));
                }
            }
            Some(())
        });
        let mut seen = FxHashSet::default();
        patterns.retain(|pattern| seen.insert(pattern.clone()));
        let found = is_whole.filter(|()| patterns.len() <= MAX_PATTERNS).map(|()| patterns.into());
        self.patterns.borrow_mut().insert(name.into(), found.clone());
        found
    }
}
