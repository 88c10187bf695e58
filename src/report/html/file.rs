//! One file's diagnostics and diff.

use std::io::Write;
use std::ops::Range;

use memchr::memchr;
use rustc_hash::FxHashSet;

use super::{Prose, Snippet, escape};
use crate::engine::diagnostic::Diagnostic;
use crate::engine::source::Utf16;
use crate::load::Translated;
use crate::report::diff::{Diff, Row, Side, Span};
use crate::report::{Status, counted, push_labelled};

const CONTEXT: usize = 1;
const MOST_DIAGNOSTICS: usize = 100;
const MOST_ROWS: usize = 3000;
const LONGEST_ROW: usize = 500;

/// Empty for a file with nothing to show.
pub fn file_body(file: &Translated<'_>, diff: &Diff<'_>, spans: &[Span]) -> Vec<u8> {
    const USUAL_CHANGE: usize = 320;
    let mut out = Vec::with_capacity(spans.len().min(MOST_ROWS) * USUAL_CHANGE);
    write_diagnostics(&file.translation.diagnostics, &mut out);
    // The patch is of bytes and of lines that end in LF. A reader wants characters and lines.
    match Utf16::detect(diff.old) {
        _ if spans.is_empty() => {}
        Some(form) => {
            write_diff(&Diff::between(&form.decode(diff.old), &form.decode(diff.new)), &[], &mut out)
        }
        None if memchr(b'\n', diff.old).is_none() => {
            write_diff(&Diff::from_spans(diff.old, diff.new, spans, b'\r'), spans, &mut out);
        }
        None => write_diff(diff, spans, &mut out),
    }
    if out.is_ascii() { out } else { String::from_utf8_lossy(&out).into_owned().into_bytes() }
}

fn write_diagnostics(diagnostics: &[Diagnostic], out: &mut Vec<u8>) {
    let mut advised = FxHashSet::default();
    for diagnostic in diagnostics.iter().take(MOST_DIAGNOSTICS) {
        let (status, message) = (Status::of(diagnostic).name(), Prose(diagnostic.message()));
        let (line, code, snippet) = (diagnostic.line, diagnostic.code(), Snippet(diagnostic));
        let _ =
            write!(out, "<div class=\"site {status}\">Line {line}: {message} <small>{code}</small>{snippet}");
        if advised.insert(diagnostic.advice()) {
            let _ = write!(out, "<p class=advice>{}</p>", Prose(diagnostic.advice()));
        }
        out.extend_from_slice(b"</div>");
    }
    if diagnostics.len() > MOST_DIAGNOSTICS {
        let more = counted(diagnostics.len() - MOST_DIAGNOSTICS, "more diagnostic");
        let _ = write!(out, "<p class=cut>{more}: see report.json.</p>");
    }
}

fn write_diff(diff: &Diff<'_>, spans: &[Span], out: &mut Vec<u8>) {
    let mut room = MOST_ROWS;
    out.extend_from_slice(b"<div class=diff>");
    for hunk in diff.hunks(CONTEXT) {
        out.extend_from_slice(b"<pre>");
        room -= hunk.rows().take(room).map(|row| write_row(diff, spans, &row, out)).count();
        out.extend_from_slice(b"</pre>");
        if room == 0 {
            out.extend_from_slice(b"<p class=cut>The rest is in changes.diff.</p>");
            break;
        }
    }
    out.extend_from_slice(b"</div>");
}

fn write_row(diff: &Diff<'_>, spans: &[Span], row: &Row, out: &mut Vec<u8>) {
    let (open, close, text, spans) = match row.side {
        Side::Both => ("<i>", "\n", diff.old, &[][..]),
        Side::Old => ("<del><i>", "\n</del>", diff.old, spans),
        Side::New => ("<ins><i>", "\n</ins>", diff.new, spans),
    };
    let own = |span: &Span| if row.side == Side::New { span.new.clone() } else { span.old.clone() };
    let whole = text[row.bytes.clone()].trim_ascii_end().len();
    let end = row.bytes.start + whole.min(LONGEST_ROW);
    let plain = |range: Range<usize>, out: &mut Vec<u8>| escape(&text[range], out);

    // Compilers report the source's numbers for the output too, so a second set would only mislead.
    if row.side == Side::New {
        out.extend_from_slice(open.as_bytes());
    } else {
        push_labelled(out, open, row.number);
    }
    out.extend_from_slice(b"</i>");
    let mut done = row.bytes.start;
    let first = spans.partition_point(|span| own(span).end <= done);
    for changed in spans[first..].iter().map(own).take_while(|changed| changed.start < end) {
        let changed = changed.start.max(done)..changed.end.min(end);
        if !changed.is_empty() {
            plain(done..changed.start, out);
            out.extend_from_slice(b"<b>");
            done = changed.end;
            plain(changed, out);
            out.extend_from_slice(b"</b>");
        }
    }
    plain(done..end, out);
    if whole > LONGEST_ROW {
        out.extend_from_slice("…".as_bytes());
    }
    out.extend_from_slice(close.as_bytes());
}
