//! Lets the lexer read any encoding, and gives back exactly the bytes that weren't rewritten.

use std::borrow::Cow;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Utf16 {
    big_endian: bool,
    /// The last byte of a file of odd length.
    stray: Option<u8>,
}

impl Utf16 {
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        let big_endian = match bytes {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, 1..=0x7F, 0, ..] => false,
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => true,
            _ => return None,
        };
        Some(Self { big_endian, stray: bytes.chunks_exact(2).remainder().first().copied() })
    }

    /// Writes each code unit as UTF-8 would, surrogates too, so that even damaged text comes back whole.
    pub fn decode(self, bytes: &[u8]) -> Vec<u8> {
        let mut text = Vec::with_capacity(bytes.len() / 2);
        for pair in bytes.chunks_exact(2) {
            let pair = [pair[0], pair[1]];
            let unit = if self.big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
            let tail = |shift: u16| 0x80 | (unit >> shift & 0x3F) as u8;
            match unit {
                0..0x80 => text.push(unit as u8),
                0x80..0x800 => text.extend([0xC0 | (unit >> 6) as u8, tail(0)]),
                _ => text.extend([0xE0 | (unit >> 12) as u8, tail(6), tail(0)]),
            }
        }
        text
    }

    pub fn encode(self, text: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(text.len() * 2);
        let mut put =
            |unit: u16| bytes.extend(if self.big_endian { unit.to_be_bytes() } else { unit.to_le_bytes() });
        let mut rest = text;
        while let Some(&lead) = rest.first() {
            let (length, bits) = match lead {
                0xF0.. => (4, lead & 0x07),
                0xE0.. => (3, lead & 0x0F),
                0xC0.. => (2, lead & 0x1F),
                _ => (1, lead),
            };
            let (sequence, after) = rest.split_at(length.min(rest.len()));
            let point = sequence[1..]
                .iter()
                .fold(u32::from(bits), |point, &byte| point << 6 | u32::from(byte & 0x3F));
            match char::from_u32(point) {
                Some(character) => character.encode_utf16(&mut [0; 2]).iter().copied().for_each(&mut put),
                None => put(point as u16),
            }
            rest = after;
        }
        bytes.extend(self.stray);
        bytes
    }
}

/// In GBK and Shift-JIS the second byte of a character can be a backslash or a bracket. Returns a text
/// of the same length in which none is.
pub fn mask_trail_bytes(text: &[u8]) -> Cow<'_, [u8]> {
    if crate::engine::lex::bom_length(text) > 0 || std::str::from_utf8(text).is_ok() {
        return Cow::Borrowed(text);
    }
    let gbk = |_| false;
    let shift_jis = |byte| matches!(byte, 0xA1..=0xDF);
    mask_pairs(text, gbk).or_else(|| mask_pairs(text, shift_jis)).map_or(Cow::Borrowed(text), Cow::Owned)
}

/// `None` where the text is not in the double-byte encoding that has these single bytes.
fn mask_pairs(text: &[u8], is_single: fn(u8) -> bool) -> Option<Vec<u8>> {
    let mut masked = text.to_vec();
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        at += 1;
        if byte >= 0x80 && !is_single(byte) {
            let trail = masked.get_mut(at).filter(|trail| **trail >= 0x40)?;
            *trail = 0x80;
            at += 1;
        }
    }
    Some(masked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_utf16_comes_back_whole() {
        let bytes = b"\xFF\xFEa\0\xB5\0\x3D\xD8\x00\xDE\x00\xD8b\0!";
        let utf16 = Utf16::detect(bytes).unwrap();
        assert_eq!(utf16.encode(&utf16.decode(bytes)), bytes);
    }

    #[test]
    fn a_trail_byte_is_no_backslash() {
        assert_eq!(&*mask_trail_bytes(b"\"\x95\x5C\""), b"\"\x95\x80\"");
        assert_eq!(&*mask_trail_bytes(b"\xE9 \xE9\\\""), b"\xE9 \xE9\\\"");
    }
}
