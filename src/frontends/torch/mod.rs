//! Stands in for PyTorch's hipify: its file names, its choice of files, and outputs beside their sources.
//!
//! A [`Request`] holds the keywords of its `hipify()`. `selection` turns them into files, `reach` says
//! which of their includes are read, `renames` says which get an output, `places` says where, and `products`
//! writes. `run` and `job` put those together.

pub mod command;
mod custom_map;
mod job;
mod places;
mod products;
mod reach;
mod renames;
mod request;
mod run;
mod selection;

pub use renames::rename_outputs;
pub use request::Request;
pub use run::{Outcome, hipify, list_files, scan};
