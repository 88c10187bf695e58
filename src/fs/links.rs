//! Symbolic links among the names of outputs, and the open descriptors that some of them stand for.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A file that a process has open, under a name such as `/proc/self/fd/1`.
pub(super) struct Descriptor {
    path: PathBuf,
    is_ours: bool,
}

/// The path, and then each that its links lead to.
fn steps(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

pub(super) fn descriptor(path: &Path) -> Option<Descriptor> {
    steps(path).find_map(|path| {
        path.file_name()?.to_str()?.parse::<u32>().ok()?;
        let folder = fs::canonicalize(Path::new(".").join(&path).parent()?).ok()?;
        let is_ours = folder == Path::new("/dev/fd")
            || fs::canonicalize("/proc/self/fd").is_ok_and(|own| own == folder);
        (is_ours || (folder.starts_with("/proc") && folder.ends_with("fd")))
            .then_some(Descriptor { path, is_ours })
    })
}

impl Descriptor {
    /// Opening the name anew would lose the position that the shell shares with the commands around us.
    pub fn append(&self, bytes: &[u8]) -> io::Result<()> {
        let mut stream: Box<dyn Write> = if self.is_ours && self.path.ends_with("1") {
            Box::new(io::stdout())
        } else if self.is_ours && self.path.ends_with("2") {
            Box::new(io::stderr())
        } else {
            Box::new(File::options().append(true).open(&self.path)?)
        };
        stream.write_all(bytes).and_then(|()| stream.flush())
    }
}

/// Whether a name stands for a stored file. `/dev/stdout` doesn't, even if the shell has sent it to one.
#[cfg(feature = "cli")]
pub fn is_stored_file(path: &Path) -> bool {
    path.is_file() && descriptor(path).is_none()
}

/// Where to write a file that the user named, so that a symbolic link stays one.
#[cfg(feature = "cli")]
pub fn behind_link(path: &Path) -> PathBuf {
    steps(path).last().filter(|_| descriptor(path).is_none()).unwrap_or_else(|| path.to_owned())
}
