//! What a front end decides about the files of a [`Survey`](super::Survey).

use std::fs;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::resolver::{Author, Directive, Found};
use super::{File, Inputs, Role};
use crate::engine::{Engine, Source};
use crate::error::Result;
use crate::fs::{Stamp, read_stamped};

pub trait Reader: Sync {
    /// Analyses are kept between the passes in this much memory. Further files are read again.
    const KEPT_BYTES: usize = usize::MAX;
    /// Up to this many files at once are not worth starting threads for.
    const MOST_WITHOUT_THREADS: usize = 1;

    /// Analyses a file. `None` passes over it.
    fn read(&self, engine: &Engine, file: &File) -> Result<Option<(Source, Stamp)>> {
        read_from_disk(engine, file).map(Some)
    }

    /// Changes a source once its includes are known. They must keep their number and order.
    fn rewrite(&self, _engine: &Engine, _file: &File, source: Source) -> Result<Source> {
        Ok(source)
    }

    /// Hears of each file that an include leads to, and gives its role if it is new. With `None` the include
    /// counts as one of a file that is not there. `is_known` says that the survey has the file already.
    fn admit(
        &mut self,
        includer: &File,
        directive: &Directive,
        found: &mut Found,
        is_known: bool,
    ) -> Result<Option<Role>>;
}

pub fn read_from_disk(engine: &Engine, file: &File) -> Result<(Source, Stamp)> {
    let (bytes, stamp) = read_stamped(&file.input.path)?;
    Ok((engine.analyse(&file.name, bytes)?, stamp))
}

/// Translates the inputs, and what they include of the files that the walk left out. Other headers are only read.
pub struct TreeReader<'a> {
    inputs: &'a Inputs,
    /// For each file beyond the inputs, the number of names that it has been found under.
    names: FxHashMap<PathBuf, usize>,
}

impl<'a> TreeReader<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        Self { inputs, names: FxHashMap::default() }
    }
}

impl Reader for TreeReader<'_> {
    const KEPT_BYTES: usize = 48 << 20;

    fn admit(
        &mut self,
        includer: &File,
        directive: &Directive,
        found: &mut Found,
        is_known: bool,
    ) -> Result<Option<Role>> {
        /// Folders that link to one another give a file names without end.
        const MOST_NAMES: usize = 16;
        if is_known {
            return Ok(Some(Role::Context));
        }
        let role = match includer.input.role {
            Role::Context => Role::Context,
            _ if directive.is_absolute() => Role::Context,
            _ => self.inputs.role_of_included(&found.name, &found.path),
        };
        // The user must hear that such a library has no translation, unless it is being translated.
        if role == Role::Context && found.author == Author::NvidiaOnly {
            return Ok(None);
        }
        let names = self.names.entry(fs::canonicalize(&found.path).unwrap_or_default()).or_default();
        *names += 1;
        Ok((*names <= MOST_NAMES).then_some(role))
    }
}
