//! `scan --against`: what a move to another ROCm release changes for one tree.

use std::fmt::Write;

use serde::Serialize;

use super::settings;
use crate::engine::diagnostic::Diagnostic;
use crate::error::Result;
use crate::frontends::Exit;
use crate::fs::Digest;
use crate::load::Inputs;
use crate::load::config::{Config, RocmChoice};
use crate::output::summarise;
use crate::report::baseline::Baseline;
use crate::report::findings::{Findings, FindingsArgs, Format, Json, Policy, Stream, to_json};
use crate::report::progress::Progress;
use crate::report::terminal::{self, BOLD, printable};
use crate::report::{Cause, counted};

/// `diagnostics` holds those that the move brings.
#[derive(Serialize)]
struct Comparison<'a> {
    #[serde(flatten)]
    common: Json<'a>,
    from_rocm: &'a str,
    #[serde(serialize_with = "crate::report::serialize_diagnostics")]
    resolved: &'a [Diagnostic],
    translated_differently: &'a [&'a str],
}

pub fn compare(
    mut config: Config,
    against: RocmChoice,
    inputs: &Inputs,
    policy: &Policy<'_>,
    args: &FindingsArgs,
) -> Result<Exit> {
    let scan = |config: &Config| {
        let translator = settings::translator(config, &inputs.root)?;
        summarise(&translator, inputs, &Progress::new(!args.quiet), |file| Digest::of(file.output()))
    };
    let (before, old_outputs) = scan(&config)?;
    config.rocm_version = Some(against);
    let (mut after, new_outputs) = scan(&config)?;

    let outputs = after.files.iter().zip(old_outputs.iter().zip(&new_outputs));
    let different: Vec<_> =
        outputs.filter(|(_, (old, new))| old != new).map(|(file, _)| file.path.clone()).collect();
    let resolved = Baseline::of(&after.diagnostics).beyond(&before.diagnostics);
    after.diagnostics = Baseline::of(&before.diagnostics).beyond(&after.diagnostics);
    let findings = policy.judge(&mut after, &inputs.root)?;
    let different: Vec<_> = different.iter().map(String::as_str).collect();
    let comparison = Comparison {
        common: findings.json(&after),
        from_rocm: &before.rocm,
        resolved: &resolved,
        translated_differently: &different,
    };
    match args.format {
        Format::Human => {
            if !args.quiet {
                terminal::print_styled(&describe(&comparison, &after.rocm, &findings))?;
            }
            findings.show_to_people(true, "");
        }
        Format::Json => terminal::print(to_json(&comparison).as_bytes())?,
        Format::Sarif | Format::Github => findings.show(&after, Stream::Output, "")?,
    }
    Ok(Exit::of_check(findings.passed()))
}

fn describe(comparison: &Comparison<'_>, to: &str, findings: &Findings<'_>) -> String {
    let Comparison { from_rocm, resolved, translated_differently: different, .. } = comparison;
    let mut text = format!("{BOLD}From ROCm {from_rocm} to {to}{BOLD:#}\n");
    for (heading, diagnostics) in [("New", &findings.shown[..]), ("Resolved", resolved)] {
        if !diagnostics.is_empty() {
            let _ = writeln!(text, "\n{BOLD}{heading}{BOLD:#}: {}", counted(diagnostics.len(), "diagnostic"));
        }
        for cause in Cause::group(diagnostics) {
            let _ = writeln!(text, "  {} [{}]", printable(cause.first().message()), cause.first().code());
            text.extend(cause.sites.iter().map(|site| format!("    {}\n", findings.place(site))));
        }
    }
    if !different.is_empty() {
        let _ =
            writeln!(text, "\n{BOLD}Translated differently{BOLD:#}: {}", counted(different.len(), "file"));
        text.extend(
            different.iter().map(|name| format!("  {}\n", printable(&findings.path(name).to_string_lossy()))),
        );
    } else if resolved.is_empty() && findings.shown.is_empty() {
        text += "\nNothing changes for this tree.\n";
    }
    text
}
