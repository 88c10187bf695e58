//! Turns `asm` statements of PTX into C++. It reads tokens and returns text; `rules::ptx` makes the edits.
//!
//! | Step | Modules |
//! | --- | --- |
//! | Find a statement's strings and operands, and join its text | `statement`, `template`, `macros` |
//! | Tell PTX from other assembly, and parse it | `dialect`, `scan`, `parse` |
//! | Look each instruction up | `table`, `opcode` |
//! | Write its call, and the blocks around it | `writer`, `value`, `instruction`, `body`, `scope` |
//! | Tell other rules the registers of a matrix instruction | `matrix` |
//! | Give the statement its form, on the lines that it had | `translator`, `rewrite`, `layout` |

mod body;
mod dialect;
mod instruction;
mod layout;
mod macros;
mod matrix;
mod opcode;
mod parse;
mod rewrite;
mod scan;
mod scope;
mod statement;
mod table;
mod template;
#[cfg(test)]
mod tests;
mod translator;
mod value;
mod writer;

use std::collections::BTreeSet;
use std::ops::Range;

pub use matrix::{Registers, matrix_registers};
pub use translator::translate;

use crate::engine::diagnostic::Code;

const OWN_BRANCH: &str = "write it in C++ under `#ifdef __HIP_PLATFORM_AMD__`";

/// What the translator asks about the code around a statement.
pub trait Surroundings {
    /// Some bytes of the file, with the CUDA names in them translated.
    fn translated(&self, bytes: Range<usize>) -> Vec<u8>;
    /// Whether a token is known to be in a function that only the device runs.
    fn is_device_code(&self, token: usize) -> bool;
    /// Whether the innermost function around a token is a kernel.
    fn is_in_kernel(&self, token: usize) -> bool;
    /// The expression for the tiles of the `mma` or `ldmatrix` at a keyword, where it gets any.
    fn tiles(&self, _keyword: usize) -> Option<&str> {
        None
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub code: Code,
    /// The offset in the file.
    pub place: usize,
    pub subject: String,
    pub message: String,
    pub advice: &'static str,
}

/// What becomes of one statement.
#[derive(Debug, Default)]
pub struct Outcome {
    pub keyword: usize,
    /// Bytes of the file and their replacement, which has as many lines.
    pub edit: Option<(Range<usize>, Vec<u8>)>,
    /// Whether the replacement only stands in for a translation.
    pub is_stand_in: bool,
    pub headers: BTreeSet<&'static str>,
    pub findings: Vec<Finding>,
}

impl Finding {
    fn malformed(place: usize, fault: &str) -> Self {
        let message = format!("this PTX is malformed: {fault}");
        let advice = "correct it; nvcc reports such a fault only where the code is used";
        Self { code: Code::MalformedPtx, place, subject: "asm".to_owned(), message, advice }
    }

    /// `what` describes a form of statement.
    fn unsupported(place: usize, what: &str) -> Self {
        let message = format!("inline PTX with {what} has no translation");
        Self { code: Code::UnsupportedPtx, place, subject: "asm".to_owned(), message, advice: OWN_BRANCH }
    }

    /// `name` is that of an instruction or a register, and `form` says which use of it is meant.
    fn unknown(place: usize, name: &str, form: &str) -> Self {
        let message = format!("PTX's `{name}`{form} has no translation");
        let advice = opcode::advice(name).unwrap_or(OWN_BRANCH);
        Self { code: Code::UnsupportedPtx, place, subject: name.to_owned(), message, advice }
    }

    /// Whether it tells of something that was not translated.
    pub fn is_failure(&self) -> bool {
        matches!(self.code, Code::MalformedPtx | Code::UnsupportedPtx)
    }
}
