//! Comments that steer the translator: `hipify: off`, `on`, `skip-line`, `skip-file` and `allow CODE`.

use std::ops::Range;

use super::Lines;
use crate::engine::diagnostic::Code;

/// Follows `off` in the comment above compatibility code that a file carries, before the headers' paths.
pub const CARRIED: &str = "(compatibility code:";

#[derive(Default)]
pub struct Controls {
    /// The bytes that are left as they are, in order.
    off: Vec<Range<usize>>,
    /// Each line on which a code is allowed, in order.
    allowed: Vec<(u32, Code)>,
    /// The compatibility headers whose text the file carries.
    pub carried_headers: Vec<&'static str>,
}

impl Controls {
    pub fn new(text: &[u8], comments: &[Range<usize>]) -> Self {
        let mut controls = Self::default();
        if comments.is_empty() {
            return controls;
        }
        let lines = Lines::new(text);
        let mut off_since = None;
        for comment in comments {
            let body = String::from_utf8_lossy(&text[comment.clone()]);
            let Some((_, order)) = body.split_once("hipify:").or_else(|| body.split_once("hipify-rs:"))
            else {
                continue;
            };
            let mut words = words(order);
            let line = || target_line(text, &lines, comment);
            match words.next() {
                Some("off") => {
                    off_since.get_or_insert(comment.start);
                    controls.carried_headers.extend(words.filter_map(crate::engine::compat::find));
                }
                Some("on") => controls.off.extend(off_since.take().map(|start| start..comment.end)),
                Some("skip-line") if off_since.is_none() => controls.off.push(lines.range(line(), text)),
                Some("skip-file") => controls.off.push(0..text.len()),
                Some("allow") => {
                    let line = line();
                    controls.allowed.extend(words.filter_map(Code::from_name).map(|code| (line, code)));
                }
                _ => {}
            }
        }
        controls.off.extend(off_since.map(|start| start..text.len()));
        controls.off.sort_by_key(|range| range.start);
        controls.off.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        controls.allowed.sort();
        controls
    }

    pub fn is_off(&self, offset: usize) -> bool {
        self.off[..self.off.partition_point(|range| range.start <= offset)]
            .last()
            .is_some_and(|range| offset < range.end)
    }

    pub fn is_all_off(&self, text: &[u8]) -> bool {
        self.off.first() == Some(&(0..text.len()))
    }

    pub fn allows(&self, code: Code, line: u32) -> bool {
        self.allowed.binary_search(&(line, code)).is_ok()
    }
}

/// The words of an order, less the punctuation of a reason that may follow it.
fn words(order: &str) -> impl Iterator<Item = &str> {
    let parts = order.trim_end_matches("*/").split(|c: char| c.is_whitespace() || ",;:()*".contains(c));
    parts.map(|word| word.trim_end_matches('.')).filter(|word| !word.is_empty())
}

/// A comment speaks of its own line, or of the next where it stands alone.
fn target_line(text: &[u8], lines: &Lines, comment: &Range<usize>) -> u32 {
    let (first, last) = (lines.number(comment.start), lines.number(comment.end));
    let is_blank = |bytes: &[u8]| bytes.iter().all(u8::is_ascii_whitespace);
    let stands_alone =
        text[lines.range(first, text).start..comment.start].iter().rev().all(u8::is_ascii_whitespace)
            && is_blank(&text[comment.end..lines.range(last, text).end]);
    if stands_alone { last + 1 } else { first }
}
