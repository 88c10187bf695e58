//! C++'s structure in one file. No other code names tree-sitter or knows the grammar.
//!
//! A rule starts at a token and asks for the [`Expr`], [`Stmt`], [`Declaration`] or [`Function`] around it.
//! Only the statement that holds the token is parsed, with the blocks inside it left for later:
//!
//! ```text
//! scope   what each brace is       cut       the statement's tokens, through one branch of each #if
//! shape   those as plain C++       grammar   tree-sitter, and its memory of shapes
//! node    the file's tree so far   the rest  the typed views of it
//! ```
//!
//! A view is `None` where there is no such thing, and also where the code can't be read. [`Syntax`] remembers the
//! second, and the driver reports it, so no rule has to.

mod binding;
mod call;
mod class;
mod cut;
mod declaration;
mod expression;
mod function;
mod grammar;
mod heads;
mod hints;
mod node;
mod scope;
mod shape;
mod statement;
mod templates;
#[cfg(test)]
mod tests;
mod words;

use std::cell::{Cell, OnceCell, RefCell};

pub use call::Launch;
pub use declaration::{Declaration, Declarator, TypeName};
pub use expression::{Expr, ExprKind};
pub use function::Function;
pub use heads::Head;
use rustc_hash::FxHashMap;
pub use scope::{Scope, ScopeKind};
pub use statement::{Stmt, StmtKind};
pub use words::{is_decoration, is_keyword, is_name};

use crate::engine::lex::Tokens;
use crate::engine::source::Source;
pub use crate::engine::source::{Binding, Entity, Place};

/// Brackets and statements are followed outwards this far, so that deep nesting costs no more than shallow.
const MAX_NESTING: usize = 128;

pub struct Syntax<'a> {
    source: &'a Source,
    tokens: Tokens<'a>,
    /// By the index of their `{`.
    scopes: RefCell<FxHashMap<usize, Scope>>,
    forest: RefCell<node::Forest>,
    heads: OnceCell<Vec<Head>>,
    /// The tokens at which a question went unanswered.
    unread: RefCell<Vec<usize>>,
    is_quiet: Cell<bool>,
    /// Whether a word is a macro for CUDA's qualifiers.
    is_qualifier_macro: &'a dyn Fn(&[u8]) -> bool,
}

impl<'a> Syntax<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            tokens: source.tokens(),
            scopes: RefCell::default(),
            forest: RefCell::default(),
            heads: OnceCell::new(),
            unread: RefCell::default(),
            is_quiet: Cell::new(false),
            is_qualifier_macro: &|_| false,
        }
    }

    /// Until the files are linked, such a macro is known only by standing where no name can.
    pub fn with_qualifier_macros(self, is_qualifier_macro: &'a dyn Fn(&[u8]) -> bool) -> Self {
        Self { is_qualifier_macro, ..self }
    }

    /// Whether a token qualifies a declaration without being part of C++'s grammar for it.
    fn is_decoration(&self, token: usize) -> bool {
        let word = self.tokens.word(token);
        words::is_decoration(word)
            || (words::is_name(word) && !self.tokens.is_called(token) && (self.is_qualifier_macro)(word))
    }

    /// Notes that the code at a token doesn't parse, or is past some bound.
    pub fn give_up<T>(&self, token: usize) -> Option<T> {
        if !self.is_quiet.get() {
            self.unread.borrow_mut().push(token);
        }
        None
    }

    /// Asks without leaving a note, for a caller that takes the safe course where it gets no answer.
    pub fn quietly<T>(&self, ask: impl FnOnce() -> T) -> T {
        let was_quiet = self.is_quiet.replace(true);
        let answer = ask();
        self.is_quiet.set(was_quiet);
        answer
    }

    /// The tokens that were given up on since the last call.
    pub fn take_unread(&self) -> Vec<usize> {
        self.unread.take()
    }
}
