//! Which files a compiler is run on, and in which language, where no build system says so.

use std::path::Path;

use memchr::memmem;

use crate::error::Result;
use crate::fs::read_source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Hip,
    Cxx,
    C,
}

impl Language {
    /// What the extension says. `None` for a header.
    pub fn by_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" => Some(Self::C),
            other => match other.to_ascii_lowercase().as_str() {
                "cu" | "hip" => Some(Self::Hip),
                "c" | "cc" | "cpp" | "cxx" | "c++" => Some(Self::Cxx),
                _ => None,
            },
        }
    }

    /// A C++ file with a kernel or a launch in it was built with `nvcc -x cu`.
    pub fn of_file(path: &Path) -> Result<Option<Self>> {
        let named = Self::by_name(path);
        if named != Some(Self::Cxx) {
            return Ok(named);
        }
        let text = read_source(path)?;
        let signs = ["__global__", "__device__", "<<<", "hipLaunchKernelGGL"];
        let has_device_code = signs.iter().any(|sign| memmem::find(&text, sign.as_bytes()).is_some());
        Ok(if has_device_code { Some(Self::Hip) } else { named })
    }
}
