//! The project's other names for qualifiers, vector types and single words.

use rustc_hash::FxHashMap;

use crate::engine::lex::{Kind, back};
use crate::engine::preprocess::Macro;
use crate::engine::source::{Mark, Source, is_vector_type};

/// A longer macro is more than a name for some qualifiers.
const MAX_BODY: usize = 16;
/// How many aliases may stand between a name and what it means.
const MAX_DEPTH: usize = 3;
/// Further words in all the definitions of one name are ignored.
const MAX_WORDS: usize = 12;

/// A name, and a word of its definition.
pub type Alias = (Box<[u8]>, Box<[u8]>);

/// The macros without parameters, and the typedefs of vector types.
pub fn find(source: &Source) -> Vec<Alias> {
    let tokens = source.tokens();
    let mut aliases = Vec::new();
    for found in source.directives.iter().filter_map(|directive| Macro::parse(tokens, directive)) {
        if found.parameters.is_none() && found.body.len() <= MAX_BODY {
            // What `__CUDA_ARCH__` makes device code is host code in the other pass.
            let is_for_one_pass =
                source.marked_within(Mark::DeviceQualifier, found.body.clone()).next().is_some()
                    && source.conditions.chain_of(found.name).is_some_and(|chain| {
                        tokens
                            .words(chain.branches[0].directive.clone())
                            .take(64)
                            .any(|word| word == b"__CUDA_ARCH__")
                    });
            if is_for_one_pass {
                aliases.push((tokens.word(found.name).into(), b"__host__"[..].into()));
            }
            aliases
                .extend(tokens.words(found.body).map(|word| (tokens.word(found.name).into(), word.into())));
        }
    }
    aliases
        .extend(vector_typedefs(source).map(|(name, at)| (tokens.word(name).into(), tokens.word(at).into())));
    aliases
}

/// The tokens of each new name and of its vector type.
fn vector_typedefs(source: &Source) -> impl Iterator<Item = (usize, usize)> {
    let tokens = source.tokens();
    source.marked(Mark::BuiltIn).filter_map(move |at| {
        let name = match (tokens.word_before(at), tokens.word(back(at, 3))) {
            (b"typedef", _) if tokens.is_punct(at + 2, b';') => at + 1,
            (_, b"using") if tokens.is_punct(at + 1, b';') => at - 2,
            _ => return None,
        };
        (tokens.kind(name) == Kind::Word && is_vector_type(tokens.word(at))).then_some((name, at))
    })
}

/// Each holds in the whole tree, with the words of every definition that it has.
#[derive(Default)]
pub struct Aliases(FxHashMap<Box<[u8]>, Vec<Box<[u8]>>>);

impl Aliases {
    pub fn new(all: impl Iterator<Item = Alias>) -> Self {
        let mut aliases = Self::default();
        for (name, word) in all {
            let words = aliases.0.entry(name).or_default();
            if (words.len() < MAX_WORDS || *word == *b"__host__") && !words.contains(&word) {
                words.push(word);
            }
        }
        aliases
    }

    pub fn words(&self, name: &[u8]) -> impl Iterator<Item = &[u8]> + use<'_> {
        self.0.get(name).into_iter().flatten().map(|word| &word[..])
    }

    /// Whether a word, or one that it stands for, passes a test.
    pub fn means(&self, word: &[u8], test: &dyn Fn(&[u8]) -> bool) -> bool {
        self.means_within(word, test, MAX_DEPTH)
    }

    fn means_within(&self, word: &[u8], test: &dyn Fn(&[u8]) -> bool, depth: usize) -> bool {
        test(word) || (depth > 0 && self.words(word).any(|inner| self.means_within(inner, test, depth - 1)))
    }
}
