//! `hipify-rs nvcc`: stands in for nvcc in a build that knows nothing of HIP.

/// Leaves the function with the status of a step that failed.
macro_rules! step {
    ($step:expr) => {
        match $step? {
            Exit::DONE => {}
            failed => return Ok(failed),
        }
    };
}

pub mod code_file;
mod link;
pub mod mpi;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use super::Exit;
use super::toolkit::{self, Toolkit};
use super::wrap::command::Runner;
use crate::engine::options::Options;
use crate::error::{Error, Result};
use crate::fs::Attempt;
use crate::report::terminal;
use crate::toolchain::gcc::Call;
use crate::toolchain::nvcc::{self, Invocation, Language, Operand, Phase, split_words};
use crate::toolchain::{Compiler, LENIENCE, Targets, response_files};

const HELP: &str = "\
Usage: hipify-rs nvcc [nvcc's flags] FILE...

Stands in for nvcc: translates each source and the project's headers that it reaches, and
compiles or links them with the HIP compiler. A link to hipify-rs named nvcc does the same.

  make NVCC=\"hipify-rs nvcc\"

Environment:
  AMDGPU_TARGETS      The GPUs to compile for, such as gfx90a;gfx1100 [default: this machine's]
  HIPCXX, ROCM_PATH   The HIP compiler, and ROCm's folder
  HIPIFY_CONFIG       The settings [default: the hipify.toml nearest to the source]
  HIPIFY_CACHE        Where translated files go [default: ~/.cache/hipify-rs]

--dryrun prints the commands that would run.
";

/// What `--list-gpu-arch` answers, and older builds read in the help. Any of them may be given to `-arch`.
const LISTED_ARCHS: [u32; 11] = [50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86];

pub fn run(arguments: &[OsString]) -> Result<Exit> {
    toolkit::leave_path();
    let from_environment = |name| split_words(&env::var(name).unwrap_or_default());
    let mut words = from_environment("NVCC_PREPEND_FLAGS");
    words.extend(as_text(arguments)?);
    words.extend(from_environment("NVCC_APPEND_FLAGS"));
    let mut call = nvcc::parse(&words, &mut response_files::reader(Path::new("")))?;
    let piped =
        call.operands.iter_mut().find(|operand| matches!(operand, Operand::File(name) if name == "-"));
    let scratch = piped.is_some().then(scratch_folder).transpose()?;
    if let (Some(piped), Some(scratch)) = (piped, &scratch) {
        *piped = Operand::File(save_input(scratch, "stdin")?);
    }
    let targets = Targets::of_this_machine().ok().flatten();
    if let (Some(targets), Some(_)) = (&targets, Toolkit::active()) {
        // A build that asked the GPU for its number meant `native`, not the NVIDIA GPU with that number.
        call.cuda_archs.retain(|&arch| !targets.report(arch));
    }
    let runner = Runner {
        config_file: None,
        cuda_arch: call.cuda_arch(Options::default().cuda_arch),
        prints_commands: call.is_verbose,
        is_dry_run: call.is_dry_run,
        hides_warnings: call.is_quiet,
        unseen: format!("{:?} {targets:?}", call.amd_targets),
        as_given: None,
        raised_standard: call.raises_standard(),
    };
    let answer = match call.phase {
        Phase::Help => format!(
            "{HELP}\nArchitectures:{}\n",
            LISTED_ARCHS.map(|arch| format!("\n  'compute_{arch}', 'sm_{arch}'")).concat()
        ),
        Phase::Version => version("nvcc")?,
        Phase::List(prefix) => LISTED_ARCHS.iter().map(|arch| format!("{prefix}_{arch}\n")).collect(),
        _ => {
            describe(&call, &runner)?;
            return Driver::new(&call, runner)?.build();
        }
    };
    terminal::print(answer.as_bytes()).map(|()| Exit::DONE)
}

/// For the Python package: prints clang's flags for those of an extension, as a JSON list.
pub fn convert_flags(arguments: &[OsString]) -> Result<Exit> {
    let mut flags = Vec::from_iter(LENIENCE.iter().map(|flag| flag.to_string()));
    flags.extend(nvcc::convert_mixed(&as_text(arguments)?, &mut response_files::reader(Path::new("")))?);
    terminal::print(serde_json::Value::from(flags).to_string().as_bytes()).map(|()| Exit::DONE)
}

pub fn as_text(arguments: &[OsString]) -> Result<Vec<String>> {
    let text = |word: &OsString| {
        word.to_str().map(String::from).ok_or_else(|| Error::at(word, "the argument is not UTF-8"))
    };
    arguments.iter().map(text).collect()
}

/// Under `-v` and `--dryrun`, what builds read there before the commands: the folders, and the architecture.
fn describe(call: &Invocation, runner: &Runner) -> Result<()> {
    if let Some(toolkit) = Toolkit::active().filter(|_| call.is_verbose || call.is_dry_run) {
        let arch = runner.told_arch(call.files().next())?;
        terminal::tell(&format!(
            "{}#$ : the code is translated for -arch compute_{}\n",
            toolkit.profile(),
            arch / 10
        ));
    }
    Ok(())
}

/// Builds search this for nvcc's title, `release X.Y` and the last `V`, and some take the fourth line.
pub fn version(program: &str) -> Result<String> {
    let cuda = Runner::default().config(None)?.cuda_version.unwrap_or(Options::default().cuda_version);
    let release = format!("{}.{}", cuda.major, cuda.minor);
    Ok(format!(
        "{program}: hipify-rs, in place of {program}: NVIDIA (R) Cuda compiler driver\nIt translates CUDA to HIP, and compiles it for AMD GPUs.\n\
         The code is told that it has this toolkit:\nCuda compilation tools, release {release}, V{release}.{}\n\
         Build cuda_{release}.r{release}/hipify-rs-{}\n",
        cuda.patch,
        env!("CARGO_PKG_VERSION")
    ))
}

struct Driver<'a> {
    call: &'a Invocation,
    runner: Runner,
    compiler: Compiler,
}

impl<'a> Driver<'a> {
    fn new(call: &'a Invocation, runner: Runner) -> Result<Self> {
        if call.files().next().is_none() {
            return Err(Error::new("no input file was given").help("see `hipify-rs nvcc --help`"));
        }
        for file in call.files() {
            if is_device_code(file) && !matches!(call.phase, Phase::Cubin | Phase::Fatbin) {
                let cause = "code for NVIDIA GPUs can't be compiled for AMD's";
                return Err(Error::at(file, cause).help("build from the CUDA source"));
            }
            if call.language_of(file).is_some() {
                // In a dry run an earlier step may not have made it.
                fs::metadata(file)
                    .map(drop)
                    .or_else(|error| if call.is_dry_run { Ok(()) } else { Err(error) })
                    .reading(Path::new(file))?;
            }
            let real = |path: &str| fs::canonicalize(path).ok().filter(|path| path.is_file());
            if real(file).is_some() && real(file) == call.output.as_deref().and_then(real) {
                return Err(Error::at(file, "it is an input, and -o would overwrite it"));
            }
        }
        Ok(Self { call, runner, compiler: Compiler::find()? })
    }

    fn build(&self) -> Result<Exit> {
        let call = self.call;
        if call.phase > Phase::Compile {
            return self.build_whole(scratch_folder()?.path());
        }
        let names_one = call.output.is_some() || call.dependencies.file.is_some();
        if names_one && call.files().count() > 1 {
            return Err(Error::new(
                "-o and -MF name one file, so they take one input unless there is a link",
            ));
        }
        for file in call.files() {
            let named = |extension| self.in_output_folder(&with_extension(file, extension));
            let default = match call.phase {
                Phase::Ptx => Some(named("ptx")),
                Phase::Cubin => Some(named("cubin")),
                Phase::Fatbin => Some(named("fatbin")),
                Phase::Compile => Some(named("o")),
                _ => None,
            };
            let output = call.output.clone().or(default);
            if let Some(output) = output.as_deref().filter(|_| is_device_code(file)) {
                self.write(output, || code_file::read(file))?;
                continue;
            }
            let is_device_only = matches!(call.phase, Phase::Ptx | Phase::Cubin | Phase::Fatbin);
            let language = call.language_of(file).filter(|&found| found == Language::Cuda || !is_device_only);
            let language = language.ok_or_else(|| {
                Error::at(file, "it is no source that this phase takes").help("name its language with -x cu")
            })?;
            let target =
                output.clone().filter(|_| call.phase > Phase::Preprocess).unwrap_or_else(|| named("o"));
            match output.as_deref() {
                Some(output) if call.phase == Phase::Ptx => step!(self.compile_to_text(file, output)),
                _ => step!(self.compile(file, language, output.as_deref(), &target)),
            }
        }
        Ok(Exit::DONE)
    }

    fn compile_to_text(&self, source: &str, output: &str) -> Result<Exit> {
        let scratch = scratch_folder()?;
        let object = scratch.path().join("code-object");
        step!(self.compile(source, Language::Cuda, Some(&object.to_string_lossy()), output));
        self.deliver(&object, output, code_file::as_ptx_text)
    }

    fn in_output_folder(&self, name: &str) -> String {
        Path::new(self.call.output_folder.as_deref().unwrap_or_default()).join(name).display().to_string()
    }

    fn targets(&self) -> Result<Targets> {
        if !self.call.amd_targets.is_empty() {
            return Targets::parse(&self.call.amd_targets.join(","));
        }
        Ok(Targets::of_this_machine()?.unwrap_or_else(|| {
            let guess = Targets::fallback();
            if self.call.phase > Phase::Preprocess && !self.call.is_quiet {
                terminal::note(format_args!(
                    "this machine has no AMD GPU, so the code is for {guess}; set AMDGPU_TARGETS"
                ));
            }
            guess
        }))
    }

    /// The one that nvcc would run for a C or C++ file.
    fn host_compiler(&self, language: Language) -> PathBuf {
        let name = if language == Language::C { "gcc" } else { "g++" };
        let from_environment = env::var("NVCC_CCBIN").ok().filter(|named| !named.is_empty());
        match self.call.host_compiler.clone().or(from_environment).map(PathBuf::from) {
            Some(folder) if folder.is_dir() => folder.join(name),
            Some(program) => program,
            None => name.into(),
        }
    }

    /// `target` is what a Make rule for the result names.
    fn compile(&self, source: &str, language: Language, output: Option<&str>, target: &str) -> Result<Exit> {
        let (call, is_hip) = (self.call, language == Language::Cuda);
        let mut command = Command::new(self.host_compiler(language));
        let mut is_for_one_gpu = true;
        if is_hip {
            let all = self.targets()?;
            // One text comes out, so one GPU goes in.
            let targets =
                all.each().next().filter(|_| call.phase <= Phase::Preprocess).unwrap_or(all.clone());
            is_for_one_gpu = targets.iter().count() == 1;
            command = self.compiler.hip(&targets);
        } else if !crate::engine::tree_path::has_extension(source, &["i", "ii"]) {
            command.args(["-x", if language == Language::C { "c" } else { "c++" }]);
        }
        command.args(call.compile_flags(language));
        if let Some(wrapper) = Some(self.host_compiler(language)).filter(|named| mpi::is_wrapper(named)) {
            command.args(mpi::preprocessor_flags(&wrapper)?);
        }
        if let Some(header) = Toolkit::active().and_then(|toolkit| toolkit.header_for_probe(source)) {
            command.args([
                "-include",
                &header,
                &format!("-DHIPIFY_PROBE_ARCH={}", self.runner.told_arch(None)?),
            ]);
        }
        if let Some(toolkit) = Toolkit::active().filter(|_| is_hip && call.phase >= Phase::Compile) {
            command
                .args(toolkit.header_without_kernels(source).iter().flat_map(|header| ["-include", header]));
        }
        if let Some(toolkit) = Toolkit::active().filter(|_| is_hip) {
            command.args(["-idirafter", &toolkit.gcc_headers()]);
        }
        command.args(match call.phase {
            Phase::Dependencies if is_hip => &["--offload-host-only"][..],
            Phase::Dependencies => &[],
            Phase::Preprocess if is_hip => &["-E", "--offload-device-only", "--no-gpu-bundle-output"],
            Phase::Preprocess => &["-E"],
            Phase::Cubin if is_for_one_gpu => &["--offload-device-only", "--no-gpu-bundle-output"],
            Phase::Ptx | Phase::Cubin | Phase::Fatbin => &["--offload-device-only", "-fno-gpu-rdc"],
            _ => &["-c"],
        });
        if let Some(kind) = call.dependencies.kind {
            command.arg(kind).args(call.dependencies.has_phony_targets.then_some("-MP"));
            command.args(call.dependencies.target.as_deref().map_or(["-MQ", target], |named| ["-MT", named]));
            let beside = || Path::new(target).with_extension("d").display().to_string();
            let file = call.dependencies.file.clone().or_else(|| kind.ends_with('D').then(beside));
            command.args(file.iter().flat_map(|file| ["-MF", file]));
        }
        command.args(output.iter().flat_map(|output| ["-o", output])).arg(source);
        let (program, words) = parts(&command);
        self.runner.compile(&Call::new(&program, &words))
    }
}

fn is_device_code(file: &str) -> bool {
    crate::engine::tree_path::has_extension(file, &["ptx", "cubin", "fatbin", "gpu", "ltoir"])
}

pub fn scratch_folder() -> Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix("hipify-").tempdir().failed_to("make a folder in", &env::temp_dir())
}

/// Copies the standard input to a file, and returns its path.
pub fn save_input(scratch: &tempfile::TempDir, name: &str) -> Result<String> {
    let file = scratch.path().join(name);
    fs::File::create(&file).and_then(|mut copy| io::copy(&mut io::stdin(), &mut copy)).writing(&file)?;
    Ok(file.to_string_lossy().into_owned())
}

/// The last part of a path, with another extension.
fn with_extension(path: &str, extension: &str) -> String {
    Path::new(crate::engine::tree_path::file_name(path)).with_extension(extension).display().to_string()
}

fn parts(command: &Command) -> (String, Vec<String>) {
    let words = command.get_args().map(|word| word.to_string_lossy().into_owned());
    (command.get_program().to_string_lossy().into_owned(), words.collect())
}
