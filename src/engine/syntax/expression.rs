//! The view of an expression.

use std::ops::Range;

use super::grammar::{Field, Rule};
use super::node::Node;
use super::words::is_name;
use super::{Declarator, Stmt, Syntax, TypeName};

#[derive(Clone, Copy, PartialEq)]
pub struct Expr<'a>(pub(super) Node<'a>);

#[derive(Clone, Copy)]
pub enum ExprKind<'a> {
    /// The token of the last identifier in `a::b<c>`.
    Name(usize),
    /// The token of a number, a character, a string, `true`, `false` or `nullptr`.
    Literal(usize),
    This,
    /// `object.member` or `object->member`.
    Member {
        object: Expr<'a>,
        member: usize,
        is_arrow: bool,
    },
    Subscript {
        object: Expr<'a>,
    },
    /// See [`Expr::arguments`]. A call of a class's name, as in `dim3(1, 2)`, looks like any other.
    Call {
        callee: Expr<'a>,
    },
    /// `(T)x`, `static_cast<T>(x)` or `int(x)`.
    Cast {
        to: TypeName<'a>,
        operand: Expr<'a>,
    },
    /// With `*`, `&`, `++` and `--`.
    Unary {
        operator: &'a [u8],
        operand: Expr<'a>,
    },
    /// With the comma.
    Binary {
        left: Expr<'a>,
        operator: &'a [u8],
        right: Expr<'a>,
    },
    /// `=`, `+=` and the like.
    Assignment {
        target: Expr<'a>,
        operator: &'a [u8],
        value: Expr<'a>,
    },
    Conditional {
        condition: Expr<'a>,
        then: Expr<'a>,
        otherwise: Expr<'a>,
    },
    Parenthesized(Expr<'a>),
    /// `{a, b}` or `T{a, b}`. See [`Expr::arguments`].
    List {
        of: Option<TypeName<'a>>,
    },
    Asm,
    Other,
}

impl<'a> Syntax<'a> {
    /// The innermost expression around a token. A member's name gives `a.b`, and a cast's type the cast.
    pub fn expression_at(&'a self, token: usize) -> Option<Expr<'a>> {
        let mut around = self.node_at(token)?.outwards().take_while(|node| !node.is_statement());
        let found = around.find_map(Expr::of)?;
        let is_part = |parent: &Expr<'a>| match (found.0.field(), parent.kind()) {
            (Field::Callee, ExprKind::Cast { .. }) => true,
            (_, ExprKind::List { of: Some(_) }) => found.0.field() == Field::Value,
            _ => false,
        };
        Some(found.parent().filter(is_part).unwrap_or(found))
    }

    /// The call of the function that a token names, also as `(f)(x)`, `a::f<T>(x)` or `object.f(x)`.
    pub fn call_of(&'a self, name: usize) -> Option<Expr<'a>> {
        let callee = self.expression_at(name)?.with_parentheses();
        callee.parent().filter(|call| call.callee_name() == Some(name) && callee.0.field() == Field::Callee)
    }
}

impl<'a> Expr<'a> {
    pub(super) fn of(node: Node<'a>) -> Option<Self> {
        let is_expression = match node.rule() {
            Rule::Identifier | Rule::Qualified | Rule::TemplateFunction => {
                let is_declared = || {
                    let rule = node.parent().map(Node::rule);
                    matches!(rule, Some(Rule::ReferenceDeclarator | Rule::InnerDeclarator | Rule::Dependent))
                };
                match node.field() {
                    Field::Name | Field::Scope | Field::Type | Field::Declarator | Field::Member => false,
                    Field::Other => !is_declared(),
                    _ => true,
                }
            }
            rule => matches!(
                rule,
                Rule::Literal
                    | Rule::This
                    | Rule::Member
                    | Rule::Subscript
                    | Rule::Call
                    | Rule::Cast
                    | Rule::Unary
                    | Rule::Binary
                    | Rule::Assignment
                    | Rule::Conditional
                    | Rule::Parenthesized
                    | Rule::List
                    | Rule::Construction
                    | Rule::Lambda
                    | Rule::Unevaluated
                    | Rule::Asm
                    | Rule::OtherExpression
            ),
        };
        is_expression.then_some(Self(node))
    }

    /// The expressions in a list. An argument that was parsed alone has the form of a statement.
    pub(super) fn listed_in(list: Node<'a>) -> Vec<Self> {
        let unwrapped = |node: Node<'a>| match node.rule() {
            Rule::ExpressionStatement => node.children().next().unwrap_or(node),
            _ => node,
        };
        list.children().map(|node| Self(unwrapped(node))).collect()
    }

    pub fn tokens(self) -> Range<usize> {
        self.0.tokens()
    }

    pub fn kind(self) -> ExprKind<'a> {
        self.read().unwrap_or(ExprKind::Other)
    }

    fn read(self) -> Option<ExprKind<'a>> {
        let (node, tokens) = (self.0, self.0.syntax.tokens);
        let part = |field| node.child(field).map(Self);
        let operator = || {
            node.child(Field::Operator).map_or(&b","[..], |found| &tokens.text[tokens.span(found.tokens())])
        };
        Some(match node.rule() {
            Rule::Identifier | Rule::Qualified | Rule::TemplateFunction => ExprKind::Name(node.last_name()?),
            // The shape spells a name as a number where it must not be taken for a type.
            Rule::Literal if is_name(tokens.word(node.tokens().start)) => ExprKind::Name(node.tokens().start),
            Rule::Literal => ExprKind::Literal(node.tokens().start),
            Rule::This => ExprKind::This,
            Rule::Member => ExprKind::Member {
                object: part(Field::Operand)?,
                member: node.child(Field::Member)?.last_name()?,
                is_arrow: operator() == b"->",
            },
            Rule::Subscript => ExprKind::Subscript { object: part(Field::Operand)? },
            Rule::Call => self.read_cast().unwrap_or(ExprKind::Call { callee: part(Field::Callee)? }),
            Rule::Cast => {
                ExprKind::Cast { to: TypeName::of(node.child(Field::Type)?), operand: part(Field::Value)? }
            }
            Rule::Unary => ExprKind::Unary { operator: operator(), operand: part(Field::Operand)? },
            Rule::Binary => {
                let operator = match operator() {
                    b"and" => b"&&",
                    b"or" => b"||",
                    b"not_eq" => b"!=",
                    symbol => symbol,
                };
                ExprKind::Binary { left: part(Field::Left)?, operator, right: part(Field::Right)? }
            }
            Rule::Assignment => ExprKind::Assignment {
                target: part(Field::Left)?,
                operator: operator(),
                value: part(Field::Right)?,
            },
            Rule::Conditional => ExprKind::Conditional {
                condition: part(Field::Condition)?,
                then: part(Field::Then)?,
                otherwise: part(Field::Otherwise)?,
            },
            Rule::Parenthesized => ExprKind::Parenthesized(Self::of(node.children().next()?)?),
            Rule::List => ExprKind::List { of: None },
            Rule::Construction => ExprKind::List { of: Some(TypeName::of(node.child(Field::Type)?)) },
            Rule::Asm => ExprKind::Asm,
            _ => ExprKind::Other,
        })
    }

    /// The grammar reads `static_cast<T>(x)` and `int(x)` as calls.
    fn read_cast(self) -> Option<ExprKind<'a>> {
        let callee = self.0.child(Field::Callee)?;
        let to = match (callee.rule(), self.0.syntax.tokens.word(callee.tokens().start)) {
            (Rule::Builtin, _) => callee,
            (_, b"static_cast" | b"reinterpret_cast" | b"const_cast" | b"dynamic_cast") => {
                callee.child(Field::Arguments)?.children().next()?
            }
            _ => return None,
        };
        Some(ExprKind::Cast { to: TypeName::of(to), operand: *self.arguments().first()? })
    }

    /// The arguments of a call or a subscript, or the elements of a list.
    pub fn arguments(self) -> Vec<Self> {
        let list = match self.0.rule() {
            Rule::List => Some(self.0),
            Rule::Construction => self.0.child(Field::Value),
            _ => self.0.child(Field::Arguments),
        };
        list.map(Self::listed_in).unwrap_or_default()
    }

    /// The expressions of which this one is the [`Expr::parent`].
    pub fn operands(self) -> Vec<Self> {
        let direct = self
            .0
            .children()
            .filter(|_| !matches!(self.0.rule(), Rule::List | Rule::Construction | Rule::Unevaluated));
        direct.filter_map(Self::of).chain(self.arguments()).collect()
    }

    /// The expression of which this one is an operand, an argument or an element.
    pub fn parent(self) -> Option<Self> {
        let is_between = |node: &Node<'a>| match node.rule() {
            Rule::Arguments => true,
            Rule::List => {
                node.field() == Field::Value
                    && node.parent().is_some_and(|up| up.rule() == Rule::Construction)
            }
            Rule::ExpressionStatement => node.is_argument(),
            _ => false,
        };
        self.0.outwards().skip(1).find(|node| !is_between(node)).and_then(Self::of)
    }

    /// This expression with the parentheses around it.
    pub fn with_parentheses(self) -> Self {
        let outer = |inner: &Self| inner.parent().filter(|outer| outer.0.rule() == Rule::Parenthesized);
        std::iter::successors(Some(self), outer).last().unwrap_or(self)
    }

    /// This expression with the parentheses and casts around it.
    pub fn with_casts(self) -> Self {
        let is_wrapper =
            |outer: &Self| matches!(outer.kind(), ExprKind::Parenthesized(_) | ExprKind::Cast { .. });
        std::iter::successors(Some(self), |inner| inner.parent().filter(is_wrapper)).last().unwrap_or(self)
    }

    pub fn without_parentheses(self) -> Self {
        match self.kind() {
            ExprKind::Parenthesized(inner) => inner.without_parentheses(),
            _ => self,
        }
    }

    /// What is left without parentheses and casts.
    pub fn bare(self) -> Self {
        match self.kind() {
            ExprKind::Parenthesized(inner) | ExprKind::Cast { operand: inner, .. } => inner.bare(),
            _ => self,
        }
    }

    /// The token of the name that this is, under any parentheses and casts.
    pub fn name(self) -> Option<usize> {
        match self.bare().kind() {
            ExprKind::Name(token) => Some(token),
            _ => None,
        }
    }

    /// The token that names the function or method that this calls.
    pub fn callee_name(self) -> Option<usize> {
        let ExprKind::Call { callee } = self.kind() else { return None };
        match callee.without_parentheses().kind() {
            ExprKind::Name(name) | ExprKind::Member { member: name, .. } => Some(name),
            _ => None,
        }
    }

    /// The call of which this is a whole argument, under any parentheses and casts, and its position there.
    pub fn as_argument(self) -> Option<(Self, usize)> {
        let whole = self.with_casts();
        let call = whole.parent().filter(|call| matches!(call.kind(), ExprKind::Call { .. }))?;
        Some((call, call.arguments().iter().position(|&argument| argument == whole)?))
    }

    /// What this assigns to, increments or decrements.
    pub fn written(self) -> Option<Self> {
        match self.kind() {
            ExprKind::Assignment { target, .. }
            | ExprKind::Unary { operator: b"++" | b"--", operand: target } => Some(target),
            _ => None,
        }
    }

    /// The declarator to which this gives its value, as in `int a = this`, `int a(this)` and `int a{this}`.
    pub fn initializes(self) -> Option<Declarator<'a>> {
        let is_between =
            |node: &Node<'a>| matches!(node.rule(), Rule::Arguments | Rule::List | Rule::InitDeclarator);
        let holder = self.0.outwards().skip(1).find(|node| !is_between(node))?;
        super::Declaration::of(holder)?
            .declarators()
            .into_iter()
            .find(|declarator| declarator.value() == Some(self))
    }

    /// False under `sizeof` and `decltype`, and for a name that a lambda captures.
    pub fn is_evaluated(self) -> bool {
        let mut around = self.0.outwards().take_while(|node| !node.is_statement());
        !around.any(|node| matches!(node.rule(), Rule::Unevaluated | Rule::Decltype | Rule::Captures))
    }

    /// The innermost statement around this.
    pub fn statement(self) -> Option<Stmt<'a>> {
        self.0.outwards().find_map(Stmt::of)
    }

    /// This expression and each that is evaluated inside it, in the order of the text.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        self.0.descendants().filter_map(Self::of)
    }
}
