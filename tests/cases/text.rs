//! The checks that need only the translator.

use std::fs;
use std::path::Path;

use libtest_mimic::Failed;
use serde::Deserialize;
use tempfile::TempDir;

use crate::case::{Case, TextExpectation, is_expectation};
use crate::common::{hipify_rs, run};
use crate::snapshot::Snapshot;

#[derive(Deserialize)]
struct Report {
    diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Deserialize)]
pub struct Diagnostic {
    pub code: String,
    severity: String,
    pub file: String,
    pub line: u64,
    column: u64,
    message: String,
}

/// Gives a folder that holds the case in `src` and its translation in `out`.
pub fn translate(case: &Case) -> Result<TempDir, Failed> {
    let work = TempDir::new()?;
    case.copy_to(&work.path().join("src"))?;
    translate_folder(case, work.path(), "src", "out")?;
    Ok(work)
}

pub fn read_diagnostics(tree: &Path) -> Result<Vec<Diagnostic>, Failed> {
    Ok(serde_json::from_slice::<Report>(&fs::read(tree.join("_hipify/report.json"))?)?.diagnostics)
}

pub fn translate_folder(case: &Case, work: &Path, from: &str, to: &str) -> Result<String, String> {
    run(hipify_rs().current_dir(work).args([from, "-o", to]).args(&case.flags))
}

pub fn check(case: &Case) -> Result<(), Failed> {
    let work = translate(case)?;
    let work = work.path();
    translate_folder(case, work, "out", "again")?;

    let mut code = String::new();
    let mut snapshot = Snapshot::default();
    for (source, name) in case.files() {
        let once = fs::read(work.join("out").join(&name))?;
        let twice = fs::read(work.join("again").join(&name))?;
        let (first, second) = (String::from_utf8_lossy(&once), String::from_utf8_lossy(&twice));
        if once != twice {
            let change = first.lines().zip(second.lines()).find(|(before, after)| before != after);
            return Err(format!("translating {} again changes it: {change:#?}", name.display()).into());
        }
        snapshot.add_file(&name.to_string_lossy(), &fs::read(source)?, &once);
        code.extend(first.split_inclusive('\n').filter(|line| !is_expectation(line)));
    }

    let diagnostics = read_diagnostics(&work.join("out"))?;
    let unmet: Vec<String> =
        case.text.iter().filter_map(|wanted| unmet(wanted, &code, &diagnostics)).collect();
    if !unmet.is_empty() {
        return Err(format!("{}\n\n{code}", unmet.join("\n")).into());
    }
    for Diagnostic { code, severity, file, line, column, message } in &diagnostics {
        snapshot.add_line(format_args!("{file}:{line}:{column}: {severity}[{code}]: {message}"));
    }
    snapshot.compare(case);
    Ok(())
}

fn unmet(expectation: &TextExpectation, output: &str, diagnostics: &[Diagnostic]) -> Option<String> {
    match expectation {
        TextExpectation::Has(text) => (!output.contains(text)).then(|| format!("the output lacks '{text}'")),
        TextExpectation::Lacks(text) => output.contains(text).then(|| format!("the output has '{text}'")),
        TextExpectation::NoWarnings => diagnostics
            .iter()
            .find(|found| found.severity == "warning")
            .map(|found| format!("unexpected {found:?}")),
        TextExpectation::Warns { line, code } => {
            let met = diagnostics.iter().any(|found| {
                found.file == "main.cu"
                    && found.line == *line
                    && code.as_ref().is_none_or(|code| *code == found.code)
            });
            let wanted = code.as_deref().unwrap_or("diagnostic");
            (!met).then(|| format!("no {wanted} at line {line}, among {diagnostics:?}"))
        }
    }
}
