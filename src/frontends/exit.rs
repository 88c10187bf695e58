//! How a command ends.

/// An exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit(pub u8);

impl Exit {
    pub const DONE: Self = Self(0);
    pub const CHECK_FAILED: Self = Self(1);
    pub const NOT_DONE: Self = Self(2);

    pub fn of_check(passed: bool) -> Self {
        if passed { Self::DONE } else { Self::CHECK_FAILED }
    }
}

/// Prints help, the version, or what is wrong with the arguments.
pub fn usage(error: &clap::Error) -> Exit {
    let _ = error.print();
    if error.use_stderr() { Exit::NOT_DONE } else { Exit::DONE }
}
