//! Settings, as `hipify.toml` holds them. Flags and builders change a [`Config`] after it is read.

mod rocm;
mod text;
mod values;

use std::path::{Path, PathBuf};

use serde::Deserialize;

pub use rocm::RocmChoice;
#[cfg(feature = "cli")]
pub use text::read_text;
pub use text::read_toml;
pub use values::{Codes, CudaArch, Setting};

use super::{Globs, Search, Selection, Translator};
use crate::engine::options::{AmdPort, LaunchStyle, Options, Torch, Warp};
use crate::engine::version::Version;
use crate::error::{Error, Result};
use crate::fs::absolute;
use values::parsed;

pub const FILE_NAME: &str = "hipify.toml";
const FORMAT: u32 = 1;

/// Every key is optional. `docs/configuration.md` describes them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The file that this was read from.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    format: Option<u32>,

    pub paths: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub root: Option<PathBuf>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub copy: Vec<String>,
    pub extensions: Vec<String>,
    pub all_files: Option<bool>,
    pub reports: Option<bool>,
    pub rename: Option<bool>,

    pub mappings: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    #[serde(deserialize_with = "parsed")]
    pub cuda_arch: Option<CudaArch>,
    #[serde(deserialize_with = "parsed")]
    pub cuda_version: Option<Version>,
    #[serde(deserialize_with = "parsed")]
    pub rocm_version: Option<RocmChoice>,
    #[serde(deserialize_with = "parsed")]
    pub warp: Option<Warp>,
    #[serde(deserialize_with = "parsed")]
    pub amd_port: Option<AmdPort>,
    #[serde(deserialize_with = "parsed")]
    pub launch: Option<LaunchStyle>,
    #[serde(deserialize_with = "parsed")]
    pub torch: Option<Option<Torch>>,
    pub self_contained: Option<bool>,
    pub strings: Option<bool>,
    pub roc: Option<bool>,
    pub miopen: Option<bool>,

    pub deny: Vec<Codes>,
    pub allow: Vec<Codes>,
    pub baseline: Option<PathBuf>,
}

impl Config {
    /// Reads the nearest `hipify.toml` at or above the first of these paths that has one.
    /// The search doesn't leave a Git repository.
    #[cfg(feature = "cli")]
    pub fn discover<'a>(starts: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        for start in starts {
            for folder in absolute(start)?.ancestors() {
                let file = folder.join(FILE_NAME);
                if file.is_file() {
                    return Self::read(file.strip_prefix(absolute(Path::new(""))?).unwrap_or(&file));
                }
                if folder.join(".git").exists() {
                    break;
                }
            }
        }
        Ok(Self::default())
    }

    /// Reads a file. The paths in it start from its folder.
    pub fn read(file: &Path) -> Result<Self> {
        let mut config = Self::parse(&read_toml(file)?).map_err(|cause| Error::at(file, cause))?;
        config.check().map_err(|cause| Error::at(file, cause))?;
        let lists = [&mut config.paths, &mut config.mappings, &mut config.include_dirs].into_iter().flatten();
        for path in
            lists.chain([&mut config.output, &mut config.root, &mut config.baseline].into_iter().flatten())
        {
            *path = file.parent().unwrap_or(file).join(&path);
        }
        let folder = absolute(file.parent().unwrap_or(file))?;
        for globs in [&mut config.include, &mut config.exclude, &mut config.copy] {
            let anchored: Vec<_> = globs.iter().filter_map(|glob| Globs::anchored(glob, &folder)).collect();
            globs.extend(anchored);
        }
        config.file = Some(file.to_owned());
        Ok(config)
    }

    fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        // Checked first, because a later format's keys would give a misleading error.
        if let Ok(Header { format }) = toml::from_str(text)
            && format != FORMAT
        {
            return Err(format!("it has format {format}, and this release reads only format {FORMAT}"));
        }
        toml::from_str(text).map_err(|error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("line {}: {}", 1 + before.matches('\n').count(), error.message().trim_end())
        })
    }

    /// Finds what would otherwise fail later, when the file can't be told from the flags.
    fn check(&self) -> Result<()> {
        if let Some(release @ RocmChoice::Release(_)) = self.rocm_version {
            release.resolve(&mut drop)?;
        }
        [&self.include, &self.exclude, &self.copy]
            .into_iter()
            .try_for_each(|globs| Globs::new(globs).map(drop))
    }

    pub fn selection(&self) -> Selection {
        let Self { root, include, exclude, copy, extensions, all_files, .. } = self.clone();
        Selection { root, include, exclude, copy, extensions, all_files: all_files == Some(true) }
    }

    /// The engine's options. What the user should hear about them goes to `note`.
    pub fn options(&self, note: &mut dyn FnMut(String)) -> Result<Options> {
        let default = Options::default();
        let torch = self.torch.flatten();
        Ok(Options {
            cuda_arch: self.cuda_arch.map_or(default.cuda_arch, |arch| arch.0),
            cuda_version: self.cuda_version.unwrap_or(default.cuda_version),
            rocm: self.rocm_version.map_or(Ok(default.rocm), |choice| choice.resolve(note))?,
            warp: self.warp.unwrap_or(default.warp),
            amd_port: self.amd_port.unwrap_or(default.amd_port),
            launch: self.launch.unwrap_or(default.launch),
            compat: if self.self_contained == Some(true) {
                crate::engine::options::CompatStyle::Inline
            } else {
                default.compat
            },
            is_for_hiprtc: false,
            strings: self.strings.unwrap_or(default.strings),
            torch,
            roc: self.roc.unwrap_or(default.roc),
            miopen: self.miopen.unwrap_or(default.miopen),
        })
    }

    /// [`Config::options`] with the mapping files and the search folders, for the tree at `root`.
    pub fn translator(&self, root: &Path, note: &mut dyn FnMut(String)) -> Result<Translator> {
        self.translator_with(Search::new(root, &self.include_dirs)?, note)
    }

    /// For a front end that has the build's own search folders.
    pub fn translator_with(&self, search: Search, note: &mut dyn FnMut(String)) -> Result<Translator> {
        let translator = Translator::with_mapping_files(self.options(note)?, &self.mappings, search)?;
        // PyTorch's headers use the hardware's width, and some extensions follow them.
        let is_open = self.warp.is_none() && translator.options().torch.is_some();
        Ok(if is_open { translator.with_open_warp() } else { translator })
    }
}
