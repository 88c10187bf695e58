//! What `nvcc` and the host compilers know of the toolkit that they were called through.

use std::env::{self, consts::ARCH};
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::frontends::cuda_api::Library;
use crate::frontends::nvcc::mpi;
use crate::load::config::Config;
use crate::toolchain::{TOOLKIT_SETTINGS, outer_folders};

/// Names the toolkit's folder. Each of its programs sets it.
pub(super) const VARIABLE: &str = "HIPIFY_TOOLKIT";
pub(super) const PROBE_HEADER: &str = "share/hipify-rs/native-probe.h";
pub(super) const CODE_OBJECT_HEADER: &str = "share/hipify-rs/code-object.h";
pub(super) const GCC_HEADERS: &str = "share/hipify-rs/gcc-headers";
/// The programs by which build systems ask for this machine's architecture, less their extensions.
const PROBES: [&str; 4] =
    ["CMakeCUDACompilerABI", "detect_cuda_compute_capabilities", "sanitycheckcuda", "sanity_check_for_cuda"];

/// NVIDIA's name for this processor.
fn target_folder() -> String {
    format!("targets/{}-linux", if ARCH == "aarch64" { "sbsa" } else { ARCH })
}

pub(super) fn include_folder() -> String {
    format!("{}/include", target_folder())
}

pub(super) fn library_folder() -> String {
    format!("{}/lib", target_folder())
}

pub struct Toolkit {
    root: String,
}

impl Toolkit {
    pub(super) fn at(root: &Path) -> Self {
        Self { root: root.to_string_lossy().into_owned() }
    }

    pub fn active() -> Option<Self> {
        env::var(VARIABLE).ok().filter(|root| !root.is_empty()).map(|root| Self { root })
    }

    pub fn root(&self) -> &str {
        &self.root
    }

    pub(super) fn library(&self, file: &str) -> String {
        format!("{}/{}/{file}", self.root, library_folder())
    }

    /// Fills in what a project's settings leave open, so that code sees the release that its build found.
    pub fn complete(&self, config: &mut Config) -> Result<()> {
        let defaults = Config::read(&Path::new(&self.root).join(TOOLKIT_SETTINGS))?;
        config.cuda_version = config.cuda_version.or(defaults.cuda_version);
        config.rocm_version = config.rocm_version.or(defaults.rocm_version);
        Ok(())
    }

    /// A header to read first, if this source is a build system's question for the `native` architecture.
    pub fn header_for_probe(&self, source: &str) -> Option<String> {
        PROBES
            .contains(&Path::new(source).file_stem()?.to_str()?)
            .then(|| format!("{}/{PROBE_HEADER}", self.root))
    }

    /// A header to read first, if this source may have no device code. A toolkit of an earlier release lacks it.
    pub fn header_without_kernels(&self, source: &str) -> Option<String> {
        let has_kernel = memchr::memmem::find(&fs::read(source).ok()?, b"__global__").is_some();
        Some(format!("{}/{CODE_OBJECT_HEADER}", self.root))
            .filter(|path| !has_kernel && Path::new(path).is_file())
    }

    /// The folder with headers that only gcc has, such as `quadmath.h`.
    pub fn gcc_headers(&self) -> String {
        format!("{}/{GCC_HEADERS}", self.root)
    }

    /// The variables that nvcc prints first under `-v`, from which CMake learns where everything is.
    pub fn profile(&self) -> String {
        let root = &self.root;
        format!(
            "#$ _HERE_={root}/bin\n#$ TOP={root}\n#$ NVVMIR_LIBRARY_DIR={root}/nvvm/libdevice\n\
             #$ PATH={root}/bin\n#$ INCLUDES=\"-I{root}/{}\"\n#$ LIBRARIES= {}\n",
            include_folder(),
            self.library_flags()
        )
    }

    fn library_flags(&self) -> String {
        format!("\"-L{0}/{1}/stubs\" \"-L{0}/{1}\"", self.root, library_folder())
    }

    /// The host compiler's part in a link. CMake runs its first word to link a program that has CUDA sources.
    pub fn link_line(&self, host_compiler: &Path, output: &str, runtime: Option<&str>) -> String {
        let ours = |name: &Path| Path::new(&self.root).join("bin").join(name);
        let named = host_compiler.file_name().map(|name| ours(name.as_ref())).filter(|path| path.is_file());
        let is_cxx =
            |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().contains("++"));
        let of_mpi = mpi::is_wrapper(host_compiler).then(|| host_compiler.to_owned());
        let linker = of_mpi.or(named.filter(is_cxx)).unwrap_or_else(|| ours("g++".as_ref()));
        let runtime =
            runtime.map(|name| format!(" -lcudadevrt -l{name} -lrt -lpthread -ldl")).unwrap_or_default();
        format!("#$ \"{}\" -o \"{output}\" {}{runtime}\n", linker.display(), self.library_flags())
    }

    /// Whether a `-L` flag names the toolkit's libraries.
    pub fn is_searched_by(&self, words: &[String]) -> bool {
        let real = |path: &str| fs::canonicalize(path).ok();
        let next = words.windows(2).filter(|pair| pair[0] == "-L").map(|pair| pair[1].as_str());
        let mut folders = words.iter().filter_map(|word| word.strip_prefix("-L")).chain(next).peekable();
        folders.peek().is_some() && {
            let ours = real(&self.library(""));
            folders.any(|folder| ours.is_some() && real(folder) == ours)
        }
    }

    /// The archives with CUDA's own symbols, for Rust or Fortran code, which is not translated.
    /// A linker takes nothing from them for a program that is.
    pub fn api_archives(&self) -> Vec<String> {
        let paths = Library::ALL.map(|library| self.library(&super::api::archive_name(library)));
        paths.into_iter().filter(|path| Path::new(path).is_file()).collect()
    }
}

/// Makes a compiler's name mean the real one from here on. Otherwise ours and ccache's would call each other.
pub fn leave_path() {
    for name in ["PATH", "COMPILER_PATH"].into_iter().filter(|name| env::var_os(name).is_some()) {
        let folders = outer_folders(name);
        // SAFETY: every command calls this first, while the process has one thread.
        unsafe {
            match env::join_paths(&folders) {
                // To gcc an empty list means the current folder.
                _ if folders.is_empty() => env::remove_var(name),
                Ok(list) => env::set_var(name, list),
                Err(_) => {}
            }
        }
    }
}
