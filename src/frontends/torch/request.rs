//! The keywords of PyTorch's `hipify()`, and the folders that they name.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::fs::Attempt;
use crate::load::Provider;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    pub project_directory: PathBuf,
    /// Empty for the project's folder with `_amd` after its name.
    pub output_directory: PathBuf,
    /// Patterns as Python's `fnmatch` has them, where `*` matches a slash too.
    pub includes: Vec<String>,
    pub ignores: Vec<String>,
    /// Endings of file names, with their dots.
    pub extensions: Vec<String>,
    pub header_extensions: Vec<String>,
    /// These and the extra files start from the output folder, unless they are absolute.
    pub header_include_dirs: Vec<PathBuf>,
    pub extra_files: Vec<PathBuf>,
    pub hipify_extra_files_only: bool,
    pub out_of_place_only: bool,
    pub is_pytorch_extension: bool,
    pub custom_map: Option<PathBuf>,
}

impl Default for Request {
    fn default() -> Self {
        let list = |words: &str| words.split(' ').map(String::from).collect();
        Self {
            project_directory: PathBuf::new(),
            output_directory: PathBuf::new(),
            includes: list("*"),
            ignores: Vec::new(),
            extensions: list(".cu .cuh .c .cc .cpp .h .in .hpp"),
            header_extensions: list(".cuh .h .hpp"),
            header_include_dirs: Vec::new(),
            extra_files: Vec::new(),
            hipify_extra_files_only: false,
            out_of_place_only: false,
            is_pytorch_extension: true,
            custom_map: None,
        }
    }
}

/// A request's folders, absolute.
pub struct Folders {
    pub project: PathBuf,
    /// Where the work is done. If it isn't the project's, it holds a copy of the project.
    pub output: PathBuf,
    pub searched: Vec<PathBuf>,
    /// The top of the file system, which the engine's names start from: includes may lead anywhere.
    pub root: PathBuf,
}

impl Folders {
    pub fn new(request: &Request) -> Result<Self> {
        let project = absolute(&request.project_directory)?;
        if !project.is_dir() {
            return Err(Error::at(&project, "the project directory doesn't exist, or is no folder"));
        }
        let output = if request.output_directory.as_os_str().is_empty() {
            let mut name = project.clone().into_os_string();
            name.push("_amd");
            name.into()
        } else {
            absolute(&request.output_directory)?
        };
        let searched = request.header_include_dirs.iter().map(|folder| normal(&output.join(folder)));
        // Builds search ROCm, CUDA and PyTorch too, and nothing in those is translated.
        let searched = searched.filter(|folder| Provider::of(folder) == Provider::Project).collect();
        let root = output.ancestors().last().unwrap_or(&output).to_owned();
        Ok(Self { project, output, searched, root })
    }

    pub fn has_copy(&self) -> bool {
        self.project != self.output && self.project.canonicalize().ok() != self.output.canonicalize().ok()
    }

    /// The engine's name for an absolute path.
    pub fn name(&self, path: &Path) -> Result<String> {
        let parts = path.strip_prefix(&self.root).map_err(|_| Error::at(path, "it is on another drive"))?;
        let parts: Option<Vec<_>> = parts.iter().map(|part| part.to_str()).collect();
        Ok(parts.ok_or_else(|| Error::at(path, "its name isn't UTF-8"))?.join("/"))
    }
}

fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(normal(&std::path::absolute(Path::new(".").join(path)).reading(path)?))
}

/// Resolves `..` by the text alone, as Python's `abspath` does: callers look results up by that.
pub fn normal(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(whole.pop()),
            other => whole.push(other),
        }
    }
    whole
}
