//! The builder for Cargo's build scripts.

mod compile;
mod output;
mod record;
mod script;
mod translate;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub use output::Output;

use crate::engine::options::Warp;
use crate::error::Error;

/// Translates a crate's CUDA sources in its build script, and compiles them for AMD GPUs.
///
/// Name the sources, then call one of three methods:
///
/// | Method | Gives | Needs ROCm |
/// | --- | --- | --- |
/// | [`translate`](Self::translate) | The HIP sources, their include folders and their libraries | No |
/// | [`compile`](Self::compile) | A static library, which Cargo links | Yes |
/// | [`code_objects`](Self::code_objects) | One file to embed for each `.cu` file, in place of its PTX | Yes |
///
/// Each tells Cargo when to run the script again, and shows the translator's warnings as Cargo's.
/// Relative paths start from the current folder, which in a build script is the package's.
///
/// Settings that have no method here come from `hipify.toml`: see [`config`](Self::config).
///
/// ```
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let package = tempfile::tempdir()?;
/// # std::env::set_current_dir(&package)?;
/// # unsafe { std::env::set_var("OUT_DIR", package.path().join("out")) };
/// # std::fs::create_dir("kernels")?;
/// # std::fs::write("kernels/norm.cu", "#include <cublas_v2.h>\ncublasHandle_t handle;\n")?;
/// let hip = hipify_rs::Build::new().source("kernels").translate()?;
///
/// assert_eq!(hip.sources(), [hip.root().join("norm.cu")]);
/// assert_eq!(hip.libraries(), ["amdhip64", "hipblas"]);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Build {
    sources: Sources,
    compiling: Compiling,
    out_dir: Option<PathBuf>,
    is_silent: bool,
}

/// What decides the translated tree.
#[derive(Clone, Debug, Default, PartialEq)]
struct Sources {
    paths: Vec<PathBuf>,
    exclude: Vec<String>,
    include_dirs: Vec<PathBuf>,
    config: Option<PathBuf>,
    settings: Settings,
}

/// As the user spelt them. They are checked when the build runs.
#[derive(Clone, Debug, Default, PartialEq)]
struct Settings {
    warp: Option<Warp>,
    cuda_arch: Option<u32>,
    rocm_version: Option<String>,
}

/// What decides the compiler's commands.
#[derive(Clone, Debug, Default, PartialEq)]
struct Compiling {
    defines: Vec<String>,
    flags: Vec<OsString>,
    archs: Vec<String>,
    links_cudart: bool,
}

impl Build {
    /// A build with no sources.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or a folder with all that is in it. The headers that these include come too.
    pub fn source(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.sources.paths.push(path.as_ref().to_owned());
        self
    }

    /// Leaves out the files and folders that match a glob, such as `tests` or `*_sm90.cu`.
    pub fn exclude(&mut self, glob: &str) -> &mut Self {
        self.sources.exclude.push(glob.to_owned());
        self
    }

    /// Adds a folder to search for headers, as `-I` does. Those that the sources include are translated.
    pub fn include(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.sources.include_dirs.push(folder.as_ref().to_owned());
        self
    }

    /// Reads settings from this file. The default is the `hipify.toml` nearest to the first source,
    /// within the package. The other methods override its keys, or add to its lists.
    pub fn config(&mut self, file: impl AsRef<Path>) -> &mut Self {
        self.sources.config = Some(file.as_ref().to_owned());
        self
    }

    /// How wide a warp is. The default is 32 lanes on any hardware.
    pub fn warp(&mut self, warp: Warp) -> &mut Self {
        self.sources.settings.warp = Some(warp);
        self
    }

    /// The value of `__CUDA_ARCH__` that the code sees. The default is 800.
    pub fn cuda_arch(&mut self, arch: u32) -> &mut Self {
        self.sources.settings.cuda_arch = Some(arch);
        self
    }

    /// The ROCm release to translate for, such as `"6.4"`, or `"auto"` for the installed one.
    /// The default is the newest.
    pub fn rocm_version(&mut self, release: &str) -> &mut Self {
        self.sources.settings.rocm_version = Some(release.to_owned());
        self
    }

    /// Defines a macro when compiling, as in `define("TILE", "32")` or `define("NDEBUG", None)`.
    pub fn define<'a>(&mut self, name: &str, value: impl Into<Option<&'a str>>) -> &mut Self {
        let definition =
            value.into().map_or_else(|| format!("-D{name}"), |value| format!("-D{name}={value}"));
        self.compiling.defines.push(definition);
        self
    }

    /// Passes one of clang's flags to the HIP compiler, after the defaults `-std=c++17 -O3`.
    pub fn flag(&mut self, flag: impl AsRef<OsStr>) -> &mut Self {
        self.compiling.flags.push(flag.as_ref().to_owned());
        self
    }

    /// Adds a GPU to compile for, such as `"gfx942"`. `AMDGPU_TARGETS`, where it is set, replaces these.
    /// With neither, the targets are this machine's GPUs, or else gfx90a with a warning.
    pub fn arch(&mut self, target: &str) -> &mut Self {
        self.compiling.archs.push(target.to_owned());
        self
    }

    /// Whether [`compile`](Self::compile) also links a `libcudart` over HIP, for Rust code that declares
    /// `cudaMalloc` or `cudaDeviceSynchronize` by hand. It has CUDA's numbers and structures. The default is `false`.
    pub fn cudart(&mut self, links: bool) -> &mut Self {
        self.compiling.links_cudart = links;
        self
    }

    /// The folder to write to. The default is `$OUT_DIR/hip`. Where one script runs builds that differ,
    /// the later ones get `hip-2`, `hip-3` and so on.
    pub fn out_dir(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.out_dir = Some(folder.as_ref().to_owned());
        self
    }

    /// Whether to print Cargo's directives, warnings among them. The default is `true`.
    pub fn cargo_metadata(&mut self, prints: bool) -> &mut Self {
        self.is_silent = !prints;
        self
    }

    /// Writes the HIP tree. Files that would not change keep their timestamps.
    ///
    /// # Errors
    ///
    /// If a source can't be read, a setting is wrong, or the output can't be written.
    /// Code that needs a person is no error: see [`Output::diagnostics`].
    pub fn translate(&self) -> Result<Output, Error> {
        translate::run(self, None)
    }

    /// Translates, compiles the static library `name`, and has Cargo link it with the libraries it needs.
    ///
    /// The HIP compiler is the one in `HIPCXX`, under `ROCM_PATH` or on the `PATH`. C and C++ files with no
    /// device code go to the host's compiler, through the `cc` crate.
    ///
    /// ```no_run
    /// hipify_rs::Build::new().source("kernels").include("include").define("TILE", "32").compile("kernels")?;
    /// # Ok::<(), hipify_rs::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`translate`](Self::translate), and if there is no compiler or a source doesn't compile.
    /// The compiler's messages name the original files.
    pub fn compile(&self, name: &str) -> Result<Output, Error> {
        compile::library(self, name)
    }

    /// Translates, and compiles the device code of each `.cu` file to a code object for `hipModuleLoadData`.
    ///
    /// Returns their paths: `kernels/norm.cu` gives `$OUT_DIR/hip/norm.hsaco`, with code for every target.
    /// Nothing is linked.
    ///
    /// ```no_run
    /// for path in hipify_rs::Build::new().source("kernels").arch("gfx942").arch("gfx1100").code_objects()? {
    ///     let name = path.file_stem().unwrap().display();
    ///     println!("cargo:rustc-env=KERNEL_{name}={}", path.display());
    /// }
    /// # Ok::<(), hipify_rs::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`compile`](Self::compile).
    pub fn code_objects(&self) -> Result<Vec<PathBuf>, Error> {
        compile::code_objects(self)
    }

    fn cargo(&self) -> script::Cargo {
        script::Cargo { is_silent: self.is_silent }
    }
}
