//! The settings of a run, and the engine that they give.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::Search;
use super::config::read_toml;
use crate::engine::Engine;
use crate::engine::mapping::UserMapping;
use crate::engine::options::{Options, Warp};
use crate::error::Result;
use crate::fs::{Digest, Fingerprint};

pub struct Translator {
    options: Options,
    mappings: Vec<UserMapping>,
    search: Search,
    /// A run that finds nothing changed never needs it.
    engine: OnceLock<Result<Engine>>,
    /// Where the sources choose the width of a warp: the options and the engine, once they have chosen the hardware's.
    widened: Option<OnceLock<(Options, Result<Engine>)>>,
}

impl Translator {
    pub fn new(options: Options, mappings: Vec<UserMapping>, search: Search) -> Self {
        Self { options, mappings, search, engine: OnceLock::new(), widened: None }
    }

    /// Lets the [`Survey`](super::Survey) give warps the hardware's width if the sources count on that.
    pub fn with_open_warp(self) -> Self {
        Self { widened: Some(OnceLock::new()), ..self }
    }

    pub(super) fn may_widen(&self) -> bool {
        self.widened.as_ref().is_some_and(|widened| widened.get().is_none())
    }

    pub(super) fn widen(&self) {
        let options = Options { warp: Warp::Native, ..self.options.clone() };
        if let Some(widened) = &self.widened {
            widened.get_or_init(|| (options.clone(), Engine::new(options, &self.mappings)));
        }
    }

    fn wide(&self) -> Option<&(Options, Result<Engine>)> {
        self.widened.as_ref()?.get()
    }

    /// Reads the user's mapping files.
    pub fn with_mapping_files(options: Options, paths: &[PathBuf], search: Search) -> Result<Self> {
        let read = |path: &PathBuf| Ok(UserMapping { path: path.clone(), text: read_toml(path)? });
        Ok(Self::new(options, paths.iter().map(read).collect::<Result<_>>()?, search))
    }

    pub fn options(&self) -> &Options {
        self.wide().map_or(&self.options, |(options, _)| options)
    }

    pub fn search(&self) -> &Search {
        &self.search
    }

    pub fn engine(&self) -> Result<&Engine> {
        let usual = || self.engine.get_or_init(|| Engine::new(self.options.clone(), &self.mappings));
        self.wide().map_or_else(usual, |(_, engine)| engine).as_ref().map_err(Clone::clone)
    }

    /// Equal for two translators only if they give the same output, whichever machine they are on.
    pub fn identity(&self) -> Digest {
        let mut all = Fingerprint::default();
        all.bytes(env!("CARGO_PKG_VERSION")).bytes(env!("HIPIFY_BUILD_ID")).bytes(format!(
            "{:?} {}",
            self.options,
            self.widened.is_some()
        ));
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
