//! `scan --against`: what a move to another ROCm release changes for one tree.

use std::fmt::Write;

use serde::Serialize;

use super::findings::{Findings, Json};
use super::terminal::{BOLD, printable};
use super::{Cause, counted};
use crate::engine::diagnostic::Diagnostic;

/// `diagnostics` holds those that the move brings.
#[derive(Serialize)]
pub struct Comparison<'a> {
    #[serde(flatten)]
    pub common: Json<'a>,
    pub from_rocm: &'a str,
    #[serde(serialize_with = "crate::report::serialize_diagnostics")]
    pub resolved: &'a [Diagnostic],
    pub translated_differently: &'a [&'a str],
}

pub fn describe(comparison: &Comparison<'_>, to: &str, findings: &Findings<'_>) -> String {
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
