//! The settings of a run, and the engine that they give.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::config::read_toml;
use crate::engine::Engine;
use crate::engine::mapping::UserMapping;
use crate::engine::options::Options;
use crate::error::Result;
use crate::fs::{Digest, Fingerprint};

pub struct Translator {
    options: Options,
    mappings: Vec<UserMapping>,
    /// A run that finds nothing changed never needs it.
    engine: OnceLock<Result<Engine>>,
}

impl Translator {
    pub fn new(options: Options, mappings: Vec<UserMapping>) -> Self {
        Self { options, mappings, engine: OnceLock::new() }
    }

    /// Reads the user's mapping files.
    pub fn with_mapping_files(options: Options, paths: &[PathBuf]) -> Result<Self> {
        let read = |path: &PathBuf| Ok(UserMapping { path: path.clone(), text: read_toml(path)? });
        Ok(Self::new(options, paths.iter().map(read).collect::<Result<_>>()?))
    }

    pub fn options(&self) -> &Options {
        &self.options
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
        for mapping in &self.mappings {
            all.bytes(&mapping.text);
        }
        all.finish()
    }
}
