//! What code means, beyond its syntax.
//!
//! [`FileFacts`] is what other files need to know of one file. [`ProjectFacts`] links those along the includes, and
//! a [`FileView`] gives one file the facts of its own translation units and no others. [`resolve::Semantics`] answers
//! a rule's questions from that view and the file's syntax: whose name a word is, where code runs, what type and
//! value an expression has, and which threads reach it.

mod classes;
pub mod copies;
mod declared;
mod evaluate;
mod file;
pub mod functions;
mod habits;
pub mod heads;
pub mod helpers;
mod include_graph;
mod index;
mod macros;
mod passes;
pub mod pastes;
mod project;
pub mod resolve;
mod signatures;
mod space;
mod standard_names;
mod threads;
mod types;
mod units;
mod variables;
mod view;
pub mod wrappers;

pub use declared::{Declared, Owner};
pub use file::{FileFacts, NamespaceUse, Traits};
pub use habits::Habit;
pub use passes::{Pass, PassMacro, PassQualifiers};
pub use project::ProjectFacts;
pub use signatures::{signature, signature_tokens};
pub use space::Space;
pub use standard_names::StandardName;
pub use types::Type;
pub use view::FileView;
