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
