//! From the user's paths and settings to translations in memory. Nothing here writes or prints.
//!
//! [`Inputs`] says which files there are, a [`Translator`] how to translate them, and a [`Survey`] does it.
//! Every front end uses that one driver, and says through a [`Reader`] what it wants of the files that it reaches.

mod bulk;
pub mod config;
pub mod git;
mod git_rules;
mod globs;
mod guesses;
mod included;
mod inputs;
#[cfg(feature = "cli")]
mod loose;
mod pattern;
mod reader;
mod reading;
mod resolver;
mod search;
mod survey;
mod translator;
mod walk;

use std::path::Path;

pub use globs::Globs;
pub use included::Included;
pub use inputs::{Input, Inputs, Role, Selection};
pub use reader::Reader;
pub use resolver::{Directive, Found, Trail};
pub use search::{Provider, Search};
pub use survey::{File, Survey, Translated};
pub use translator::Translator;
#[cfg(feature = "cli")]
pub use {
    bulk::Bulk,
    loose::{Loose, loose_root, translate_loose},
    pattern::Pattern,
    resolver::{Author, Resolver},
    search::{SearchFolder, name_from_top},
};

/// Hears how a run is going. `()` is an observer that ignores it all.
pub trait Observer: Sync {
    /// A pass over this many files begins.
    fn begin(&self, _pass: &'static str, _files: usize) {}

    /// The pass is done with one more file.
    fn advance(&self) {}

    /// Another run holds the output folder.
    fn waiting(&self, _folder: &Path) {}
}

impl Observer for () {}
