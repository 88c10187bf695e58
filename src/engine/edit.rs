//! Edits, and how they are applied.

use std::borrow::Cow;
use std::ops::Range;

/// Replaces a range of bytes. An empty range inserts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: Cow<'static, [u8]>,
}

/// The part `within` of a text, with edits applied that are in order, disjoint and inside it.
pub fn apply<'a>(text: &[u8], within: Range<usize>, edits: impl IntoIterator<Item = &'a Edit>) -> Vec<u8> {
    let mut out = Vec::with_capacity(within.len() + within.len() / 16);
    let mut done = within.start;
    for edit in edits {
        out.extend_from_slice(&text[done..edit.range.start]);
        out.extend_from_slice(&edit.text);
        done = edit.range.end;
    }
    out.extend_from_slice(&text[done..within.end]);
    out
}

/// Puts edits in order and drops each that overlaps an earlier or wider one.
/// Insertions at one place keep the order in which they were made.
pub fn settle<T>(edits: &mut Vec<T>, edit_of: impl Fn(&T) -> &Edit) {
    edits.sort_by_key(|item| {
        let range = &edit_of(item).range;
        (range.start, !range.is_empty(), std::cmp::Reverse(range.end))
    });
    let mut done = 0;
    edits.retain(|item| {
        let range = &edit_of(item).range;
        let free = range.start >= done;
        if free {
            done = range.end;
        }
        free
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(range: Range<usize>, text: &'static str) -> Edit {
        Edit { range, text: text.as_bytes().into() }
    }

    #[test]
    fn a_wider_edit_swallows_those_inside_it() {
        let mut edits = vec![edit(2..3, "x"), edit(5..5, ")"), edit(1..5, "wide"), edit(1..1, "(")];
        settle(&mut edits, |edit| edit);
        assert_eq!(apply(b"abcdefg", 0..7, &edits), b"a(wide)fg");
    }
}
