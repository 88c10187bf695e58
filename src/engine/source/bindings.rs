//! A name that a file declares, and where it holds. The syntax finds them.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Entity {
    Macro,
    /// A function with no body, or an `extern` variable.
    Prototype,
    Function,
    /// `struct Tag;`, or a typedef of a pointer to an undefined one: how a C header borrows a handle.
    Opaque,
    /// A variable, a constant or a type.
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// A local or a parameter, which holds in these tokens.
    Local(Range<usize>),
    /// A member of the class or scoped enumeration that this token names.
    Member(Option<usize>),
    /// In the namespace that this token names.
    Namespace(usize),
    Global,
}

/// A name that is declared at a token.
#[derive(Debug, Clone)]
pub struct Binding {
    pub token: usize,
    pub entity: Entity,
    pub place: Place,
}
