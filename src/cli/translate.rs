//! The flags of the main command: to a tree, against a tree, or to standard output.

use std::path::PathBuf;

use clap::ValueHint;

use super::findings::FindingsArgs;
use super::settings::SourceArgs;
use crate::error::{Error, Result};
use crate::frontends::standard_output::{self, STANDARD_INPUT};
use crate::frontends::{Exit, tree};
use crate::fs::Attempt;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write the HIP tree to [default: build/hip/src]
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: Option<PathBuf>,
    /// Write one file, self-contained, to standard output. The PATH '-' is standard input
    #[arg(long, conflicts_with_all = ["output", "check", "force", "depfile"])]
    stdout: bool,
    /// The file name that standard input is taken to have
    #[arg(long, value_name = "NAME", default_value = "stdin.cu")]
    stdin_name: PathBuf,
    /// Write nothing; print a diff of what is out of date in DIR, and exit with 1 if anything is
    #[arg(long, conflicts_with_all = ["force", "depfile"])]
    check: bool,
    /// Overwrite outputs that were edited, or that hipify-rs didn't write
    #[arg(long)]
    force: bool,
    /// Don't write changes.diff, report.json and report.html
    #[arg(long)]
    no_reports: bool,
    /// Name outputs as PyTorch's hipify does, as in a.hip and b_hip.h, with includes following
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true, conflicts_with = "stdout")]
    rename: Option<bool>,
    /// Write a Make rule that names all that the tree depends on
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// The target of that rule [default: DIR/_hipify/manifest.json]
    #[arg(long, value_name = "FILE", requires = "depfile")]
    depfile_target: Option<PathBuf>,
    #[command(flatten)]
    pub sources: SourceArgs,
    #[command(flatten)]
    findings: FindingsArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut config = args.sources.config()?;
    if config.paths.is_empty() {
        return Err(Error::new("there is nothing to translate").help(
            "name a file or folder, as in `hipify-rs src -o build/hip/src`; `hipify-rs --help` has more",
        ));
    }
    refuse_stray_word(&config.paths)?;
    let Args {
        output,
        stdout,
        stdin_name,
        check,
        force,
        no_reports,
        rename,
        depfile,
        depfile_target,
        findings,
        ..
    } = args;
    if stdout || config.paths.iter().any(|path| path.as_os_str() == STANDARD_INPUT) {
        if output.is_some() || check || depfile.is_some() {
            return Err(Error::new(
                "standard input goes to standard output, so -o, --check and --depfile don't apply",
            ));
        }
        return standard_output::run(config, &stdin_name, &findings.into());
    }
    config.output = output.or(config.output);
    config.rename = rename.or(config.rename);
    config.reports = no_reports.then_some(false).or(config.reports);
    tree::run(&tree::Request { check, force, depfile, depfile_target }, &config, &findings.into())
}

/// A misplaced command or a flag's value is taken for a path, and "no such file" alone would puzzle.
fn refuse_stray_word(paths: &[PathBuf]) -> Result<()> {
    for path in paths {
        let help = match path.to_str().unwrap_or_default() {
            "help" => "`hipify-rs --help` lists the commands".into(),
            "translate" => "translating needs no command: `hipify-rs src -o build/hip/src`".into(),
            word @ ("v1" | "v2") => format!("write `--torch={word}`"),
            word @ ("true" | "false") => format!("a switch takes its value after `=`: `--strings={word}`"),
            word if super::is_command(word) => format!("a command comes first: `hipify-rs {word} ...`"),
            _ => continue,
        };
        path.metadata().reading(path).map_err(|error| error.help(help))?;
    }
    Ok(())
}
