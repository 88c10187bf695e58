//! What the installed ROCm has.

use std::fs;
use std::path::PathBuf;

use super::active;
use crate::error::Result;
use crate::toolchain::Compiler;

/// Every ROCm has these, as every CUDA toolkit has what they replace.
const ALWAYS: [&str; 3] = ["amdhip64", "hiprtc", "roctx64"];

pub struct Rocm {
    pub compiler: Compiler,
    /// `None` where only a wrapper script knows.
    pub include: Option<PathBuf>,
}

impl Rocm {
    pub fn find() -> Result<Self> {
        active::leave_path();
        let compiler = Compiler::find()?;
        Ok(Self { include: compiler.headers(), compiler })
    }

    pub fn header(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.include.as_ref()?.join(name)).ok()
    }

    pub fn library_file(&self, name: &str) -> Option<PathBuf> {
        let files =
            self.compiler.library_folders().into_iter().map(|folder| folder.join(format!("lib{name}.so")));
        files.into_iter().find(|file| file.is_file())
    }

    /// Goes by the headers too, since only the linker knows all the places where a library may be.
    pub fn has_library(&self, name: &str) -> bool {
        ALWAYS.contains(&name)
            || self.include.as_ref().is_none_or(|include| include.join(name.to_lowercase()).is_dir())
            || self.library_file(name).is_some()
    }
}
