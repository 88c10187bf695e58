//! The outline of a class. Its members are declarations like any other.

use std::ops::Range;

use super::grammar::Rule;
use super::words::is_name;
use super::{ScopeKind, Syntax};
use crate::engine::lex::{Kind, Tokens};

pub struct Class {
    pub name: usize,
    /// The tokens between its name and its `{`.
    bases: Range<usize>,
    pub body: Range<usize>,
}

impl<'a> Syntax<'a> {
    /// The class with a name whose definition starts at a `struct` or a `class`.
    pub fn class_at(&self, keyword: usize) -> Option<Class> {
        let tokens = self.tokens;
        // `template <class T>` and a parameter's `struct S s` start none.
        if matches!(tokens.kind_before(keyword), Kind::Punct(b'<' | b',') | Kind::Open(b'(')) {
            return None;
        }
        let close = self.definition_end(keyword) - 1;
        let open = tokens.partner(close).filter(|_| tokens.kind(close) == Kind::Close(b'}'))?;
        let scope = self.scope(open);
        let name =
            scope.name.filter(|&name| scope.kind == ScopeKind::Class && name > keyword && open > name)?;
        Some(Class { name, bases: name + 1..open, body: open + 1..close })
    }

    /// The new name and the class's own in `typedef ns::Class<T> Name;` or `using Name = ns::Class<T>;`.
    /// It needs no parsing, since a tree has thousands of these.
    pub fn class_alias_at(&self, keyword: usize) -> Option<(usize, usize)> {
        let tokens = self.tokens;
        /// A longer type is made by templates, and is no class of the project's by another name.
        const MAX_TOKENS: usize = 128;
        let is_typedef = tokens.word(keyword) == b"typedef";
        let mut at = keyword + if is_typedef { 1 } else { 3 };
        (is_typedef || tokens.is_punct(keyword + 2, b'=')).then_some(())?;
        at += usize::from(matches!(tokens.word(at), b"struct" | b"class" | b"typename"));
        at += usize::from(tokens.kind(at) == Kind::Scope);
        let (class, after) = loop {
            let after = self.closing_angle(at + 1).unwrap_or(at) + 1;
            if tokens.kind(after) != Kind::Scope {
                break (at, after);
            }
            at = Some(after + 1).filter(|next| next - keyword < MAX_TOKENS)?;
        };
        let (alias, end) = if is_typedef { (after, after + 1) } else { (keyword + 1, after) };
        let ends = matches!(tokens.kind(end), Kind::Punct(b';') | Kind::Open(b'['));
        (ends && is_name(tokens.word(class)) && is_name(tokens.word(alias))).then_some((alias, class))
    }

    /// The name of the class that has the base at a token.
    pub fn class_derived_from(&'a self, base: usize) -> Option<usize> {
        self.node_at(base)?.outwards().take(3).find(|node| node.rule() == Rule::Bases)?.parent()?.last_name()
    }
}

impl Class {
    /// The last name of each base, with whether it has template arguments.
    pub fn base_names(&self, syntax: &Syntax<'_>) -> Vec<(usize, bool)> {
        let (tokens, mut names) = (syntax.tokens, Vec::new());
        let colon = tokens.outermost(self.bases.clone()).find(|&at| tokens.is_punct(at, b':'));
        let mut at = colon.unwrap_or(self.bases.end);
        while at < self.bases.end {
            let close = syntax.closing_angle(at + 1);
            let next = close.map_or(tokens.skip(at), |close| close + 1);
            if is_name(tokens.word(at)) && tokens.kind(next) != Kind::Scope {
                names.push((at, close.is_some()));
            }
            at = next;
        }
        names
    }

    /// The names that may be its bases or the types of its members, given the outermost tokens of its body.
    pub fn part_types<'t>(&self, tokens: Tokens<'t>, parts: &[usize]) -> impl Iterator<Item = &'t [u8]> {
        let declares = move |name: usize| {
            is_name(tokens.word(name))
                && matches!(tokens.kind(name + 1), Kind::Punct(b';' | b',') | Kind::Open(b'['))
        };
        let is_held = move |&&at: &&usize| {
            declares(at + 1)
                && !matches!(tokens.word_before(at), b"static" | b"typedef" | b"class" | b"struct")
        };
        let bases =
            self.bases.clone().filter(move |&at| !matches!(tokens.kind_before(at), Kind::Punct(b'<')));
        bases
            .chain(parts.iter().filter(is_held).copied())
            .map(move |at| tokens.word(at))
            .filter(|word| is_name(word))
    }
}
