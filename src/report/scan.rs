//! What `hipify-rs scan` says of a tree, for people and as JSON.

use std::fmt::{self, Write};

use anstyle::Style;
use serde::Serialize;

use super::findings::{Findings, Json};
use super::status::{Reason, when};
use super::terminal::{BOLD, GREEN, RED, YELLOW, printable};
use super::{Status, Statuses, Summary, counted, grouped};
use crate::engine::diagnostic::Impact;

/// Without --verbose.
const CAUSES_SHOWN: usize = 25;
const REASONS_SHOWN: usize = 3;
const READY_FILES_SHOWN: usize = 30;

pub struct Scan<'a> {
    pub summary: &'a Summary,
    pub statuses: Statuses<'a>,
    pub findings: &'a Findings<'a>,
    pub is_verbose: bool,
    pub skipped: Option<String>,
    pub build: Build,
}

/// How the project is built, and how to build it for AMD GPUs.
#[derive(Serialize)]
pub struct Build {
    /// `None` where no build file was found.
    pub system: Option<&'static str>,
    pub command: String,
}

#[derive(Serialize)]
struct ScanJson<'a> {
    #[serde(flatten)]
    common: Json<'a>,
    build: &'a Build,
    files: Vec<FileJson<'a>>,
}

#[derive(Serialize)]
struct FileJson<'a> {
    path: &'a str,
    status: Status,
    has_cuda: bool,
    changes: usize,
    libraries: &'a [String],
    includes: &'a [String],
    reasons: Vec<ReasonJson<'a>>,
}

#[derive(Serialize)]
struct ReasonJson<'a> {
    status: Status,
    code: &'a str,
    subject: &'a str,
    file: &'a str,
    line: u32,
}

impl<'a> ReasonJson<'a> {
    fn new(Reason { site, status }: Reason<'a>) -> Self {
        Self { status, code: site.code(), subject: &site.subject, file: site.file(), line: site.line }
    }
}

impl Scan<'_> {
    pub fn json(&self) -> impl Serialize {
        let files = self.summary.files.iter().enumerate().map(|(place, file)| FileJson {
            path: &file.path,
            status: self.statuses.of(place),
            has_cuda: self.statuses.has_cuda[place],
            changes: file.changes,
            libraries: &file.libraries,
            includes: &file.includes,
            reasons: self.statuses.reasons[place].iter().copied().map(ReasonJson::new).collect(),
        });
        ScanJson { common: self.findings.json(self.summary), build: &self.build, files: files.collect() }
    }

    fn limit(&self, usual: usize) -> usize {
        if self.is_verbose { usize::MAX } else { usual }
    }

    fn libraries(&self, out: &mut impl Write) -> fmt::Result {
        let libraries = &self.summary.libraries;
        writeln!(out, "{BOLD}Libraries{BOLD:#}{}", if libraries.is_empty() { "\n  none" } else { "" })?;
        let title_width = libraries.iter().map(|library| library.title.len()).max().unwrap_or(0);
        let twin_width = libraries.iter().map(|library| library.twin.len()).max().unwrap_or(0);
        libraries.iter().try_for_each(|library| {
            let (title, twin) = (printable(&library.title), printable(&library.twin));
            let arrow = if twin.is_empty() { "  " } else { "->" };
            let (files, changes) = (counted(library.files, "file"), counted(library.changes, "change"));
            writeln!(out, "  {title:title_width$} {arrow} {twin:twin_width$}  {files}, {changes}")
        })
    }

    fn automatic(&self, out: &mut impl Write) -> fmt::Result {
        let totals = &self.summary.totals;
        let mut kinds: Vec<_> = totals.changes_by_kind.iter().collect();
        kinds.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        writeln!(
            out,
            "\n{BOLD}Automatic{BOLD:#}: {} in {}",
            counted(totals.changes, "change"),
            counted(totals.changed, "file")
        )?;
        kinds.iter().try_for_each(|(kind, count)| writeln!(out, "  {:>8}  {kind}", grouped(**count)))
    }

    fn causes(&self, out: &mut impl Write) -> fmt::Result {
        let headings = [
            (Impact::Differs, "May compute something else"),
            (Impact::Blocks, "Won't build"),
            (Impact::BlocksIfUsed, "Won't build if it is used"),
            (Impact::Slows, "May be slower"),
        ];
        for (impact, heading) in headings {
            let causes: Vec<_> =
                self.statuses.causes.iter().filter(|(cause, _)| cause.first().impact == impact).collect();
            if !causes.is_empty() {
                writeln!(out, "\n{BOLD}{heading}{BOLD:#}: {}", counted(causes.len(), "cause"))?;
            }
            for (cause, extent) in causes.iter().take(self.limit(CAUSES_SHOWN)) {
                let first = cause.first();
                writeln!(
                    out,
                    "  {}: {} [{}]",
                    self.findings.place(first),
                    printable(first.message()),
                    first.code()
                )?;
                let (places, files) = (counted(cause.sites.len(), "place"), counted(extent.files, "file"));
                writeln!(
                    out,
                    "    {places}{}, affects {files}. {}",
                    when(extent.is_optional),
                    printable(&first.advice().replace('\n', " "))
                )?;
            }
            self.more(causes.len(), CAUSES_SHOWN, 2, out)?;
        }
        Ok(())
    }

    fn files(&self, out: &mut impl Write) -> fmt::Result {
        let mut places: Vec<_> =
            (0..self.summary.files.len()).filter(|&place| self.statuses.has_cuda[place]).collect();
        self.statuses.sort(&mut places);
        let ready = self.statuses.count(Status::Ready);
        let hidden = if ready > self.limit(READY_FILES_SHOWN) { ready } else { 0 };
        writeln!(out, "\n{BOLD}By file{BOLD:#}{}", if places.is_empty() { "\n  none has CUDA" } else { "" })?;
        for &place in &places[..places.len() - hidden] {
            let (file, reasons) = (&self.summary.files[place], &self.statuses.reasons[place]);
            let path = self.findings.path(&file.path);
            let (label, changes) = (label(self.statuses.of(place)), counted(file.changes, "change"));
            writeln!(out, "  {label} {} ({changes})", printable(&path.to_string_lossy()))?;
            for reason @ Reason { site, .. } in reasons.iter().take(self.limit(REASONS_SHOWN)) {
                let through = if site.file == file.path { "" } else { "through " };
                let when = when(reason.is_optional());
                writeln!(
                    out,
                    "{:12}{through}{}: {}{when}",
                    "",
                    self.findings.place(site),
                    printable(site.message())
                )?;
            }
            self.more(reasons.len(), REASONS_SHOWN, 12, out)?;
        }
        if hidden > 0 {
            writeln!(out, "  {} {}; --verbose lists them", label(Status::Ready), counted(hidden, "file"))?;
        }
        Ok(())
    }

    fn more(&self, count: usize, usual: usize, indent: usize, out: &mut impl Write) -> fmt::Result {
        match count.saturating_sub(self.limit(usual)) {
            0 => Ok(()),
            rest => writeln!(out, "{:indent$}and {} more", "", grouped(rest)),
        }
    }
}

impl fmt::Display for Scan<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.libraries(out)?;
        self.automatic(out)?;
        self.causes(out)?;
        self.files(out)?;
        writeln!(out)?;
        if let Some(skipped) = &self.skipped {
            writeln!(out, "{BOLD}Skipped{BOLD:#} {skipped}")?;
        }
        match self.build.system {
            Some(system) => writeln!(out, "{BOLD}Build system{BOLD:#}: {system}. To build for AMD GPUs:")?,
            None => {
                writeln!(out, "{BOLD}No build file was found.{BOLD:#} To translate and compile the files:")?
            }
        }
        writeln!(out, "  {}\n", printable(&self.build.command))?;
        let counts = Status::ALL.map(|status| self.statuses.count(status));
        let (with_cuda, rocm) = (counts.iter().sum(), &self.summary.rocm);
        let (sources, [blocked, review, ready]) = (counted(with_cuda, "source"), counts.map(grouped));
        write!(
            out,
            "{BOLD}{sources} for ROCm {rocm}{BOLD:#}: {ready} ready, {review} to review, {blocked} blocked"
        )?;
        match self.summary.totals.sources - with_cuda {
            0 => writeln!(out),
            plain => writeln!(out, " (and {} with no CUDA)", grouped(plain)),
        }
    }
}

fn label(status: Status) -> String {
    let style: Style = match status {
        Status::Blocked => RED,
        Status::Review => YELLOW,
        Status::Ready => GREEN,
    };
    format!("{style}{:7}{style:#}", status.name())
}
