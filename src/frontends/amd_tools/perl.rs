//! `hipify-perl`: its flags, warnings and statistics.

use std::ffi::OsString;
use std::fmt::Write;

use super::counts::{Counts, grouped};
use super::flags::{Flag, Flags, Grammar, items, switch, value};
use super::{Outcome, Request, SHARED_FLAGS, Warning};
use crate::engine::diagnostic::Code;
use crate::error::Result;
use crate::frontends::Exit;
use crate::report::terminal;

const FLAGS: Flags = Flags { tool: "hipify-perl", grammar: Grammar::Perl, list: &[SHARED_FLAGS, OWN_FLAGS] };

const OWN_FLAGS: &[Flag] = &[
    switch("quiet-warnings", "Print no warnings", |request| request.quiet = true),
    value("whitelist", "NAME,...", "Print no warnings about these names", |request, list| {
        request.whitelist.extend(items(list).map(|name| name.to_string_lossy().into_owned()));
    }),
    value("exclude-files", "FILE,...", "Pass over these files", |request, list| {
        request.excluded_files.extend(items(list).map(Into::into));
    }),
    value("exclude-dirs", "DIR,...", "Pass over the files in and below these folders", |request, list| {
        request.excluded_folders.extend(items(list).map(Into::into));
    }),
];

const USAGE: &str = "\
Translates CUDA files to HIP. This is hipify-rs, standing in for hipify-perl.

Usage: hipify-perl [FLAG]... FILE...
       hipify-perl -inplace|-examine [FLAG]... DIR

Without -o or -inplace, the translation goes to standard output. The FILE '-' is standard input.
A flag takes one dash or two, and may be cut to a unique prefix.

";

pub fn run(arguments: &[OsString]) -> Result<Exit> {
    run_from(Request::default(), arguments)
}

/// `hipexamine-perl.sh`.
pub fn examine(arguments: &[OsString]) -> Result<Exit> {
    run_from(Request { no_output: true, print_statistics: true, ..Request::default() }, arguments)
}

/// `hipconvertinplace-perl.sh`.
pub fn convert_in_place(arguments: &[OsString]) -> Result<Exit> {
    run_from(Request { in_place: true, print_statistics: true, ..Request::default() }, arguments)
}

fn run_from(mut request: Request, arguments: &[OsString]) -> Result<Exit> {
    FLAGS.parse(arguments, &mut request)?;
    if request.help {
        terminal::tell(&(USAGE.to_owned() + &FLAGS.help()));
    }
    if request.version {
        let rocm = request.config()?.options(&mut drop)?.rocm;
        terminal::tell(&format!("HIP version {rocm}.0\n"));
    }
    if request.help || (request.version && request.paths.is_empty()) {
        return Ok(Exit::DONE);
    }
    request.run(None, |outcomes| {
        terminal::tell(&report(outcomes, request.print_statistics));
        Ok(())
    })
}

fn report(outcomes: &[Outcome], has_statistics: bool) -> String {
    let mut text = String::new();
    for outcome in outcomes {
        text += &outcome.warning_lines(|name, diagnostic| format!("  {name}:{}", diagnostic.line), wording);
        if has_statistics && (!outcome.counts.converted.is_empty() || outcome.counts.warnings > 0) {
            write_statistics(&outcome.name, &outcome.counts, &mut text);
        }
    }
    if has_statistics && outcomes.len() > 1 {
        write_statistics("GLOBAL", &Counts::sum(outcomes.iter().map(|outcome| &outcome.counts)), &mut text);
    }
    text
}

fn wording(warning: &Warning) -> String {
    let (subject, line) = (&warning.diagnostic.subject, &warning.diagnostic.snippet);
    match warning.diagnostic.code {
        Code::UnsupportedName if subject.starts_with("__") => {
            format!("unsupported device function \"{subject}\": {line}")
        }
        Code::UnsupportedName | Code::UnsupportedHeader => {
            format!("unsupported {} identifier: {subject}", warning.family)
        }
        _ => warning.own_text(),
    }
}

fn write_statistics(name: &str, counts: &Counts, text: &mut String) {
    let _ = writeln!(text, "\n[HIPIFY] info: file '{name}' statistics:");
    let _ = writeln!(text, "  CONVERTED refs count: {}", counts.converted.values().sum::<usize>());
    let _ = writeln!(text, "  TOTAL lines of code: {}", counts.lines);
    let _ = writeln!(text, "  WARNINGS: {}", counts.warnings);
    let _ = writeln!(text, "[HIPIFY] info: CONVERTED refs by names:");
    for ((name, target), count) in grouped(&counts.converted, |one| (one.name.clone(), one.target.clone())) {
        let _ = writeln!(text, "  {}: {count}", terminal::printable(&format!("{name} => {target}")));
    }
}
