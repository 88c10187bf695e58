//! One file, lexed and indexed for the rules.

mod bindings;
mod controls;
mod encoding;
mod lines;
mod marks;

use std::ops::Range;
use std::sync::OnceLock;

pub use bindings::{Binding, Entity, Place};
pub use controls::{CARRIED, Controls};
pub use encoding::Utf16;
pub use lines::{Lines, line_end};
pub use marks::{Mark, is_vector_type};

use crate::engine::edit::Edit;
use crate::engine::lex::{self, Kind, Token, Tokens, back};
use crate::engine::mapping::{Known, Mappings};
use crate::engine::options::Options;
use crate::engine::preprocess::{self, Conditions, FileKind, Include, Macro, Reading};
use crate::engine::tree_path;

/// A word that the mapping tables know.
#[derive(Debug, Clone, Copy)]
pub struct Site {
    pub token: usize,
    pub known: Known,
}

pub struct Source {
    path: String,
    text: Vec<u8>,
    /// For a UTF-16 file, its form and its bytes; `text` is then a transcoding.
    utf16: Option<(Utf16, Vec<u8>)>,
    tokens: Vec<Token>,
    marks: [Vec<u32>; Mark::COUNT],
    pub(crate) sites: Vec<Site>,
    pub(crate) directives: Vec<Range<usize>>,
    pub(crate) includes: Vec<Include>,
    pub(crate) conditions: Conditions,
    pub(crate) controls: Controls,
    /// Where the file declares a name that the tables know, in order.
    pub(crate) bindings: Vec<Binding>,
    /// The hash and the index of every word, sorted, once a rule has searched for one.
    words: OnceLock<Box<[(u32, u32)]>>,
}

impl Source {
    pub(crate) fn new(path: &str, bytes: Vec<u8>, options: &Options, mappings: &Mappings) -> Self {
        let (text, utf16) = match Utf16::detect(&bytes) {
            Some(form) => (form.decode(&bytes), Some((form, bytes))),
            None => (bytes, None),
        };
        let lexed =
            if utf16.is_some() { lex::lex(&text) } else { lex::lex(&encoding::mask_trail_bytes(&text)) };
        let tokens = Tokens { text: &text, list: &lexed.tokens };
        let includes = preprocess::includes(tokens, &lexed.directives);
        let controls = Controls::new(&text, &lexed.control_comments);
        let reading = Reading {
            tokens,
            directives: &lexed.directives,
            includes: &includes,
            kind: FileKind::of(path),
            carries_guards: controls.carried_headers.contains(&"hipify/guards.h"),
            is_verbatim: &|offset| controls.is_off(offset),
            is_nvidia_only: &|path| mappings.header(path).is_some_and(|entry| entry.target().is_none()),
        };
        let mut source = Self {
            path: path.to_owned(),
            conditions: Conditions::new(&reading, options),
            includes,
            controls,
            directives: lexed.directives,
            tokens: lexed.tokens,
            marks: Default::default(),
            sites: Vec::new(),
            bindings: Vec::new(),
            words: OnceLock::new(),
            text,
            utf16,
        };
        source.index(mappings);
        source
    }

    /// Finds the sites and the marks, in the one pass that visits every token.
    fn index(&mut self, mappings: &Mappings) {
        let tokens = Tokens { text: &self.text, list: &self.tokens };
        for (at, token) in self.tokens.iter().enumerate() {
            let mark = match token.kind {
                Kind::Word => {
                    let word = &self.text[token.range()];
                    let known = if token.is_spliced {
                        mappings.find(&lex::unspliced(word))
                    } else {
                        mappings.find(word)
                    };
                    let site = known.filter(|_| {
                        !self.controls.is_off(token.start()) && !is_prose(tokens, &self.directives, at)
                    });
                    self.sites.extend(site.map(|known| Site { token: at, known }));
                    Mark::of_token(tokens, at, word)
                }
                Kind::Punct(b'<') if is_launch(tokens, at) => Some(Mark::Launch),
                Kind::Punct(b'<') | Kind::Open(b'[') => Mark::of_bracket(tokens, at),
                Kind::String => Some(Mark::String),
                Kind::Paste => Some(Mark::Paste),
                _ => None,
            };
            if let Some(mark) = mark.filter(|_| !self.controls.is_off(token.start())) {
                self.marks[mark as usize].push(at as u32);
            }
        }
    }

    /// Relative to the root of the tree.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The file as it was read.
    pub fn bytes(&self) -> &[u8] {
        self.utf16.as_ref().map_or(&self.text, |(_, bytes)| bytes)
    }

    /// About how much memory this holds.
    pub fn memory_bytes(&self) -> usize {
        let text = self.text.len() + self.utf16.as_ref().map_or(0, |(_, bytes)| bytes.len());
        text + size_of_val(&self.tokens[..]) + size_of_val(&self.sites[..]) + self.directives.len() * 128
    }

    /// The text that tokens and rules refer to.
    pub(crate) fn text(&self) -> &[u8] {
        &self.text
    }

    pub(crate) fn tokens(&self) -> Tokens<'_> {
        Tokens { text: &self.text, list: &self.tokens }
    }

    /// The tokens with a mark, in order, outside the parts where translation is off.
    pub(crate) fn marked(&self, mark: Mark) -> impl Iterator<Item = usize> + use<'_> {
        self.marked_within(mark, 0..usize::MAX)
    }

    pub(crate) fn marked_within(
        &self,
        mark: Mark,
        range: Range<usize>,
    ) -> impl Iterator<Item = usize> + use<'_> {
        let marks = &self.marks[mark as usize];
        let first = marks.partition_point(|&at| (at as usize) < range.start);
        marks[first..].iter().map(|&at| at as usize).take_while(move |&at| at < range.end)
    }

    pub(crate) fn sites_within(&self, range: Range<usize>) -> &[Site] {
        let before = |end: usize| self.sites.partition_point(|site| site.token < end);
        &self.sites[before(range.start)..before(range.end.max(range.start))]
    }

    /// The tokens in a range that spell a word, in order.
    pub(crate) fn occurrences<'a>(
        &'a self,
        word: &'a [u8],
        range: Range<usize>,
    ) -> impl Iterator<Item = usize> {
        /// A shorter range is searched faster than the index is made.
        const SHORT: usize = 1024;
        let (tokens, range) = (self.tokens(), range.start..range.end.min(self.tokens.len()));
        let hash = |word: &[u8]| xxhash_rust::xxh3::xxh3_64(word) as u32;
        let index = || {
            let words = self.tokens.iter().zip(0..).filter(|(token, _)| token.kind == Kind::Word);
            let mut words: Box<[_]> =
                words.map(|(token, at)| (hash(&self.text[token.range()]), at)).collect();
            words.sort_unstable();
            words
        };
        let (short, indexed) = if range.len() <= SHORT {
            (range, &[][..])
        } else {
            let (words, hash) = (self.words.get_or_init(index), hash(word));
            let [first, end] =
                [range.start, range.end].map(|at| words.partition_point(|&found| found < (hash, at as u32)));
            (0..0, &words[first..end])
        };
        let candidates = short.chain(indexed.iter().map(|&(_, at)| at as usize));
        candidates.filter(move |&at| !word.is_empty() && tokens.word(at) == word)
    }

    pub(crate) fn directive_of(&self, token: usize) -> Option<&Range<usize>> {
        directive_of(&self.directives, token)
    }

    /// The `#define` that holds a token.
    pub(crate) fn macro_of(&self, token: usize) -> Option<Macro> {
        Macro::parse(self.tokens(), self.directive_of(token)?)
    }

    /// Whether nvcc compiles the file as CUDA, and so includes the runtime header by itself.
    pub(crate) fn is_cuda_unit(&self) -> bool {
        tree_path::has_extension(&self.path, &["cu"])
    }

    /// Turns edits of the text into the output and the edits of the file's bytes.
    pub(crate) fn finish(&self, edits: Vec<Edit>) -> (Option<Vec<u8>>, Vec<Edit>) {
        if edits.is_empty() {
            return (None, edits);
        }
        let text = crate::engine::edit::apply(&self.text, 0..self.text.len(), &edits);
        let Some((form, bytes)) = &self.utf16 else { return (Some(text), edits) };
        let output = form.encode(&text);
        (Some(output.clone()), vec![Edit { range: 0..bytes.len(), text: output.into() }])
    }
}

fn directive_of(directives: &[Range<usize>], token: usize) -> Option<&Range<usize>> {
    directives[..directives.partition_point(|directive| directive.start <= token)]
        .last()
        .filter(|range| token < range.end)
}

/// Whether a word is part of the message of `#error` or `#warning`.
fn is_prose(tokens: Tokens<'_>, directives: &[Range<usize>], at: usize) -> bool {
    tokens.in_directive(at)
        && directive_of(directives, at).is_some_and(|directive| {
            matches!(preprocess::directive_name(tokens, directive), b"error" | b"warning")
        })
}

fn is_launch(tokens: Tokens<'_>, at: usize) -> bool {
    tokens.is_punct(at + 1, b'<')
        && tokens.is_punct(at + 2, b'<')
        && !tokens.is_punct(at + 3, b'<')
        && !tokens.is_punct(back(at, 1), b'<')
        && tokens.word_before(at) != b"operator"
}
