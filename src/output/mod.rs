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
#[cfg(feature = "cli")]
mod unwritten;
mod write;

#[cfg(feature = "cli")]
pub use check::{Checked, Staleness};
pub use tree::Tree;
#[cfg(feature = "cli")]
pub use unwritten::summarise;
#[cfg(feature = "cli")]
pub use write::Written;

#[cfg(feature = "cli")]
pub const DEFAULT_OUTPUT: &str = "build/hip/src";
