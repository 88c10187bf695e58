//! The flags of `hipify-rs scan`.

use super::findings::FindingsArgs;
use super::settings::SourceArgs;
use crate::error::Result;
use crate::frontends::{Exit, scan};
use crate::load::config::{RocmChoice, Setting};

/// Show what a port needs, without writing a tree
#[derive(clap::Args)]
pub struct Args {
    /// List only what changes for this tree from --rocm-version to this release
    #[arg(long, value_name = "RELEASE", value_parser = RocmChoice::parse)]
    against: Option<RocmChoice>,
    #[command(flatten)]
    pub sources: SourceArgs,
    #[command(flatten)]
    findings: FindingsArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    scan::run(args.sources.config()?, args.against, &args.findings.into())
}
