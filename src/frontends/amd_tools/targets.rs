//! Where each translation goes. Nothing here overwrites an input without a backup, unless told to.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Request;
use super::inputs::File;
use crate::error::{Error, Result};
use crate::fs::{behind_link, read_source, real, replace_file};
use crate::report::terminal;

#[derive(PartialEq, Eq)]
pub enum Target {
    Nowhere,
    StandardOutput,
    File(PathBuf),
    InPlace { keeps_backup: bool },
}

/// One target a file. Refuses to write two things to one path, or anything onto another input.
pub fn choose(request: &Request, files: &[File], side_file: Option<&PathBuf>) -> Result<Vec<Target>> {
    let is_used = !request.no_output && request.output.as_ref().is_some_and(|path| path != Path::new("-"));
    if is_used && request.in_place {
        terminal::note("-o has no effect with -inplace");
    } else if is_used && files.len() > 1 {
        return Err(Error::new(format!("-o names one file, and there are {} inputs", files.len()))
            .help("call once for each, or write a tree with `hipify-rs FILE... -o DIR`"));
    }
    let targets = files.iter().map(|file| target_of(request, file)).collect::<Result<Vec<_>>>()?;

    let inputs: FxHashSet<_> = files.iter().filter_map(|file| file.real.as_ref()).collect();
    let written = files.iter().zip(&targets).filter_map(|(file, target)| match target {
        Target::File(path) => Some((path, file.path.display().to_string())),
        _ => None,
    });
    let mut taken = FxHashMap::default();
    for (path, what) in written.chain(side_file.map(|path| (path, "the statistics".to_owned()))) {
        let real = real(path)?;
        if inputs.contains(&real) {
            return Err(Error::at(path, format_args!("it is an input, and {what} would be written onto it")));
        }
        if let Some(other) = taken.insert(real, what.clone()) {
            return Err(Error::at(path, format_args!("both {other} and {what} would be written to it")));
        }
    }
    Ok(targets)
}

fn target_of(request: &Request, file: &File) -> Result<Target> {
    if request.no_output {
        return Ok(Target::Nowhere);
    }
    let in_place = Target::InPlace { keeps_backup: !request.no_backup };
    if request.in_place {
        let is_plain = file.real.as_ref().is_some_and(|real| real.is_file());
        return if is_plain { Ok(in_place) } else { Err(Error::new("-inplace needs files, not a pipe")) };
    }
    let path = match (&request.output, &request.output_folder) {
        (Some(path), _) if path == Path::new("-") => return Ok(Target::StandardOutput),
        (Some(path), folder) => folder.as_ref().map_or_else(|| path.clone(), |folder| folder.join(path)),
        (None, Some(folder)) => suffixed(&folder.join(file.path.file_name().unwrap_or_default()), ".hip"),
        (None, None) if request.writes_beside && file.real.is_some() => suffixed(&file.path, ".hip"),
        (None, None) => return Ok(Target::StandardOutput),
    };
    let is_onto_itself = path.is_file() && file.real == Some(real(&path)?);
    Ok(if is_onto_itself { in_place } else { Target::File(path) })
}

impl Target {
    pub fn write(&self, file: &File, output: &[u8]) -> Result<()> {
        match self {
            Self::Nowhere => Ok(()),
            Self::StandardOutput => terminal::print(output),
            Self::File(path) if path.exists() || file.real.is_none() => write_named(path, output),
            Self::File(path) => replace_file(&behind_link(path), output, &file.path),
            Self::InPlace { keeps_backup } => {
                let changes = output != file.bytes;
                if *keeps_backup && (changes || !backup_path(&file.path, 0).exists()) {
                    back_up(file)?;
                }
                if changes { write_named(&file.path, output) } else { Ok(()) }
            }
        }
    }
}

/// Writes even what is unchanged, because Make judges the rule that called us by the timestamp.
pub fn write_named(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file(&behind_link(path), bytes, path)
}

/// Makes sure that some backup has the file's text, and replaces no backup.
fn back_up(file: &File) -> Result<()> {
    for path in (0..).map(|number| backup_path(&file.path, number)) {
        if path.symlink_metadata().is_err() {
            return replace_file(&path, &file.bytes, &file.path);
        }
        if path.is_file() && read_source(&path).is_ok_and(|kept| kept == file.bytes) {
            break;
        }
    }
    Ok(())
}

/// `FILE.prehip`, then `FILE.prehip.1` and so on.
pub fn backup_path(path: &Path, number: usize) -> PathBuf {
    if number == 0 { suffixed(path, ".prehip") } else { suffixed(path, &format!(".prehip.{number}")) }
}

pub fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
