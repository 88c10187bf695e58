//! Splits bytes into preprocessing tokens, in every `#if` branch and macro body alike.
//!
//! Any bytes lex, in linear time. Comments and white space make no token.

mod brackets;
mod scan;
mod token;

use std::borrow::Cow;
use std::ops::Range;

use brackets::Brackets;
pub use scan::{is_word_byte, splice_end};
use token::NO_TOKEN;
pub use token::{Kind, Token, Tokens, back};

const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

/// Where the text proper starts.
pub fn bom_length(text: &[u8]) -> usize {
    if text.starts_with(UTF8_BOM) { UTF8_BOM.len() } else { 0 }
}

#[derive(Default)]
pub struct Lexed {
    pub tokens: Vec<Token>,
    /// The tokens of each directive, from its `#` to its [`Kind::EndOfDirective`], which is left out.
    pub directives: Vec<Range<usize>>,
    /// The bytes of each comment that starts with the word `hipify`.
    pub control_comments: Vec<Range<usize>>,
}

/// The text must be shorter than 4 GiB.
pub fn lex(text: &[u8]) -> Lexed {
    let mut lexer = Lexer {
        text,
        out: Lexed { tokens: Vec::with_capacity(text.len() / 6), ..Lexed::default() },
        brackets: Brackets::new(),
        directive: None,
        at_line_start: true,
        no_quote_before: 0,
    };
    let mut at = bom_length(text);
    while at < text.len() {
        at = lexer.step(at);
        while text.get(at) == Some(&b' ') {
            at += 1;
        }
    }
    lexer.end_line(text.len());
    lexer.out
}

/// A token's spelling with its line splices taken out.
pub fn unspliced(spelling: &[u8]) -> Cow<'_, [u8]> {
    if !spelling.contains(&b'\\') {
        return Cow::Borrowed(spelling);
    }
    let mut joined = Vec::with_capacity(spelling.len());
    let mut at = 0;
    while at < spelling.len() {
        at = splice_end(spelling, at).unwrap_or_else(|| {
            joined.push(spelling[at]);
            at + 1
        });
    }
    Cow::Owned(joined)
}

struct Lexer<'a> {
    text: &'a [u8],
    out: Lexed,
    brackets: Brackets,
    /// The index of the `#` of the directive being read.
    directive: Option<usize>,
    at_line_start: bool,
    /// Set past a line with an unclosed quote, so that the line is searched once.
    no_quote_before: usize,
}

impl Lexer<'_> {
    /// Reads what starts at `at`, and returns its end.
    fn step(&mut self, at: usize) -> usize {
        let text = self.text;
        let byte = text[at];
        let next = text.get(at + 1).copied().unwrap_or(0);
        match byte {
            b' ' | b'\t' | 0x0B | 0x0C | 0 => at + 1,
            b'\n' | b'\r' => {
                self.end_line(at);
                at + 1
            }
            b'0'..=b'9' => self.push(Kind::Number, at, scan::number_end(text, at)),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80.. => self.word(at),
            b'(' | b'[' | b'{' => {
                self.push(Kind::Open(byte), at, NO_TOKEN as usize);
                self.brackets.open(self.out.tokens.len() - 1);
                at + 1
            }
            b')' | b']' | b'}' => {
                let partner = self.brackets.close(&mut self.out.tokens, byte);
                self.push_within(partner, Kind::Close(byte), at, at + 1)
            }
            b'/' if next == b'/' => self.comment(at..scan::line_comment_end(text, at)),
            b'/' if next == b'*' => self.comment(at..scan::block_comment_end(text, at)),
            b'"' | b'<' if self.expects_header_name() => match scan::header_name_end(text, at) {
                Some(end) => self.push(Kind::HeaderName, at, end),
                None => self.push(Kind::Punct(byte), at, at + 1),
            },
            b'"' | b'\'' => self.quoted(at, at),
            b'.' if next.is_ascii_digit() => self.push(Kind::Number, at, scan::number_end(text, at)),
            b':' if next == b':' => self.push(Kind::Scope, at, at + 2),
            b'-' if next == b'>' => self.push(Kind::Arrow, at, at + 2),
            b'#' if self.at_line_start && self.directive.is_none() => {
                self.directive = Some(self.out.tokens.len());
                let around = self.brackets.innermost();
                self.brackets.enter_directive();
                self.push_within(around, Kind::Directive, at, at + 1)
            }
            b'#' if next == b'#' => self.push(Kind::Paste, at, at + 2),
            b'\\' => splice_end(text, at).unwrap_or_else(|| self.push(Kind::Punct(byte), at, at + 1)),
            _ => self.push(Kind::Punct(byte), at, at + 1),
        }
    }

    #[inline(always)]
    fn push(&mut self, kind: Kind, start: usize, end: usize) -> usize {
        self.push_within(self.brackets.innermost(), kind, start, end)
    }

    #[inline(always)]
    fn push_within(&mut self, parent: u32, kind: Kind, start: usize, end: usize) -> usize {
        let in_directive = self.directive.is_some();
        self.out.tokens.push(Token {
            kind,
            in_directive,
            is_spliced: false,
            start: start as u32,
            extent: end as u32,
            parent,
        });
        self.at_line_start = false;
        end
    }

    fn word(&mut self, start: usize) -> usize {
        let (end, is_spliced) = scan::word_end(self.text, start);
        if !is_spliced && !matches!(self.text.get(end), Some(b'"' | b'\'')) {
            return self.push(Kind::Word, start, end);
        }
        match (self.text.get(end), &self.text[start..end]) {
            (Some(b'"'), b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => match scan::raw_string_end(self.text, end)
            {
                Some(end) => self.push(Kind::String, start, end),
                None => self.push(Kind::Word, start, end),
            },
            (Some(b'"' | b'\''), b"L" | b"u" | b"U" | b"u8") => self.quoted(start, end),
            _ => {
                self.push(Kind::Word, start, end);
                if let Some(word) = self.out.tokens.last_mut() {
                    word.is_spliced = is_spliced;
                }
                end
            }
        }
    }

    fn quoted(&mut self, start: usize, quote: usize) -> usize {
        let is_string = self.text[quote] == b'"';
        if is_string || quote >= self.no_quote_before {
            match (scan::quoted_end(self.text, quote), is_string) {
                (Ok(end) | Err(end), true) => return self.push(Kind::String, start, end),
                (Ok(end), false) => return self.push(Kind::Character, start, end),
                (Err(line_end), false) => self.no_quote_before = line_end,
            }
        }
        // An apostrophe in prose, as under `#if 0` or after `#error`.
        self.push(Kind::Punct(b'\''), start, quote + 1)
    }

    fn comment(&mut self, range: Range<usize>) -> usize {
        let body = &self.text[range.clone()];
        let opening = body.iter().take(8).take_while(|byte| b"/*! \t".contains(byte)).count();
        if body[opening..].starts_with(b"hipify") {
            self.out.control_comments.push(range.clone());
        }
        range.end
    }

    fn spelling(&self, at: usize) -> &[u8] {
        self.out.tokens.get(at).map_or(b"", |token| &self.text[token.range()])
    }

    fn expects_header_name(&self) -> bool {
        let Some(hash) = self.directive else { return false };
        let count = self.out.tokens.len();
        if count == hash + 2 {
            return matches!(self.spelling(hash + 1), b"include" | b"include_next" | b"import");
        }
        count > hash + 3 && self.spelling(count - 1) == b"(" && self.spelling(count - 2) == b"__has_include"
    }

    fn end_line(&mut self, at: usize) {
        if let Some(hash) = self.directive {
            self.out.directives.push(hash..self.out.tokens.len());
            self.push_within(NO_TOKEN, Kind::EndOfDirective, at, at);
            let spelling =
                |at| self.out.tokens.get(at).map_or(&b""[..], |token: &Token| &self.text[token.range()]);
            self.brackets.leave_directive(spelling(hash + 1), spelling(hash + 2));
            self.directive = None;
        }
        self.at_line_start = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spellings(text: &str) -> Vec<&str> {
        lex(text.as_bytes()).tokens.iter().map(|token| &text[token.range()]).collect()
    }

    #[test]
    fn literals_and_comments_hide_their_contents() {
        let text = "a/* b */1'000e+3 R\"x(c)\")x\" L'\\'' // d \\\n e\n\"f\\\"\"";
        assert_eq!(spellings(text), ["a", "1'000e+3", "R\"x(c)\")x\"", "L'\\''", "\"f\\\"\""]);
    }

    #[test]
    fn a_directive_runs_over_splices() {
        assert_eq!(spellings("#define A \\\r\n b##c\rd"), ["#", "define", "A", "b", "##", "c", "", "d"]);
        assert_eq!(spellings("# include <a//b.h>"), ["#", "include", "<a//b.h>", ""]);
    }

    #[test]
    fn an_apostrophe_in_prose_hides_nothing() {
        assert_eq!(spellings("don't f()"), ["don", "'", "t", "f", "(", ")"]);
    }

    #[test]
    fn branches_may_open_the_same_block() {
        let text = b"{\n#if A\n{\n#else\n{\n#endif\n} x }";
        let lexed = lex(text);
        let tokens = Tokens { text, list: &lexed.tokens };
        assert_eq!(tokens.partner(0), Some(tokens.len() - 1));
        assert_eq!(tokens.enclosing(tokens.len() - 2), Some(0));
    }
}
