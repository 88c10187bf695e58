//! The project's macros that stand for qualifiers, single words or numbers.

use std::rc::Rc;

use super::index::{Fact, Name};
use super::resolve::Semantics;
use crate::engine::lex::Kind;
use crate::engine::preprocess::{Belief, Macro, value};
use crate::engine::source::{Mark, Source};

/// Each is listed under its macro's name.
#[derive(Default)]
pub struct Macros {
    /// A word of the definition.
    pub words: Vec<Fact<Name>>,
    pub numbers: Vec<Fact<i64>>,
    /// Under `__shared__`, the names of the macros that spell it, and likewise for each [`super::PassMacro`].
    pub spellings: Vec<Fact<Name>>,
}

impl Macros {
    pub fn new(source: &Source) -> Self {
        let (tokens, mut macros) = (source.tokens(), Self::default());
        for found in source.directives.iter().filter_map(|directive| Macro::parse(tokens, directive)) {
            let (name, body) = (found.name, found.body.clone());
            let is_code = |at: usize| {
                matches!(tokens.kind(at), Kind::Punct(b';' | b'=') | Kind::Open(b'{') | Kind::Paste)
            };
            if body.is_empty() || tokens.outermost(body.clone()).any(is_code) {
                continue;
            }
            if tokens.words(body.clone()).next().is_none() {
                let number = if body.len() == 1 {
                    tokens.integer(body.start)
                } else {
                    value(tokens, body, &|_| Belief::default())
                };
                macros.numbers.extend(number.map(|number| Fact::at(source, name, number)));
                continue;
            }
            let is_word = |&word: &&[u8]| !word.is_empty() && found.parameter(tokens, word).is_none();
            let words = tokens.outermost(body).map(|at| tokens.word(at)).filter(is_word);
            for word in words.chain(is_for_one_pass(source, &found).then_some(&b"__host__"[..])) {
                macros.words.push(Fact::at(source, name, word.into()));
                if word == b"__shared__" && found.parameters.is_none() {
                    macros.spellings.push(Fact::named(source, name, word, tokens.word(name).into()));
                }
            }
        }
        macros.spellings.extend(super::passes::find(source));
        macros
    }
}

/// What `__CUDA_ARCH__` makes device code is host code in the other pass.
fn is_for_one_pass(source: &Source, found: &Macro) -> bool {
    source.marked_within(Mark::DeviceQualifier, found.body.clone()).next().is_some()
        && source.conditions.chain_of(found.name).is_some_and(|chain| {
            source.tokens().words(chain.branches[0].directive.clone()).any(|word| word == b"__CUDA_ARCH__")
        })
}

impl<'a> Semantics<'a> {
    /// Whether a word is another, or a macro that stands for it in some definition.
    pub fn means(&self, word: &[u8], wanted: &[u8]) -> bool {
        word == wanted || self.expansion(word).is_some_and(|words| words.contains(&wanted))
    }

    /// The words that a macro stands for, through any number of others.
    pub fn expansion(&self, name: &[u8]) -> Option<Rc<[&'a [u8]]>> {
        if let Some(known) = self.expansions.borrow().get(name) {
            return known.clone();
        }
        let (mut words, mut seen) = (self.file.macro_words(name), rustc_hash::FxHashSet::default());
        let mut next = 0;
        while let Some(&word) = words.get(next) {
            if seen.insert(word) {
                words.extend(self.file.macro_words(word));
            }
            next += 1;
        }
        let found = (!words.is_empty()).then(|| words.into());
        self.expansions.borrow_mut().insert(name.into(), found.clone());
        found
    }
}
