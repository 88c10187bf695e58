//! The compiler's errors, at the project's own lines and grouped by cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use super::Pass;
use super::messages::{self, CompileError, Position, Quoted};
use super::origin::TranslatedTree;
use crate::engine::diagnostic::{Code, Diagnostic};
use crate::error::{Error, Result};
use crate::fs::absolute;
use crate::report::counted;
use crate::report::terminal::{BLUE, BOLD, RED, printable};
use crate::toolchain::Targets;
use crate::toolchain::nvcc::quoted;

/// Without `--verbose`, only so many causes, each with so many further places.
const CAUSES_SHOWN: usize = 30;
const PLACES_SHOWN: usize = 10;

const WITHOUT_ADVICE: &str = "the compiler gave this error; `hipify-rs verify --verbose` shows its command";

/// Where clang's message goes on to guesses and details that differ from place to place.
const DETAILS: &[&str] = &["; did you mean", " (aka '"];

/// What no change to the source would cure.
const BROKEN_TOOLCHAIN: &[&str] = &[
    "cannot find ROCm device library",
    "cannot find HIP runtime",
    "'hip/hip_runtime.h' file not found",
    "invalid target ID",
    "unsupported HIP gpu architecture",
    // gcc's words, where HIPCXX names no HIP compiler.
    "unrecognized command-line option",
];

pub struct Failures<'a> {
    tree: &'a TranslatedTree,
    targets: &'a Targets,
    causes: BTreeMap<String, Cause>,
}

#[derive(Default)]
struct Cause {
    /// The first that was met is shown.
    first: Site,
    message: String,
    snippet: Vec<String>,
    notes: Vec<(&'static str, String)>,
    command: String,
    sites: BTreeSet<Site>,
    /// The files that don't compile because of it.
    units: BTreeSet<PathBuf>,
    /// `None` stands for the host.
    gpus: BTreeSet<Option<String>>,
}

/// A name in the tree, and a line unless the error is about the whole file.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Site(String, Option<u32>);

impl<'a> Failures<'a> {
    pub fn new(tree: &'a TranslatedTree, targets: &'a Targets) -> Self {
        Self { tree, targets, causes: BTreeMap::new() }
    }

    /// Adds a run that failed.
    pub fn add(&mut self, pass: &Pass<'_>, command: &Command, output: &Output) -> Result<()> {
        let said = String::from_utf8_lossy(&output.stderr);
        let mut errors = messages::errors(&said);
        let silent =
            format!("the compiler failed ({}) {}", output.status, said.lines().next().unwrap_or_default());
        if errors.is_empty() {
            errors.push(CompileError { message: silent.trim_end(), ..CompileError::default() });
        }
        for error in errors {
            if BROKEN_TOOLCHAIN.iter().any(|sign| error.message.contains(sign)) {
                let program = Path::new(command.get_program());
                return Err(Error::at(
                    program,
                    format_args!("it cannot compile HIP as asked: {}", error.message),
                )
                .help("check --arch, and that HIPCXX and ROCM_PATH name a complete ROCm"));
            }
            let end = DETAILS.iter().filter_map(|detail| error.message.find(detail)).min();
            let key = &error.message[..end.unwrap_or(error.message.len())];
            let (site, snippet) = self.blame(&error, pass);
            if !self.causes.contains_key(key) {
                let words = [command.get_program()].into_iter().chain(command.get_args());
                let cause = Cause {
                    notes: self.notes(&error, &site, pass),
                    first: site.clone(),
                    message: error.message.to_owned(),
                    snippet: snippet.iter().map(|line| line.to_string()).collect(),
                    command: words.map(|word| quoted(&word.to_string_lossy())).collect::<Vec<_>>().join(" "),
                    ..Cause::default()
                };
                self.causes.insert(key.to_owned(), cause);
            }
            if let Some(cause) = self.causes.get_mut(key) {
                cause.sites.insert(site);
                cause.units.insert(pass.unit.path.clone());
                cause.gpus.insert(pass.gpu.as_ref().map(Targets::to_string));
            }
        }
        Ok(())
    }

    fn path(&self, place: Position<'_>, pass: &Pass<'_>) -> PathBuf {
        absolute(&pass.unit.folder.join(place.file)).unwrap_or_default()
    }

    fn site(&self, place: Position<'_>, pass: &Pass<'_>) -> Option<Site> {
        Some(Site(self.tree.name_of(&self.path(place, pass))?, Some(place.line)))
    }

    /// The project's line that is nearest to an error, which may itself lie in one of ROCm's headers.
    fn blame<'e>(&self, error: &'e CompileError<'_>, pass: &Pass<'_>) -> (Site, &'e [&'e str]) {
        let mut quoted = error.at.iter().chain(&error.callers);
        let in_code =
            quoted.find_map(|Quoted { place, snippet }| Some((self.site(*place, pass)?, &snippet[..])));
        in_code.unwrap_or_else(|| {
            let whole = || Site(self.tree.name_of(&pass.unit.path).unwrap_or_default(), None);
            (error.includers.iter().find_map(|place| self.site(*place, pass)).unwrap_or_else(whole), &[])
        })
    }

    fn notes(&self, error: &CompileError<'_>, site: &Site, pass: &Pass<'_>) -> Vec<(&'static str, String)> {
        let mut notes = Vec::new();
        let elsewhere =
            |at: &&Quoted<'_>| self.site(at.place, pass).is_none() && !at.place.file.starts_with('<');
        if let Some(Quoted { place, .. }) = error.at.as_ref().filter(elsewhere) {
            let path = self.path(*place, pass);
            notes.push(("arises in", format!("{}:{}", self.tree.shown(&path).display(), place.line)));
            if self.tree.translation_of(&path).is_some() {
                let help =
                    "that is the original, reached through a folder above the tree: translate with --root";
                notes.push(("help", help.into()));
            }
        }
        let missing = error.message.strip_prefix('\'').and_then(|rest| rest.split_once("' file not found"));
        if let Some(folder) = missing.and_then(|(header, _)| self.tree.folder_with(header)) {
            notes.push(("help", format!("the tree has it: pass -I {}", quoted(&folder.to_string_lossy()))));
        } else if let Some(warning) = site.1.and_then(|line| self.tree.warning_at(&site.0, line)) {
            notes.push(("cause", format!("{} [{}]", warning.message(), warning.code())));
            notes.extend(warning.advice().lines().map(|line| ("help", line.to_owned())));
        } else if error.at.is_none() && error.message.starts_with("undefined") {
            notes.push(("help", "if the build uses nvcc's -rdc=true, pass `-- -fgpu-rdc`".into()));
        }
        notes
    }

    /// One for each place of each cause, and one for each other file that the cause stops.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = Vec::new();
        for (key, cause) in &self.causes {
            let helps =
                cause.notes.iter().filter(|(label, _)| *label == "help").map(|(_, help)| help.as_str());
            let advice = Vec::from_iter(helps).join("\n");
            let mut add = |file: &str, line: Option<u32>, snippet: String| {
                all.push(Diagnostic {
                    code: Code::CompileError,
                    impact: Code::CompileError.impact(),
                    file: file.to_owned(),
                    line: line.unwrap_or(1),
                    column: 1,
                    subject: key.clone(),
                    message: key.clone(),
                    advice: if advice.is_empty() { WITHOUT_ADVICE.into() } else { advice.clone() },
                    snippet,
                    highlight: 0..0,
                });
            };
            for site in &cause.sites {
                add(
                    &site.0,
                    site.1,
                    cause.snippet.first().filter(|_| *site == cause.first).cloned().unwrap_or_default(),
                );
            }
            let units = cause.units.iter().filter_map(|path| self.tree.name_of(path));
            for name in units.filter(|name| !cause.sites.iter().any(|site| site.0 == *name)) {
                add(&name, None, format!("through {}:{}", cause.first.0, cause.first.1.unwrap_or(1)));
            }
        }
        all
    }

    pub fn failed_files(&self) -> usize {
        self.causes.values().flat_map(|cause| &cause.units).collect::<BTreeSet<_>>().len()
    }

    /// `2 files: 5 errors from 3 causes`, if any failed.
    pub fn tally(&self) -> Option<String> {
        let errors = counted(self.causes.values().map(|cause| cause.sites.len()).sum(), "error");
        let (files, causes) = (counted(self.failed_files(), "file"), counted(self.causes.len(), "cause"));
        (!self.causes.is_empty()).then(|| format!("{files}: {errors} from {causes}"))
    }

    /// The causes that stop the most files come first.
    pub fn render(&self, is_verbose: bool) -> String {
        let mut causes: Vec<_> = self.causes.values().collect();
        causes.sort_by_key(|cause| (Reverse(cause.units.len()), &cause.first));
        let shown = if is_verbose { causes.len() } else { causes.len().min(CAUSES_SHOWN) };
        let mut text = String::new();
        for cause in &causes[..shown] {
            let _ = self.render_cause(cause, is_verbose, &mut text);
        }
        if shown < causes.len() {
            let more = counted(causes.len() - shown, "more cause");
            let _ = writeln!(text, "... and {more}; --verbose prints them all\n");
        }
        text
    }

    fn render_cause(&self, cause: &Cause, is_verbose: bool, text: &mut String) -> fmt::Result {
        let number = cause.first.1.map(|line| line.to_string()).unwrap_or_default();
        let gutter = " ".repeat(number.len().max(1));
        writeln!(text, "{RED}error{RED:#}{BOLD}: {}{BOLD:#}", printable(&cause.message))?;
        writeln!(text, "{gutter}{BLUE}-->{BLUE:#} {}", printable(&self.place(&cause.first)))?;
        if let [code, carets, ..] = &cause.snippet[..] {
            writeln!(text, "{gutter} {BLUE}|{BLUE:#}\n{BLUE}{number} |{BLUE:#} {}", printable(code))?;
            writeln!(text, "{gutter} {BLUE}|{BLUE:#} {RED}{}{RED:#}", printable(carets))?;
        }

        let mut notes = cause.notes.clone();
        if cause.gpus.iter().flatten().count() < self.targets.iter().count() && !cause.gpus.contains(&None) {
            notes.push(("only for", cause.gpus.iter().flatten().cloned().collect::<Vec<_>>().join(", ")));
        }
        let others = cause.sites.iter().filter(|site| **site != cause.first);
        let limit = if is_verbose { usize::MAX } else { PLACES_SHOWN };
        notes.extend(others.take(limit).map(|site| ("also at", self.place(site))));
        if let Some(more @ 1..) = (cause.sites.len() - 1).checked_sub(limit) {
            notes.push(("also at", format!("and {}", counted(more, "more place"))));
        }
        notes.extend((cause.units.len() > 1).then(|| ("stops", counted(cause.units.len(), "file"))));
        notes.extend(is_verbose.then(|| ("command", cause.command.clone())));
        for group in notes.chunk_by(|a, b| a.0 == b.0) {
            let label = group[0].0;
            let lines: Vec<_> = group.iter().map(|(_, line)| printable(line)).collect();
            let joint = format!("\n{gutter}   {}  ", " ".repeat(label.len()));
            writeln!(text, "{gutter} {BLUE}={BLUE:#} {BOLD}{label}{BOLD:#}: {}", lines.join(&joint))?;
        }
        writeln!(text)
    }

    fn place(&self, Site(name, line): &Site) -> String {
        let path = self.tree.original(name);
        line.map_or_else(|| path.display().to_string(), |line| format!("{}:{line}", path.display()))
    }
}
