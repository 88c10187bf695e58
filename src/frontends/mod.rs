//! The ways in: each turns another tool's or a build's request into a translation.

#[cfg(feature = "cli")]
pub mod amd_tools;
#[cfg(feature = "cli")]
mod build_system;
pub mod cargo;
#[cfg(feature = "cli")]
pub mod cmake;
mod cuda_api;
#[cfg(feature = "cli")]
mod exit;
#[cfg(feature = "cli")]
pub mod explain;
#[cfg(feature = "cli")]
pub mod nvcc;
#[cfg(feature = "cli")]
pub mod nvml;
pub mod rtc;
#[cfg(feature = "cli")]
pub mod scan;
#[cfg(feature = "cli")]
pub mod standard_output;
#[cfg(feature = "cli")]
pub mod toolkit;
#[cfg(feature = "cli")]
pub mod torch;
#[cfg(feature = "cli")]
pub mod tree;
#[cfg(feature = "cli")]
pub mod verify;
#[cfg(feature = "cli")]
pub mod wrap;

#[cfg(feature = "cli")]
pub use exit::Exit;
