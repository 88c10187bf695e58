//! The files that `-ptx`, `-cubin` and `-fatbin` write. Each holds a code object for AMD GPUs.
//!
//! Builds embed a `.ptx` file as a string, so there it is text. `include/hipify/host_api/modules.h` reads that.

use std::fs;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::error::{Error, Result};
use crate::fs::Attempt;

const MARK: &str = "// hipify-rs code object, format 1, bytes ";
const BYTES_IN_LINE: usize = 57;
/// An ELF file's machine, and where it stands.
const AMD_GPU: (u8, usize) = (224, 18);

pub fn as_ptx_text(object: &[u8]) -> Vec<u8> {
    let mut text = format!(
        "{MARK}{}\n\
         // This is code for AMD GPUs in base64, not PTX. A translated cuModuleLoadData takes it.\n",
        object.len()
    );
    for line in object.chunks(BYTES_IN_LINE) {
        STANDARD.encode_string(line, &mut text);
        text.push('\n');
    }
    text.into()
}

/// The code object in such a file.
pub fn read(path: &str) -> Result<Vec<u8>> {
    let bytes = fs::read(path).reading(Path::new(path))?;
    if let Some(text) = bytes.strip_prefix(MARK.as_bytes()) {
        return decode(text)
            .ok_or_else(|| Error::at(path, "it was cut short or changed").help("build it again"));
    }
    let is_for_one_gpu = bytes.starts_with(b"\x7fELF") && bytes.get(AMD_GPU.1) == Some(&AMD_GPU.0);
    if is_for_one_gpu || bytes.starts_with(b"__CLANG_OFFLOAD_BUNDLE__") || bytes.starts_with(b"CCOB") {
        return Ok(bytes);
    }
    Err(Error::at(path, "code for NVIDIA GPUs can't be compiled for AMD's")
        .help("build from the CUDA source"))
}

fn decode(after_mark: &[u8]) -> Option<Vec<u8>> {
    let mut lines = str::from_utf8(after_mark).ok()?.lines();
    let size: usize = lines.next()?.parse().ok()?;
    STANDARD.decode(lines.skip(1).collect::<String>()).ok().filter(|object| object.len() == size)
}
