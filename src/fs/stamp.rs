//! What tells one version of a file from another.

use std::path::Path;

use super::{Attempt, Digest, Mode, files};
use crate::error::Result;

/// What the output depends on of one input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stamp {
    pub digest: Digest,
    pub mode: Mode,
}

impl Stamp {
    pub fn read(path: &Path) -> Result<Self> {
        let (file, metadata) = files::open(path)?;
        let digest = Digest::of_file(file, metadata.len()).reading(path)?;
        Ok(Self { digest, mode: Mode::of(&metadata) })
    }
}

/// Reads a source file, and stamps what was read.
pub fn read_stamped(path: &Path) -> Result<(Vec<u8>, Stamp)> {
    let (file, metadata) = files::open(path)?;
    let bytes = files::read_opened_source(file, metadata.len(), path)?;
    let stamp = Stamp { digest: Digest::of(&bytes), mode: Mode::of(&metadata) };
    Ok((bytes, stamp))
}
