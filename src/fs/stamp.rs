//! What tells one version of a file from another.

use std::path::Path;

use super::{Attempt, Digest, files};
use crate::error::Result;

/// What the output depends on of one input.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    pub digest: Digest,
    pub executable: bool,
}

impl Stamp {
    pub fn read(path: &Path) -> Result<Self> {
        let (file, metadata) = files::open(path)?;
        let digest = Digest::of_file(file, metadata.len()).reading(path)?;
        Ok(Self { digest, executable: files::is_executable(&metadata) })
    }
}
