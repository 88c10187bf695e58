//! Who may read, write and run an output.

use std::fs::{File, Metadata};

/// Unix's nine permission bits. The owner may always write, so that the next run can replace the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode(u32);

impl Default for Mode {
    fn default() -> Self {
        Self(0o644)
    }
}

impl Mode {
    pub const PRIVATE_FOLDER: Self = Self(0o700);

    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let bits = std::os::unix::fs::MetadataExt::mode(metadata) & 0o777;
        #[cfg(not(unix))]
        let bits = 0o644;
        Self(bits | if metadata.is_dir() { 0o700 } else { 0o600 })
    }

    /// What both allow.
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn to_bytes(self) -> [u8; 4] {
        self.0.to_le_bytes()
    }

    /// Gives it to a file. That is no error on a file system that has no permissions.
    pub fn give(self, file: &File) {
        #[cfg(unix)]
        let _ = file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(self.0));
    }

    /// The same for a folder, which keeps handing its group down if it does so now.
    pub fn give_to_folder(self, path: &std::path::Path) {
        #[cfg(unix)]
        if let Ok(metadata) = path.metadata() {
            use std::os::unix::fs::PermissionsExt;
            let old = metadata.permissions().mode();
            if old & 0o777 != self.0 {
                let _ = std::fs::set_permissions(path, PermissionsExt::from_mode(old & 0o7000 | self.0));
            }
        }
    }
}
