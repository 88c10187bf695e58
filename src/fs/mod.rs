//! Files and paths, with errors that name them. Nothing here knows what a translation is.

#[cfg(feature = "cli")]
pub mod depfile;
mod digest;
mod error;
pub mod files;
mod links;
mod lock;
mod mode;
pub mod paths;
mod stamp;
mod tree_path;

pub use digest::{Digest, Fingerprint, Hashing};
pub use error::Attempt;
pub use files::{read_source, write_if_changed};
pub use lock::Lock;
pub use mode::Mode;
pub use paths::{Start, absolute};
pub use stamp::{Stamp, read_stamped};
pub use tree_path::{OWN_FOLDER, TreePath};
#[cfg(feature = "cli")]
pub use {
    files::{read_opened_source, refuse_unwritable, replace_file},
    links::{behind_link, is_stored_file},
    paths::{real, tree_root},
};
