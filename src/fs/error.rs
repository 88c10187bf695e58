//! Puts the file and the remedy into errors.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::error::{Error, Result};

impl Error {
    /// Adds what the user can do about it.
    pub fn help(self, help: impl Display) -> Self {
        Self::new(format!("{self}\n  help: {help}"))
    }
}

/// Names the file that an input or output error is about.
pub trait Attempt<T>: Sized {
    fn failed_to(self, action: &str, path: &Path) -> Result<T>;

    fn reading(self, path: &Path) -> Result<T> {
        self.failed_to("read", path)
    }

    fn writing(self, path: &Path) -> Result<T> {
        self.failed_to("write", path)
    }
}

impl<T> Attempt<T> for io::Result<T> {
    fn failed_to(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            let cause = cause.to_string();
            let cause = cause.split(" (os error").next().unwrap_or_default();
            Error::new(format!("cannot {action} {}: {cause}", path.display()))
        })
    }
}
