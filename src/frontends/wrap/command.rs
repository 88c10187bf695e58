//! `hipify-rs wrap`: runs a compiler on translated code. `hipify-rs nvcc` and the CMake module build on it.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, fs};

use super::{Unit, host, link_probe, plain, pytorch, search_folders, search_of};
use crate::engine::diagnostic::{Diagnostic, Severity};
use crate::error::{Error, Result};
use crate::frontends::Exit;
use crate::frontends::toolkit::Toolkit;
use crate::fs::{Attempt, absolute, is_stored_file, real, tree_root, write_if_changed};
use crate::load::Globs;
use crate::load::config::{Config, CudaArch};
use crate::report::findings::Choices;
use crate::report::{Summary, terminal};
use crate::toolchain::gcc::Call;
use crate::toolchain::nvcc::{self, quoted};
use crate::toolchain::response_files;

pub fn wrap(config_file: Option<PathBuf>, command: &[String]) -> Result<Exit> {
    let Some((program, words)) = command.split_first() else { return Ok(Exit::NOT_DONE) };
    let here = Path::new("");
    let expanded = response_files::expand(words, here)?;
    let (mut changed, cuda_arch) = nvcc::convert_marked(expanded.clone(), &mut response_files::reader(here))?;
    let mut runner = Runner { config_file, cuda_arch, ..Runner::default() };
    if Call::new(program, &changed).links() {
        changed = runner.with_rocm_libraries(&changed)?;
    }
    // A short command stays short, however long its response file.
    runner.as_given =
        Some((program.clone(), if changed == expanded { words.to_vec() } else { changed.clone() }));
    runner.compile(&Call::new(program, &changed))
}

#[derive(Default)]
pub struct Runner {
    pub config_file: Option<PathBuf>,
    /// What the build's own flags say, for settings that don't.
    pub cuda_arch: Option<u32>,
    pub prints_commands: bool,
    pub is_dry_run: bool,
    pub hides_warnings: bool,
    /// What decides an object besides the call that preprocesses its source.
    pub unseen: String,
    /// The program and its arguments in the build's own spelling, to run if there is nothing to translate.
    pub as_given: Option<(String, Vec<String>)>,
    /// The build asked for a standard before C++17, and the call has that one for the sake of ROCm's headers.
    pub raised_standard: bool,
}

impl Runner {
    pub fn config(&self, source: Option<&str>) -> Result<Config> {
        let from_environment =
            env::var_os("HIPIFY_CONFIG").filter(|file| !file.is_empty()).map(PathBuf::from);
        let mut config = match self.config_file.as_ref().or(from_environment.as_ref()) {
            Some(file) => Config::read(file)?,
            None => Config::discover(source.into_iter().chain([""]).map(Path::new))?,
        };
        config.cuda_arch = config.cuda_arch.or(self.cuda_arch.map(CudaArch));
        Toolkit::active().map_or(Ok(()), |toolkit| toolkit.complete(&mut config))?;
        Ok(config)
    }

    /// What `__CUDA_ARCH__` stands for.
    pub fn told_arch(&self, source: Option<&str>) -> Result<u32> {
        Ok(self.config(source)?.options(&mut drop)?.cuda_arch)
    }

    /// Translates what the call reads, and runs it.
    pub fn compile(&self, call: &Call) -> Result<Exit> {
        let untouched = || match &self.as_given {
            Some((program, words)) => self.run(program, words),
            None => self.run(&call.program, &call.words()),
        };
        let Some((source, _)) = call.sources().next().filter(|_| !link_probe::is_question(call)) else {
            return untouched();
        };
        let mut config = self.config(Some(source))?;
        let mut folders = search_folders(call)?;
        let for_pytorch = pytorch::use_as_installed(&mut folders, &mut config);
        let translator = config.translator_with(search_of(&folders), &mut terminal::note)?;
        let has_own_names = !config.mappings.is_empty() || config.torch.flatten().is_some();
        if !has_own_names && plain::has_no_cuda(call, &translator)? {
            return untouched();
        }
        let verbatim = Verbatim::new(&config)?;
        let is_verbatim = |place: &str| verbatim.as_ref().is_some_and(|verbatim| verbatim.covers(place));
        let Unit { mut call, diagnostics, mirror, may_use_thrust } =
            Unit::new(call, &folders, &translator, &is_verbatim, &self.unseen)?;
        if !self.report(diagnostics, &config)? {
            return Ok(Exit::CHECK_FAILED);
        }
        let Some(mirror) = mirror else { return untouched() };
        call.arguments.extend(for_pytorch);
        if !call.is_hip() {
            host::adapt(&mut call, may_use_thrust && !self.is_dry_run);
        }

        let settings = config.file.iter().chain(&config.mappings).chain(&config.baseline);
        let settings: Vec<_> = settings.map(|path| path.display().to_string()).collect();
        let files = call.dependency_files();
        let (exit, printed) = self.start(&call.program, &call.words(), files == ["-"])?;
        terminal::print(&mirror.restore_rules(&printed, &call, &settings))?;
        // Even after a failure: the rules that it leaves must not name the cache.
        for file in files.iter().map(Path::new).filter(|file| is_stored_file(file) && !self.is_dry_run) {
            let text = fs::read(file).reading(file)?;
            if mirror.is_named_in(&text) {
                write_if_changed(&real(file)?, &mirror.restore_rules(&text, &call, &settings))?;
            }
        }
        Ok(exit)
    }

    /// Prints the warnings, and returns whether none is denied.
    fn report(&self, diagnostics: Vec<Diagnostic>, config: &Config) -> Result<bool> {
        if diagnostics.is_empty() {
            return Ok(true);
        }
        let mut summary = Summary { diagnostics, ..Summary::default() };
        let defaults = Choices::default();
        let policy = defaults.policy(config)?;
        let mut findings = policy.judge(&mut summary, Path::new(""))?;
        let is_shown =
            |found: &&Diagnostic| found.severity() == Severity::Warning || findings.is_denied(found);
        findings.shown = findings.shown.iter().filter(is_shown).cloned().collect();
        findings.show_to_people(self.hides_warnings, "");
        Ok(findings.passed())
    }

    pub fn run(&self, program: &str, words: &[String]) -> Result<Exit> {
        self.start(program, words, false).map(|(exit, _)| exit)
    }

    /// Also returns the standard output, if it is captured.
    fn start(&self, program: &str, words: &[String], captures: bool) -> Result<(Exit, Vec<u8>)> {
        if self.prints_commands || self.is_dry_run {
            let line: Vec<_> =
                [program].into_iter().chain(words.iter().map(String::as_str)).map(quoted).collect();
            terminal::tell(&format!("#$ {}\n", terminal::printable(&line.join(" "))));
        }
        if self.is_dry_run {
            return Ok((Exit::DONE, Vec::new()));
        }
        let older = words.iter().rfind(|word| self.raised_standard && word.starts_with("-std="));
        let older = older.and_then(|flag| flag.strip_suffix("++17")).map(|start| format!("{start}++14"));
        let run = |more: &[&str]| {
            let mut command = Command::new(program);
            command.args(words).args(more).stdin(Stdio::inherit());
            command.stdout(if captures { Stdio::piped() } else { Stdio::inherit() });
            command.stderr(if older.is_some() { Stdio::piped() } else { Stdio::inherit() });
            command.output().failed_to("run", Path::new(program))
        };
        let mut output = run(&[])?;
        // C++17 added names such as `std::byte` and `std::size`, which older code may have of its own.
        let may_clash = |said: &[u8]| memchr::memmem::find(said, b" is ambiguous").is_some();
        if let Some(older) = older.as_ref().filter(|_| !output.status.success() && may_clash(&output.stderr))
        {
            output = Some(run(&[older, "-Wno-c++17-extensions"])?)
                .filter(|it| it.status.success())
                .unwrap_or(output);
        }
        terminal::tell(&String::from_utf8_lossy(&output.stderr));
        Ok((exit_of(program, output.status)?, output.stdout))
    }
}

fn exit_of(program: &str, status: ExitStatus) -> Result<Exit> {
    let code = status.code().ok_or_else(|| Error::at(program, format_args!("it ended with {status}")))?;
    Ok(Exit(u8::try_from(code).unwrap_or(1)))
}

/// The files that `exclude` and `copy` keep from translation.
struct Verbatim {
    globs: Globs,
    /// The root that the globs start from: as the user would write it, and with links resolved.
    root: PathBuf,
    real_root: PathBuf,
}

impl Verbatim {
    fn new(config: &Config) -> Result<Option<Self>> {
        let globs = Globs::new(&[&config.exclude[..], &config.copy].concat())?;
        let Some(file) = config.file.as_ref().filter(|_| !globs.is_empty()) else { return Ok(None) };
        let folder = [absolute(file)?.with_file_name("")];
        let paths = if config.paths.is_empty() { &folder[..] } else { &config.paths };
        let root = tree_root(paths, config.root.as_deref())?;
        Ok(Some(Self { globs, real_root: real(&root)?, root }))
    }

    fn covers(&self, place: &str) -> bool {
        let full = Path::new("/").join(place);
        full.strip_prefix(&self.real_root).is_ok_and(|name| self.globs.covers(name, &self.root.join(name)))
    }
}
