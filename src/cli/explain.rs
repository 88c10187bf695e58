//! The flags of `hipify-rs explain`.

use super::settings::TranslationArgs;
use crate::error::Result;
use crate::frontends::{Exit, explain};

/// Show a diagnostic's page, or what a CUDA name or header becomes
#[derive(clap::Args)]
pub struct Args {
    /// A code, a name such as cudaMalloc or cub::WarpReduce, or a header. Without one, list the codes
    #[arg(value_name = "CODE|NAME")]
    subject: Option<String>,
    #[command(flatten)]
    translation: TranslationArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    explain::run(args.subject.as_deref(), || args.translation.config(&[]))
}
