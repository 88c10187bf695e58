//! The command line: its flags, and which code each command runs.

mod cmake;
mod explain;
mod findings;
mod manual;
mod nvml;
mod scan;
mod settings;
mod threads;
mod toolkit;
mod torch;
mod translate;
mod verify;
mod wrap;

use std::ffi::OsString;
use std::path::Path;

use clap::{Parser, Subcommand};

use crate::error::Result;
use crate::frontends::toolkit::host_compiler;
use crate::frontends::{Exit, amd_tools, nvcc};
use crate::report::terminal;

/// Translates CUDA source trees to HIP, so that they compile for AMD GPUs untouched.
#[derive(Parser)]
#[command(name = "hipify-rs", bin_name = "hipify-rs", version, args_conflicts_with_subcommands = true)]
#[command(args_override_self = true, disable_help_subcommand = true, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    translate: translate::Args,
}

const AFTER_HELP: &str = "\
Examples:
  hipify-rs toolkit ~/cuda-for-amd  Make a CUDA toolkit that builds for AMD GPUs
  hipify-rs src -o build/hip/src    Translate a tree
  hipify-rs kernel.cu --stdout      Translate one file
  hipify-rs scan src                See what a port needs
  hipify-rs verify                  Compile the translated tree
  make NVCC=\"hipify-rs nvcc\"        Replace nvcc in an existing build
  hipify-rs perl -inplace a.cu      Take hipify-perl's flags; `clang` takes hipify-clang's
  hipify-rs hipify-torch --help     Take the flags of hipify_torch's hipify_cli.py

Exit status: 0 done, warnings included; 1 a check failed; 2 the run could not be done.";

/// Each subcommand is a module with an `Args` and a `run`.
#[derive(Subcommand)]
enum Command {
    Toolkit(toolkit::Args),
    Scan(Box<scan::Args>),
    Verify(Box<verify::Args>),
    Explain(Box<explain::Args>),
    Nvml(nvml::Args),
    Wrap(wrap::Args),
    Cmake(cmake::Args),
    Completions(manual::CompletionsArgs),
    /// Print the manual page, in roff
    Man,
}

impl Cli {
    fn run(self, prepare_thread: fn(usize)) -> Result<Exit> {
        match self.command {
            None => {
                threads::start(self.translate.sources.jobs, prepare_thread);
                translate::run(self.translate)
            }
            Some(Command::Toolkit(args)) => toolkit::run(args),
            Some(Command::Scan(args)) => {
                threads::start(args.sources.jobs, prepare_thread);
                scan::run(*args)
            }
            Some(Command::Verify(args)) => verify::run(*args),
            Some(Command::Explain(args)) => explain::run(*args),
            Some(Command::Nvml(args)) => nvml::run(args),
            Some(Command::Wrap(args)) => wrap::run(args),
            Some(Command::Cmake(args)) => cmake::run(args),
            Some(Command::Completions(args)) => manual::completions(&args),
            Some(Command::Man) => manual::man(),
        }
    }
}

/// Takes the arguments after the program's name, which clap never sees.
type FrontEnd = fn(&[OsString]) -> Result<Exit>;

/// The tools that this program replaces: the name of a link to this program, and the word that selects it without one.
const FRONT_ENDS: &[(&str, Option<&str>, FrontEnd)] = &[
    ("nvcc", Some("nvcc"), nvcc::run),
    ("nvcc-flags", Some("nvcc-flags"), nvcc::convert_flags),
    (host_compiler::WORD, Some(host_compiler::WORD), host_compiler::run),
    ("hipify-perl", Some("perl"), amd_tools::perl::run),
    ("hipexamine-perl.sh", None, amd_tools::perl::examine),
    ("hipconvertinplace-perl.sh", None, amd_tools::perl::convert_in_place),
    ("hipify-torch", Some("hipify-torch"), torch::run),
    ("hipify-clang", Some("clang"), amd_tools::clang::run),
    ("hipexamine.sh", None, amd_tools::clang::examine),
    ("hipconvertinplace.sh", None, amd_tools::clang::convert_in_place),
];

/// Runs the command and returns its exit status. The first argument is the program's name.
/// `prepare_thread` runs first on each thread that translates a tree, and is told how many there are.
pub fn run(arguments: Vec<OsString>, prepare_thread: fn(usize)) -> u8 {
    let outcome = match front_end(&arguments) {
        Some((run, rest)) => run(rest),
        None => Cli::try_parse_from(arguments)
            .map_or_else(|error| Ok(usage(&error)), |cli| cli.run(prepare_thread)),
    };
    outcome.inspect_err(|error| terminal::error(error)).unwrap_or(Exit::NOT_DONE).0
}

fn front_end(arguments: &[OsString]) -> Option<(FrontEnd, &[OsString])> {
    let program = Path::new(arguments.first()?).file_name()?.to_str()?;
    let program = program.strip_suffix(std::env::consts::EXE_SUFFIX).unwrap_or(program);
    let by_name =
        FRONT_ENDS.iter().find(|(name, ..)| *name == program).map(|&(.., run)| (run, &arguments[1..]));
    by_name.or_else(|| {
        let first = arguments.get(1)?.to_str()?;
        FRONT_ENDS.iter().find(|(_, word, _)| *word == Some(first)).map(|&(.., run)| (run, &arguments[2..]))
    })
}

fn is_command(word: &str) -> bool {
    Command::has_subcommand(word) || FRONT_ENDS.iter().any(|(_, known, _)| *known == Some(word))
}

/// Prints help, the version, or what is wrong with the arguments.
fn usage(error: &clap::Error) -> Exit {
    let _ = error.print();
    if error.use_stderr() { Exit::NOT_DONE } else { Exit::DONE }
}
