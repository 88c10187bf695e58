//! What a build script learns from a translation.

use std::path::{Path, PathBuf};

use crate::engine::diagnostic::Diagnostic;
use crate::engine::options::Options;

/// A translated tree, from [`Build`](crate::Build). Its paths are absolute.
#[derive(Clone, Debug)]
pub struct Output {
    pub(super) root: PathBuf,
    /// The root of the sources, as the user would write it.
    pub(super) original_root: PathBuf,
    /// The translation of the deepest folder that holds the named sources, whatever they include.
    pub(super) source_root: PathBuf,
    pub(super) sources: Vec<PathBuf>,
    /// Every file that a source may include.
    pub(super) headers: Vec<PathBuf>,
    pub(super) include_dirs: Vec<PathBuf>,
    /// How many of `include_dirs` the user named as such. The rest are the source folders.
    pub(super) named_include_dirs: usize,
    pub(super) libraries: Vec<String>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) options: Options,
}

impl Output {
    /// The folder of the tree. It mirrors the deepest folder that holds the sources and their headers.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The files to compile, in order of name: CUDA, C and C++ files, less those that another includes.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// The translations of the include folders, then those of the source folders.
    pub fn include_dirs(&self) -> &[PathBuf] {
        &self.include_dirs
    }

    /// The linker's names of the ROCm libraries that the code uses, `amdhip64` first.
    pub fn libraries(&self) -> &[String] {
        &self.libraries
    }

    /// The warnings and notes, less those that `allow` in `hipify.toml` names.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}
