//! The name of a file within a tree.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::fmt::{self, Write};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The folder of an output tree that holds what is not a translated or copied file.
pub const OWN_FOLDER: &str = "_hipify";

/// Introduces a byte that isn't UTF-8, as two hexadecimal digits. No file name holds a NUL.
const ESCAPE: char = '\0';

/// A relative path with `/` between its parts, which can't lead out of the folder it is joined to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct TreePath(String);

impl TreePath {
    /// Names a relative path. There is no name for an empty or absolute path, or one with `..`.
    pub fn new(path: &Path) -> Option<Self> {
        let mut name = String::with_capacity(path.as_os_str().len());
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::Normal(part) => push_part(&mut name, part),
                _ => return None,
            }
        }
        (!name.is_empty()).then_some(Self(name))
    }

    /// Names a file in the tree's own folder.
    pub fn own(name: &str) -> Self {
        Self(format!("{OWN_FOLDER}/{name}"))
    }

    /// Whether the file lies in the tree's own folder.
    pub fn is_own(&self) -> bool {
        self.0.split('/').next() == Some(OWN_FOLDER)
    }

    /// Whether it is one of the reports and records at the top of the tree's own folder, which nobody edits.
    pub(crate) fn is_record(&self) -> bool {
        self.is_own() && self.0.matches('/').count() == 1
    }

    /// The name as text. A byte that isn't UTF-8 stands as a NUL and two hexadecimal digits.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name as the file system has it.
    pub fn to_bytes(&self) -> Cow<'_, [u8]> {
        let mut pieces = self.0.split(ESCAPE);
        let first = pieces.next().unwrap_or_default().as_bytes();
        let mut bytes = Cow::Borrowed(first);
        for piece in pieces {
            let (digits, rest) = piece.split_at_checked(2).unwrap_or(("", piece));
            bytes.to_mut().extend(u8::from_str_radix(digits, 16).ok());
            bytes.to_mut().extend_from_slice(rest.as_bytes());
        }
        bytes
    }

    /// The name as a relative path.
    pub fn to_path(&self) -> Cow<'_, Path> {
        if self.0.contains(ESCAPE) {
            Cow::Owned(os_string(self.to_bytes().into_owned()).into())
        } else {
            Cow::Borrowed(Path::new(&self.0))
        }
    }

    /// Where the file lies in the tree at `root`.
    pub fn under(&self, root: &Path) -> PathBuf {
        root.join(self.to_path())
    }

    /// The folder that holds the file, unless that is the root.
    pub fn parent(&self) -> Option<Self> {
        self.0.rsplit_once('/').map(|(folder, _)| Self(folder.to_owned()))
    }
}

fn push_part(name: &mut String, part: &OsStr) {
    if !name.is_empty() {
        name.push('/');
    }
    for chunk in part.as_encoded_bytes().utf8_chunks() {
        name.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(name, "{ESCAPE}{byte:02x}");
        }
    }
}

#[cfg(unix)]
fn os_string(bytes: Vec<u8>) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes)
}

#[cfg(not(unix))]
fn os_string(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

impl TryFrom<String> for TreePath {
    type Error = String;

    /// Accepts only what [`TreePath::new`] gives, so a stored name is as safe as a fresh one.
    fn try_from(text: String) -> Result<Self, String> {
        let stored = Self(text);
        match Self::new(&stored.to_path()) {
            Some(name) if name == stored && !stored.to_bytes().contains(&0) => Ok(name),
            _ => Err(format!("{:?} is not a path inside the tree", stored.0)),
        }
    }
}

impl fmt::Display for TreePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.to_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_names_stay_inside_the_tree() {
        for bad in
            ["", ".", "..", "../a", "a/../b", "/a", "a//b", "a/", "./a", "\x002e\x002e/a", "a\0", "\x0000"]
        {
            assert!(TreePath::try_from(bad.to_owned()).is_err(), "{bad:?}");
        }
        assert!(TreePath::try_from("a b/ü.cu".to_owned()).is_ok());
    }

    #[cfg(unix)]
    #[test]
    fn bytes_that_are_not_utf8_survive() {
        let path = PathBuf::from(os_string(b"caf\xe9/x.cu".to_vec()));
        let name = TreePath::new(&path).unwrap();
        assert_eq!(TreePath::try_from(name.as_str().to_owned()).unwrap().to_path(), path);
    }
}
