//! The text of an `asm` statement, joined from its strings, with the place that each byte came from.

use super::statement::{Part, Statement};
use crate::engine::lex::{Tokens, splice_end};

/// Stands for a directive between two strings.
pub const DIRECTIVE: u8 = 1;
/// Stands for a hole that isn't filled. Its place is that of the hole's last token.
pub const HOLE: u8 = 2;

#[derive(Default)]
pub struct Template {
    pub text: Vec<u8>,
    places: Vec<u32>,
}

impl Template {
    /// `fill` gives the text of the hole with that number, or nothing to leave it open.
    pub fn new<'a>(tokens: Tokens, statement: &Statement, fill: impl Fn(usize) -> Option<&'a [u8]>) -> Self {
        let (mut template, mut holes) = (Self::default(), 0);
        for part in &statement.parts {
            match part {
                Part::Literal(at) => {
                    let start = tokens.range(*at).start;
                    for (byte, offset) in decode(tokens.spelling(*at)) {
                        template
                            .push(if matches!(byte, DIRECTIVE | HOLE) { 0 } else { byte }, start + offset);
                    }
                }
                Part::Hole(range) => {
                    let place = tokens.range(range.end - 1).start;
                    fill(holes).unwrap_or(&[HOLE]).iter().for_each(|&byte| template.push(byte, place));
                    holes += 1;
                }
                Part::Directive(_) => template.push(DIRECTIVE, template.place(usize::MAX)),
            }
        }
        template
    }

    fn push(&mut self, byte: u8, place: usize) {
        self.text.push(byte);
        self.places.push(place as u32);
    }

    /// The offset in the file of a byte of the text, or of the last one.
    pub fn place(&self, at: usize) -> usize {
        self.places.get(at).or(self.places.last()).map_or(0, |&place| place as usize)
    }
}

/// The bytes that a string literal stands for, each with its offset in the literal.
pub fn decode(literal: &[u8]) -> Vec<(u8, usize)> {
    let Some(quote) = literal.iter().position(|&byte| byte == b'"') else { return Vec::new() };
    if literal[..quote].ends_with(b"R") {
        let open = literal.iter().position(|&byte| byte == b'(').unwrap_or(literal.len());
        let close = literal.len().saturating_sub(open - quote + 1);
        return (open + 1..close).map(|at| (literal[at], at)).collect();
    }

    let mut written = Vec::with_capacity(literal.len());
    let mut at = quote + 1;
    while at < literal.len() {
        at = splice_end(literal, at).unwrap_or_else(|| {
            written.push((literal[at], at));
            at + 1
        });
    }
    let mut bytes = Vec::with_capacity(written.len());
    let mut rest = written.into_iter().peekable();
    while let Some((byte, at)) = rest.next().filter(|&(byte, _)| byte != b'"') {
        if byte != b'\\' {
            bytes.push((byte, at));
            continue;
        }
        let (radix, first, more) = match rest.next().map_or(0, |(escape, _)| escape) {
            b'x' => (16, 0, 2),
            digit @ b'0'..=b'7' => (8, digit - b'0', 2),
            b'n' => (8, b'\n', 0),
            b'r' => (8, b'\r', 0),
            b't' | b'v' | b'f' => (8, b'\t', 0),
            other => (8, other, 0),
        };
        let digits =
            std::iter::from_fn(|| rest.next_if(|&(digit, _)| (digit as char).is_digit(radix))).take(more);
        let value = digits.fold(u32::from(first), |sum, (digit, _)| {
            sum * radix + (digit as char).to_digit(radix).unwrap_or(0)
        });
        bytes.push((value as u8, at));
    }
    bytes
}

/// The string literal for some bytes.
pub fn encode(text: &[u8]) -> String {
    let escaped = |&byte: &u8| match byte {
        b'"' | b'\\' | b'\n' | b'\t' => byte.escape_ascii().to_string(),
        b' '..=b'~' => (byte as char).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.iter().map(escaped).collect::<String>())
}
