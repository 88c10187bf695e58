//! The flags about diagnostics.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::load::config::{Codes, Setting};
use crate::report::findings::{Choices, Format};

#[derive(clap::Args)]
#[command(next_help_heading = "Diagnostics")]
pub struct FindingsArgs {
    /// Exit with 1 on a diagnostic with this code, or on any with `warnings`
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = Codes::parse)]
    deny: Vec<Codes>,
    /// Don't show diagnostics with this code
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = Codes::parse)]
    allow: Vec<Codes>,
    /// Neither show nor deny the diagnostics that FILE lists
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Replace the baseline with this run's diagnostics
    #[arg(long)]
    write_baseline: bool,
    /// The form of the diagnostics
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Print only errors and denied diagnostics
    #[arg(short, long)]
    quiet: bool,
    /// Print every diagnostic and every place, however many
    #[arg(short, long, conflicts_with = "quiet")]
    verbose: bool,
}

impl From<FindingsArgs> for Choices {
    fn from(args: FindingsArgs) -> Self {
        let FindingsArgs { deny, allow, baseline, write_baseline, format, quiet, verbose } = args;
        Self { deny, allow, baseline, write_baseline, format, quiet, verbose }
    }
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Human, Self::Json, Self::Sarif, Self::Github]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Human => "human",
            Self::Json => "json",
            Self::Sarif => "sarif",
            Self::Github => "github",
        }))
    }
}
