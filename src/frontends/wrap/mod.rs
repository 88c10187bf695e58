//! Turns a compiler's command for CUDA code into one for the translated code. Nothing here prints.
//!
//! The files that the compile can reach are translated into a mirror of the file system in a cache, and the
//! command is pointed there. Everything is translated anew each time, so nothing can be stale.

mod cache;
pub mod command;
pub mod computed;
mod device_warnings;
mod host;
mod identity;
mod libraries;
mod link;
mod link_probe;
mod objects;
mod openmp;
mod plain;
mod prelude;
mod pytorch;
mod reach;
mod unit;

pub use cache::holds as is_in_cache;
pub use libraries::Libraries;
pub use objects::{Objects, members};
pub use reach::search_of;
pub use unit::{Unit, search_folders};
