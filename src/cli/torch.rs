//! The flags of `hipify-rs hipify-torch`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Parser, ValueHint};

use super::findings::FindingsArgs;
use crate::error::Result;
use crate::frontends::Exit;
use crate::frontends::torch::{Request, command};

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
    /// Accepted; calls of std::max and the like are never rewritten
    #[arg(long)]
    no_math_replace: bool,
    /// Reads a call from standard input and answers it. Private to the Python package of the same release.
    #[arg(long, hide = true)]
    python_call: bool,
    #[command(flatten)]
    findings: FindingsArgs,
}

pub fn run(arguments: &[OsString]) -> Result<Exit> {
    let args = match Args::try_parse_from([&["hipify-rs hipify-torch".into()], arguments].concat()) {
        Ok(args) => args,
        Err(error) => return Ok(super::usage(&error)),
    };
    if args.python_call {
        return command::answer_python(&args.findings.into());
    }
    let request =
        args.config_json.as_deref().map_or_else(|| Ok(args.request()), command::read_config_json)?;
    if args.list_files_only {
        return command::list_files(&request);
    }
    command::run(&request, args.v2, &args.dump_dict_file, &args.findings.into())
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
