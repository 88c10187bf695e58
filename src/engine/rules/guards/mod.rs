//! Rules that make the translation take the `#if` branches that nvcc takes.

pub mod both_passes;
pub mod host_pass;
pub mod macros;
pub mod portable_branches;
pub mod unset_macros;
