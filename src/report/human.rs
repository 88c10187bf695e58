//! Diagnostics for people, as rustc prints them, with repeats grouped.

use std::cmp::Reverse;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::findings::Findings;
use super::terminal::{BLUE, BOLD, GREEN, RED, YELLOW, printable};
use super::{Cause, counted, grouped};
use crate::engine::diagnostic::Severity;

/// Up to this many diagnostics, every place is named.
const FEW: usize = 300;

/// Beyond that, only so many groups, each with so many further places.
const GROUPS_OF_MANY: usize = 20;
const PLACES_OF_MANY: usize = 3;

pub fn render(findings: &Findings<'_>, only_denied: bool, is_verbose: bool) -> String {
    let mut causes = Cause::group(&findings.shown);
    causes.retain(|cause| !only_denied || findings.is_denied(cause.first()));
    let is_whole = is_verbose || causes.iter().map(|cause| cause.sites.len()).sum::<usize>() <= FEW;
    let (groups, places) = if is_whole { (usize::MAX, usize::MAX) } else { (GROUPS_OF_MANY, PLACES_OF_MANY) };
    if !is_whole {
        causes.sort_by_key(|cause| (cause.rank(), Reverse(cause.sites.len())));
    }
    causes.sort_by_key(|cause| !findings.is_denied(cause.first()));

    let mut text = String::new();
    for cause in causes.iter().take(groups) {
        let _ = render_group(cause, findings, places, &mut text);
    }
    if let Some(rest) = causes.get(groups..).filter(|rest| !rest.is_empty()) {
        let places = counted(rest.iter().map(|cause| cause.sites.len()).sum(), "place");
        let _ =
            writeln!(text, "... and {} more in {places}; --verbose prints them all\n", grouped(rest.len()));
    }
    if let Some(cause) = causes.first() {
        let _ = writeln!(text, "For more about a code, run `hipify-rs explain {}`.\n", cause.first().code());
    }
    text
}

fn render_group(
    cause: &Cause<'_>,
    findings: &Findings<'_>,
    places: usize,
    text: &mut String,
) -> std::fmt::Result {
    let first = cause.first();
    let (style, label) = match first.severity() {
        _ if findings.is_denied(first) => (RED, "error"),
        Severity::Warning => (YELLOW, "warning"),
        Severity::Note => (GREEN, "note"),
    };
    let (before, marked, after) = first.snippet_parts();
    let (before, marked, after) = (printable(before), printable(marked), printable(after.trim_end()));
    let (indent, carets) = (" ".repeat(before.width()), "^".repeat(marked.width().max(1)));
    let gutter = " ".repeat(first.line.to_string().len());
    writeln!(
        text,
        "{style}{label}[{}]{style:#}{BOLD}: {}{BOLD:#}",
        first.code(),
        printable(first.message())
    )?;
    writeln!(text, "{gutter}{BLUE}-->{BLUE:#} {}:{}", findings.place(first), first.column)?;
    writeln!(text, "{gutter} {BLUE}|{BLUE:#}")?;
    writeln!(text, "{BLUE}{} |{BLUE:#} {before}{marked}{after}", first.line)?;
    writeln!(text, "{gutter} {BLUE}|{BLUE:#} {indent}{style}{carets}{style:#}")?;

    let mut footnote = |label: &str, lines: &[String]| {
        let joint = format!("\n{gutter}   {}  ", " ".repeat(label.len()));
        if lines.is_empty() {
            Ok(())
        } else {
            writeln!(text, "{gutter} {BLUE}={BLUE:#} {BOLD}{label}{BOLD:#}: {}", lines.join(&joint))
        }
    };
    footnote("help", &first.advice().lines().map(|line| printable(line).into_owned()).collect::<Vec<_>>())?;
    let repeats = &cause.sites[1..];
    let mut others: Vec<_> = repeats.iter().take(places).map(|site| findings.place(site)).collect();
    others.extend(
        (repeats.len() > places).then(|| format!("and {}", counted(repeats.len() - places, "more place"))),
    );
    footnote("also at", &others)?;
    writeln!(text)
}
