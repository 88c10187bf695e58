//! Questions of C++ syntax about one file.
//!
//! Tokens and their brackets find the few places where a question arises and cut out a fragment;
//! tree-sitter-cpp decides what is ambiguous in it. Every walk has a fixed bound.

mod call;
mod declaration;
mod fragment;
mod scope;

use std::cell::RefCell;

pub use call::Launch;
pub use declaration::{Declaration, Entity, Place};
use rustc_hash::FxHashMap;
pub use scope::{Scope, ScopeKind, Space};

use crate::engine::lex::Tokens;
use crate::engine::source::Source;

pub fn is_keyword(word: &[u8]) -> bool {
    fragment::keyword(word).is_some()
}

pub struct Syntax<'a> {
    source: &'a Source,
    tokens: Tokens<'a>,
    /// By the index of their `{`.
    scopes: RefCell<FxHashMap<usize, Scope>>,
}

impl<'a> Syntax<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, tokens: source.tokens(), scopes: RefCell::default() }
    }
}
