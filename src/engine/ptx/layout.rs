//! Puts new text on the lines of the old, between the line ends, comments and directives that stay.

use std::ops::Range;

use super::Surroundings;
use crate::engine::lex::{Kind, Tokens};

/// Text to stand where an offset of the file was.
pub struct Piece {
    pub place: usize,
    pub text: String,
}

impl Piece {
    pub fn new(place: usize, text: impl Into<String>) -> Self {
        Self { place, text: text.into() }
    }
}

struct Page<I: Iterator<Item = Piece>> {
    text: Vec<u8>,
    pieces: std::iter::Peekable<I>,
}

/// The replacement for some tokens. The pieces keep their order, and so do the runs of tokens that are `kept`.
pub fn lay_out(
    tokens: Tokens,
    around: &dyn Surroundings,
    replaced: Range<usize>,
    kept: &[Range<usize>],
    pieces: Vec<Piece>,
) -> Vec<u8> {
    let mut page = Page { text: Vec::new(), pieces: pieces.into_iter().peekable() };
    let (mut kept, mut at) = (kept.iter().peekable(), replaced.start);
    while at < replaced.end {
        let end = match kept.next_if(|run| run.start == at) {
            Some(run) => {
                let bytes = tokens.span(run.clone());
                page.write_until(bytes.start);
                page.write(&around.translated(bytes), tokens.kind(at) != Kind::Directive);
                run.end
            }
            None => {
                page.keep_line_ends(tokens, at);
                at + 1
            }
        };
        let gap = tokens.range(end - 1).end..tokens.range(end).start;
        if end < replaced.end && !tokens.text[gap.clone()].iter().all(is_blank) {
            page.write_until(gap.start);
            page.keep(&tokens.text[gap]);
        }
        at = end;
    }
    page.write_until(usize::MAX);
    page.prepare_for(&tokens.text[tokens.range(replaced.end - 1).end..]);
    page.text
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

impl<I: Iterator<Item = Piece>> Page<I> {
    fn write_until(&mut self, offset: usize) {
        while let Some(piece) = self.pieces.next_if(|piece| piece.place <= offset) {
            self.write(piece.text.as_bytes(), true);
        }
    }

    fn write(&mut self, text: &[u8], may_space: bool) {
        let is_apart = self.text.last().is_none_or(|last| last.is_ascii_whitespace() || *last == b'(');
        if may_space && !is_apart && !matches!(text, [] | [b')' | b',' | b';', ..]) {
            self.text.push(b' ');
        }
        self.text.extend_from_slice(text);
    }

    /// Leaves no blanks before a line end.
    fn prepare_for(&mut self, next: &[u8]) {
        if matches!(next, [b'\n' | b'\r', ..]) {
            self.text.truncate(self.text.iter().rposition(|byte| !is_blank(byte)).map_or(0, |last| last + 1));
            // With nothing between them, a lone CR and an LF would be one line end.
            self.text.extend((self.text.ends_with(b"\r") && next[0] == b'\n').then_some(b' '));
        }
    }

    fn keep(&mut self, gap: &[u8]) {
        self.prepare_for(gap);
        self.text.extend_from_slice(gap);
    }

    /// The lines of a raw string, and the splices in any token.
    fn keep_line_ends(&mut self, tokens: Tokens, at: usize) {
        let (start, spelling) = (tokens.range(at).start, tokens.spelling(at));
        for end in
            memchr::memchr2_iter(b'\n', b'\r', spelling).filter(|&end| !spelling[..=end].ends_with(b"\r\n"))
        {
            let next = end + 1 + usize::from(spelling[end..].starts_with(b"\r\n"));
            let indent = spelling[next..].iter().take_while(|byte| is_blank(byte)).count();
            self.write_until(start + end);
            if tokens.in_directive(at) {
                self.write(b"\\", true);
            }
            self.keep(&spelling[end..next + indent]);
        }
    }
}
