//! Finds where one token or comment ends. Each function takes the offset at which it starts.

use memchr::{memchr2, memmem};

const WORD_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = (byte as u8).is_ascii_alphanumeric() || matches!(byte as u8, b'_' | b'$' | 0x80..);
        byte += 1;
    }
    table
};

pub fn is_word_byte(byte: u8) -> bool {
    WORD_BYTES[byte as usize]
}

/// The offset after a backslash and the line end that it cancels. Compilers allow blanks between them.
#[inline]
pub fn splice_end(text: &[u8], backslash: usize) -> Option<usize> {
    if text.get(backslash) != Some(&b'\\') {
        return None;
    }
    let blanks = text[backslash + 1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let at = backslash + 1 + blanks;
    match &text[at..] {
        [b'\r', b'\n', ..] => Some(at + 2),
        [b'\r' | b'\n', ..] => Some(at + 1),
        _ => None,
    }
}

/// Also says whether a splice lies inside the word.
#[inline]
pub fn word_end(text: &[u8], mut at: usize) -> (usize, bool) {
    let mut is_spliced = false;
    loop {
        while at < text.len() && is_word_byte(text[at]) {
            at += 1;
        }
        match splice_end(text, at) {
            Some(next) if text.get(next).is_some_and(|&byte| is_word_byte(byte)) => {
                (at, is_spliced) = (next, true)
            }
            _ => return (at, is_spliced),
        }
    }
}

pub fn number_end(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = text.get(at) {
        let continues = match byte {
            b'.' => true,
            b'+' | b'-' => matches!(text[at - 1], b'e' | b'E' | b'p' | b'P'),
            b'\'' => text.get(at + 1).is_some_and(u8::is_ascii_alphanumeric),
            _ => is_word_byte(byte),
        };
        if !continues {
            break;
        }
        at += 1;
    }
    at
}

/// The offset of the line end that finishes a `//` comment.
pub fn line_comment_end(text: &[u8], start: usize) -> usize {
    let mut at = start;
    while let Some(found) = memchr2(b'\n', b'\r', &text[at..]) {
        let line_end = at + found;
        let last = text[at..line_end].iter().rposition(|byte| !matches!(byte, b' ' | b'\t'));
        match last.and_then(|last| splice_end(text, at + last)) {
            Some(next) => at = next,
            None => return line_end,
        }
    }
    text.len()
}

pub fn block_comment_end(text: &[u8], start: usize) -> usize {
    // Banners are full of stars and rarely hold a slash.
    let body = start + 2;
    memchr::memchr_iter(b'/', &text[body..])
        .find(|&slash| slash > 0 && text[body + slash - 1] == b'*')
        .map_or(text.len(), |slash| body + slash + 1)
}

/// The offset after the closing quote, or as an error the end of a line that has none.
pub fn quoted_end(text: &[u8], open: usize) -> Result<usize, usize> {
    let mut at = open + 1;
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\\' => at = splice_end(text, at).unwrap_or(at + 2),
            b'\n' | b'\r' => return Err(at),
            _ if byte == text[open] => return Ok(at + 1),
            _ => at += 1,
        }
    }
    Err(text.len())
}

/// The end of a raw string, given its opening quote. `None` where no valid delimiter follows.
pub fn raw_string_end(text: &[u8], quote: usize) -> Option<usize> {
    const LONGEST_DELIMITER: usize = 16;
    let rest = &text[quote + 1..];
    let length = rest.iter().take(LONGEST_DELIMITER + 1).position(|&byte| byte == b'(')?;
    let delimiter = &rest[..length];
    if delimiter.iter().any(|byte| byte.is_ascii_whitespace() || matches!(byte, b')' | b'\\')) {
        return None;
    }
    let closing = [b")", delimiter, b"\""].concat();
    Some(
        memmem::find(&rest[length..], &closing)
            .map_or(text.len(), |at| quote + 1 + length + at + closing.len()),
    )
}

pub fn header_name_end(text: &[u8], open: usize) -> Option<usize> {
    let closing = if text[open] == b'<' { b'>' } else { b'"' };
    let length = memchr::memchr3(closing, b'\n', b'\r', &text[open + 1..])?;
    (text[open + 1 + length] == closing).then_some(open + length + 2)
}
