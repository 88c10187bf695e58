//! Reads settings files as editors save them.

use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Error, Result};
use crate::fs::read_source;

const NOT_UTF_8: &str = "the text is not UTF-8; save the file as UTF-8";

/// The text of a JSON or response file, with LF line ends and no BOM.
#[cfg(feature = "cli")]
pub fn read_text(path: &Path) -> Result<String> {
    match decode(&read_source(path)?) {
        (text, false) => Ok(text),
        (_, true) => Err(Error::at(path, NOT_UTF_8)),
    }
}

/// The same for TOML, where the encoding of a comment doesn't matter. That of a value would have to be guessed.
pub fn read_toml(path: &Path) -> Result<String> {
    let (text, is_damaged) = decode(&read_source(path)?);
    let shows_damage = |values: toml::Table| format!("{values:?}").contains(char::REPLACEMENT_CHARACTER);
    if is_damaged && toml::from_str(&text).is_ok_and(shows_damage) {
        return Err(Error::at(path, NOT_UTF_8));
    }
    Ok(text)
}

/// Also says whether some bytes had to be replaced.
fn decode(bytes: &[u8]) -> (String, bool) {
    let without_bom = match bytes {
        [0, ..] => UTF_16BE,
        [_, 0, ..] => UTF_16LE,
        _ => UTF_8,
    };
    let (text, _, is_damaged) = without_bom.decode(bytes);
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\x1A');
    (text.replace("\r\n", "\n").replace('\r', "\n"), is_damaged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        for text in ["\u{FEFF}a = 'é'\r\n", "a = 'é'\r"] {
            let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
            for bytes in [Vec::from(text), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                assert_eq!(decode(&bytes), ("a = 'é'\n".into(), false));
            }
        }
    }
}
