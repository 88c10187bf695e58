//! Writes translations. A [`Tree`] keeps an output folder level with its sources.

#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
pub mod depfile;
mod folder;
mod ledger;
mod manifest;
mod product;
mod stage;
mod tree;
mod unwritten;
mod write;

#[cfg(feature = "cli")]
pub use check::{Checked, Staleness};
pub use tree::Tree;
pub use unwritten::summarise;
pub use write::Written;

pub const DEFAULT_OUTPUT: &str = "build/hip/src";
