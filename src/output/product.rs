//! A file that the output should hold.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::path::Path;

use super::folder::Found;
use crate::engine::clang_flags;
use crate::engine::compat;
use crate::engine::options::Options;
use crate::error::Result;
use crate::fs::{Attempt, Digest, Hashing, Mode, Stamp, TreePath, files};
use crate::load::{Input, Translated};
use crate::report::Summary;

/// Larger files that are only copied never lie in memory.
const LARGEST_HELD: u64 = 4 << 20;

pub(super) enum Content<'a> {
    Bytes(Cow<'a, [u8]>),
    CopyOf(&'a Path),
}

pub(super) struct Product<'a> {
    pub name: TreePath,
    pub content: Content<'a>,
    pub stamp: Stamp,
}

impl<'a> Product<'a> {
    /// An input's output, and the input's own stamp.
    pub fn of(input: &'a Input, translated: Option<&'a Translated<'_>>) -> Result<(Self, Stamp)> {
        let name = input.output.clone();
        if let Some(translated) = translated {
            return Ok((
                Self::new(name, translated.output().into(), translated.stamp.mode),
                translated.stamp,
            ));
        }
        let (file, metadata) = files::open(&input.path)?;
        let product = if metadata.len() <= LARGEST_HELD {
            let bytes = files::read_sized(file, metadata.len()).reading(&input.path)?;
            Self::new(name, bytes.into(), Mode::of(&metadata))
        } else {
            Self { name, content: Content::CopyOf(&input.path), stamp: Stamp::read(&input.path)? }
        };
        let stamp = product.stamp;
        Ok((product, stamp))
    }

    /// The compatibility headers that a tree uses, and the flags to compile it with.
    pub fn compat_headers(summary: &Summary, options: &Options) -> impl Iterator<Item = Self> {
        let flags = Self::new(
            TreePath::own(clang_flags::FILE),
            clang_flags::contents().into_bytes().into(),
            Mode::default(),
        );
        let headers = summary.compat_headers.iter().map(|name| {
            let text = compat::contents(name, options).into_owned();
            Self::new(TreePath::own(&format!("include/{name}")), text.into_bytes().into(), Mode::default())
        });
        headers.chain([flags])
    }

    pub fn new(name: TreePath, bytes: Cow<'a, [u8]>, mode: Mode) -> Self {
        Self { name, stamp: Stamp { digest: Digest::of(&bytes), mode }, content: Content::Bytes(bytes) }
    }

    pub fn is(&self, found: &Found) -> bool {
        *found == Found::File { digest: self.stamp.digest, mode: self.stamp.mode }
    }

    /// Returns the digest of what was written, which differs from the stamp's if the input changed meanwhile.
    pub fn write_to(&self, mut out: impl Write, out_path: &Path) -> Result<Digest> {
        match &self.content {
            Content::Bytes(bytes) => out.write_all(bytes).map(|()| self.stamp.digest).writing(out_path),
            Content::CopyOf(path) => {
                let (mut file, _) = files::open(path)?;
                let (mut out, mut piece) = (Hashing::new(out), vec![0; 1 << 20]);
                loop {
                    match file.read(&mut piece) {
                        Ok(0) => return Ok(out.digest()),
                        Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                        count => out.write_all(&piece[..count.reading(path)?]).writing(out_path)?,
                    }
                }
            }
        }
    }
}
