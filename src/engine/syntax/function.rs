//! The view of a function or a lambda. Its header is parsed only when a question needs it.

use std::ops::Range;

use super::declaration::{parameters_of, trailing_type_of};
use super::grammar::{Field, Rule};
use super::node::Node;
use super::words::is_keyword;
use super::{Declaration, Declarator, Scope, ScopeKind, Stmt, Syntax, TypeName};
use crate::engine::lex::Kind;

#[derive(Clone, Copy)]
pub struct Function<'a> {
    syntax: &'a Syntax<'a>,
    /// The first token of its header, and its `{`.
    start: usize,
    open: usize,
    pub is_lambda: bool,
}

impl<'a> Syntax<'a> {
    /// The innermost function or lambda whose body holds a token.
    pub fn function_at(&'a self, token: usize) -> Option<Function<'a>> {
        self.functions_around(token).next()
    }

    /// The functions that are defined outside all classes and functions.
    pub fn free_functions(&'a self) -> impl Iterator<Item = Function<'a>> {
        let tokens = self.tokens;
        let is_brace = move |at: usize| tokens.kind(at) == Kind::Open(b'{') && !tokens.in_directive(at);
        let holds_functions = move |at| {
            is_brace(at) && matches!(self.scope(at).kind, ScopeKind::Namespace | ScopeKind::Linkage)
        };
        let next = move |&at: &usize| Some(if holds_functions(at) { at + 1 } else { tokens.skip(at) });
        let outermost = std::iter::successors(Some(0), next).take_while(move |&at| at < tokens.len());
        outermost.filter(move |&at| is_brace(at)).filter_map(|open| self.function_with_body(open))
    }

    /// The function that a `return` leaves. `None` in a block that a macro opens, which may be a lambda's.
    pub fn function_left_by(&'a self, keyword: usize) -> Option<Function<'a>> {
        let (tokens, function) = (self.tokens, self.function_at(keyword)?);
        let is_plain = |open: usize| match tokens.kind_before(open) {
            _ if tokens.kind(open) != Kind::Open(b'{') => false,
            Kind::Word => is_keyword(tokens.word_before(open)),
            Kind::Close(b')') => {
                tokens.partner(open - 1).is_some_and(|head| is_keyword(tokens.word_before(head)))
            }
            _ => true,
        };
        let around = std::iter::successors(tokens.enclosing(keyword), |&open| tokens.enclosing(open));
        around.take_while(|&open| open != function.open).all(is_plain).then_some(function)
    }

    /// From the inside out.
    pub fn functions_around(&'a self, token: usize) -> impl Iterator<Item = Function<'a>> {
        self.scopes(token).filter_map(|scope| self.function_with_body(scope.header.end))
    }

    /// The function that is defined with the parameter that holds a token.
    pub fn function_with_parameter(&'a self, token: usize) -> Option<Function<'a>> {
        let tokens = self.tokens;
        let list = tokens.enclosing(token).filter(|&open| tokens.kind(open) == Kind::Open(b'('))?;
        let close = self.definition_end(list) - 1;
        self.function_with_body(tokens.partner(close).filter(|_| tokens.kind(close) == Kind::Close(b'}'))?)
    }

    /// The function whose body a `{` opens.
    pub fn function_with_body(&'a self, open: usize) -> Option<Function<'a>> {
        let Scope { kind, header, is_lambda, .. } = self.scope(open);
        // Inside a function, `FOR_EACH(i, n) {` is a macro for some statement.
        let is_in_function = || {
            let outer = self.scopes(open).next().map(|outer| outer.kind);
            matches!(outer, Some(ScopeKind::Function | ScopeKind::Block))
        };
        let function = Function { syntax: self, start: header.start, open, is_lambda };
        (kind == ScopeKind::Function && (is_lambda || !is_in_function())).then_some(function)
    }
}

impl<'a> Function<'a> {
    /// Its header and its body.
    pub fn tokens(self) -> Range<usize> {
        self.start..self.body().end + 1
    }

    /// The tokens between its braces.
    pub fn body(self) -> Range<usize> {
        self.syntax.tokens.inside(self.open).unwrap_or(self.open + 1..self.open + 1)
    }

    /// The words of its header that lie in no bracket, from every branch of an `#if`. CUDA's qualifiers are among
    /// them, or the macros that stand for those.
    pub fn header_words(self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let (tokens, open) = (self.syntax.tokens, self.open);
        let is_code = move |&at: &usize| tokens.in_directive(at) == tokens.in_directive(open);
        let parts = tokens.outermost(self.start..open).filter(is_code);
        parts.map(move |at| tokens.word(at)).filter(|word| !word.is_empty())
    }

    fn node(self) -> Option<Node<'a>> {
        let around = self.syntax.node_at(self.open)?.parent()?;
        around.outwards().take(2).find(|node| matches!(node.rule(), Rule::Definition | Rule::Lambda))
    }

    /// `None` for a lambda.
    pub fn declarator(self) -> Option<Declarator<'a>> {
        Declaration::of(self.node()?)?.declarators().first().copied()
    }

    /// The class or namespace in the name of a function that is defined outside it.
    pub fn qualifier(self) -> Option<usize> {
        self.has_qualified_name().then(|| self.declarator()?.qualifier())?
    }

    /// Whether its header has a `::`, which needs no parsing.
    pub fn has_qualified_name(self) -> bool {
        let tokens = self.syntax.tokens;
        tokens.outermost(self.start..self.open).any(|at| tokens.kind(at) == Kind::Scope)
    }

    pub fn parameters(self) -> Vec<Declaration<'a>> {
        let of_lambda =
            || self.node()?.child(Field::Declarator).filter(|_| self.is_lambda).map(parameters_of);
        self.declarator().and_then(Declarator::parameters).or_else(of_lambda).unwrap_or_default()
    }

    /// The type that it returns, and how many `*` that has. `None` for `void`, and where it names none.
    pub fn result(self) -> Option<(TypeName<'a>, usize)> {
        let tokens = self.syntax.tokens;
        let is_void = |at: usize| tokens.word(at) == b"void" && tokens.kind(at + 1) == Kind::Word;
        if tokens.outermost(self.start..self.open).any(is_void) {
            return None;
        }
        let (name, pointers) = match self.declarator() {
            Some(declarator) => (declarator.type_name()?, declarator.indirections()),
            None => (trailing_type_of(self.node()?.child(Field::Declarator)?)?, 0),
        };
        Some((name, pointers + name.indirections()))
    }

    pub fn statements(self) -> impl Iterator<Item = Stmt<'a>> {
        self.syntax.nodes_within(self.open).map(Stmt)
    }
}
