//! Edits, and how they are applied.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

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

/// An edit, and the change that it is part of.
pub struct Part {
    pub edit: Edit,
    /// Changes are numbered as they are made.
    pub change: usize,
}

/// Puts edits in order, so that none overlaps another, and returns those that were dropped. Insertions at one place
/// keep the order in which they were made.
///
/// A change applies whole or not at all. Of two that overlap, the later is dropped, unless it is one of those from
/// `first_new` on and covers the whole of an older one: it has then taken that one's text into its own.
pub fn settle(parts: &mut Vec<Part>, first_new: usize) -> Vec<Part> {
    parts.sort_by_key(|Part { edit: Edit { range, .. }, .. }| {
        (range.start, !range.is_empty(), Reverse(range.end))
    });
    let mut dropped = Vec::new();
    loop {
        let (losers, covered) = overlaps(parts, first_new);
        if losers.is_empty() {
            parts.retain(|part| !covered.contains(&part.change));
            return dropped;
        }
        dropped.extend(parts.extract_if(.., |part| losers.contains(&part.change)));
    }
}

/// The changes that must go, and those that a newer one covers.
fn overlaps(parts: &[Part], first_new: usize) -> (FxHashSet<usize>, FxHashSet<usize>) {
    let mut losers = FxHashSet::default();
    // For each change with an edit inside another's, that other change, and how many edits are inside.
    let mut covered = FxHashMap::<usize, (usize, usize)>::default();
    let mut last: Option<&Part> = None;
    for part in parts {
        let Some(wide) = last.filter(|wide| part.edit.range.start < wide.edit.range.end) else {
            last = Some(part);
            continue;
        };
        if part.change < first_new && wide.change >= first_new && part.edit.range.end <= wide.edit.range.end {
            covered.entry(part.change).or_insert((wide.change, 0)).1 += 1;
        } else {
            losers.insert(part.change.max(wide.change));
            last = Some(if wide.change > part.change { part } else { wide });
        }
    }
    if !covered.is_empty() {
        for part in parts {
            let Some((wide, inside)) = covered.get_mut(&part.change) else { continue };
            losers.extend((*inside == 0).then_some(*wide));
            *inside = inside.saturating_sub(1);
        }
    }
    (losers, covered.into_keys().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Changes from 2 on are new. Gives the text, and the changes that were dropped.
    fn settled(edits: &[(usize, Range<usize>, &'static str)]) -> (String, Vec<usize>) {
        let part = |(change, range, text): &(usize, Range<usize>, &'static str)| Part {
            edit: Edit { range: range.clone(), text: text.as_bytes().into() },
            change: *change,
        };
        let mut parts = edits.iter().map(part).collect();
        let dropped = settle(&mut parts, 2).iter().map(|part| part.change).collect();
        (String::from_utf8(apply(b"abcdefg", 0..7, parts.iter().map(|part| &part.edit))).unwrap(), dropped)
    }

    #[test]
    fn a_newer_edit_takes_in_the_changes_inside_it() {
        let edits = [(0, 2..3, "x"), (1, 1..1, "("), (1, 5..5, ")"), (2, 1..5, "wide")];
        assert_eq!(settled(&edits), ("a(wide)fg".into(), vec![]));
    }

    #[test]
    fn a_change_applies_whole_or_not_at_all() {
        let edits = [(0, 1..4, "X"), (2, 2..2, "("), (2, 6..6, ")")];
        assert_eq!(settled(&edits), ("aXefg".into(), vec![2, 2]));
        let edits = [(0, 2..2, "("), (0, 6..6, ")"), (2, 1..4, "X")];
        assert_eq!(settled(&edits), ("ab(cdef)g".into(), vec![2]));
    }
}
