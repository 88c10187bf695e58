//! `hipify-rs scan`: what a port needs, without writing a tree.

use super::{Exit, build_system};
use crate::error::Result;
use crate::fs::Digest;
use crate::load::Inputs;
use crate::load::config::{Config, RocmChoice};
use crate::output::summarise;
use crate::report::baseline::Baseline;
use crate::report::findings::{Choices, Format, Policy, Stream, to_json};
use crate::report::progress::Progress;
use crate::report::releases::{Comparison, describe};
use crate::report::scan::Scan;
use crate::report::{Statuses, left_out, terminal};

pub fn run(mut config: Config, against: Option<RocmChoice>, choices: &Choices) -> Result<Exit> {
    if config.paths.is_empty() {
        config.paths.push(".".into());
    }
    let policy = choices.policy(&config)?;
    let inputs = Inputs::find(&config.paths, &config.selection(), None)?;
    left_out::tell_of_skipped(&inputs, choices.quiet);
    if let Some(against) = against {
        return compare(config, against, &inputs, &policy, choices);
    }
    let translator = config.translator(&inputs.root, &mut terminal::note)?;
    let (mut summary, read) =
        summarise(&translator, &inputs, &Progress::new(!choices.quiet), |file| file.input.path.clone())?;
    if !choices.quiet {
        left_out::warn(&summary, &inputs, &config)?;
    }
    let findings = policy.judge(&mut summary, &inputs.root)?;
    let scan = Scan {
        summary: &summary,
        statuses: Statuses::new(&summary),
        findings: &findings,
        build: build_system::find(&inputs.root, &config.paths)?,
        is_verbose: choices.verbose,
        skipped: left_out::bulk(&inputs, &read),
    };
    match choices.format {
        Format::Human => {
            if !choices.quiet {
                terminal::print_styled(&scan.to_string())?;
            }
            findings.show_to_people(true, "");
        }
        Format::Json => terminal::print(to_json(&scan.json()).as_bytes())?,
        Format::Sarif | Format::Github => findings.show(&summary, Stream::Output, "")?,
    }
    Ok(Exit::of_check(findings.passed()))
}

/// `--against`: shows only what the move to another release changes.
fn compare(
    mut config: Config,
    against: RocmChoice,
    inputs: &Inputs,
    policy: &Policy,
    choices: &Choices,
) -> Result<Exit> {
    let scan = |config: &Config| {
        let translator = config.translator(&inputs.root, &mut terminal::note)?;
        summarise(&translator, inputs, &Progress::new(!choices.quiet), |file| Digest::of(file.output()))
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
    match choices.format {
        Format::Human => {
            if !choices.quiet {
                terminal::print_styled(&describe(&comparison, &after.rocm, &findings))?;
            }
            findings.show_to_people(true, "");
        }
        Format::Json => terminal::print(to_json(&comparison).as_bytes())?,
        Format::Sarif | Format::Github => findings.show(&after, Stream::Output, "")?,
    }
    Ok(Exit::of_check(findings.passed()))
}
