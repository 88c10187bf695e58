//! The page around the files: totals, libraries and the list of files.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::causes::{Link, write_causes};
use super::{Bodies, Prose, Text};
use crate::report::status::{Reason, when};
use crate::report::{Cause, Status, Statuses, Summary, counted, grouped};

/// Those that need the most come first.
const MOST_FILES: usize = 3000;
const MOST_INHERITED: usize = 8;

pub fn write_page(summary: &Summary, bodies: &Bodies, out: &mut impl Write) -> io::Result<()> {
    let statuses = Statuses::with_causes(summary, Cause::group_by_advice(&summary.diagnostics));
    let page = Page { summary, statuses };
    write!(out, "{}<style>{}</style><main>", include_str!("head.html"), include_str!("style.css"))?;
    page.totals(out)?;
    out.write_all(b"<div class=columns><section>")?;
    write_causes(&page.statuses, out)?;
    out.write_all(b"</section><section>")?;
    page.libraries(out)?;
    out.write_all(b"</section></div>")?;
    out.write_all(include_bytes!("files.html"))?;
    let is_listed =
        |&place: &usize| !bodies.get(place).is_empty() || page.statuses.of(place) != Status::Ready;
    let mut listed: Vec<_> = (0..summary.files.len()).filter(is_listed).collect();
    page.statuses.sort(&mut listed);
    for &place in listed.iter().take(MOST_FILES) {
        page.file(place, bodies.get(place), out)?;
    }
    if listed.len() > MOST_FILES {
        let more = counted(listed.len() - MOST_FILES, "more file");
        write!(
            out,
            "<p class=cut>{more}: see report.json, or run <code>hipify-rs scan --verbose</code>.</p>"
        )?;
    }
    writeln!(out, "</main><script>{}</script></html>", include_str!("filter.js"))
}

struct Page<'a> {
    summary: &'a Summary,
    statuses: Statuses<'a>,
}

impl Page<'_> {
    fn totals(&self, out: &mut impl Write) -> io::Result<()> {
        let Summary { generator, rocm, totals, .. } = self.summary;
        let (changes, changed) = (counted(totals.changes, "change"), grouped(totals.changed));
        let sources = counted(totals.sources, "source");
        write!(
            out,
            "<h1>CUDA to HIP</h1><p class=lead>{changes} in {changed} of {sources}, for ROCm {rocm}"
        )?;
        write!(out, " <small>{generator}</small></p><div class=totals>")?;
        let meanings = [
            ("blocked", "won't build until a person acts"),
            ("to review", "may behave differently, or won't build with some options"),
            ("ready", "nothing known is left to do"),
        ];
        let counts = Status::ALL.map(|status| (status.name(), self.statuses.count(status)));
        for ((class, count), (label, meaning)) in counts.into_iter().zip(meanings).rev() {
            let sources = if count == 1 { "source" } else { "sources" };
            write!(out, "<a class={class} href=#filter><strong>{}</strong> ", grouped(count))?;
            write!(out, "{sources} {label}<small>{meaning}</small></a>")?;
        }
        out.write_all(b"</div><div class=bar>")?;
        for (class, count) in counts.into_iter().rev().filter(|(_, count)| *count > 0) {
            write!(out, "<span class={class} style=flex:{count}></span>")?;
        }
        out.write_all(b"</div>\n")
    }

    fn libraries(&self, out: &mut impl Write) -> io::Result<()> {
        // Those with no equivalent are among the things to do.
        let libraries = || self.summary.libraries.iter().filter(|it| it.changes > 0 || !it.twin.is_empty());
        out.write_all(b"<h2>Libraries</h2><table><tr><th>CUDA<th>ROCm<th>Files<th>Changes")?;
        for library in libraries() {
            let (title, twin) = (Text(&library.title), Text(&library.twin));
            let (files, changes) = (grouped(library.files), grouped(library.changes));
            write!(out, "<tr><td>{title}<td>{twin}<td>{files}<td>{changes}")?;
        }
        out.write_all(b"</table>")?;
        let mut links: BTreeSet<_> = libraries().flat_map(|library| library.links.values()).collect();
        links.retain(|name| !name.is_empty());
        if !links.is_empty() {
            out.write_all(b"<p class=links><small>For the linker:</small>")?;
        }
        links.iter().try_for_each(|name| write!(out, " <code>-l{}</code>", Text(name)))
    }

    fn file(&self, place: usize, body: &[u8], out: &mut impl Write) -> io::Result<()> {
        let (file, reasons) = (&self.summary.files[place], &self.statuses.reasons[place]);
        let (status, path) = (self.statuses.of(place).name(), Text(&file.path));
        write!(out, "<details class=\"file {status}\"><summary><em>{status}</em><span>{path}</span><u>")?;
        if let [gravest, others @ ..] = &reasons[..] {
            let more = if others.is_empty() { String::new() } else { format!(" (+{})", others.len()) };
            write!(out, "{}{more}", Prose(gravest.site.message()))?;
        }
        write!(out, "</u><small>{}</small></summary><div id=f{place}>", counted(file.changes, "change"))?;
        // The body has the file's own diagnostics, but for those that the compiler gave later.
        let further =
            reasons.iter().filter(|reason| reason.site.file != file.path || reason.site.is_compilers());
        for reason @ Reason { site, status } in further.take(MOST_INHERITED) {
            let (status, link, message) = (status.name(), Link(&self.statuses, site), Prose(site.message()));
            let through = if site.file == file.path { "" } else { "Through an include, " };
            let when = when(reason.is_optional());
            write!(out, "<div class=\"site {status}\">{through}{link}: {message}{when}</div>")?;
        }
        Bodies::write(place, body, out)?;
        out.write_all(b"</div></details>\n")
    }
}
