//! Offsets to line numbers. LF, CRLF and a lone CR each end a line.

use std::ops::Range;

pub struct Lines {
    starts: Vec<u32>,
}

impl Lines {
    pub fn new(text: &[u8]) -> Self {
        let mut starts = Vec::with_capacity(text.len() / 32 + 1);
        starts.push(crate::engine::lex::bom_length(text) as u32);
        let mut note = |at: usize| {
            if text[at] == b'\n' || (text[at] == b'\r' && text.get(at + 1) != Some(&b'\n')) {
                starts.push(at as u32 + 1);
            }
        };
        // Lines are too short for `memchr` to pay, so this looks for control characters in eight bytes at once.
        let (chunks, rest) = text.as_chunks();
        for (index, &chunk) in chunks.iter().enumerate() {
            const ONES: u64 = u64::MAX / 255;
            let bytes = u64::from_le_bytes(chunk);
            let mut controls = bytes.wrapping_sub(ONES * 14) & !bytes & (ONES * 128);
            while controls != 0 {
                note(index * 8 + controls.trailing_zeros() as usize / 8);
                controls &= controls - 1;
            }
        }
        (text.len() - rest.len()..text.len()).for_each(note);
        Self { starts }
    }

    /// Counted from 1.
    pub fn number(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start as usize <= offset).max(1) as u32
    }

    /// The line and the column in bytes, both counted from 1.
    pub fn position(&self, offset: usize) -> (u32, u32) {
        let line = self.number(offset);
        (line, (offset as u32).saturating_sub(self.starts[line as usize - 1]) + 1)
    }

    /// The bytes of a line with its line end; empty past the last line.
    pub fn range(&self, line: u32, text: &[u8]) -> Range<usize> {
        let start = |index: usize| self.starts.get(index).map_or(text.len(), |&start| start as usize);
        start((line as usize).saturating_sub(1))..start(line as usize)
    }
}

/// The line end that a text uses first.
pub fn line_end(text: &[u8]) -> &'static str {
    match memchr::memchr2(b'\n', b'\r', text).map(|at| &text[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_line_end_counts_once() {
        let text = b"one\ttwo\r\nthree\r\x0e\n\n\xc3\xa9 five six\r";
        assert_eq!(Lines::new(text).starts, [0, 9, 15, 17, 18, 30]);
    }
}
