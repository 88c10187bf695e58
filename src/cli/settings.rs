//! The flags that several commands share. Each one overrides, or adds to, its key in `hipify.toml`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::ValueHint;

use crate::engine::options::{AmdPort, LaunchStyle, Torch, Warp};
use crate::engine::version::Version;
use crate::error::Result;
use crate::load::config::{Config, CudaArch, RocmChoice, Setting};

/// How to translate.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Translation", about = None, long_about = None)]
pub struct TranslationArgs {
    /// Read settings from FILE, not from the nearest hipify.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no hipify.toml
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
    /// Add a mapping file, which wins over the built-in ones
    #[arg(long, value_name = "FILE")]
    mappings: Vec<PathBuf>,
    /// A folder that the build searches for includes
    #[arg(short = 'I', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    include_dir: Vec<PathBuf>,
    /// The ROCm release to translate for, or `auto` for the installed one [default: 7.2]
    #[arg(long, value_name = "RELEASE", value_parser = RocmChoice::parse)]
    rocm_version: Option<RocmChoice>,
    /// The value of __CUDA_ARCH__ that the code sees [default: 800]
    #[arg(long, value_name = "ARCH", value_parser = CudaArch::parse)]
    cuda_arch: Option<CudaArch>,
    /// The toolkit version that the code sees [default: 12.0]
    #[arg(long, value_name = "RELEASE", value_parser = Version::parse)]
    cuda_version: Option<Version>,
    /// Warps of 32 lanes on any hardware, or of the hardware's width [default: 32]
    #[arg(long, value_name = "32|native", value_parser = Warp::parse)]
    warp: Option<Warp>,
    /// Compile the project's own AMD port (on), or its CUDA code (off) [default: auto]
    #[arg(long, value_name = "auto|on|off", value_parser = AmdPort::parse)]
    amd_port: Option<AmdPort>,
    /// Keep <<<...>>>, or write hipLaunchKernelGGL [default: chevrons]
    #[arg(long, value_name = "chevrons|macro", value_parser = LaunchStyle::parse)]
    launch: Option<LaunchStyle>,
    /// Add PyTorch's names, as this version of its hipify has them
    #[arg(long, value_name = "v2|v1", value_parser = TorchChoice::parse)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "v2")]
    torch: Option<TorchChoice>,
    /// Translate names in string literals too
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    strings: Option<bool>,
    /// Put the compatibility code into each file, not under _hipify/include
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    self_contained: Option<bool>,
    /// Use the roc* libraries, such as rocBLAS, in place of the hip* ones
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    roc: Option<bool>,
    /// Use MIOpen's own names for cuDNN
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    miopen: Option<bool>,
}

/// An alias, so that clap takes `None` for a value and not for its absence.
type TorchChoice = Option<Torch>;

impl TranslationArgs {
    /// The settings for these sources: their `hipify.toml`, or else the current folder's, under the flags.
    pub fn config(&self, sources: &[PathBuf]) -> Result<Config> {
        let mut config = match &self.config {
            Some(file) => Config::read(file)?,
            None if self.no_config => Config::default(),
            None => {
                Config::discover(sources.first().map(PathBuf::as_path).into_iter().chain([Path::new("")]))?
            }
        };
        config.mappings.extend_from_slice(&self.mappings);
        config.include_dirs.extend_from_slice(&self.include_dir);
        config.rocm_version = self.rocm_version.or(config.rocm_version);
        config.cuda_arch = self.cuda_arch.or(config.cuda_arch);
        config.cuda_version = self.cuda_version.or(config.cuda_version);
        config.warp = self.warp.or(config.warp);
        config.amd_port = self.amd_port.or(config.amd_port);
        config.launch = self.launch.or(config.launch);
        config.torch = self.torch.or(config.torch);
        config.strings = self.strings.or(config.strings);
        config.self_contained = self.self_contained.or(config.self_contained);
        config.roc = self.roc.or(config.roc);
        config.miopen = self.miopen.or(config.miopen);
        Ok(config)
    }
}

/// Which files to translate, and how.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct SourceArgs {
    /// Files and folders of CUDA source [default: `paths` in hipify.toml]
    #[arg(value_name = "PATH", help_heading = "Arguments")]
    paths: Vec<PathBuf>,
    /// The folder that names in the tree start from [default: the deepest that holds every PATH]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Files")]
    root: Option<PathBuf>,
    /// Take only files that match
    #[arg(long, value_name = "GLOB", help_heading = "Files")]
    include: Vec<String>,
    /// Leave out files and folders that match
    #[arg(long, value_name = "GLOB", help_heading = "Files")]
    exclude: Vec<String>,
    /// Copy files that match without translating them
    #[arg(long, value_name = "GLOB", help_heading = "Files")]
    copy: Vec<String>,
    /// Translate files with these extensions too
    #[arg(long, value_name = "EXT,...", value_delimiter = ',', help_heading = "Files")]
    extensions: Vec<String>,
    /// Also take environments, toolkits, build folders and the files that Git ignores
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true, help_heading = "Files")]
    all_files: Option<bool>,
    /// The number of threads [default: one a core]
    #[arg(short, long, value_name = "N", help_heading = "Files")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    translation: TranslationArgs,
}

impl SourceArgs {
    pub fn config(&self) -> Result<Config> {
        let mut config = self.translation.config(&self.paths)?;
        if !self.paths.is_empty() {
            config.paths.clone_from(&self.paths);
        }
        config.root = self.root.clone().or(config.root);
        config.all_files = self.all_files.or(config.all_files);
        config.include.extend_from_slice(&self.include);
        config.exclude.extend_from_slice(&self.exclude);
        config.copy.extend_from_slice(&self.copy);
        config.extensions.extend_from_slice(&self.extensions);
        Ok(config)
    }
}
