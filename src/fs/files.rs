//! Reading and writing single files, with few system calls.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Attempt, Mode, links};
use crate::engine::MAX_SOURCE_BYTES;
use crate::error::{Error, Result};

/// Reads a file that is expected to hold `size` bytes: in one call, if it does.
pub fn read_sized(mut file: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; size as usize + 1];
    let count = file.read(&mut bytes)?;
    bytes.truncate(count);
    if count as u64 != size {
        file.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Opens a file for reading, and tells its size and kind.
pub fn open(path: &Path) -> Result<(File, Metadata)> {
    let file = File::open(path).reading(path)?;
    let metadata = file.metadata().reading(path)?;
    Ok((file, metadata))
}

/// Reads a source file or a pipe, refusing one over [`MAX_SOURCE_BYTES`].
pub fn read_source(path: &Path) -> Result<Vec<u8>> {
    let (file, metadata) = open(path)?;
    read_opened_source(file, metadata.len(), path)
}

/// Reads a source of about `size` bytes; `path` names it in errors.
pub fn read_opened_source(file: impl Read, size: u64, path: &Path) -> Result<Vec<u8>> {
    if size <= MAX_SOURCE_BYTES {
        let bytes = read_sized(file, size).reading(path)?;
        if bytes.len() as u64 <= MAX_SOURCE_BYTES {
            return Ok(bytes);
        }
    }
    Err(Error::new(format!("{} is over 256 MiB, the limit for a source file", path.display()))
        .help("pass it through untranslated with --copy, or leave it out with --exclude"))
}

/// Creates a file that doesn't exist yet, so never one behind a symbolic link.
pub fn create_new(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).open(path)
}

/// As [`replace_file`], but a file that has the content already keeps its timestamp.
/// Returns whether it was written.
pub fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<bool> {
    write_like_if_changed(path, bytes, path)
}

/// The same for a file that is made from `model`, and gets its permissions.
pub fn write_like_if_changed(path: &Path, bytes: &[u8], model: &Path) -> Result<bool> {
    let has_the_size = fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() == bytes.len() as u64);
    if has_the_size && links::descriptor(path).is_none() && fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(false);
    }
    replace_file(path, bytes, model).map(|()| true)
}

/// Gives a file this content in one step, so that no reader sees half of it, and makes its folder.
/// It gets the permissions of `model`, if that exists. A symbolic link to a file is itself replaced.
/// A name for an open descriptor, such as `/dev/stdout`, is written to like a pipe.
pub fn replace_file(path: &Path, bytes: &[u8], model: &Path) -> Result<()> {
    static NEXT: AtomicUsize = AtomicUsize::new(0);

    if let Some(descriptor) = links::descriptor(path) {
        return descriptor.append(bytes).writing(path);
    }
    match fs::metadata(path) {
        // A device or a pipe is written to, not replaced.
        Ok(metadata) if !metadata.is_file() => return fs::write(path, bytes).writing(path),
        Ok(_) => {}
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause).writing(path),
        Err(_) => path.parent().map_or(Ok(()), fs::create_dir_all).writing(path)?,
    }
    let (draft, mut file) = loop {
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        let draft = path.with_file_name(format!(".hipify-{}-{number}.tmp", std::process::id()));
        match create_new(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => break (draft, created.writing(path)?),
        }
    };
    match fs::metadata(model) {
        Ok(old) if model == path => drop(file.set_permissions(old.permissions())),
        Ok(source) if source.is_file() => Mode::of(&source).give(&file),
        _ => {}
    }
    let written = file.write_all(bytes).and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    written.writing(path)
}

/// Finds early what would stop [`replace_file`], so that a run can fail before it has changed anything.
#[cfg(feature = "cli")]
pub fn refuse_unwritable(path: &Path) -> Result<()> {
    let path = &links::behind_link(path);
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => {
            return Err(io::Error::from(io::ErrorKind::IsADirectory)).writing(path);
        }
        Ok(_) if !links::is_stored_file(path) => return Ok(()),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause).writing(path),
        _ => {}
    }
    let folder = Path::new(".").join(path);
    let folder = folder.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(folder).map(drop).writing(path)
}
