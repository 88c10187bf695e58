//! Where each output goes, and the compatibility headers that it includes.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::{MARKER, has_marker};
use super::request::{Folders, normal};
use crate::engine::Source;
use crate::engine::torch_paths::{self, OWN_FOLDER};
use crate::engine::tree_path::{folder, has_extension, relative};
use crate::error::{Error, Result};

pub struct Destination {
    pub output: PathBuf,
    /// The folder that holds `hipify/`.
    pub compat: PathBuf,
}

pub struct Planner<'a> {
    folders: &'a Folders,
    is_extension: bool,
    /// The name of some file at the top of the output folder, to spell relative paths from.
    origin: String,
    real_output: PathBuf,
    writable: FxHashMap<PathBuf, bool>,
    taken: FxHashSet<PathBuf>,
    pub warnings: Vec<String>,
}

/// Whether an output can begin with the marker. A template may be in any language.
pub fn takes_marker(source: &Source) -> bool {
    !has_extension(source.path(), &["in"]) && source.bytes().len() == source.text().len()
}

impl<'a> Planner<'a> {
    pub fn new(folders: &'a Folders, is_extension: bool) -> Result<Self> {
        Ok(Self {
            folders,
            is_extension,
            origin: folders.name(&folders.output.join(OWN_FOLDER))?,
            real_output: folders.output.canonicalize().unwrap_or_else(|_| folders.output.clone()),
            writable: FxHashMap::default(),
            taken: FxHashSet::default(),
            warnings: Vec::new(),
        })
    }

    /// The source's path from the output folder, and the one that PyTorch gives its output.
    fn naming(&self, source: &Source) -> (String, String) {
        let inner = relative(&self.origin, source.path());
        let renamed = torch_paths::hip_path(&inner, self.is_extension);
        (inner, renamed)
    }

    /// Whether the output lies in another folder than the source, and so exists even if nothing changes.
    pub fn moves(&self, source: &Source) -> bool {
        let (inner, renamed) = self.naming(source);
        folder(&inner) != folder(&renamed)
    }

    /// Where `a.h` and `a_cuda.h` both want `a_hip.h`, the one for which this holds gives way.
    pub fn gets_suffix(&self, source: &Source) -> bool {
        let (inner, renamed) = self.naming(source);
        renamed == torch_paths::with_suffix(&inner)
    }

    pub fn place(&mut self, source: &Source, path: &Path) -> Result<Destination> {
        let (inner, mut renamed) = self.naming(source);
        if renamed == inner {
            return Err(Error::at(
                path,
                "its translation would overwrite it, as in a build of PyTorch itself",
            )
            .help("pass is_pytorch_extension=True, or out_of_place_only=True to leave such files out"));
        }
        let folders = self.folders;
        let under_output = |name: &str| normal(&folders.output.join(name));
        let usual = under_output(&renamed);
        let is_relocated = !self.is_writable(usual.parent().unwrap_or(&usual));
        if is_relocated && !self.is_writable(&folders.output) {
            return Err(Error::at(path, "neither its folder nor the output directory can be written to")
                .help("name a writable folder as the output directory"));
        }
        let own = self.real_output.join(OWN_FOLDER);
        let output_for = |name: &str| match is_relocated {
            true => folders.name(&under_output(name)).map(|whole| own.join("read-only").join(whole)),
            false => Ok(under_output(name)),
        };
        let wanted = output_for(&renamed)?;
        let mut output = wanted.clone();
        while is_users(&output, source) || !self.taken.insert(output.clone()) {
            renamed = torch_paths::with_suffix(&renamed);
            output = output_for(&renamed)?;
        }
        if output != wanted {
            let [path, output, wanted] = [path, &output, &wanted].map(Path::display);
            self.warnings
                .push(format!("{path} is translated to {output}, because {wanted} is another file's name"));
        }
        let home = if is_relocated { own } else { self.home_of(&output).join(OWN_FOLDER) };
        Ok(Destination { output, compat: home.join("include") })
    }

    /// An output outside the project is shared by builds with different output folders, so it can't
    /// depend on any of them. Nor can `..` lead back out of a folder that is a symbolic link.
    fn home_of(&self, output: &Path) -> PathBuf {
        let beside = output.parent().unwrap_or(output);
        let existing = beside.ancestors().find(|folder| folder.exists()).unwrap_or(beside);
        let is_inside = existing.strip_prefix(&self.folders.output).is_ok_and(|inner| {
            existing.canonicalize().is_ok_and(|real| real == self.real_output.join(inner))
        });
        let is_open = fs::metadata(&self.folders.output).is_ok_and(|found| !found.permissions().readonly());
        if is_inside && is_open { self.folders.output.clone() } else { beside.to_owned() }
    }

    fn is_writable(&mut self, folder: &Path) -> bool {
        *self
            .writable
            .entry(folder.to_owned())
            .or_insert_with(|| folder.ancestors().find(|folder| folder.exists()).is_some_and(can_create_in))
    }
}

/// Only trying tells: the cause may be the owner, an access list or the mount. The superuser can write
/// to a folder that is marked read-only, but shouldn't.
fn can_create_in(folder: &Path) -> bool {
    if fs::metadata(folder).is_ok_and(|found| found.permissions().readonly()) {
        return false;
    }
    let probe = folder.join(format!(".hipify-{}.probe", std::process::id()));
    match File::create_new(&probe) {
        Ok(_) => {
            let _ = fs::remove_file(&probe);
            true
        }
        Err(error) => !matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem),
    }
}

/// Whether a person's file stands at a path. PyTorch's hipify doesn't mark what it makes of a `.hip` file.
fn is_users(output: &Path, source: &Source) -> bool {
    let mut start = Vec::new();
    let read = File::open(output).and_then(|file| file.take(MARKER.len() as u64 + 3).read_to_end(&mut start));
    let would_be_marked = takes_marker(source) && !has_extension(source.path(), &["hip"]);
    read.is_ok() && would_be_marked && !has_marker(&start)
}
