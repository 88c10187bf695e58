//! One run at a time on an output folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

/// Held until dropped, or until the process ends, however it ends.
pub struct Lock {
    _file: Option<File>,
}

impl Lock {
    /// Waits until nobody else reads or writes the tree in `folder`. `announce` is called before a wait.
    pub fn for_writing(folder: &Path, announce: &dyn Fn()) -> Self {
        let take = |file: File| wait(file, File::try_lock, File::lock, announce);
        // Locking the folder itself leaves nothing behind. Windows and NFS lock only files.
        let file = File::open(folder).and_then(take).or_else(|_| create_lock_file(folder).and_then(take));
        Self { _file: file.ok() }
    }

    /// Waits until nobody writes the tree in `folder`. Creates nothing.
    #[cfg(feature = "cli")]
    pub fn for_reading(folder: &Path, announce: &dyn Fn()) -> Self {
        let take = |file: File| wait(file, File::try_lock_shared, File::lock_shared, announce);
        Self { _file: File::open(folder).and_then(take).ok() }
    }
}

fn wait(
    file: File,
    try_lock: fn(&File) -> Result<(), TryLockError>,
    lock: fn(&File) -> io::Result<()>,
    announce: impl Fn(),
) -> io::Result<File> {
    match try_lock(&file) {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            announce();
            lock(&file)?;
        }
        Err(TryLockError::Error(error)) => return Err(error),
    }
    Ok(file)
}

fn create_lock_file(folder: &Path) -> io::Result<File> {
    let path = folder.join(format!("{}.lock", super::OWN_FOLDER));
    match super::files::create_new(&path) {
        Err(_) if fs::symlink_metadata(&path)?.is_file() => File::options().write(true).open(&path),
        created => created,
    }
}
