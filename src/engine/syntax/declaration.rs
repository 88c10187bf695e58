//! The views of a declaration, of each thing that it declares, and of a type as it is written.

use std::ops::Range;

use super::grammar::{Field, Rule};
use super::node::Node;
use super::words::{is_decoration, is_name};
use super::{Expr, Syntax};
use crate::engine::lex::{Kind, back};

/// Of variables, members, a parameter, an enumerator, a function or a type's other name.
#[derive(Clone, Copy, PartialEq)]
pub struct Declaration<'a>(pub(super) Node<'a>);

/// One of the things that a declaration declares: `*b[4] = {}` in `int a, *b[4] = {};`.
#[derive(Clone, Copy, PartialEq)]
pub struct Declarator<'a> {
    pub declaration: Declaration<'a>,
    node: Node<'a>,
}

/// The type in a declaration, without what a declarator adds to it, or the whole type in a cast.
#[derive(Clone, Copy, PartialEq)]
pub struct TypeName<'a>(Node<'a>);

impl<'a> Syntax<'a> {
    /// The innermost declaration around a token, which may be one of CUDA's qualifiers.
    pub fn declaration_at(&'a self, token: usize) -> Option<Declaration<'a>> {
        let mut node = self.node_at(token)?;
        // The grammar didn't see a qualifier, so one that leads a declaration lies just outside it.
        if self.is_decoration(token) {
            while let Some(next) =
                node.children().find(|child| token < child.tokens().end).filter(|_| !node.declares())
            {
                node = next;
            }
        }
        node.outwards().take_while(|node| node.rule() != Rule::Block).find_map(Declaration::of)
    }

    /// The declarator of the name at a token.
    pub fn declarator_at(&'a self, name: usize) -> Option<Declarator<'a>> {
        self.declaration_at(name)?.declarators().into_iter().find(|declarator| declarator.declares(name))
    }
}

impl Node<'_> {
    fn declares(self) -> bool {
        matches!(
            self.rule(),
            Rule::Declaration
                | Rule::Parameter
                | Rule::ParameterPack
                | Rule::Typedef
                | Rule::Alias
                | Rule::Definition
                | Rule::RangeFor
                | Rule::Enumerator
        )
    }
}

impl<'a> Declaration<'a> {
    pub(super) fn of(node: Node<'a>) -> Option<Self> {
        node.declares().then_some(Self(node))
    }

    /// With the qualifiers and macros that lead it, and without `template <…>`.
    pub fn tokens(self) -> Range<usize> {
        let (syntax, Range { mut start, end }) = (self.0.syntax, self.0.tokens());
        let (tokens, floor) = (syntax.tokens, syntax.floor(start));
        while start > floor {
            let last = back(start, 1);
            let word = tokens
                .partner(last)
                .filter(|_| tokens.kind(last) == Kind::Close(b')'))
                .map_or(last, |open| back(open, 1));
            let is_attribute =
                tokens.kind(last) == Kind::Close(b']') && tokens.kind_before(last) == Kind::Close(b']');
            start = match tokens.partner(last) {
                Some(open) if is_attribute => open,
                _ if is_decoration(tokens.word(word)) || (word == last && is_name(tokens.word(word))) => word,
                _ => break,
            };
        }
        start..end
    }

    /// The tokens that lie in no bracket and come before the first declared name: keywords, qualifiers, macros and
    /// the type.
    pub fn specifiers(self) -> impl Iterator<Item = usize> + use<'a> {
        let all = self.tokens();
        let name = self.declarators().first().and_then(|first| first.name());
        self.0.syntax.tokens.outermost(all.start..name.unwrap_or(all.end))
    }

    /// The token of a specifier such as `extern`.
    pub fn specifier(self, word: &[u8]) -> Option<usize> {
        self.specifiers().find(|&at| self.0.syntax.tokens.word(at) == word)
    }

    /// `None` for a constructor or an enumerator.
    pub fn type_name(self) -> Option<TypeName<'a>> {
        self.0.child(Field::Type).map(TypeName)
    }

    pub fn declarators(self) -> Vec<Declarator<'a>> {
        let field = if matches!(self.0.rule(), Rule::Alias | Rule::Enumerator) {
            Field::Name
        } else {
            Field::Declarator
        };
        let nodes = self.0.children().filter(|child| child.field() == field);
        nodes.map(|node| Declarator { declaration: self, node }).collect()
    }

    /// Whether it is a `typedef` or a `using` that names a type.
    pub fn is_alias(self) -> bool {
        matches!(self.0.rule(), Rule::Typedef | Rule::Alias)
    }

    pub fn is_parameter(self) -> bool {
        matches!(self.0.rule(), Rule::Parameter | Rule::ParameterPack)
    }

    pub fn is_template(self) -> bool {
        self.0.parent().is_some_and(|parent| parent.rule() == Rule::TemplateDeclaration)
    }

    /// The `{` of the function that it defines.
    pub fn body(self) -> Option<usize> {
        self.0
            .child(Field::Body)
            .filter(|_| self.0.rule() == Rule::Definition)
            .map(|body| body.tokens().start)
    }

    /// Whether it defines a constructor that has a list such as `: a(1)`.
    pub fn initializes_members(self) -> bool {
        self.0.child_of_rule(Rule::MemberInitializers).is_some()
    }

    /// What `for (T x : range)` runs over.
    pub fn range(self) -> Option<Expr<'a>> {
        self.0.child(Field::Right).map(Expr)
    }

    /// The function of which this is a parameter.
    pub fn owner(self) -> Option<Self> {
        let list = self.0.parent().filter(|list| list.rule() == Rule::Parameters)?;
        list.outwards().take_while(|node| node.rule() != Rule::Lambda).find_map(Self::of)
    }

    /// Whether the enumerator after this one has no value of its own, and so counts on from it.
    pub fn is_counted_from(self) -> bool {
        let (syntax, own) = (self.0.syntax, self.0.tokens());
        let list = syntax.tokens.enclosing(own.start).and_then(|open| syntax.tokens.inside(open));
        let after = list.filter(|_| self.0.rule() == Rule::Enumerator).map_or(0..0, |list| own.end..list.end);
        let next = after
            .into_iter()
            .find(|&at| syntax.tokens.kind(at) == Kind::Word && !syntax.tokens.in_directive(at));
        next.is_some_and(|name| syntax.declarator_at(name).is_none_or(|next| next.value().is_none()))
    }
}

impl<'a> Declarator<'a> {
    /// From the outermost part, such as an initializer or a `*`, to the name.
    fn layers(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(Some(self.node), |node| match node.rule() {
            Rule::ReferenceDeclarator | Rule::InnerDeclarator => node.children().last(),
            Rule::Conversion => None,
            _ => node.child(Field::Declarator),
        })
    }

    fn declares(self, name: usize) -> bool {
        // `auto [a, b]` has several names.
        let is_bound = |layer: Node<'a>| {
            layer.rule() == Rule::InnerDeclarator
                && layer.children().any(|child| child.tokens() == (name..name + 1))
        };
        self.name() == Some(name) || self.layers().any(is_bound)
    }

    /// Without an initializer.
    pub fn tokens(self) -> Range<usize> {
        self.layers().find(|layer| layer.rule() != Rule::InitDeclarator).unwrap_or(self.node).tokens()
    }

    /// The last identifier of the declared name, or its `operator` or `~`.
    pub fn name(self) -> Option<usize> {
        self.layers().last()?.last_name()
    }

    /// The whole name: `Box<T>::side`.
    pub fn qualified_name(self) -> Range<usize> {
        let name = self.layers().last().unwrap_or(self.node).tokens();
        name.start..self.conversion().map_or(name.end, |function| function.tokens().start)
    }

    /// The `()` of `operator float*()`, which the grammar counts to the name.
    fn conversion(self) -> Option<Node<'a>> {
        let inner = |outer: &Node<'a>| outer.child(Field::Name).filter(|_| outer.rule() == Rule::Qualified);
        let name = std::iter::successors(self.layers().last(), inner).last()?;
        let first = Some(name).filter(|name| name.rule() == Rule::Conversion);
        std::iter::successors(first, |outer| outer.children().last())
            .find(|part| part.rule() == Rule::FunctionDeclarator)
    }

    /// The name of the class or namespace in `Box<T>::side`.
    pub fn qualifier(self) -> Option<usize> {
        let name = self.layers().last().filter(|name| name.rule() == Rule::Qualified)?;
        let inner =
            |outer: &Node<'a>| outer.child(Field::Name).filter(|inner| inner.rule() == Rule::Qualified);
        std::iter::successors(Some(name), inner).last()?.child(Field::Scope)?.last_name()
    }

    /// How many `*` and `[]` stand between the declaration's type and this.
    pub fn indirections(self) -> usize {
        self.layers()
            .filter(|layer| matches!(layer.rule(), Rule::PointerDeclarator | Rule::ArrayDeclarator))
            .count()
    }

    /// Whether it is an object of the declaration's type or an array of those, and no pointer, reference or function.
    pub fn is_object(self) -> bool {
        !self.layers().any(|layer| {
            matches!(
                layer.rule(),
                Rule::PointerDeclarator | Rule::ReferenceDeclarator | Rule::FunctionDeclarator
            )
        })
    }

    pub fn is_reference(self) -> bool {
        self.layers().any(|layer| layer.rule() == Rule::ReferenceDeclarator)
    }

    /// The size in the first `[]`.
    pub fn first_bound(self) -> Option<Expr<'a>> {
        let array = self.layers().filter(|layer| layer.rule() == Rule::ArrayDeclarator).last()?;
        array.children().filter(|child| child.field() != Field::Declarator).find_map(Expr::of)
    }

    fn function(self) -> Option<Node<'a>> {
        let layers: Vec<_> = self.layers().collect();
        layers
            .iter()
            .rev()
            .nth(1)
            .copied()
            .filter(|layer| layer.rule() == Rule::FunctionDeclarator)
            .or_else(|| self.conversion())
    }

    /// `None` unless it declares a function. `(void)` gives none.
    pub fn parameters(self) -> Option<Vec<Declaration<'a>>> {
        self.function().map(parameters_of)
    }

    /// The type after `->`, or else the declaration's.
    pub fn type_name(self) -> Option<TypeName<'a>> {
        self.function().and_then(trailing_type_of).or_else(|| self.declaration.type_name())
    }

    fn initializer(self) -> Option<Node<'a>> {
        let own = self.node.tokens();
        let follows = |child: &Node<'a>| {
            child.field() == Field::Value && (own.end..=own.end + 1).contains(&child.tokens().start)
        };
        self.node.child(Field::Value).or_else(|| self.declaration.0.children().find(follows))
    }

    pub fn has_initializer(self) -> bool {
        self.initializer().is_some()
    }

    /// The one value that it is given, in any of the three ways.
    pub fn value(self) -> Option<Expr<'a>> {
        let value = self.initializer()?;
        let listed = matches!(value.rule(), Rule::Arguments | Rule::List).then(|| Expr::listed_in(value));
        match listed.as_deref() {
            Some(&[only]) => Some(only),
            _ => Expr::of(value),
        }
    }
}

pub(super) fn parameters_of(function: Node<'_>) -> Vec<Declaration<'_>> {
    let list = function.child(Field::Parameters).into_iter().flat_map(Node::children);
    let is_void =
        |node: &Node<'_>| node.tokens().len() == 1 && node.syntax.tokens.word(node.tokens().start) == b"void";
    list.filter(|node| !is_void(node)).map(Declaration).collect()
}

pub(super) fn trailing_type_of(function: Node<'_>) -> Option<TypeName<'_>> {
    function.child_of_rule(Rule::TrailingReturn)?.children().next().map(TypeName)
}

impl<'a> TypeName<'a> {
    pub(super) fn of(node: Node<'a>) -> Self {
        Self(node)
    }

    fn base(self) -> Node<'a> {
        self.0.child(Field::Type).filter(|_| self.0.rule() == Rule::TypeDescriptor).unwrap_or(self.0)
    }

    pub fn tokens(self) -> Range<usize> {
        self.0.tokens()
    }

    /// Its last identifier, or its last keyword: `vector` in `std::vector<int>`, and `int` in `unsigned int`.
    pub fn name(self) -> Option<usize> {
        self.base().last_name()
    }

    /// Whether the compiler works it out: `auto` or `decltype(…)`.
    pub fn is_deduced(self) -> bool {
        matches!(self.base().rule(), Rule::Auto | Rule::Decltype)
    }

    /// The types between its last `<` and `>`.
    pub fn arguments(self) -> Vec<Self> {
        let inner = |outer: &Node<'a>| outer.child(Field::Name).filter(|_| outer.rule() == Rule::Qualified);
        let list = std::iter::successors(Some(self.base()), inner)
            .last()
            .and_then(|name| name.child(Field::Arguments));
        list.into_iter().flat_map(Node::children).map(Self).collect()
    }

    /// How many `*` and `[]` a cast's or an alias's type has.
    pub fn indirections(self) -> usize {
        let declarator = self.0.child(Field::Declarator);
        declarator.map_or(0, |node| Declarator { declaration: Declaration(self.0), node }.indirections())
    }
}
