//! `report.html`: one file that loads nothing else.

mod bodies;
mod causes;
mod file;
mod page;

use std::fmt;

use crate::engine::diagnostic::Diagnostic;

pub use bodies::Bodies;
pub use file::file_body;
pub use page::write_page;

/// Appends bytes so that they stay text, in an element or in a quoted attribute.
fn escape(mut text: &[u8], out: &mut Vec<u8>) {
    const IS_SPECIAL: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < 128 {
            table[byte as usize] = matches!(byte, b'&' | b'<' | b'>' | b'"' | 0..=8 | 10..=31);
            byte += 1;
        }
        table
    };
    while let Some(at) = text.iter().position(|&byte| IS_SPECIAL[usize::from(byte)]) {
        let replacement = match text[at] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&quot;",
            _ => "\u{FFFD}",
        };
        out.extend_from_slice(&text[..at]);
        out.extend_from_slice(replacement.as_bytes());
        text = &text[at + 1..];
    }
    out.extend_from_slice(text);
}

/// Displays as escaped text.
struct Text<'a>(&'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut escaped = Vec::with_capacity(self.0.len());
        escape(self.0.as_bytes(), &mut escaped);
        f.write_str(&String::from_utf8_lossy(&escaped))
    }
}

/// Displays as escaped text in which backticks mark code.
struct Prose<'a>(&'a str);

impl fmt::Display for Prose<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.replace('\n', " ").split('`').enumerate().try_for_each(|(number, piece)| match number % 2 {
            0 => write!(f, "{}", Text(piece)),
            _ => write!(f, "<code>{}</code>", Text(piece)),
        })
    }
}

/// Displays a diagnostic's source line, with its place marked.
struct Snippet<'a>(&'a Diagnostic);

impl fmt::Display for Snippet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, marked, after) = self.0.snippet_parts();
        write!(f, "<pre>{}<mark>{}</mark>{}</pre>", Text(before.trim_start()), Text(marked), Text(after))
    }
}
