//! The flags of `hipify-rs verify`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::ValueHint;

use crate::error::Result;
use crate::frontends::{Exit, verify};

/// Compile a translated tree, and report errors at the original files' lines
#[derive(clap::Args)]
pub struct Args {
    /// The translated tree [default: `output` in hipify.toml, or build/hip/src]
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: Option<PathBuf>,
    /// The GPUs to compile for [default: AMDGPU_TARGETS, or this machine's, or gfx90a]
    #[arg(long, value_name = "GPU,...")]
    arch: Vec<String>,
    /// A folder to search for includes. One in the source stands for its translation
    #[arg(short = 'I', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    include_dir: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// Take the files and their flags from the CUDA build's compile_commands.json, or the folder that holds it
    #[arg(short = 'p', long, value_name = "FILE")]
    compile_commands: Option<PathBuf>,
    /// The folder that the tree was translated from [default: found by its files]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    root: Option<PathBuf>,
    /// Compile only files that match
    #[arg(long, value_name = "GLOB")]
    include: Vec<String>,
    /// Leave out files and folders that match
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Generate no code: faster, but blind to errors in assembly and to missing device functions
    #[arg(long)]
    syntax_only: bool,
    /// Add the errors to the tree's report.html and report.json
    #[arg(long)]
    report: bool,
    /// The number of compilers to run at once [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print every cause and place, and the compiler's command for each cause
    #[arg(short, long)]
    verbose: bool,
    /// Further flags for the compiler
    #[arg(last = true, value_name = "FLAG")]
    flags: Vec<OsString>,
}

pub fn run(args: Args) -> Result<Exit> {
    let Args {
        folder,
        arch,
        include_dir,
        define,
        compile_commands,
        root,
        include,
        exclude,
        syntax_only,
        report,
        jobs,
        verbose,
        flags,
    } = args;
    verify::run(&verify::Request {
        folder,
        arch,
        include_dir,
        define,
        compile_commands,
        root,
        include,
        exclude,
        syntax_only,
        report,
        jobs,
        verbose,
        flags,
    })
}
