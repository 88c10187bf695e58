//! Line diffs. Given where the texts differ, all here takes linear time.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};
use similar::{Algorithm, DiffTag};

use super::push_labelled;
use crate::fs::TreePath;

/// The lines on either side of a change in a patch.
const CONTEXT: usize = 3;

/// Beyond this many differing lines, texts are shown as replaced whole rather than searched for matches.
const MOST_LINES_TO_MATCH: usize = 100_000;

/// Bytes of the old text, and the bytes of the new one that replace them.
#[derive(Clone, Debug)]
pub struct Span {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// A span of whole lines, and the numbers of its first lines, from 1.
struct Block {
    span: Span,
    old_line: usize,
    new_line: usize,
    old_count: usize,
    new_count: usize,
}

pub struct Diff<'a> {
    pub old: &'a [u8],
    pub new: &'a [u8],
    line_end: u8,
    blocks: Vec<Block>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Both,
    Old,
    New,
}

/// A line with its line end: in the new text if its side is `New`, else in the old.
pub struct Row {
    pub side: Side,
    pub number: usize,
    pub bytes: Range<usize>,
}

/// Changes that lie close together, with the lines around them.
pub struct Hunk<'a> {
    diff: &'a Diff<'a>,
    blocks: &'a [Block],
    /// The bytes of the old text that it shows.
    shown: Range<usize>,
    lines_before: usize,
    lines_after: usize,
}

impl<'a> Diff<'a> {
    /// The texts must be equal outside the spans, which are in order.
    pub fn from_spans(old: &'a [u8], new: &'a [u8], spans: &[Span], line_end: u8) -> Self {
        let mut diff = Self { old, new, line_end, blocks: Vec::new() };
        let mut rest = spans.iter().peekable();
        while let Some(first) = rest.next() {
            let lead = first.old.start - diff.line_start(old, first.old.start);
            let (mut last, mut end) = (first, diff.end_of_lines(first));
            while let Some(next) = rest.next_if(|next| next.old.start <= end) {
                last = next;
                if next.old.end >= end {
                    end = diff.end_of_lines(next);
                }
            }
            let new_end = last.new.end + (end - last.old.end);
            diff.push(Span { old: first.old.start - lead..end, new: first.new.start - lead..new_end });
        }
        diff
    }

    /// Compares two texts of which nothing else is known.
    pub fn between(old: &'a [u8], new: &'a [u8]) -> Self {
        let whole = Self::from_spans(old, new, &[Span { old: 0..old.len(), new: 0..new.len() }], b'\n');
        let [block] = &whole.blocks[..] else { return whole };
        if block.old_count + block.new_count > MOST_LINES_TO_MATCH {
            return whole;
        }
        let split = |text: &'a [u8], range: &Range<usize>| {
            let lines: Vec<_> = whole.lines(text, range.clone()).collect();
            let starts: Vec<_> = lines.iter().map(|line| line.start).chain([range.end]).collect();
            (lines.into_iter().map(|line| &text[line]).collect::<Vec<_>>(), starts)
        };
        let (old_lines, old_starts) = split(old, &block.span.old);
        let (new_lines, new_starts) = split(new, &block.span.new);
        let (mut old_line, mut new_line, mut spans) = (0, 0, Vec::new());
        for operation in similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
            let (old_start, new_start) = (old_starts[old_line], new_starts[new_line]);
            old_line += operation.old_range().len();
            new_line += operation.new_range().len();
            if operation.tag() != DiffTag::Equal {
                spans.push(Span {
                    old: old_start..old_starts[old_line],
                    new: new_start..new_starts[new_line],
                });
            }
        }
        Self::from_spans(old, new, &spans, b'\n')
    }

    /// `context` is the number of lines shown on either side of a change.
    pub fn hunks(&self, context: usize) -> impl Iterator<Item = Hunk<'_>> {
        let close = move |a: &Block, b: &Block| b.old_line - (a.old_line + a.old_count) <= 2 * context;
        self.blocks.chunk_by(close).map(move |blocks| {
            let mut shown = blocks[0].span.old.start..blocks[blocks.len() - 1].span.old.end;
            let lines_before = context.min(blocks[0].old_line - 1);
            for _ in 0..lines_before {
                shown.start = self.line_start(self.old, shown.start - 1);
            }
            let after = self.lines(self.old, shown.end..self.old.len()).take(context);
            let lines_after = after.map(|line| shown.end = line.end).count();
            Hunk { diff: self, blocks, shown, lines_before, lines_after }
        })
    }

    /// Appends the diff as `patch -p1` reads it. A file that doesn't exist has no name.
    pub fn write_unified(&self, old_name: Option<&TreePath>, new_name: Option<&TreePath>, out: &mut Vec<u8>) {
        if let (Some(old), Some(new)) = (old_name, new_name)
            && old != new
        {
            write_header(out, "diff --git ", "a/", old_name, b' ');
            write_header(out, "", "b/", new_name, b'\n');
            write_header(out, "rename from ", "", old_name, b'\n');
            write_header(out, "rename to ", "", new_name, b'\n');
        }
        if self.blocks.is_empty() {
            return;
        }
        write_header(out, "--- ", "a/", old_name, b'\n');
        write_header(out, "+++ ", "b/", new_name, b'\n');
        for hunk in self.hunks(CONTEXT) {
            hunk.write_heading(out);
            for row in hunk.rows() {
                let (mark, line) = match row.side {
                    Side::Both => (b' ', &self.old[row.bytes]),
                    Side::Old => (b'-', &self.old[row.bytes]),
                    Side::New => (b'+', &self.new[row.bytes]),
                };
                out.push(mark);
                out.extend_from_slice(line);
                if line.last() != Some(&b'\n') {
                    out.extend_from_slice(b"\n\\ No newline at end of file\n");
                }
            }
        }
    }

    fn line_start(&self, text: &[u8], at: usize) -> usize {
        memrchr(self.line_end, &text[..at]).map_or(0, |end| end + 1)
    }

    fn next_line(&self, text: &[u8], at: usize) -> usize {
        memchr(self.line_end, &text[at..]).map_or(text.len(), |end| at + end + 1)
    }

    fn starts_line(&self, text: &[u8], at: usize) -> bool {
        at == 0 || text[at - 1] == self.line_end
    }

    /// The first place in the old text, from the span's end on, where both texts start a line.
    fn end_of_lines(&self, span: &Span) -> usize {
        if self.starts_line(self.old, span.old.end) && self.starts_line(self.new, span.new.end) {
            span.old.end
        } else {
            self.next_line(self.old, span.old.end)
        }
    }

    fn lines(&self, text: &'a [u8], mut range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let line = range.start..self.next_line(&text[..range.end], range.start);
            range.start = line.end;
            (!line.is_empty()).then_some(line)
        })
    }

    fn count_lines(&self, text: &[u8]) -> usize {
        memchr_iter(self.line_end, text).count() + usize::from(!self.starts_line(text, text.len()))
    }

    /// Adds a span of whole lines, less the equal lines at either end.
    fn push(&mut self, Span { mut old, mut new }: Span) {
        let (old_text, new_text) = (self.old, self.new);
        let pairs = self.lines(old_text, old.clone()).zip(self.lines(new_text, new.clone()));
        for (a, b) in pairs.take_while(|(a, b)| old_text[a.clone()] == new_text[b.clone()]) {
            (old.start, new.start) = (a.end, b.end);
        }
        while !old.is_empty() && !new.is_empty() {
            let (a, b) = (self.line_start(old_text, old.end - 1), self.line_start(new_text, new.end - 1));
            if old_text[a..old.end] != new_text[b..new.end] {
                break;
            }
            (old.end, new.end) = (a, b);
        }
        if old.is_empty() && new.is_empty() {
            return;
        }
        let (from, old_line, new_line) = self.blocks.last().map_or((0, 1, 1), |last| {
            (last.span.old.end, last.old_line + last.old_count, last.new_line + last.new_count)
        });
        let between = self.count_lines(&old_text[from..old.start]);
        let old_count = self.count_lines(&old_text[old.clone()]);
        let new_count = self.count_lines(&new_text[new.clone()]);
        if let Some(last) = self.blocks.last_mut().filter(|_| between == 0) {
            (last.span.old.end, last.span.new.end) = (old.end, new.end);
            last.old_count += old_count;
            last.new_count += new_count;
        } else {
            let (old_line, new_line) = (old_line + between, new_line + between);
            self.blocks.push(Block { span: Span { old, new }, old_line, new_line, old_count, new_count });
        }
    }
}

impl Hunk<'_> {
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let diff = self.diff;
        let rows = move |side, text, bytes, first: usize| {
            diff.lines(text, bytes).zip(first..).map(move |(bytes, number)| Row { side, number, bytes })
        };
        let first = &self.blocks[0];
        let next_starts = self.blocks[1..].iter().map(|block| block.span.old.start).chain([self.shown.end]);
        rows(Side::Both, diff.old, self.shown.start..first.span.old.start, first.old_line - self.lines_before)
            .chain(self.blocks.iter().zip(next_starts).flat_map(move |(block, next)| {
                rows(Side::Old, diff.old, block.span.old.clone(), block.old_line)
                    .chain(rows(Side::New, diff.new, block.span.new.clone(), block.new_line))
                    .chain(rows(
                        Side::Both,
                        diff.old,
                        block.span.old.end..next,
                        block.old_line + block.old_count,
                    ))
            }))
    }

    fn write_heading(&self, out: &mut Vec<u8>) {
        let (first, last) = (&self.blocks[0], &self.blocks[self.blocks.len() - 1]);
        let range = |start: usize, end: usize| {
            let (start, count) =
                (start - self.lines_before, end + self.lines_after + self.lines_before - start);
            // An empty range is named by the line before it.
            (start - usize::from(count == 0), count)
        };
        let old = range(first.old_line, last.old_line + last.old_count);
        let new = range(first.new_line, last.new_line + last.new_count);
        for (label, number) in [("@@ -", old.0), (",", old.1), (" +", new.0), (",", new.1)] {
            push_labelled(out, label, number);
        }
        out.extend_from_slice(b" @@\n");
    }
}

/// Writes a file's name, in C's quotes if `patch` would misread it bare.
fn write_header(out: &mut Vec<u8>, label: &str, prefix: &str, name: Option<&TreePath>, end: u8) {
    out.extend_from_slice(label.as_bytes());
    let is_odd = |byte: &u8| byte.is_ascii_control() || b" \"\\".contains(byte);
    match name.map(|name| [prefix.as_bytes(), &name.to_bytes()].concat()) {
        None => out.extend_from_slice(b"/dev/null"),
        Some(bytes) if !bytes.iter().any(is_odd) => out.extend(bytes),
        Some(bytes) => {
            out.push(b'"');
            for byte in bytes {
                match byte {
                    b'"' | b'\\' => out.extend([b'\\', byte]),
                    _ if byte.is_ascii_control() => out.extend(format!("\\{byte:03o}").bytes()),
                    _ => out.push(byte),
                }
            }
            out.push(b'"');
        }
    }
    out.push(end);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rebuilds the new text from the old one and the rows, checking each row's number on the way.
    fn apply(diff: &Diff<'_>) -> Vec<u8> {
        let (mut out, mut done) = (Vec::new(), 0);
        for hunk in diff.hunks(CONTEXT) {
            out.extend(&diff.old[done..hunk.shown.start]);
            done = hunk.shown.end;
            for row in hunk.rows() {
                let text = if row.side == Side::New { diff.new } else { diff.old };
                assert!(diff.starts_line(text, row.bytes.start));
                assert_eq!(row.number, 1 + memchr_iter(b'\n', &text[..row.bytes.start]).count());
                if row.side != Side::Old {
                    assert!(diff.starts_line(&out, out.len()));
                    out.extend(&text[row.bytes]);
                }
            }
        }
        out.extend(&diff.old[done..]);
        out
    }

    #[test]
    fn random_edits_give_a_diff_that_applies() {
        let mut seed = 1u64;
        let mut below = |limit: usize| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (seed >> 33) as usize % limit
        };
        for _ in 0..3000 {
            let (mut old, mut new, mut spans) = (Vec::new(), Vec::new(), Vec::new());
            for _ in 0..below(5) {
                let mut text = |limit| (0..below(limit)).map(|_| b"ab\n"[below(3)]).collect::<Vec<_>>();
                let (removed, added, same) = (text(4), text(4), text(30));
                spans.push(Span {
                    old: old.len()..old.len() + removed.len(),
                    new: new.len()..new.len() + added.len(),
                });
                old.extend(removed.iter().chain(&same));
                new.extend(added.iter().chain(&same));
            }
            assert_eq!(apply(&Diff::from_spans(&old, &new, &spans, b'\n')), new);
            assert_eq!(apply(&Diff::between(&old, &new)), new);
        }
    }
}
