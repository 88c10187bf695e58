//! `hipify-rs cmake`: hands out the CMake module, and answers its one question.

use std::path::PathBuf;

use super::Exit;
use super::wrap::command::Runner;
use crate::error::Result;
use crate::report::terminal;

const MODULE: &str = include_str!("../../cmake/HipifyRs.cmake");

/// Print the CMake module, to keep as HipifyRs.cmake
#[derive(clap::Args)]
pub struct Args {
    /// Print the linker names of CUDA's libraries and their twins, as CUDA=ROCM
    #[arg(long)]
    libraries: bool,
    /// Read settings from FILE, not from $HIPIFY_CONFIG or the nearest hipify.toml
    #[arg(long, value_name = "FILE", requires = "libraries")]
    config: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let text = if args.libraries {
        let libraries = Runner { config_file: args.config, ..Runner::default() }.libraries()?;
        libraries.iter().map(|(cuda, rocm)| format!("{cuda}={rocm}\n")).collect()
    } else {
        MODULE.to_owned()
    };
    terminal::print(text.as_bytes()).map(|()| Exit::DONE)
}
