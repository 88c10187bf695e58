//! Content hashes. They notice change; they are no defence against someone who forges one.

use std::fmt;
use std::io::{self, Read, Write};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// The 128-bit XXH3 hash of some bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(u128);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes))
    }

    /// Hashes a file that is expected to hold `size` bytes, without holding a large one in memory.
    pub fn of_file(file: impl Read, size: u64) -> io::Result<Self> {
        const PIECE: u64 = 1 << 18;
        if size <= PIECE {
            return Ok(Self::of(&super::files::read_sized(file, size)?));
        }
        let mut hashing = Hashing::new(io::sink());
        io::copy(&mut io::BufReader::with_capacity(PIECE as usize, file), &mut hashing)?;
        Ok(hashing.digest())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        u128::from_str_radix(&text, 16).map(Self).map_err(de::Error::custom)
    }
}

/// Hashes a sequence of values, so that no two sequences run together.
#[derive(Default)]
pub struct Fingerprint(Xxh3Default);

impl Fingerprint {
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(&(bytes.as_ref().len() as u64).to_le_bytes());
        self.0.update(bytes.as_ref());
        self
    }

    pub fn digest(&mut self, digest: Digest) -> &mut Self {
        self.bytes(digest.0.to_le_bytes())
    }

    pub fn finish(&self) -> Digest {
        Digest(self.0.digest128())
    }
}

/// A writer that hashes what passes through it.
pub struct Hashing<W> {
    inner: W,
    state: Xxh3Default,
}

impl<W> Hashing<W> {
    pub fn new(inner: W) -> Self {
        Self { inner, state: Xxh3Default::new() }
    }

    pub fn digest(&self) -> Digest {
        Digest(self.state.digest128())
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.state.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
