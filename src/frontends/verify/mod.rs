//! `hipify-rs verify`: compiles a translated tree, and reports the errors at the original files' lines.

mod database;
mod empty_kernels;
mod failures;
mod messages;
mod origin;
mod report;
mod stale;
mod units;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::available_parallelism;

use super::Exit;
use crate::engine::clang_flags;
use crate::error::Result;
use crate::load::Observer;
use crate::load::config::Config;
use crate::output::DEFAULT_OUTPUT;
use crate::report::progress::Progress;
use crate::report::terminal::{self, BOLD};
use crate::report::{counted, grouped};
use crate::toolchain::{Compiler, Jobs, Language, Targets, joined};
use database::Database;
use empty_kernels::EmptyKernels;
use failures::Failures;
use origin::TranslatedTree;
use units::Unit;

const NOWHERE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

/// What the flags ask for.
pub struct Request {
    pub folder: Option<PathBuf>,
    pub arch: Vec<String>,
    pub include_dir: Vec<PathBuf>,
    pub define: Vec<String>,
    pub compile_commands: Option<PathBuf>,
    pub root: Option<PathBuf>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub syntax_only: bool,
    pub report: bool,
    pub jobs: Option<NonZeroUsize>,
    pub verbose: bool,
    pub flags: Vec<OsString>,
}

/// One run of the compiler. Each GPU has its own, so that an error for one hides nothing about another.
struct Pass<'a> {
    unit: &'a Unit,
    /// `None` for host code.
    gpu: Option<Targets>,
}

pub fn run(request: &Request) -> Result<Exit> {
    let config = Config::discover([Path::new("")])?;
    let targets = match &request.arch[..] {
        [] => Targets::of_this_machine()?.unwrap_or_else(Targets::fallback),
        lists => Targets::parse(&lists.join(","))?,
    };
    let folder = request.folder.as_deref().or(config.output.as_deref()).unwrap_or(Path::new(DEFAULT_OUTPUT));
    let database = request.compile_commands.as_deref().map(Database::read).transpose()?;
    let tree = TranslatedTree::open(folder, request.root.as_deref(), &config, database.as_ref())?;
    let units = units::choose(&tree, request, &config, database.as_ref())?;
    let compiler = Compiler::find()?;
    let stale = stale::describe(&tree, &config);
    if request.report {
        report::refuse_early(&tree)?;
    }

    let mut passes = Vec::new();
    for unit in &units {
        let gpus = targets.each().filter(|_| unit.language == Language::Hip).map(Some);
        passes.extend(gpus.chain([None]).map(|gpu| Pass { unit, gpu }));
    }
    let command = |pass: &Pass<'_>| pass.command(&compiler, &targets, request);
    let mut outputs: Vec<_> = passes.iter().map(|_| None).collect();
    let mut empty_kernels = EmptyKernels::new(&tree);
    let progress = Progress::new(true);
    progress.begin("Compiling", passes.len());
    let limit = request.jobs.or_else(|| available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    Jobs { limit, server: None }.run(passes.iter().map(command).collect(), |index, output| {
        if output.status.success() {
            empty_kernels.add(&passes[index], &output);
        } else {
            outputs[index] = Some(output);
        }
        progress.advance();
        Ok(())
    })?;
    drop(progress);

    let mut failures = Failures::new(&tree, &targets);
    for (pass, output) in passes.iter().zip(outputs) {
        if let Some(output) = output {
            failures.add(pass, &command(pass), &output)?;
        }
    }
    let (failed, all) = (failures.failed_files(), units::count_files(&units));
    let (mut text, empty) = empty_kernels.render();
    text += &failures.render(request.verbose);
    text += &format!(
        "{BOLD}Compiled{BOLD:#} {} of {} for {targets}\n",
        grouped(all - failed),
        counted(all, "file")
    );
    text.extend(failures.tally().map(|tally| format!("  {BOLD}Failed{BOLD:#} {tally}\n")));
    if request.report {
        let page = report::add(&tree, failures.diagnostics())?;
        text += &format!(
            "  {BOLD}Report{BOLD:#} {}\n",
            terminal::printable(&tree.shown(&page).to_string_lossy())
        );
    }
    text.extend(empty.map(|tally| format!("   {BOLD}Empty{BOLD:#} {tally}\n")));
    terminal::tell(&text);
    stale.iter().for_each(terminal::error);
    Ok(Exit::of_check(failed == 0 && stale.is_none()))
}

impl Pass<'_> {
    fn command(&self, compiler: &Compiler, targets: &Targets, request: &Request) -> Command {
        let Unit { path, language, flags, folder } = self.unit;
        let mut command = match language {
            Language::Hip => {
                let mut command = compiler.hip(self.gpu.as_ref().unwrap_or(targets));
                command.args(clang_flags::FLAGS);
                command
            }
            Language::Cxx | Language::C => compiler.command(),
        };
        command.args::<&[_], _>(match (language, &self.gpu) {
            (Language::Hip, Some(_)) => &["--offload-device-only", "--no-gpu-bundle-output"],
            (Language::Hip, None) => &["--offload-host-only"],
            (Language::Cxx, _) => &["-x", "c++", "-std=gnu++17"],
            (Language::C, _) => &["-x", "c", "-std=gnu17"],
        });
        if self.gpu.is_some() && !request.syntax_only {
            command.args(empty_kernels::FLAGS);
        }
        command.args(flags).args(&request.flags);
        if *language != Language::Hip {
            command.args(compiler.include_folder().map(|folder| joined("-isystem", &folder)));
        }
        // Warnings are no failures, and the messages must keep the form that is read here.
        command.args(["-w", "-ferror-limit=100", "-fno-color-diagnostics", "-fmessage-length=0"]);
        command.args::<&[_], _>(if request.syntax_only {
            &["-fsyntax-only"]
        } else {
            &["-c", "-o", NOWHERE]
        });
        command.arg(path).current_dir(folder);
        command
    }
}
