//! The main command: to a tree, against a tree, or to standard output.

use std::io;
use std::path::{Path, PathBuf};

use clap::ValueHint;

use super::settings::{self, SourceArgs};
use crate::engine::is_source_path;
use crate::error::{Error, Result};
use crate::frontends::Exit;
use crate::fs::{Attempt, TreePath, read_opened_source, read_source};
use crate::load::config::Config;
use crate::load::{Inputs, Loose, loose_root, translate_loose};
use crate::output::{Checked, DEFAULT_OUTPUT, Staleness, Tree, Written, depfile};
use crate::report::findings::{Findings, FindingsArgs, Stream};
use crate::report::progress::Progress;
use crate::report::terminal::{self, BOLD, Stdout};
use crate::report::{Contribution, Tally, counted, grouped, left_out};

const STANDARD_INPUT: &str = "-";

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
    sources: SourceArgs,
    #[command(flatten)]
    findings: FindingsArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let config = args.sources.config()?;
    if config.paths.is_empty() {
        return Err(Error::new("there is nothing to translate").help(
            "name a file or folder, as in `hipify-rs src -o build/hip/src`; `hipify-rs --help` has more",
        ));
    }
    refuse_stray_word(&config.paths)?;
    if args.stdout || config.paths.iter().any(|path| path == STANDARD_INPUT) {
        to_standard_output(&args, config)
    } else {
        to_tree(&args, &config)
    }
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

fn to_tree(args: &Args, config: &Config) -> Result<Exit> {
    let output = args.output.as_deref().or(config.output.as_deref()).unwrap_or(Path::new(DEFAULT_OUTPUT));
    refuse_file_as_output(&config.paths, output)?;
    args.depfile.as_deref().map_or(Ok(()), depfile::refuse_other_file)?;
    let policy = args.findings.policy(config)?;
    let mut inputs = args.sources.inputs(config, Some(output), args.findings.quiet)?;
    let translator = settings::translator(config, &inputs.root)?;
    let progress = Progress::new(!args.findings.quiet && !args.check);
    if args.rename.or(config.rename) == Some(true) {
        crate::frontends::torch::rename_outputs(&translator, &mut inputs, &progress)?;
    }
    let tree = Tree {
        force: args.force,
        reports: !args.no_reports && config.reports != Some(false),
        observer: &progress,
        ..Tree::new(&translator, &inputs, output)
    };
    if args.check {
        let Checked { mut summary, stale } = tree.check(&mut Stdout)?;
        let findings = policy.judge(&mut summary, &inputs.root)?;
        findings.show(&summary, Stream::Error, &describe_check(&stale, output))?;
        return Ok(Exit::of_check(stale.is_empty() && findings.passed()));
    }

    let mut written = tree.write()?;
    if let Some(path) = &args.depfile {
        depfile::write(
            path,
            &args.depfile_target.clone().unwrap_or_else(|| tree.manifest_path()),
            &inputs,
            &written.also_read,
            config,
        )?;
    }
    let report = tree.reports.then(|| TreePath::own("report.html").under(output));
    drop(progress);
    if let Some(damage) = &written.damage {
        terminal::warning(format_args!(
            "the manifest in {} was damaged, and is made anew: {damage}",
            output.display()
        ));
    }
    for path in &written.kept {
        terminal::warning(format_args!(
            "{} has no source any more, and is kept because it was edited",
            path.display()
        ));
    }
    if !args.findings.quiet {
        left_out::warn(&written.summary, &inputs, config)?;
    }
    let findings = policy.judge(&mut written.summary, &inputs.root)?;
    findings.show(
        &written.summary,
        Stream::Output,
        &describe_write(&written, &inputs, &findings, output, report.as_deref()),
    )?;
    Ok(Exit::of_check(findings.passed()))
}

/// Other translators take `-o` for a file. A folder named `kernel.hip` would be a surprise.
fn refuse_file_as_output(paths: &[PathBuf], output: &Path) -> Result<()> {
    if output == Path::new("-") {
        return Err(Error::new("-o names a folder, and `-` looks like standard output")
            .help("for one file, use --stdout; for a folder of this name, write ./-"));
    }
    let is_named_like_a_source = is_source_path(&output.to_string_lossy());
    if is_named_like_a_source && !output.exists() && matches!(paths, [path] if path.is_file()) {
        return Err(Error::at(output, "-o names a folder, and this looks like a file")
            .help("for one file, redirect --stdout; for a folder of this name, end it with a slash"));
    }
    Ok(())
}

fn to_standard_output(args: &Args, mut config: Config) -> Result<Exit> {
    config.self_contained = Some(true);
    let [path] = &config.paths[..] else {
        return Err(
            Error::new("standard output takes one file").help("translate several to a folder, with -o")
        );
    };
    if args.output.is_some() || args.check || args.depfile.is_some() {
        return Err(Error::new(
            "standard input goes to standard output, so -o, --check and --depfile don't apply",
        ));
    }
    if path.is_dir() {
        return Err(
            Error::at(path, "it is a folder, and --stdout takes one file").help("translate a folder with -o")
        );
    }
    let (path, bytes) = if path == STANDARD_INPUT {
        (&args.stdin_name, read_opened_source(io::stdin(), 0, Path::new("standard input"))?)
    } else {
        (path, read_source(path)?)
    };
    let root = config.root.as_deref().filter(|root| path.starts_with(root)).or(path.parent());
    let translator = settings::translator(&config, &loose_root()?)?;
    let policy = args.findings.policy(&config)?;
    let file = Loose { path: path.clone(), bytes };
    let (mut output, mut tally) = (Vec::new(), Tally::default());
    for (text, entry) in translate_loose(&translator, vec![file], root, |file| {
        (file.output().to_vec(), Contribution::new(file))
    })? {
        output = text;
        tally.add(Some(entry));
    }
    let mut summary = tally.finish(translator.engine()?);
    terminal::print(&output)?;
    let findings = policy.judge(&mut summary, root.unwrap_or(Path::new("")))?;
    findings.show(
        &summary,
        Stream::Error,
        &findings.tally().map(|tally| tally + "\n").unwrap_or_default(),
    )?;
    Ok(Exit::of_check(findings.passed()))
}

fn describe_write(
    written: &Written,
    inputs: &Inputs,
    findings: &Findings<'_>,
    output: &Path,
    report: Option<&Path>,
) -> String {
    let totals = &written.summary.totals;
    let shown = |path: &Path| terminal::printable(&path.to_string_lossy()).into_owned();
    let (sources, changes) = (counted(totals.sources, "source"), counted(totals.changes, "change"));
    let copied = if totals.copied > 0 {
        format!(", {} copied", counted(totals.copied, "other file"))
    } else {
        String::new()
    };
    let activity = match (written.written, written.removed) {
        (0, 0) => "up to date".to_owned(),
        (count, 0) => format!("{} written", counted(count, "file")),
        (count, removed) => format!("{} written, {} removed", counted(count, "file"), grouped(removed)),
    };
    let mut text = format!("{BOLD}Translated{BOLD:#} {sources} with {changes}{copied}\n");
    text += &format!("    {BOLD}Output{BOLD:#} {}: {activity}\n", shown(output));
    text.extend(
        left_out::bulk(inputs, &written.also_read).map(|bulk| format!("   {BOLD}Skipped{BOLD:#} {bulk}\n")),
    );
    text.extend(findings.tally().map(|tally| format!("      {BOLD}Left{BOLD:#} {tally}\n")));
    text.extend(report.map(|report| format!("    {BOLD}Report{BOLD:#} {}\n", shown(report))));
    text
}

fn describe_check(stale: &[Staleness], output: &Path) -> String {
    let output = output.to_string_lossy();
    let output = terminal::printable(&output);
    if stale.is_empty() {
        return format!("{output} is up to date\n");
    }
    let kinds = [
        (Staleness::Different, "stale"),
        (Staleness::Missing, "missing"),
        (Staleness::LeftOver, "left over"),
    ];
    let counts = kinds.map(|(kind, word)| (stale.iter().filter(|found| **found == kind).count(), word));
    let parts: Vec<_> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!("{} {word}", grouped(*count)))
        .collect();
    format!("{BOLD}{output} is out of date{BOLD:#}: {}\n", parts.join(", "))
}
