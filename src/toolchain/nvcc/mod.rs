//! nvcc's command line, and the same request in clang's words. Nothing here does I/O.

mod flags;
mod invocation;
mod marked;
mod mixed;
mod parse;
mod words;

pub use invocation::{Invocation, Language, Operand, Phase, at_least_17};
pub use marked::convert_marked;
pub use mixed::convert_mixed;
pub use parse::parse;
pub use words::{quoted, split_words};
