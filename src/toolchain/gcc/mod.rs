//! The command line of gcc and clang. Nothing here does I/O.

mod call;
mod flags;

pub use call::{Argument, Call};
pub use flags::{affects_meaning, for_clang, for_hip};
