//! `hipify-rs PATH... -o DIR`: writes a tree, or compares one with what it should be.

use std::path::{Path, PathBuf};

use super::{Exit, torch};
use crate::engine::clang_flags;
use crate::engine::is_source_path;
use crate::error::{Error, Result};
use crate::fs::TreePath;
use crate::load::Inputs;
use crate::load::config::Config;
use crate::output::{Checked, DEFAULT_OUTPUT, Staleness, Tree, Written, depfile};
use crate::report::findings::{Choices, Findings, Stream};
use crate::report::progress::Progress;
use crate::report::terminal::{self, BOLD, Stdout};
use crate::report::{Reports, counted, grouped, left_out};

/// What only the flags say.
pub struct Request {
    pub check: bool,
    pub force: bool,
    pub depfile: Option<PathBuf>,
    pub depfile_target: Option<PathBuf>,
}

pub fn run(request: &Request, config: &Config, choices: &Choices) -> Result<Exit> {
    let output = config.output.as_deref().unwrap_or(Path::new(DEFAULT_OUTPUT));
    refuse_file_as_output(&config.paths, output)?;
    let policy = choices.policy(config)?;
    let target = request.depfile_target.clone().unwrap_or_else(|| Tree::manifest_path(output));
    request.depfile.as_deref().map_or(Ok(()), |path| depfile::refuse_early(path, &target))?;
    let mut inputs = Inputs::find(&config.paths, &config.selection(), Some(output))?;
    left_out::tell_of_skipped(&inputs, choices.quiet);
    let translator = config.translator(&inputs.root, &mut terminal::note)?;
    let progress = Progress::new(!choices.quiet && !request.check);
    if config.rename == Some(true) {
        torch::rename_outputs(&translator, &mut inputs, &progress)?;
    }
    let tree = Tree { force: request.force, observer: &progress, ..Tree::new(&translator, &inputs, output) };
    if request.check {
        let Checked { mut summary, stale } = tree.check(&mut Stdout)?;
        let findings = policy.judge(&mut summary, &inputs.root)?;
        findings.show(&summary, Stream::Error, &describe_check(&stale, output))?;
        return Ok(Exit::of_check(stale.is_empty() && findings.passed()));
    }

    let report = (config.reports != Some(false)).then(|| TreePath::own("report.html").under(output));
    let mut written = if report.is_some() { tree.write::<Reports>()? } else { tree.write::<()>()? };
    drop(progress);
    if let Some(path) = &request.depfile {
        depfile::write(path, &target, &inputs, &written.also_read, config)?;
    }
    warn_of_leftovers(&written, output);
    if !choices.quiet {
        left_out::warn(&written.summary, &inputs, config)?;
    }
    let findings = policy.judge(&mut written.summary, &inputs.root)?;
    let closing = describe_write(&written, &inputs, &findings, output, report.as_deref());
    findings.show(&written.summary, Stream::Output, &closing)?;
    Ok(Exit::of_check(findings.passed()))
}

fn warn_of_leftovers(written: &Written, output: &Path) {
    if let Some(damage) = &written.damage {
        let output = output.display();
        terminal::warning(format_args!("the manifest in {output} was damaged, and is made anew: {damage}"));
    }
    for path in written.kept.iter().map(|path| path.display()) {
        terminal::warning(format_args!("{path} has no source any more, and is kept because it was edited"));
    }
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
    let flags = TreePath::own(clang_flags::FILE).under(output);
    text += &format!("   {BOLD}Compile{BOLD:#} with @{}\n", shown(&flags));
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
