//! Runs every case under `fixtures/cases/`. `docs/testing.md` says how to write one.

mod case;
#[path = "../common/mod.rs"]
mod common;
mod compiled;
mod program;
mod respell;
mod snapshot;
mod spellings;
mod text;
mod values;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};
use walkdir::WalkDir;

use case::Case;
use common::Rocm;

fn main() -> ExitCode {
    let root = common::repository("fixtures/cases");
    let mut trials = vec![Trial::test("comparison-of-values", || Ok(values::check_comparison()?))];
    for entry in WalkDir::new(&root).min_depth(2).max_depth(2).sort_by_file_name() {
        let path = entry.expect("the cases are readable").into_path();
        if path.is_dir() || path.extension().is_some_and(|extension| extension == "cu") {
            let name = path.strip_prefix(&root).expect("a path under the root").with_extension("");
            trials.extend(trials_of(&name.display().to_string(), &path));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// `text::GROUP/NAME`, `respelled::GROUP/NAME`, `runs::GROUP/NAME` for a program, and `rocm-RELEASE::GROUP/NAME`
/// for each release where the case needs a compiler.
fn trials_of(name: &str, path: &Path) -> Vec<Trial> {
    let text_name = format!("text::{name}");
    let case = match Case::read(path) {
        Ok(case) => Arc::new(case),
        Err(error) => return vec![Trial::test(text_name, || Err(error.into()))],
    };
    let mut trials = Vec::new();
    for release in common::releases() {
        let runs = case.runs && release == "7.2";
        if runs {
            let case = Arc::clone(&case);
            trials.push(
                Trial::test(format!("runs::{name}"), move || program::check(&case)).with_ignored_flag(true),
            );
        }
        // A program that has run has compiled.
        let is_done = runs && !case.computes && case.assembly.is_empty();
        if case.needs_compiler() && !is_done && case.only_release.as_ref().is_none_or(|only| only == release)
        {
            let case = Arc::clone(&case);
            let check = move || compiled::check(&case, Rocm::get(release));
            trials.push(Trial::test(format!("rocm-{release}::{name}"), check).with_ignored_flag(true));
        }
    }
    // A case in another encoding is about its bytes.
    if let Some(original) =
        std::fs::read_to_string(case.main()).ok().filter(|text| !text.contains(['\r', '\u{feff}']))
    {
        let case = Arc::clone(&case);
        trials.push(Trial::test(format!("respelled::{name}"), move || spellings::check(&case, original)));
    }
    trials.push(Trial::test(text_name, move || text::check(&case)));
    trials
}
