//! Hands tree-sitter-cpp a small piece of a file, and remembers its answers.
//!
//! The grammar has no symbol table, so a name's spelling and the inside of a bracket can't change how the
//! rest parses. A fragment therefore holds `x` for every name and an empty pair for every bracket. That
//! bounds each parse, and real code has so few shapes that most are answered from memory.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Parser};

use crate::engine::lex::{Kind, Tokens};

/// A fragment with more pieces is not parsed.
const MAX_PIECES: usize = 512;
const MAX_REMEMBERED: usize = 1 << 14;

/// Offsets into a fragment, or a verdict as a number. `None` where the fragment doesn't parse.
pub type Answer = Option<Vec<usize>>;

thread_local! {
    static PARSER: RefCell<Option<Parser>> = const { RefCell::new(None) };
    static ANSWERS: RefCell<FxHashMap<(&'static str, String), Answer>> = RefCell::default();
}

pub struct Fragment {
    text: String,
    /// The offset of each piece, and the token that it stands for.
    pieces: Vec<(usize, usize)>,
}

impl Fragment {
    pub fn new(opening: &str) -> Self {
        Self { text: opening.to_owned(), pieces: Vec::new() }
    }

    pub fn push_text(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Adds the outermost tokens of a range, without CUDA's qualifiers and with pasted words joined.
    pub fn push_tokens(&mut self, tokens: Tokens<'_>, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end && self.pieces.len() <= MAX_PIECES {
            let mut next = tokens.skip(at);
            match tokens.kind(at) {
                Kind::Word if is_decoration(tokens.word(at)) => {
                    next = if tokens.is_called(at) && takes_arguments(tokens.word(at)) {
                        tokens.skip(next)
                    } else {
                        next
                    };
                }
                Kind::Paste => next = tokens.skip(next),
                Kind::Punct(b'#') => {}
                _ => self.push_token(tokens, at),
            }
            at = next;
        }
    }

    fn push_token(&mut self, tokens: Tokens<'_>, at: usize) {
        self.pieces.push((self.text.len(), at));
        let is_empty_pair = tokens.partner(at) == Some(at + 1);
        let spelling = match tokens.kind(at) {
            Kind::Word => keyword(tokens.word(at)).unwrap_or("x"),
            Kind::Number | Kind::Character => "0",
            Kind::String => "\"\"",
            Kind::Open(b'(') if is_empty_pair => "()",
            Kind::Open(b'(') => "(x)",
            Kind::Open(b'[')
                if tokens.is_punct(at + 1, b'&') || tokens.is_punct(at + 1, b'=') || is_empty_pair =>
            {
                "[]"
            }
            Kind::Open(b'[') if tokens.kind(at + 1) == Kind::Open(b'[') => "",
            Kind::Open(b'[') => "[x]",
            Kind::Open(_) => "{}",
            _ => std::str::from_utf8(tokens.spelling(at)).unwrap_or("?"),
        };
        self.text.push_str(spelling);
        let joins_next = matches!([tokens.kind(at), tokens.kind(at + 1)], [Kind::Punct(_), Kind::Punct(_)]);
        if !(joins_next && tokens.touches_next(at)) {
            self.text.push(' ');
        }
    }

    /// The token whose piece holds an offset.
    pub fn token_at(&self, offset: usize) -> Option<usize> {
        self.pieces[..self.pieces.partition_point(|&(start, _)| start <= offset)]
            .last()
            .map(|&(_, token)| token)
    }

    /// Parses the fragment and, if it is free of errors, lets `read` answer from its root and its text.
    /// `question` names `read`, for the memory of answers.
    pub fn ask(&self, question: &'static str, read: fn(Node<'_>, &str) -> Answer) -> Answer {
        if self.pieces.len() > MAX_PIECES {
            return None;
        }
        ANSWERS.with_borrow_mut(|answers| {
            if answers.len() > MAX_REMEMBERED {
                answers.clear();
            }
            answers.entry((question, self.text.clone())).or_insert_with(|| parse(&self.text, read)).clone()
        })
    }
}

fn parse(text: &str, read: fn(Node<'_>, &str) -> Answer) -> Answer {
    PARSER.with_borrow_mut(|parser| {
        let parser = parser.get_or_insert_with(Parser::new);
        if parser.language().is_none() {
            parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).ok()?;
        }
        let tree = parser.parse(text, None)?;
        let root = tree.root_node();
        if root.has_error() { None } else { read(root, text) }
    })
}

/// Whether a word qualifies a declaration without being part of C++'s grammar for it.
pub fn is_decoration(word: &[u8]) -> bool {
    takes_arguments(word)
        || matches!(
            word,
            b"__device__"
                | b"__host__"
                | b"__global__"
                | b"__shared__"
                | b"__constant__"
                | b"__managed__"
                | b"__forceinline__"
                | b"__noinline__"
                | b"__inline__"
                | b"__inline"
                | b"__restrict__"
                | b"__restrict"
                | b"__grid_constant__"
                | b"__stdcall"
                | b"__cdecl"
        )
}

fn takes_arguments(word: &[u8]) -> bool {
    matches!(
        word,
        b"__launch_bounds__"
            | b"__align__"
            | b"__attribute__"
            | b"__declspec"
            | b"alignas"
            | b"__cluster_dims__"
            | b"__maxnreg__"
    )
}

/// The word as the grammar needs to see it, if it is a keyword. Types that parse alike are `int`.
pub fn keyword(word: &[u8]) -> Option<&'static str> {
    macro_rules! itself {
        ($($keyword:literal)*) => {
            match std::str::from_utf8(word).ok()? {
                $($keyword => Some($keyword),)*
                "void" | "bool" | "char" | "float" | "double" => Some("int"),
                _ => None,
            }
        };
    }
    itself!(
        "auto" "case" "catch" "class" "co_await" "co_return" "const" "constexpr" "decltype" "default" "delete" "do"
        "else" "enum" "explicit" "extern" "for" "friend" "goto" "if" "inline" "int" "long" "mutable" "namespace" "new"
        "noexcept" "operator" "private" "protected" "public" "register" "return" "short" "signed" "sizeof" "static"
        "struct" "switch" "template" "thread_local" "throw" "typedef" "typename" "union" "unsigned" "using"
        "virtual" "volatile" "while"
    )
}
