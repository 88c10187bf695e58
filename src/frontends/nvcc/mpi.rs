//! `-ccbin mpicxx`, by which a build gives MPI's headers and libraries to its CUDA sources.

use std::path::Path;
use std::process::Command;

use crate::error::{Error, Result};
use crate::fs::Attempt;
use crate::toolchain::gcc::{Argument, Call};
use crate::toolchain::nvcc::split_words;

pub fn is_wrapper(compiler: &Path) -> bool {
    compiler.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("mpi"))
}

/// The search folders and macros that the wrapper adds. Open MPI, MPICH and their offshoots all take `-show`.
pub fn preprocessor_flags(wrapper: &Path) -> Result<Vec<String>> {
    let shown = Command::new(wrapper).arg("-show").output().failed_to("run", wrapper)?;
    if !shown.status.success() {
        return Err(Error::at(wrapper, "it doesn't answer `-show`").help("name MPI's folders with -I"));
    }
    let call = Call::new("", &split_words(&String::from_utf8_lossy(&shown.stdout)));
    let flags =
        call.arguments.into_iter().filter(|it| matches!(it, Argument::Folder { .. } | Argument::Define(_)));
    Ok(flags.flat_map(|argument| argument.words()).collect())
}
