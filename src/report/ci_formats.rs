//! Diagnostics as SARIF 2.1.0, and as GitHub's workflow commands.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{MAIN_SEPARATOR, Path};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::baseline::Key;
use super::findings::Findings;
use crate::engine::diagnostic::Diagnostic;
use crate::fs::absolute;

pub fn sarif(findings: &Findings<'_>) -> Value {
    let codes =
        Vec::from_iter(findings.shown.iter().map(|diagnostic| diagnostic.code).collect::<BTreeSet<_>>());
    let rules = codes.iter().map(|code| {
        json!({
            "id": code.name(),
            "shortDescription": { "text": code.title() },
            "help": { "text": code.page(), "markdown": code.page() },
            "defaultConfiguration": { "level": code.severity().name() },
        })
    });
    let mut occurrences = FxHashMap::<_, usize>::default();
    let results = findings.shown.iter().map(|diagnostic| {
        let identity = Key::of(diagnostic).digest();
        let occurrence = occurrences.entry(identity).and_modify(|count| *count += 1).or_default();
        let (start, end) = columns(diagnostic);
        json!({
            "ruleId": diagnostic.code(),
            "ruleIndex": codes.binary_search(&diagnostic.code).unwrap_or_default(),
            "level": level(findings, diagnostic),
            "message": { "text": sarif_text(&with_advice(diagnostic)) },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": uri(&portable_path(findings, diagnostic)) },
                "region": { "startLine": diagnostic.line, "startColumn": start, "endColumn": end },
            }}],
            "partialFingerprints": { "hipifyLine/v1": format!("{identity}:{occurrence}") },
        })
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "hipify-rs",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Vec<_>>(),
        }],
    })
}

pub fn annotations(findings: &Findings<'_>) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let mut text = String::new();
    for diagnostic in &findings.shown {
        let command = level(findings, diagnostic).replace("note", "notice");
        let (file, line) = (property(&portable_path(findings, diagnostic)), diagnostic.line);
        let (start, end) = columns(diagnostic);
        let (code, message) = (diagnostic.code(), data(&with_advice(diagnostic)));
        let _ = writeln!(
            text,
            "::{command} file={file},line={line},col={start},endColumn={end},title={code}::{message}"
        );
    }
    text
}

fn level(findings: &Findings<'_>, diagnostic: &Diagnostic) -> &'static str {
    if findings.is_denied(diagnostic) { "error" } else { diagnostic.severity().name() }
}

fn with_advice(diagnostic: &Diagnostic) -> String {
    format!("{}\n{}", diagnostic.message(), diagnostic.advice()).trim_end().to_owned()
}

/// In characters, where the snippet shows the start of the line.
fn columns(diagnostic: &Diagnostic) -> (usize, usize) {
    let (before, marked, _) = diagnostic.snippet_parts();
    let start = (diagnostic.column as usize).saturating_sub(before.len() - before.chars().count()).max(1);
    (start, start + marked.chars().count())
}

/// With `/` between folders, and from the current folder if the file is under it.
fn portable_path(findings: &Findings<'_>, diagnostic: &Diagnostic) -> String {
    let path = findings.path(diagnostic.file());
    let current = path.is_absolute().then(|| absolute(Path::new("")).ok()).flatten();
    let relative = current.and_then(|current| path.strip_prefix(current).ok());
    relative.unwrap_or(&path).to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

fn uri(path: &str) -> String {
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "" });
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
    }
    uri
}

/// SARIF reads braces as placeholders, and brackets as links.
fn sarif_text(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]")
}
