//! Which diagnostics are shown, which fail the run, and in what form they are printed.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::baseline::{Baseline, named_from};
use super::{Level, Levels, LibraryUse, Summary, Totals, ci_formats, counted, grouped, human, terminal};
use crate::engine::diagnostic::{Code, Diagnostic, Severity};
use crate::error::{Error, Result};
use crate::load::config::{Codes, Config};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Human,
    Json,
    Sarif,
    Github,
}

/// What the flags say about diagnostics, over the settings.
#[derive(Clone, Default)]
pub struct Choices {
    pub deny: Vec<Codes>,
    pub allow: Vec<Codes>,
    pub baseline: Option<PathBuf>,
    pub write_baseline: bool,
    pub format: Format,
    pub quiet: bool,
    pub verbose: bool,
}

impl Choices {
    /// Reads the baseline now, so that a bad one stops the run before anything is written.
    pub fn policy(&self, config: &Config) -> Result<Policy> {
        let levels = Levels::new(config).overridden_by(&self.deny, &self.allow);
        let baseline = match (self.baseline.as_ref().or(config.baseline.as_ref()), self.write_baseline) {
            (None, true) => {
                return Err(Error::new("--write-baseline needs a file").help("name it with --baseline FILE"));
            }
            (None, false) => BaselineUse::None,
            (Some(path), false) => BaselineUse::Read(path.clone(), Baseline::read(path)?),
            (Some(path), true) => {
                Baseline::refuse_other_file(path).map(|()| BaselineUse::Write(path.clone()))?
            }
        };
        Ok(Policy { choices: self.clone(), levels, baseline })
    }
}

enum BaselineUse {
    None,
    Read(PathBuf, Baseline),
    Write(PathBuf),
}

pub struct Policy {
    choices: Choices,
    levels: Levels,
    baseline: BaselineUse,
}

impl Policy {
    pub fn allows(&self, code: Code) -> bool {
        self.levels.of(code) == Level::Allow
    }

    pub fn denies(&self, code: Code) -> bool {
        self.levels.of(code) == Level::Deny
    }

    /// Takes the allowed diagnostics out of the summary, and sorts the rest. `root` is the source tree's.
    pub fn judge(&self, summary: &mut Summary, root: &Path) -> Result<Findings<'_>> {
        summary.diagnostics.retain(|diagnostic| !self.allows(diagnostic.code));
        let shown = match &self.baseline {
            BaselineUse::None => summary.diagnostics.clone(),
            BaselineUse::Read(path, baseline) => {
                baseline.beyond_as(&summary.diagnostics, &named_from(path, root, &summary.diagnostics)?)
            }
            BaselineUse::Write(path) => {
                Baseline::of(&named_from(path, root, &summary.diagnostics)?).write(path)?;
                if !self.choices.quiet && self.choices.format == Format::Human {
                    let count = counted(summary.diagnostics.len(), "diagnostic");
                    terminal::note(format_args!("wrote {count} to {}", path.display()));
                }
                Vec::new()
            }
        };
        let (in_baseline, omitted) =
            (summary.diagnostics.len() - shown.len(), summary.totals.omitted_diagnostics);
        Ok(Findings { policy: self, root: root.to_owned(), shown, in_baseline, omitted })
    }
}

/// Where a format for programs goes: standard output, unless code or a diff is there.
#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Error,
}

pub struct Findings<'a> {
    policy: &'a Policy,
    root: PathBuf,
    /// Neither allowed nor in the baseline.
    pub shown: Vec<Diagnostic>,
    in_baseline: usize,
    omitted: usize,
}

/// What `--format json` prints.
#[derive(Serialize)]
pub struct Json<'a> {
    format: u32,
    generator: &'a str,
    rocm: &'a str,
    root: String,
    totals: &'a Totals,
    libraries: &'a [LibraryUse],
    denied: usize,
    in_baseline: usize,
    #[serde(serialize_with = "crate::report::serialize_diagnostics")]
    diagnostics: &'a [Diagnostic],
}

impl Findings<'_> {
    pub fn is_denied(&self, diagnostic: &Diagnostic) -> bool {
        self.policy.denies(diagnostic.code)
    }

    fn denied(&self) -> usize {
        self.shown.iter().filter(|diagnostic| self.is_denied(diagnostic)).count()
    }

    pub fn passed(&self) -> bool {
        self.denied() == 0
    }

    /// A file of the tree, as the user reaches it from the current folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// `src/main.cu:12`, fit for a terminal.
    pub fn place(&self, diagnostic: &Diagnostic) -> String {
        format!(
            "{}:{}",
            terminal::printable(&self.path(diagnostic.file()).to_string_lossy()),
            diagnostic.line
        )
    }

    /// `3 warnings, 1 note`, if there is anything to count.
    pub fn tally(&self) -> Option<String> {
        let count =
            |severity| self.shown.iter().filter(|diagnostic| diagnostic.severity() == severity).count();
        let mut parts = Vec::new();
        for severity in
            [Severity::Warning, Severity::Note].into_iter().filter(|&severity| count(severity) > 0)
        {
            parts.push(counted(count(severity), severity.name()));
        }
        for (count, words) in [(self.omitted, "more not listed"), (self.in_baseline, "in the baseline")] {
            parts.extend((count > 0).then(|| format!("{} {words}", grouped(count))));
        }
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    pub fn json<'s>(&'s self, summary: &'s Summary) -> Json<'s> {
        Json {
            format: 1,
            generator: &summary.generator,
            rocm: &summary.rocm,
            root: self.root.to_string_lossy().into_owned(),
            totals: &summary.totals,
            libraries: &summary.libraries,
            denied: self.denied(),
            in_baseline: self.in_baseline,
            diagnostics: &self.shown,
        }
    }

    /// Prints the diagnostics in the chosen format. `closing` follows them where people read them.
    pub fn show(&self, summary: &Summary, stream: Stream, closing: &str) -> Result<()> {
        let Choices { format, quiet, .. } = self.policy.choices;
        let text = match format {
            Format::Human => {
                self.show_to_people(quiet, if quiet { "" } else { closing });
                return Ok(());
            }
            Format::Json => to_json(&self.json(summary)),
            Format::Sarif => to_json(&ci_formats::sarif(self)),
            Format::Github => ci_formats::annotations(self),
        };
        match stream {
            Stream::Output => terminal::print(text.as_bytes()),
            Stream::Error => {
                terminal::tell(&text);
                Ok(())
            }
        }
    }

    pub fn show_to_people(&self, only_denied: bool, closing: &str) {
        terminal::tell(&(human::render(self, only_denied, self.policy.choices.verbose) + closing));
        if !self.passed() {
            terminal::error(format_args!("{} denied", counted(self.denied(), "diagnostic")));
        }
    }
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}
