//! The names that the project's macros build with `##`.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::lex::{Kind, Tokens};
use crate::engine::preprocess::Macro;
use crate::engine::source::{Mark, Source};
use crate::engine::syntax::Syntax;

/// How many macros may pass an argument on before it is pasted.
const MAX_FORWARDS: usize = 4;
const MAX_PATTERNS_PER_MACRO: usize = 64;
const MAX_PIECES: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    Text(Vec<u8>),
    Parameter(usize),
}

/// The pieces of one pasted name.
pub type Pattern = Vec<Piece>;

/// By the name of the macro.
pub type Patterns = FxHashMap<Vec<u8>, Vec<Pattern>>;

/// A call in a macro's body that passes a parameter on.
struct Forward {
    outer: Vec<u8>,
    inner: Vec<u8>,
    arguments: Vec<Option<Pattern>>,
}

#[derive(Default)]
pub struct Pastes {
    direct: Vec<(Vec<u8>, Pattern)>,
    forwards: Vec<Forward>,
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

/// Puts arguments in the place of a pattern's parameters.
pub fn substitute(pattern: &Pattern, arguments: &[Option<Pattern>]) -> Option<Pattern> {
    let mut pieces = Vec::new();
    for piece in pattern {
        match piece {
            Piece::Text(_) => pieces.push(piece.clone()),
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

impl Pastes {
    pub fn new(source: &Source, syntax: &Syntax<'_>) -> Self {
        let tokens = source.tokens();
        let mut pastes = Self::default();
        for run in paste_runs(source) {
            let Some(definition) = source.macro_of(run.start) else { continue };
            let pattern = pattern(tokens, run, Some(&definition));
            pastes.direct.extend(pattern.map(|pattern| (tokens.word(definition.name).to_vec(), pattern)));
        }
        let pasting: FxHashSet<_> = pastes.direct.iter().map(|(name, _)| name.clone()).collect();
        let definitions = source.directives.iter().filter_map(|directive| Macro::parse(tokens, directive));
        for definition in definitions.filter(|definition| definition.parameters.is_some()) {
            for call in
                definition.body.clone().filter(|&at| tokens.kind(at) == Kind::Word && tokens.is_called(at))
            {
                // Another file's macros that paste names are spelled in capitals. All take few tokens.
                let is_candidate = (tokens.word(call).iter().any(u8::is_ascii_uppercase)
                    || pasting.contains(tokens.word(call)))
                    && tokens.inside(call + 1).is_some_and(|inside| inside.len() < 64);
                let Some(arguments) = is_candidate.then(|| syntax.macro_arguments(call)).flatten() else {
                    continue;
                };
                let arguments: Vec<_> =
                    arguments.into_iter().map(|run| pattern(tokens, run, Some(&definition))).collect();
                if arguments.iter().flatten().flatten().any(|piece| matches!(piece, Piece::Parameter(_))) {
                    let (outer, inner) = (tokens.word(definition.name).to_vec(), tokens.word(call).to_vec());
                    pastes.forwards.push(Forward { outer, inner, arguments });
                }
            }
        }
        pastes
    }

    pub fn link<'a>(files: impl Iterator<Item = &'a Self> + Clone) -> Patterns {
        let mut patterns = Patterns::default();
        let add = |patterns: &mut Patterns, name: &[u8], pattern: Pattern| {
            let known = patterns.entry(name.to_vec()).or_default();
            let is_new = known.len() < MAX_PATTERNS_PER_MACRO && !known.contains(&pattern);
            if is_new {
                known.push(pattern);
            }
            is_new
        };
        for (name, pattern) in files.clone().flat_map(|file| &file.direct) {
            add(&mut patterns, name, pattern.clone());
        }
        for _ in 0..MAX_FORWARDS {
            let mut has_grown = false;
            for forward in files.clone().flat_map(|file| &file.forwards) {
                let inner = patterns.get(&forward.inner).into_iter().flatten();
                for pattern in
                    inner.filter_map(|inner| substitute(inner, &forward.arguments)).collect::<Vec<_>>()
                {
                    has_grown |= add(&mut patterns, &forward.outer, pattern);
                }
            }
            if !has_grown {
                break;
            }
        }
        patterns
    }
}
