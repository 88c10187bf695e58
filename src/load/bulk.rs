//! What a checkout holds besides the project: environments, toolkits and the products of builds.

use std::ffi::OsStr;
use std::path::Path;

use crate::engine::torch_paths;
use crate::fs::OWN_FOLDER;

/// Marks a cache folder, such as Cargo's `target`.
pub const CACHE_TAG: &str = "CACHEDIR.TAG";

/// Version control's and caches' folders. `.git` can be a file too.
const ALWAYS_SKIPPED: &[&str] = &[
    ".bzr",
    ".cache",
    ".ccache",
    ".git",
    ".hg",
    ".jj",
    ".mypy_cache",
    ".pijul",
    ".pytest_cache",
    ".ruff_cache",
    ".svn",
    "CVS",
    "__pycache__",
    "_darcs",
    OWN_FOLDER,
    torch_paths::OWN_FOLDER,
];

const PACKAGE_FOLDERS: [&str; 3] = ["site-packages", "dist-packages", "node_modules"];
const SETUPTOOLS_FOLDERS: [&str; 3] = ["temp.linux-", "lib.linux-", "bdist.linux-"];

/// Why a file or folder is left out of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bulk {
    Environment,
    Toolkit,
    BuildFolder,
    /// A link, behind another link, to a folder that the tree has already.
    RepeatedLink,
    /// Git ignores it. Sources among such files are taken, since they may be generated.
    Ignored,
    /// An object file or the like.
    Built,
}

impl Bulk {
    /// `has` tells whether the folder has an entry of some name.
    pub fn of_folder(path: &Path, has: &dyn Fn(&str) -> bool) -> Option<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let holds = |inner: &str| inner.split('/').next().is_some_and(has) && path.join(inner).exists();
        let is_environment = has("pyvenv.cfg") || has("conda-meta") || PACKAGE_FOLDERS.contains(&&*name);
        let is_toolkit = || {
            holds("crt/host_config.h")
                || (holds("bin/nvcc") && holds("include/cuda_runtime.h"))
                || (has("lib") && (holds("include/hip/hip_runtime_api.h") || holds("include/ATen/ATen.h")))
        };
        // A build in the source folder leaves its marks beside the file that it was made from.
        let is_build_folder = || {
            (has("CMakeCache.txt") && !has("CMakeLists.txt"))
                || (has("config.status") && !has("configure"))
                || has("meson-private")
                || name == "CMakeFiles"
                || (name == "_deps" && path.with_file_name("CMakeCache.txt").exists())
                || SETUPTOOLS_FOLDERS.iter().any(|start| name.starts_with(start))
                || (name.starts_with("bazel-") && path.is_symlink())
        };
        if is_environment {
            Some(Self::Environment)
        } else if is_toolkit() {
            Some(Self::Toolkit)
        } else {
            is_build_folder().then_some(Self::BuildFolder)
        }
    }
}

pub fn is_always_skipped(name: &OsStr) -> bool {
    ALWAYS_SKIPPED.iter().any(|skipped| name == *skipped)
}

/// An object file, or the depfile beside one. Libraries may be a vendor's, which the project ships.
pub fn is_compilers_product(name: &str, has: &dyn Fn(&str) -> bool) -> bool {
    let is_depfile = |stem: &str| has(stem) && stem.ends_with(".o") || has(&format!("{stem}.o"));
    name.ends_with(".o") || name.strip_suffix(".d").is_some_and(is_depfile)
}
