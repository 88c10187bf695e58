//! Stands in for AMD's `hipify-perl` and `hipify-clang`, and for their folder scripts.
//!
//! [`perl`] and [`clang`] each turn flags into a [`Request`], and print an [`Outcome`] in their tool's forms.
//! All files are translated before any is written, so an error in one leaves every file as it was.

pub mod clang;
mod counts;
mod flags;
mod inputs;
pub mod perl;
mod targets;

use std::ffi::OsString;
use std::path::PathBuf;

use super::Exit;
use crate::engine::diagnostic::{Diagnostic, Severity};
use crate::engine::options::LaunchStyle;
use crate::error::{Error, Result};
use crate::load::config::Config;
use crate::load::{Loose, Translated, Translator, loose_root, translate_loose};
use crate::report::findings::{Choices, Policy};
use crate::report::terminal;
use counts::Counts;
use flags::{Flag, switch, value};
use inputs::File;
use targets::Target;

/// What the flags ask for.
#[derive(Default)]
struct Request {
    paths: Vec<PathBuf>,
    excluded_files: Vec<PathBuf>,
    excluded_folders: Vec<PathBuf>,
    /// Which of a folder's sources are wanted.
    filter: Option<OsString>,

    roc: bool,
    miopen: bool,
    launch_macro: bool,
    include_dirs: Vec<PathBuf>,
    compiler_flags: Vec<OsString>,

    output: Option<PathBuf>,
    output_folder: Option<PathBuf>,
    /// With no other destination, `FILE.hip` and not standard output.
    writes_beside: bool,
    in_place: bool,
    no_backup: bool,
    no_output: bool,

    print_statistics: bool,
    write_statistics: bool,
    statistics_file: Option<PathBuf>,
    quiet: bool,
    whitelist: Vec<String>,
    help: bool,
    version: bool,
}

/// The flags that both tools have.
const SHARED_FLAGS: &[Flag] = &[
    value("o", "FILE", "Write to FILE", |request, file| request.output = Some(file.into())),
    switch("inplace", "Replace each file, and keep the original as FILE.prehip", |request| {
        request.in_place = true;
    }),
    switch("no-output", "Write no translation", |request| request.no_output = true),
    switch("print-stats", "Print statistics", |request| request.print_statistics = true),
    switch("examine", "Both -no-output and -print-stats", |request| {
        (request.no_output, request.print_statistics) = (true, true);
    }),
    switch("roc", "Use the roc* libraries, such as rocBLAS, and MIOpen's names", |request| {
        request.roc = true
    }),
    switch("miopen", "Use MIOpen's own names for cuDNN", |request| request.miopen = true),
    switch("hip-kernel-execution-syntax", "Write hipLaunchKernelGGL", |request| request.launch_macro = true),
    switch("cuda-kernel-execution-syntax", "Keep <<<...>>>, which is the default", |_| {}),
    switch("experimental", "No effect: every name that has an equivalent is translated", |_| {}),
    value("filter", "KIND", "Of a folder, take `headers`, `sources` or `all`", |request, kind| {
        request.filter = Some(kind.into());
    }),
    switch("help", "Print this text", |request| request.help = true),
    switch("version", "Print the version", |request| request.version = true),
];

/// One file after its translation.
struct Outcome {
    /// As the user named it, fit for a terminal.
    name: String,
    output: Vec<u8>,
    warnings: Vec<Warning>,
    counts: Counts,
}

struct Warning {
    diagnostic: Diagnostic,
    /// What AMD's tools call the library that lacks an equivalent: `HIP`, `ROC` or `MIOpen`.
    family: &'static str,
    is_denied: bool,
}

impl Request {
    /// The nearest `hipify.toml`, under the flags.
    fn config(&self) -> Result<Config> {
        let first = self.paths.first().map(PathBuf::as_path);
        let mut config = Config::discover(first.into_iter().chain(["".as_ref()]))?;
        config.self_contained = Some(true);
        // AMD's tools have no baseline, and their callers expect every warning.
        config.baseline = None;
        config.roc = self.roc.then_some(true).or(config.roc);
        config.miopen = (self.roc || self.miopen).then_some(true).or(config.miopen);
        config.launch = self.launch_macro.then_some(LaunchStyle::Macro).or(config.launch);
        config.include_dirs.extend_from_slice(&self.include_dirs);
        Ok(config)
    }

    /// Translates the files and writes them. `report` gets the outcomes, in order.
    /// `side_file` is another file that the run will write.
    fn run(
        &self,
        side_file: Option<&PathBuf>,
        report: impl FnOnce(&[Outcome]) -> Result<()>,
    ) -> Result<Exit> {
        if self.paths.is_empty() {
            return Err(Error::new("there is nothing to translate").help("name a file; -help has more"));
        }
        let config = self.config()?;
        let mut files = inputs::read(self, &config)?;
        let targets = targets::choose(self, &files, side_file)?;
        let job = Job {
            request: self,
            translator: config.translator(&loose_root()?, &mut terminal::note)?,
            policy: Choices::default().policy(&config)?,
        };
        let mut outcomes = job.translate(&files, &targets)?;
        if forget_outdated_backups(&mut files, &outcomes) {
            outcomes = job.translate(&files, &targets)?;
        }
        for ((file, target), outcome) in files.iter().zip(&targets).zip(&outcomes) {
            target.write(file, &outcome.output)?;
        }
        report(&outcomes)?;
        let mut warnings = outcomes.iter().flat_map(|outcome| &outcome.warnings);
        Ok(Exit::of_check(!warnings.any(|warning| warning.is_denied)))
    }
}

/// A second run in place starts from `FILE.prehip` only where that gives the file's present text.
fn forget_outdated_backups(files: &mut [File], outcomes: &[Outcome]) -> bool {
    let mut any = false;
    for (file, outcome) in files.iter_mut().zip(outcomes) {
        if file.original.take_if(|_| outcome.output != file.bytes).is_some() {
            let name = &outcome.name;
            terminal::note(format_args!(
                "{name} is not what {name}.prehip translates to, so it is translated as it stands"
            ));
            any = true;
        }
    }
    any
}

struct Job<'a> {
    request: &'a Request,
    translator: Translator,
    policy: Policy,
}

impl Job<'_> {
    fn translate(&self, files: &[File], targets: &[Target]) -> Result<Vec<Outcome>> {
        let loose = |file: &File| Loose {
            path: file.path.clone(),
            bytes: file.original.as_ref().unwrap_or(&file.bytes).clone(),
        };
        let keeps_output = targets.iter().any(|target| *target != Target::Nowhere);
        let files = files.iter().map(loose).collect();
        translate_loose(&self.translator, files, None, |file| self.outcome(file, keeps_output))
    }

    fn outcome(&self, file: &Translated<'_>, keeps_output: bool) -> Outcome {
        let warnings: Vec<_> =
            file.translation.diagnostics.iter().filter_map(|found| self.warning(file, found)).collect();
        Outcome {
            name: terminal::printable(&file.input.path.to_string_lossy()).into_owned(),
            output: if keeps_output { file.output().to_vec() } else { Vec::new() },
            counts: Counts::of(file, warnings.len()),
            warnings,
        }
    }

    fn warning(&self, file: &Translated<'_>, diagnostic: &Diagnostic) -> Option<Warning> {
        let is_denied = self.policy.denies(diagnostic.code);
        let is_wanted = diagnostic.severity() == Severity::Warning
            && !self.request.quiet
            && !self.policy.allows(diagnostic.code);
        if !(is_denied || is_wanted) || self.request.whitelist.contains(&diagnostic.subject) {
            return None;
        }
        let options = self.translator.options();
        let family = match counts::library_of(file, &diagnostic.subject).id.as_str() {
            "blas" | "rand" | "solver" | "sparse" if options.roc => "ROC",
            "cudnn" if options.miopen => "MIOpen",
            _ => "HIP",
        };
        Some(Warning { diagnostic: diagnostic.clone(), family, is_denied })
    }
}

impl Warning {
    fn label(&self) -> &'static str {
        if self.is_denied { "error" } else { "warning" }
    }

    /// For a diagnostic that AMD's tools have no words for.
    fn own_text(&self) -> String {
        format!("{} [{}]", self.diagnostic.message(), self.diagnostic.code())
    }
}

impl Outcome {
    /// The lines that `place` and `text` make of the warnings. Each advice follows its first warning.
    fn warning_lines(&self, place: fn(&str, &Diagnostic) -> String, text: fn(&Warning) -> String) -> String {
        let mut advised = rustc_hash::FxHashSet::default();
        let mut lines = String::new();
        for warning in &self.warnings {
            let (place, advice) = (place(&self.name, &warning.diagnostic), warning.diagnostic.advice());
            lines += &format!("{place}: {}: {}\n", warning.label(), terminal::printable(&text(warning)));
            if advised.insert(advice) {
                lines += &format!("{place}: note: {}\n", terminal::printable(&advice.replace('\n', " ")));
            }
        }
        lines
    }
}
