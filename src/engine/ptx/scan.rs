//! Splits the text of an `asm` statement into PTX's tokens.

use std::ops::Range;

use super::template::{DIRECTIVE, HOLE};

#[derive(Debug, Clone, PartialEq)]
pub enum Lexeme {
    /// An opcode, a register, a label or a directive, dots included.
    Word(String),
    Number(String),
    /// `%3`, `%[name]`, and what selects a part of it.
    Operand {
        name: String,
        part: String,
    },
    Punct(u8),
    Quoted,
    Comment(String),
    Directive,
    Hole,
}

/// Each token with its bytes in the text.
pub fn scan(text: &[u8]) -> Vec<(Lexeme, Range<usize>)> {
    let mut lexemes = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        if rest[0].is_ascii_whitespace() {
            at += 1;
            continue;
        }
        let (lexeme, length) = first(rest);
        lexemes.push((lexeme, at..at + length));
        at += length;
    }
    lexemes
}

fn first(rest: &[u8]) -> (Lexeme, usize) {
    let text = |range: Range<usize>| String::from_utf8_lossy(&rest[range]).into_owned();
    let until =
        |from: usize, end: &[u8]| memchr::memmem::find(&rest[from..], end).map_or(rest.len(), |at| from + at);
    match rest {
        [DIRECTIVE, ..] => (Lexeme::Directive, 1),
        [HOLE, ..] => (Lexeme::Hole, 1),
        [b'/', b'/', ..] => {
            let end = rest.iter().position(|&byte| matches!(byte, b'\n' | DIRECTIVE)).unwrap_or(rest.len());
            (Lexeme::Comment(text(2..end)), end)
        }
        [b'/', b'*', ..] => {
            let end = until(2, b"*/");
            (Lexeme::Comment(text(2..end)), rest.len().min(end + 2))
        }
        [b'"', ..] => (Lexeme::Quoted, rest.len().min(until(1, b"\"") + 1)),
        [b'%', b'0'..=b'9' | b'[', ..] => {
            let named = usize::from(rest[1] == b'[');
            let in_name = |byte: &&u8| {
                byte.is_ascii_digit() || (named == 1 && (byte.is_ascii_alphabetic() || **byte == b'_'))
            };
            let name = 1 + named..1 + named + rest[1 + named..].iter().take_while(in_name).count();
            let after = name.end + usize::from(named == 1 && rest.get(name.end) == Some(&b']'));
            let end = if rest.get(after) == Some(&b'.') { word_end(rest, after) } else { after };
            (Lexeme::Operand { name: text(name), part: text((after + 1).min(end)..end) }, end)
        }
        [b'%', b'%', next, ..] if starts_word(*next) => word(rest, 1),
        [b'%', b'%' | b'{' | b'}' | b'|', ..] => (Lexeme::Punct(rest[1]), 2),
        [b'%', next, ..] if starts_word(*next) => word(rest, 0),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let mut end = word_end(rest, 0);
            let is_decimal = rest[..end - 1].iter().all(|byte| byte.is_ascii_digit() || *byte == b'.');
            if is_decimal && matches!(rest[end - 1..], [b'e' | b'E', b'+' | b'-', ..]) {
                end = word_end(rest, end);
            }
            (Lexeme::Number(text(0..end)), end)
        }
        [byte, ..] if starts_word(*byte) || *byte == b'.' => word(rest, 0),
        _ => (Lexeme::Punct(rest[0]), 1),
    }
}

fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'$')
}

fn word(rest: &[u8], start: usize) -> (Lexeme, usize) {
    let end = word_end(rest, start);
    // `%=` makes a label unique to one copy of the statement, as a lambda's labels are anyway.
    (Lexeme::Word(String::from_utf8_lossy(&rest[start..end]).replace("%=", "")), end)
}

/// The end of the word whose first byte is at `start`.
fn word_end(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        at += match text[at..] {
            [b':', b':', ..] | [b'%', b'=', ..] => 2,
            [byte, ..] if starts_word(byte) || byte.is_ascii_digit() || byte == b'.' => 1,
            _ => return at,
        }
    }
}
