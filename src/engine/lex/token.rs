//! Preprocessing tokens.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// With its prefix and quotes; raw strings too.
    String,
    Character,
    /// The `<path>` or `"path"` of an include.
    HeaderName,
    /// `(`, `[` or `{`.
    Open(u8),
    /// `)`, `]` or `}`.
    Close(u8),
    /// Any other single byte. `<<` and `==` are two tokens.
    Punct(u8),
    /// `::`
    Scope,
    /// `->`
    Arrow,
    /// `##`
    Paste,
    /// The `#` that starts a directive.
    Directive,
    /// The empty token at the end of a directive's last line.
    EndOfDirective,
    /// What an index before the first token or past the last one gives.
    Edge,
}

pub(super) const NO_TOKEN: u32 = u32::MAX;

#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub in_directive: bool,
    /// A word with a line splice inside it.
    pub is_spliced: bool,
    pub(super) start: u32,
    /// The end offset. An opening bracket is one byte long, and keeps its partner's index here.
    pub(super) extent: u32,
    /// The innermost open bracket; for a closing bracket, its partner.
    pub(super) parent: u32,
}

impl Token {
    pub fn start(&self) -> usize {
        self.start as usize
    }

    pub fn end(&self) -> usize {
        match self.kind {
            Kind::Open(_) => self.start() + 1,
            _ => self.extent as usize,
        }
    }

    pub fn range(&self) -> Range<usize> {
        self.start()..self.end()
    }
}

/// A file's tokens beside its text. Any index is safe, so rules can look around freely.
#[derive(Clone, Copy)]
pub struct Tokens<'a> {
    pub text: &'a [u8],
    pub list: &'a [Token],
}

fn index(stored: u32) -> Option<usize> {
    (stored != NO_TOKEN).then_some(stored as usize)
}

/// The index `steps` before `at`; before the first token, one whose kind is [`Kind::Edge`].
pub fn back(at: usize, steps: usize) -> usize {
    at.checked_sub(steps).unwrap_or(usize::MAX / 2)
}

impl<'a> Tokens<'a> {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.list.get(at).map_or(Kind::Edge, |token| token.kind)
    }

    pub fn kind_before(&self, at: usize) -> Kind {
        self.kind(back(at, 1))
    }

    pub fn range(&self, at: usize) -> Range<usize> {
        self.list.get(at).map_or(self.text.len()..self.text.len(), Token::range)
    }

    /// The bytes from the first of some tokens to the last.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        let start = self.range(tokens.start).start;
        if tokens.is_empty() { start..start } else { start..self.range(tokens.end - 1).end }
    }

    pub fn spelling(&self, at: usize) -> &'a [u8] {
        &self.text[self.range(at)]
    }

    /// The spelling of a word, and nothing for any other token.
    pub fn word(&self, at: usize) -> &'a [u8] {
        if self.kind(at) == Kind::Word { self.spelling(at) } else { b"" }
    }

    pub fn word_before(&self, at: usize) -> &'a [u8] {
        self.word(back(at, 1))
    }

    pub fn is_punct(&self, at: usize, byte: u8) -> bool {
        self.kind(at) == Kind::Punct(byte)
    }

    /// Whether a `(` follows.
    pub fn is_called(&self, at: usize) -> bool {
        self.kind(at + 1) == Kind::Open(b'(')
    }

    /// Whether `.` or `->` comes before.
    pub fn is_member_access(&self, at: usize) -> bool {
        match self.kind_before(at) {
            Kind::Arrow => true,
            Kind::Punct(b'.') => !self.is_punct(back(at, 2), b'.'),
            _ => false,
        }
    }

    /// Whether the next token follows with no space between.
    pub fn touches_next(&self, at: usize) -> bool {
        at + 1 < self.len() && self.range(at).end == self.range(at + 1).start
    }

    pub fn in_directive(&self, at: usize) -> bool {
        self.list.get(at).is_some_and(|token| token.in_directive)
    }

    /// The bracket that matches this one.
    pub fn partner(&self, at: usize) -> Option<usize> {
        let token = self.list.get(at)?;
        match token.kind {
            Kind::Open(_) => index(token.extent),
            Kind::Close(_) => index(token.parent),
            _ => None,
        }
    }

    /// The innermost opening bracket around a token. A directive's brackets are its own.
    pub fn enclosing(&self, at: usize) -> Option<usize> {
        let token = self.list.get(at)?;
        match token.kind {
            Kind::Close(_) => index(self.list[index(token.parent)?].parent),
            _ => index(token.parent),
        }
    }

    /// The tokens between an opening bracket and its partner.
    pub fn inside(&self, open: usize) -> Option<Range<usize>> {
        let close = self.partner(open).filter(|&close| close > open)?;
        Some(open + 1..close)
    }

    /// The index after a token, or after the whole group that it opens.
    pub fn skip(&self, at: usize) -> usize {
        self.inside(at).map_or(at, |inside| inside.end) + 1
    }

    /// The tokens of a range that lie in no bracket of it. An opening bracket stands for its group.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> + use<'a> {
        let tokens = *self;
        std::iter::successors(Some(range.start), move |&at| Some(tokens.skip(at)))
            .take_while(move |&at| at < range.end)
    }

    pub fn words(&self, range: Range<usize>) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let tokens = *self;
        range.map(move |at| tokens.word(at)).filter(|word| !word.is_empty())
    }

    /// The value of an integer literal.
    pub fn integer(&self, at: usize) -> Option<i64> {
        if self.kind(at) != Kind::Number {
            return None;
        }
        let literal = std::str::from_utf8(self.spelling(at)).ok()?.replace('\'', "").to_ascii_lowercase();
        let (digits, radix) = match literal.trim_end_matches(['u', 'l']) {
            "0" => return Some(0),
            hex if hex.starts_with("0x") => (&hex[2..], 16),
            binary if binary.starts_with("0b") => (&binary[2..], 2),
            octal if octal.starts_with('0') => (&octal[1..], 8),
            decimal => (decimal, 10),
        };
        i64::from_str_radix(digits, radix).ok()
    }
}
