//! Translates CUDA source to HIP, so that it compiles for AMD GPUs untouched.
//!
//! | To | Use |
//! | --- | --- |
//! | Translate and compile a crate's kernels in its build script | [`Build`] |
//! | Translate a kernel that is compiled at run time | [`translate`] |
//!
//! Turn the default features off, which are the command line's:
//!
//! ```toml
//! [build-dependencies]
#![doc = concat!("hipify-rs = { git = \"", env!("CARGO_PKG_REPOSITORY"), "\", default-features = false }")]
//! ```

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod engine;
mod error;
mod frontends;
mod fs;
#[cfg(any(feature = "__fuzzing", all(test, feature = "cli")))]
#[doc(hidden)]
pub mod fuzzing;
mod load;
mod output;
mod parallel;
mod report;
mod toolchain;

pub use engine::diagnostic::{Diagnostic, Severity};
pub use engine::options::Warp;
pub use error::Error;
pub use frontends::cargo::{Build, Output};
pub use frontends::rtc::{Translated, translate};
