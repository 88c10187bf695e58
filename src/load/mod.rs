//! From the user's paths and settings to translations in memory. Nothing here writes or prints.
//!
//! [`Inputs`] says which files there are, a [`Translator`] how to translate them, and a [`Survey`] does it.

pub mod config;
mod globs;
mod included;
mod inputs;
#[cfg(feature = "cli")]
mod loose;
mod survey;
mod translator;

use std::path::Path;

pub use globs::Globs;
pub use included::Included;
pub use inputs::{Input, Inputs, Role, Selection};
#[cfg(feature = "cli")]
pub use loose::{Loose, loose_root, translate_loose};
pub use survey::{Survey, Translated};
pub use translator::Translator;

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
