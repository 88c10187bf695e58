//! The flags of `hipify-rs wrap`.

use std::path::PathBuf;

use clap::ValueHint;

use crate::error::Result;
use crate::frontends::{Exit, wrap};

/// Run gcc or clang on a translation of what it would read, or link with ROCm's libraries
#[derive(clap::Args)]
pub struct Args {
    /// Read settings from FILE, not from $HIPIFY_CONFIG or the nearest hipify.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The compiler and its arguments
    #[arg(required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
    command: Vec<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    wrap::command::wrap(args.config, &args.command)
}
