//! The CUDA libraries that mapping files describe.

/// An index into [`super::Mappings::libraries`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LibraryId(pub(super) u8);

impl LibraryId {
    /// Where the names of a file with no `library` key are counted.
    pub const OTHER: Self = Self(0);

    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Library {
    /// The `library` key, such as `blas`.
    pub id: String,
    /// Such as `cuBLAS`.
    pub title: String,
    /// Such as `hipBLAS`; empty where ROCm has none.
    pub twin: String,
    /// Linker names: CUDA's, then ROCm's.
    pub links: Vec<(String, String)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LibrarySet(u128);

impl LibrarySet {
    pub(super) const CAPACITY: usize = 128;

    pub fn insert(&mut self, library: LibraryId) {
        self.0 |= 1 << library.0;
    }

    pub fn contains(self, library: LibraryId) -> bool {
        self.0 >> library.0 & 1 == 1
    }

    #[cfg(feature = "cli")]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = LibraryId> {
        (0..Self::CAPACITY as u8).map(LibraryId).filter(move |&library| self.contains(library))
    }
}

impl std::ops::BitOr for LibrarySet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
