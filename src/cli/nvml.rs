//! The flags of `hipify-rs nvml`.

use std::path::PathBuf;

use crate::error::Result;
use crate::frontends::{Exit, nvml};

/// Build a libnvidia-ml.so.1 that reads and controls AMD GPUs
///
/// Needs a C compiler ($CC, or cc) and AMD SMI (in $ROCM_PATH, /opt/rocm or the system's folders).
#[derive(clap::Args)]
pub struct Args {
    /// The folder for the library
    #[arg(short, long, value_name = "DIR", default_value = "build/hip/lib")]
    output: PathBuf,
}

pub fn run(args: Args) -> Result<Exit> {
    nvml::run(&args.output)
}
