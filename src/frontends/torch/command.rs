//! Stands in for hipify_torch's `hipify_cli.py`, and serves the Python package.

use std::fmt::Write;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Outcome, Request};
use crate::engine::options::Torch;
use crate::error::{Error, Result};
use crate::frontends::{Exit, torch};
use crate::fs::{behind_link, write_if_changed};
use crate::load::config::{Config, RocmChoice, Setting, read_text};
use crate::report::findings::{Choices, Findings, Stream, to_json};
use crate::report::{Summary, terminal};

/// A `--config-json` file. hipify_torch passes over keys that it doesn't know.
#[derive(Deserialize)]
struct ConfigJson {
    project_directory: PathBuf,
    output_directory: Option<PathBuf>,
    includes: Option<Vec<String>>,
    ignores: Option<Vec<String>>,
    header_include_dirs: Option<Vec<PathBuf>>,
    extra_files: Option<Vec<PathBuf>>,
    hipify_extra_files_only: Option<bool>,
    custom_map_json: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PythonCall {
    request: Request,
    only_scans: bool,
    /// What the installed PyTorch needs.
    is_v1: bool,
    rocm: Option<String>,
}

/// Prints the files that would be translated.
pub fn list_files(request: &Request) -> Result<Exit> {
    let lines: String =
        torch::list_files(request)?.iter().map(|path| format!("{}\n", path.display())).collect();
    terminal::print(lines.as_bytes()).map(|()| Exit::DONE)
}

/// `results_file` gets each file's output path and status.
pub fn run(request: &Request, is_v2: bool, results_file: &Path, choices: &Choices) -> Result<Exit> {
    let mut config = config_for(request, Torch::V1)?;
    if is_v2 {
        config.torch = Some(Some(Torch::V2));
    }
    let policy = choices.policy(&config)?;
    let outcome = torch::hipify(request, &config)?;
    let dump: serde_json::Map<_, _> = results(&outcome).collect();
    write_if_changed(&behind_link(results_file), to_json(&dump).as_bytes())?;
    if !choices.quiet {
        terminal::print(progress(&outcome).as_bytes())?;
    }
    outcome.warnings.iter().for_each(terminal::warning);
    let mut summary = Summary { diagnostics: outcome.diagnostics, ..Summary::default() };
    let findings = policy.judge(&mut summary, &outcome.root)?;
    findings.show(&summary, Stream::Error, &tally(&findings))?;
    Ok(Exit::of_check(findings.passed()))
}

pub fn read_config_json(path: &Path) -> Result<Request> {
    let file: ConfigJson = serde_json::from_str(&read_text(path)?).map_err(|cause| Error::at(path, cause))?;
    let from_file = |inner: &Path| Path::new(".").join(path).with_file_name("").join(inner);
    // hipify_torch looks for the map from the current folder.
    let find_map = |map: PathBuf| if map.exists() { map } else { from_file(&map) };
    let default = Request::default();
    Ok(Request {
        project_directory: from_file(&file.project_directory),
        output_directory: from_file(file.output_directory.as_ref().unwrap_or(&file.project_directory)),
        includes: file.includes.unwrap_or(default.includes),
        ignores: file.ignores.unwrap_or_default(),
        header_include_dirs: file.header_include_dirs.unwrap_or_default(),
        extra_files: file.extra_files.unwrap_or_default(),
        hipify_extra_files_only: file.hipify_extra_files_only.unwrap_or_default(),
        custom_map: file.custom_map_json.filter(|map| !map.as_os_str().is_empty()).map(find_map),
        ..default
    })
}

/// The `hipify.toml` of the sources comes first: a build at run time names a cache folder as its project.
fn config_for(request: &Request, version: Torch) -> Result<Config> {
    let first_source = request.extra_files.first().map(|path| request.project_directory.join(path));
    let mut config =
        Config::discover(first_source.as_deref().into_iter().chain([request.project_directory.as_path()]))?;
    config.torch = Some(config.torch.flatten().or(Some(version)));
    Ok(config)
}

fn results(outcome: &Outcome) -> impl Iterator<Item = (String, Value)> {
    outcome.results.iter().map(|result| {
        let hipified_path = result.hipified_path.as_deref().map(Path::to_string_lossy);
        let original = result.original.to_string_lossy();
        let fields = json!({ "hipified_path": hipified_path, "status": result.status, "original": original });
        (result.path.to_string_lossy().into_owned(), fields)
    })
}

fn progress(outcome: &Outcome) -> String {
    let mut lines = String::new();
    for result in &outcome.results {
        let output = result.hipified_path.as_deref().unwrap_or(Path::new("None"));
        let line = format!("{} -> {} {}", result.path.display(), output.display(), result.status);
        let _ = writeln!(lines, "{}", terminal::printable(&line));
    }
    lines
}

fn tally(findings: &Findings<'_>) -> String {
    findings.tally().map(|tally| format!("hipify-rs: {tally}\n")).unwrap_or_default()
}

/// Reads a call of the Python package from standard input, and answers it.
pub fn answer_python(choices: &Choices) -> Result<Exit> {
    let call: PythonCall = serde_json::from_reader(io::stdin().lock())
        .map_err(|cause| Error::new(format!("bad arguments: {cause}")))?;
    let mut config = config_for(&call.request, if call.is_v1 { Torch::V1 } else { Torch::V2 })?;
    config.rocm_version =
        config.rocm_version.or(call.rocm.and_then(|release| RocmChoice::parse(&release).ok()));
    let policy = choices.policy(&config)?;
    let outcome = if call.only_scans { torch::scan } else { torch::hipify }(&call.request, &config)?;
    let mut summary = Summary { diagnostics: outcome.diagnostics.clone(), ..Summary::default() };
    let findings = policy.judge(&mut summary, &outcome.root)?;
    let answer = json!({
        "results": results(&outcome).collect::<Vec<_>>(),
        "progress": progress(&outcome),
        "created": outcome.created.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>(),
        "findings": findings.json(&summary),
    });
    terminal::print(answer.to_string().as_bytes())?;
    if call.only_scans {
        return Ok(Exit::DONE);
    }
    outcome.warnings.iter().for_each(terminal::warning);
    findings.show_to_people(false, &tally(&findings));
    Ok(Exit::of_check(findings.passed()))
}
