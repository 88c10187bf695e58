//! The flags of `hipify-rs toolkit`.

use std::path::PathBuf;

use clap::ValueHint;

use crate::engine::version::Version;
use crate::error::Result;
use crate::frontends::Exit;
use crate::frontends::toolkit::{self, Request};

/// Make a folder that builds take for a CUDA toolkit, and that builds for AMD GPUs
///
/// After `. DIR/activate`, run the project's own cmake, make, meson, configure, pip or cargo.
/// Run the command again to update the folder.
#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder, or a toolkit that this command made
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: PathBuf,
    /// The GPUs to compile for, such as gfx942 [default: $AMDGPU_TARGETS, or this machine's, at each compile]
    #[arg(long, value_name = "GPUS")]
    arch: Vec<String>,
    /// The release of CUDA that builds and code are told they have [default: 12.0]
    #[arg(long, value_name = "X.Y")]
    cuda_version: Option<Version>,
}

pub fn run(args: Args) -> Result<Exit> {
    toolkit::run(&Request { folder: args.folder, archs: args.arch, cuda_version: args.cuda_version })
}
