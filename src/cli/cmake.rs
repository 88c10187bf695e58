//! The flags of `hipify-rs cmake`.

use std::path::PathBuf;

use crate::error::Result;
use crate::frontends::{Exit, cmake};

/// Print the CMake module, to keep as HipifyRs.cmake
#[derive(clap::Args)]
pub struct Args {
    /// Print the linker names of CUDA's libraries and of their ROCm equivalents, as CUDA=ROCM
    #[arg(long)]
    libraries: bool,
    /// Read settings from FILE, not from $HIPIFY_CONFIG or the nearest hipify.toml
    #[arg(long, value_name = "FILE", requires = "libraries")]
    config: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    if args.libraries { cmake::print_libraries(args.config) } else { cmake::print_module() }
}
