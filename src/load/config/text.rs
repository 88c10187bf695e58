//! Reads settings files as editors save them.

use std::path::Path;

use crate::engine::source::Utf16;
use crate::error::{Error, Result};
use crate::fs::read_source;

/// The text of a TOML or JSON file, as UTF-8 with LF line ends and no BOM.
pub fn read_text(path: &Path) -> Result<String> {
    decode(&read_source(path)?).map_err(|cause| Error::at(path, cause))
}

/// As [`read_text`]. Also names a character that looks like TOML's syntax and isn't, which a parser doesn't.
pub fn read_toml(path: &Path) -> Result<String> {
    let text = read_text(path)?;
    match look_alike(&text) {
        Some(cause) => Err(Error::at(path, cause)),
        None => Ok(text),
    }
}

fn look_alike(text: &str) -> Option<String> {
    let kind = |character: char| match character {
        '\u{2018}' | '\u{2019}' | '\u{201C}' | '\u{201D}' => Some("a curly quote; type a straight one"),
        '\u{200B}' | '\u{FEFF}' => Some("an invisible character; delete it"),
        _ if character.is_whitespace() && !character.is_ascii() => Some("an unusual space; type a plain one"),
        _ => None,
    };
    text.chars().find_map(kind)?;
    let error = toml::from_str::<toml::Table>(text).err()?;
    let index = text.get(..error.span()?.start)?.matches('\n').count();
    let (character, kind) =
        before_comment(text.lines().nth(index)?).chars().find_map(|it| Some((it, kind(it)?)))?;
    Some(format!("line {}: U+{:04X} is {kind}", index + 1, u32::from(character)))
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.starts_with(b"\xFF\xFE\0\0") || bytes.starts_with(b"\0\0\xFE\xFF") {
        return Err("it is in UTF-32; save it as UTF-8".into());
    }
    let text = if Utf16::detect(bytes).is_some() {
        let unit = if matches!(bytes[0], 0 | 0xFE) { u16::from_be_bytes } else { u16::from_le_bytes };
        String::from_utf16_lossy(
            &bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect::<Vec<_>>(),
        )
    } else {
        String::from_utf8_lossy(bytes).into_owned()
    };
    let text = text
        .trim_start_matches('\u{FEFF}')
        .trim_end_matches('\x1A')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    // The encoding of a comment doesn't matter. That of a value would have to be guessed.
    let is_unreadable = |line: &str| before_comment(line).contains(char::REPLACEMENT_CHARACTER);
    match text.lines().position(is_unreadable).filter(|_| str::from_utf8(bytes).is_err()) {
        Some(index) => Err(format!("line {}: the text is not UTF-8; save the file as UTF-8", index + 1)),
        None => Ok(text),
    }
}

fn before_comment(line: &str) -> &str {
    let mut quote = None;
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (None, '#') => return &line[..at],
            (None, '"' | '\'') => quote = Some(character),
            (Some('"'), '\\') => _ = characters.next(),
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let utf16 =
            |order: fn(u16) -> [u8; 2]| "\u{FEFF}a = 'é'\r\n".encode_utf16().flat_map(order).collect();
        let files: [Vec<u8>; 4] = [
            "\u{FEFF}a = 'é'\r\n".into(),
            "a = 'é'\r".into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for bytes in files {
            assert_eq!(decode(&bytes).unwrap(), "a = 'é'\n");
        }
    }

    #[test]
    fn another_encoding_is_refused_only_outside_comments() {
        assert!(decode(b"a = 1 # caf\xE9\n").is_ok());
        assert!(decode(b"\na = '# caf\xE9'\n").unwrap_err().starts_with("line 2:"));
    }
}
