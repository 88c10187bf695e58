//! Stands in for hipify_torch's `hipify_cli.py`, and serves the Python package.

use std::ffi::OsString;
use std::fmt::Write;
use std::io;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueHint};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Outcome, Request};
use crate::engine::options::Torch;
use crate::error::{Error, Result};
use crate::frontends::{Exit, torch, usage};
use crate::fs::{behind_link, write_if_changed};
use crate::load::config::{Config, RocmChoice, Setting, read_text};
use crate::report::findings::{Findings, FindingsArgs, Stream, to_json};
use crate::report::{Summary, terminal};

/// Translates a PyTorch extension as hipify_torch's hipify_cli.py does: outputs go beside their sources.
#[derive(Parser)]
#[command(name = "hipify-rs hipify-torch", version, infer_long_args = true, args_override_self = true)]
#[command(after_help = "A LIST is one item, or several as '[a;b]'. Other settings come from hipify.toml.")]
struct Args {
    /// The folder of CUDA source
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    #[arg(required_unless_present_any = ["config_json", "python_call"])]
    project_directory: Option<PathBuf>,
    /// Copy the project to this folder, and translate it there [default: the project's]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output_directory: Option<PathBuf>,
    /// Patterns of the files to translate
    #[arg(long, value_name = "LIST", default_value = "*")]
    includes: String,
    /// Patterns of files to leave alone
    #[arg(long, value_name = "LIST", default_value = "", hide_default_value = true)]
    ignores: String,
    /// The folders that the build searches for includes
    #[arg(long, value_name = "LIST", default_value = "", hide_default_value = true)]
    header_include_dirs: String,
    /// Replace text first, as the key `custom_map` of this file says
    #[arg(long, value_name = "FILE")]
    custom_map_json: Option<PathBuf>,
    /// Read the settings above from this file instead
    #[arg(long, value_name = "FILE")]
    config_json: Option<PathBuf>,
    /// Write each file's output path and status here, as JSON
    #[arg(long, value_name = "FILE", default_value = "hipify_output_dict_dump.txt")]
    dump_dict_file: PathBuf,
    /// Print the files that would be translated, and write nothing
    #[arg(long)]
    list_files_only: bool,
    /// Use the names of version 2 of PyTorch's hipify, for PyTorch 2.11 and later
    #[arg(long)]
    v2: bool,
    /// Accepted; calls of std::max and its kin are never rewritten
    #[arg(long)]
    no_math_replace: bool,
    /// Reads a call from standard input and answers it. Private to the Python package of the same release.
    #[arg(long, hide = true)]
    python_call: bool,
    #[command(flatten)]
    findings: FindingsArgs,
}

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

pub fn run(arguments: &[OsString]) -> Result<Exit> {
    let args = match Args::try_parse_from([&["hipify-rs hipify-torch".into()], arguments].concat()) {
        Ok(args) => args,
        Err(error) => return Ok(usage(&error)),
    };
    if args.python_call {
        return answer_python(&args.findings);
    }
    let request = args.config_json.as_deref().map_or_else(|| Ok(args.request()), read_config_json)?;
    if args.list_files_only {
        let lines: String =
            torch::list_files(&request)?.iter().map(|path| format!("{}\n", path.display())).collect();
        return terminal::print(lines.as_bytes()).map(|()| Exit::DONE);
    }
    let mut config = config_for(&request, Torch::V1)?;
    if args.v2 {
        config.torch = Some(Some(Torch::V2));
    }
    let policy = args.findings.policy(&config)?;
    let outcome = torch::hipify(&request, &config)?;
    let dump: serde_json::Map<_, _> = results(&outcome).collect();
    write_if_changed(&behind_link(&args.dump_dict_file), to_json(&dump).as_bytes())?;
    if !args.findings.quiet {
        terminal::print(progress(&outcome).as_bytes())?;
    }
    outcome.warnings.iter().for_each(terminal::warning);
    let mut summary = Summary { diagnostics: outcome.diagnostics, ..Summary::default() };
    let findings = policy.judge(&mut summary, &outcome.root)?;
    findings.show(&summary, Stream::Error, &tally(&findings))?;
    Ok(Exit::of_check(findings.passed()))
}

impl Args {
    fn request(&self) -> Request {
        let project_directory = self.project_directory.clone().unwrap_or_default();
        Request {
            output_directory: self.output_directory.clone().unwrap_or_else(|| project_directory.clone()),
            project_directory,
            includes: list(&self.includes),
            ignores: list(&self.ignores),
            header_include_dirs: list(&self.header_include_dirs),
            custom_map: self.custom_map_json.clone(),
            ..Request::default()
        }
    }
}

fn list<T: for<'a> From<&'a str>>(text: &str) -> Vec<T> {
    let items = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    items.split(';').filter(|item| !item.is_empty()).map(T::from).collect()
}

fn read_config_json(path: &Path) -> Result<Request> {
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

fn answer_python(args: &FindingsArgs) -> Result<Exit> {
    let call: PythonCall = serde_json::from_reader(io::stdin().lock())
        .map_err(|cause| Error::new(format!("bad arguments: {cause}")))?;
    let mut config = config_for(&call.request, if call.is_v1 { Torch::V1 } else { Torch::V2 })?;
    config.rocm_version =
        config.rocm_version.or(call.rocm.and_then(|release| RocmChoice::parse(&release).ok()));
    let policy = args.policy(&config)?;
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
