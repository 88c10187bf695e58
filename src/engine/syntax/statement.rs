//! The view of a statement.

use std::ops::Range;

use super::grammar::{Field, Rule};
use super::node::Node;
use super::{Declaration, Expr, Syntax};
use crate::engine::lex::Kind;

#[derive(Clone, Copy, PartialEq)]
pub struct Stmt<'a>(pub(super) Node<'a>);

#[derive(Clone, Copy)]
pub enum StmtKind<'a> {
    If {
        condition: Expr<'a>,
        then: Stmt<'a>,
        otherwise: Option<Stmt<'a>>,
    },
    Loop(Loop<'a>),
    Switch {
        value: Expr<'a>,
    },
    /// The label alone. `default:` has no value.
    Case {
        value: Option<Expr<'a>>,
    },
    /// See [`Stmt::statements`].
    Block,
    Return,
    Break,
    Continue,
    /// `goto` or `throw`.
    Jump,
    Expression(Expr<'a>),
    Declaration(Declaration<'a>),
    /// A lone `;`.
    Empty,
    Other,
}

/// `while`, `do` or either `for`.
#[derive(Clone, Copy)]
pub struct Loop<'a> {
    /// `None` in `for (;;)` and in a loop over a range.
    pub condition: Option<Expr<'a>>,
    pub update: Option<Expr<'a>>,
    pub body: Stmt<'a>,
}

impl<'a> Syntax<'a> {
    /// The innermost statement around a token.
    pub fn statement_at(&'a self, token: usize) -> Option<Stmt<'a>> {
        self.node_at(token)?.outwards().find_map(Stmt::of)
    }
}

impl Node<'_> {
    /// Whether this was parsed alone, from between a call's parentheses.
    pub(super) fn is_argument(self) -> bool {
        let tokens = self.syntax.tokens;
        tokens.enclosing(self.tokens().start).is_some_and(|open| tokens.kind(open) != Kind::Open(b'{'))
            && self.parent().is_none_or(|parent| parent.rule() == Rule::Arguments)
    }

    pub(super) fn is_statement(self) -> bool {
        match self.rule() {
            Rule::ExpressionStatement => !self.is_argument(),
            rule => matches!(
                rule,
                Rule::Block
                    | Rule::If
                    | Rule::While
                    | Rule::Do
                    | Rule::For
                    | Rule::RangeFor
                    | Rule::Switch
                    | Rule::Case
                    | Rule::Return
                    | Rule::Break
                    | Rule::Continue
                    | Rule::Jump
                    | Rule::OtherStatement
                    | Rule::Declaration
                    | Rule::Typedef
                    | Rule::Alias
                    | Rule::Definition
            ),
        }
    }
}

impl<'a> Stmt<'a> {
    pub(super) fn of(node: Node<'a>) -> Option<Self> {
        node.is_statement().then_some(Self(node))
    }

    pub fn tokens(self) -> Range<usize> {
        self.0.tokens()
    }

    pub fn kind(self) -> StmtKind<'a> {
        self.read().unwrap_or(StmtKind::Other)
    }

    fn read(self) -> Option<StmtKind<'a>> {
        let node = self.0;
        let first_expression = || node.children().find_map(Expr::of);
        Some(match node.rule() {
            Rule::If => StmtKind::If {
                condition: self.condition()?,
                then: Self(node.child(Field::Then)?),
                otherwise: node.child(Field::Otherwise).and_then(|clause| clause.children().next()).map(Self),
            },
            Rule::While | Rule::Do | Rule::For | Rule::RangeFor => StmtKind::Loop(Loop {
                condition: self.condition(),
                update: node.child(Field::Update).map(Expr),
                body: Self(node.child(Field::Body)?),
            }),
            Rule::Switch => StmtKind::Switch { value: self.condition()? },
            Rule::Case => StmtKind::Case { value: node.child(Field::Value).map(Expr) },
            Rule::Block => StmtKind::Block,
            Rule::Return => StmtKind::Return,
            Rule::Break => StmtKind::Break,
            Rule::Continue => StmtKind::Continue,
            Rule::Jump => StmtKind::Jump,
            Rule::ExpressionStatement => first_expression().map_or(StmtKind::Empty, StmtKind::Expression),
            Rule::Declaration | Rule::Typedef | Rule::Alias => StmtKind::Declaration(Declaration::of(node)?),
            _ => StmtKind::Other,
        })
    }

    /// In `if (T a = value)`, the value.
    pub fn condition(self) -> Option<Expr<'a>> {
        let mut node = self.0.child(Field::Condition)?;
        while matches!(node.rule(), Rule::Condition | Rule::Declaration) {
            node = node.child(Field::Value)?;
        }
        Some(Expr(node))
    }

    /// The statements of a block, or else this one alone.
    pub fn statements(self) -> impl Iterator<Item = Self> {
        let is_block = self.0.rule() == Rule::Block;
        let inner = is_block.then(|| self.0.children().map(Self)).into_iter().flatten();
        inner.chain((!is_block).then_some(self))
    }

    /// This statement and those around it, from the inside out, as far as the function's body.
    pub fn outwards(self) -> impl Iterator<Item = Self> {
        self.0.outwards().filter_map(Self::of)
    }

    /// This statement and each inside it, in the order of the text.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        self.0.descendants().filter_map(Self::of)
    }

    /// Each expression that is evaluated in the statement, in the order of the text.
    pub fn expressions(self) -> impl Iterator<Item = Expr<'a>> {
        self.0.descendants().filter_map(Expr::of)
    }
}
