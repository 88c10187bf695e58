//! What is left to do: one item for each piece of advice, by rank and the widest first.

use std::fmt;
use std::io::{self, Write};

use rustc_hash::FxHashSet;

use super::{Prose, Snippet, Text};
use crate::engine::diagnostic::{Diagnostic, Impact};
use crate::report::status::{Extent, when};
use crate::report::{Cause, Status, Statuses, counted, grouped};

/// Under each heading.
const MOST_CAUSES: usize = 200;
const MOST_SITES: usize = 30;
const MOST_SUBJECTS: usize = 3;

/// Each impact's heading, and how many of its causes are in view.
const SECTIONS: [(Impact, &str, usize); 5] = [
    (Impact::Differs, "May behave differently", 4),
    (Impact::Blocks, "Won't build", 4),
    (Impact::BlocksIfUsed, "Won't build if it is used", 2),
    (Impact::Slows, "May be slower", 1),
    (Impact::Informs, "Good to know", 1),
];

pub fn write_causes(statuses: &Statuses<'_>, out: &mut impl Write) -> io::Result<()> {
    out.write_all(b"<h2>Left to do</h2>")?;
    if statuses.causes.iter().all(|(cause, _)| Status::of(cause.first()) == Status::Ready) {
        out.write_all(b"<p>Nothing. <code>hipify-rs verify</code> compiles the tree.</p>")?;
    }
    for (impact, heading, in_view) in SECTIONS {
        let causes: Vec<_> =
            statuses.causes.iter().filter(|(cause, _)| cause.first().impact == impact).collect();
        for (number, (cause, extent)) in causes.iter().take(MOST_CAUSES).enumerate() {
            if number == 0 {
                write!(out, "<h3 class={}>{heading}</h3>", Status::of(cause.first()).name())?;
            } else if number == in_view {
                write!(
                    out,
                    "<details class=more><summary>{} more</summary>",
                    grouped(causes.len() - number)
                )?;
            }
            write_cause(statuses, cause, *extent, out)?;
        }
        if causes.len() > MOST_CAUSES {
            out.write_all(b"<p class=cut>The rest are in report.json.</p>")?;
        }
        if causes.len() > in_view {
            out.write_all(b"</details>\n")?;
        }
    }
    Ok(())
}

fn write_cause(
    statuses: &Statuses<'_>,
    cause: &Cause<'_>,
    extent: Extent,
    out: &mut impl Write,
) -> io::Result<()> {
    let (first, status) = (cause.first(), Status::of(cause.first()).name());
    write!(out, "<details class=\"cause {status}\"><summary><span>{}", Prose(first.message()))?;
    write_other_subjects(cause, out)?;
    let (places, files) = (counted(cause.sites.len(), "place"), counted(extent.files, "file"));
    write!(out, "{}</span><small>{places}, affects {files}</small>", when(extent.is_optional))?;
    write!(out, "<span class=advice>{}</span></summary><ul>", Prose(first.advice()))?;
    for site in cause.sites.iter().take(MOST_SITES) {
        write!(out, "<li>{}{}", Link(statuses, site), Snippet(site))?;
    }
    if cause.sites.len() > MOST_SITES {
        write!(out, "<li>and {} more", grouped(cause.sites.len() - MOST_SITES))?;
    }
    writeln!(out, "</ul><p><code>hipify-rs explain {}</code></p></details>", first.code())
}

/// Names the subjects that the first site's message doesn't.
fn write_other_subjects(cause: &Cause<'_>, out: &mut impl Write) -> io::Result<()> {
    let mut seen = FxHashSet::from_iter([&cause.first().subject]);
    let distinct = cause
        .sites
        .iter()
        .filter(|site| seen.insert(&site.subject) && site.message().contains(&site.subject));
    let others: Vec<_> = distinct.map(|site| &site.subject).collect();
    for (number, subject) in others.iter().take(MOST_SUBJECTS).enumerate() {
        write!(out, "{} <code>{}</code>", if number == 0 { "; also" } else { "," }, Text(subject))?;
    }
    if others.len() > MOST_SUBJECTS {
        write!(out, " and {} more", grouped(others.len() - MOST_SUBJECTS))?;
    }
    Ok(())
}

/// Displays a diagnostic's place as a link to its file.
pub struct Link<'a>(pub &'a Statuses<'a>, pub &'a Diagnostic);

impl fmt::Display for Link<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(statuses, site) = self;
        let place = statuses.places.get(site.file()).unwrap_or(&0);
        write!(f, "<a href=#f{place}>{}:{}</a>", Text(site.file()), site.line)
    }
}
