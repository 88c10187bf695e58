//! Finds and reads the files that a request names.

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Request;
use super::targets::backup_path;
use crate::engine::tree_path::has_extension;
use crate::error::{Error, Result};
use crate::fs::{read_opened_source, read_source, real};
use crate::load::config::Config;
use crate::load::{Inputs, Role, Selection};
use crate::report::terminal;

const STANDARD_INPUT: &str = "-";
const UNIT_EXTENSIONS: &[&str] = &["cu", "hip", "c", "cc", "cpp", "cxx", "c++"];

pub struct File {
    pub path: PathBuf,
    /// The path with its links resolved; `None` for standard input.
    pub real: Option<PathBuf>,
    pub bytes: Vec<u8>,
    /// In place: the text of `FILE.prehip`, where that differs.
    pub original: Option<Vec<u8>>,
}

pub fn read(request: &Request, config: &Config) -> Result<Vec<File>> {
    let resolve = |paths: &[PathBuf]| paths.iter().map(|path| real(path)).collect::<Result<Vec<_>>>();
    let (excluded_files, excluded_folders) =
        (resolve(&request.excluded_files)?, resolve(&request.excluded_folders)?);
    let (mut files, mut seen) = (Vec::new(), FxHashSet::default());
    for path in expand_folders(request, config)? {
        if path == Path::new(STANDARD_INPUT) {
            let bytes = read_opened_source(io::stdin(), 0, Path::new("standard input"))?;
            files.push(File { path: "stdin.cu".into(), real: None, bytes, original: None });
            continue;
        }
        let real = real(&path)?;
        let shown = |path: &Path| terminal::printable(&path.to_string_lossy()).into_owned();
        if excluded_files.contains(&real) {
            terminal::tell(&format!("Skipping the excluded file: {} \n", shown(&path)));
        } else if let Some(folder) = excluded_folders.iter().find(|folder| real.starts_with(folder)) {
            let (path, folder) = (shown(&path), shown(folder));
            terminal::tell(&format!("Skipping the file: {path} in the excluded directory: {folder} \n"));
        } else if seen.insert(real.clone()) {
            let bytes = read_source(&path)?;
            let backup = backup_path(&path, 0);
            let has_backup = request.in_place && !request.no_output && backup.is_file();
            let original = has_backup.then(|| read_source(&backup)).transpose()?;
            let original = original.filter(|original| *original != bytes);
            files.push(File { path, real: Some(real), bytes, original });
        }
    }
    Ok(files)
}

/// A folder stands for its sources, as with `hipexamine-perl.sh` and `hipconvertinplace-perl.sh`.
fn expand_folders(request: &Request, config: &Config) -> Result<Vec<PathBuf>> {
    let wants_units = match request.filter.as_ref().map(|kind| kind.to_string_lossy()).as_deref() {
        None | Some("all") => None,
        Some("sources") => Some(true),
        Some("headers") => Some(false),
        Some(other) => {
            return Err(Error::new(format!("-filter takes `headers`, `sources` or `all`, not `{other}`"))
                .help("`include` and `exclude` in hipify.toml choose any other set of files"));
        }
    };
    let mut paths = Vec::new();
    for path in &request.paths {
        if !path.is_dir() {
            paths.push(path.clone());
        } else if request.in_place || request.no_output {
            let selection = Selection { root: None, ..config.selection() };
            let found = Inputs::find(std::slice::from_ref(path), &selection, None)?.files.into_iter();
            let wanted = found.filter(|input| {
                let is_unit = has_extension(input.name.as_str(), UNIT_EXTENSIONS);
                input.role == Role::Source && wants_units.is_none_or(|wanted| wanted == is_unit)
            });
            paths.extend(wanted.map(|input| input.path));
        } else {
            return Err(Error::at(path, "it is a folder")
                .help("add -inplace or -examine, or write a new tree with `hipify-rs DIR -o OUT`"));
        }
    }
    Ok(paths)
}
