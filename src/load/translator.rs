//! The settings of a run, and the engine that they give.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::Search;
use super::config::read_toml;
use crate::engine::Engine;
use crate::engine::mapping::UserMapping;
use crate::engine::options::Options;
use crate::error::Result;
use crate::fs::{Digest, Fingerprint};

pub struct Translator {
    options: Options,
    mappings: Vec<UserMapping>,
    search: Search,
    /// A run that finds nothing changed never needs it.
    engine: OnceLock<Result<Engine>>,
}

impl Translator {
    pub fn new(options: Options, mappings: Vec<UserMapping>, search: Search) -> Self {
        Self { options, mappings, search, engine: OnceLock::new() }
    }

    /// Reads the user's mapping files.
    pub fn with_mapping_files(options: Options, paths: &[PathBuf], search: Search) -> Result<Self> {
        let read = |path: &PathBuf| Ok(UserMapping { path: path.clone(), text: read_toml(path)? });
        Ok(Self::new(options, paths.iter().map(read).collect::<Result<_>>()?, search))
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn search(&self) -> &Search {
        &self.search
    }

    pub fn engine(&self) -> Result<&Engine> {
        let engine = self.engine.get_or_init(|| Engine::new(self.options.clone(), &self.mappings));
        engine.as_ref().map_err(Clone::clone)
    }

    /// Equal for two translators only if they give the same output, whichever machine they are on.
    pub fn identity(&self) -> Digest {
        let mut all = Fingerprint::default();
        all.bytes(env!("CARGO_PKG_VERSION"))
            .bytes(env!("HIPIFY_BUILD_ID"))
            .bytes(format!("{:?}", self.options));
        // A run that reads a folder outside the root is never taken to be the same as another.
        for folder in self.search.folders.iter().filter(|folder| !folder.name.starts_with("..")) {
            all.bytes(&folder.name);
        }
        for mapping in &self.mappings {
            all.bytes(&mapping.text);
        }
        all.finish()
    }
}
