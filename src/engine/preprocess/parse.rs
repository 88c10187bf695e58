//! Reads the expressions of directives. What can't be read has an unknown value.

use std::ops::Range;

use super::expression::{Belief, Expression, Name, Value};
use super::{Macro, directive_name};
use crate::engine::lex::{Kind, Tokens, back};

const MAX_DEPTH: usize = 16;
/// A longer macro is taken to be code, which no `#if` reads.
const MAX_BODY: usize = 64;

/// Longer spellings come first. A higher number binds tighter.
const OPERATORS: [(&str, u8); 18] = [
    ("||", 1),
    ("&&", 2),
    ("==", 6),
    ("!=", 6),
    ("<=", 7),
    (">=", 7),
    ("<<", 8),
    (">>", 8),
    ("|", 3),
    ("^", 4),
    ("&", 5),
    ("<", 7),
    (">", 7),
    ("+", 9),
    ("-", 9),
    ("*", 10),
    ("/", 10),
    ("%", 10),
];

/// Gives the meaning of the word at a token, where it is not a macro's name.
pub type Substitute<'a> = &'a dyn Fn(usize) -> Option<Expression>;

/// Whether a word is the operand of `defined`, `#ifdef` or the like.
pub fn is_tested_for_definition(tokens: Tokens<'_>, at: usize) -> bool {
    let operator = if tokens.kind_before(at) == Kind::Open(b'(') { back(at, 2) } else { back(at, 1) };
    tokens.in_directive(at)
        && matches!(tokens.word(operator), b"defined" | b"ifdef" | b"ifndef" | b"elifdef" | b"elifndef")
}

/// The condition of an `#if`, `#elif`, `#else` or the like.
pub fn condition(tokens: Tokens<'_>, directive: &Range<usize>, substitute: Substitute<'_>) -> Expression {
    let operand = directive.start + 2;
    let is_defined = || Expression::Defined(Name::new(tokens.word(operand)));
    match directive_name(tokens, directive) {
        b"else" => Expression::Number(1),
        b"ifdef" | b"elifdef" => is_defined(),
        b"ifndef" | b"elifndef" => Expression::Unary(b'!', is_defined().into()),
        _ => Parser { tokens, substitute, at: operand }.whole(directive.end, 0),
    }
}

/// A macro's value. Operators outside parentheses would mix with those around each use.
pub fn body(tokens: Tokens<'_>, definition: &Macro) -> Expression {
    let (body, start) = (&definition.body, definition.body.start);
    let is_operand = body.len() == 1
        || tokens.skip(start) == body.end
        || (tokens.kind(start + 1) == Kind::Open(b'(') && tokens.skip(start + 1) == body.end)
        || (tokens.is_punct(start, b'-') && body.len() == 2);
    if !is_operand || body.len() > MAX_BODY {
        return Expression::Unknown;
    }
    let substitute = |at| definition.parameter(tokens, tokens.word(at)).map(Expression::Parameter);
    Parser { tokens, substitute: &substitute, at: start }.whole(body.end, 0)
}

/// The value of an expression of integers and macros.
pub fn value(
    tokens: Tokens<'_>,
    range: Range<usize>,
    believe: &dyn Fn(&[u8]) -> Belief<'static>,
) -> Option<i64> {
    let substitute = |at| match believe(tokens.word(at)).value {
        Value::Between(low, high) if low == high => Some(Expression::Number(low)),
        _ => Some(Expression::Unknown),
    };
    Parser { tokens, substitute: &substitute, at: range.start }
        .whole(range.end, 0)
        .value(&|_| Belief::default())
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    substitute: Substitute<'a>,
    at: usize,
}

impl Parser<'_> {
    /// All up to `end`; unknown where something is left over.
    fn whole(&mut self, end: usize, depth: usize) -> Expression {
        let expression = self.choice(depth);
        if std::mem::replace(&mut self.at, end) == end { expression } else { Expression::Unknown }
    }

    fn choice(&mut self, depth: usize) -> Expression {
        let first = self.binary(1, depth);
        if depth > MAX_DEPTH || !self.take(b'?') {
            return first;
        }
        let second = self.choice(depth + 1);
        if !self.take(b':') {
            return Expression::Unknown;
        }
        Expression::Choice([first, second, self.choice(depth + 1)].into())
    }

    fn take(&mut self, punctuation: u8) -> bool {
        let is_there = self.tokens.is_punct(self.at, punctuation);
        self.at += usize::from(is_there);
        is_there
    }

    fn binary(&mut self, weakest: u8, depth: usize) -> Expression {
        let (first, mut rest) = (self.unary(depth), Vec::new());
        while let Some((operator, strength)) = self.operator().filter(|&(_, strength)| strength >= weakest) {
            self.at += operator.len();
            rest.push((operator, self.binary(strength + 1, depth + 1)));
        }
        if rest.is_empty() { first } else { Expression::Binary(first.into(), rest.into()) }
    }

    fn operator(&self) -> Option<(&'static str, u8)> {
        let Kind::Punct(_) = self.tokens.kind(self.at) else { return None };
        let rest = &self.tokens.text[self.tokens.range(self.at).start..];
        OPERATORS.into_iter().find(|(operator, _)| rest.starts_with(operator.as_bytes()))
    }

    fn unary(&mut self, depth: usize) -> Expression {
        let (tokens, at) = (self.tokens, self.at);
        if matches!(tokens.kind(at), Kind::EndOfDirective | Kind::Edge) {
            return Expression::Unknown;
        }
        self.at = tokens.skip(at);
        match tokens.kind(at) {
            Kind::Number => tokens.integer(at).map_or(Expression::Unknown, Expression::Number),
            _ if depth > MAX_DEPTH => Expression::Unknown,
            Kind::Punct(sign @ (b'!' | b'-' | b'+' | b'~')) => {
                Expression::Unary(sign, self.unary(depth + 1).into())
            }
            Kind::Open(b'(') => {
                tokens.inside(at).map_or(Expression::Unknown, |inside| self.part(inside, depth))
            }
            Kind::Word => self.word(at, depth),
            _ => Expression::Unknown,
        }
    }

    fn part(&self, range: Range<usize>, depth: usize) -> Expression {
        Parser { at: range.start, ..*self }.whole(range.end, depth + 1)
    }

    fn word(&mut self, at: usize, depth: usize) -> Expression {
        let tokens = self.tokens;
        let arguments = tokens.inside(at + 1).filter(|_| tokens.is_called(at));
        if arguments.is_some() || tokens.word(at) == b"defined" {
            self.at = tokens.skip(at + 1);
        }
        (self.substitute)(at).unwrap_or_else(|| match (tokens.word(at), arguments) {
            (b"true", _) => Expression::Number(1),
            (b"false", _) => Expression::Number(0),
            (b"defined", operand) => {
                Expression::Defined(Name::new(tokens.word(operand.map_or(at + 1, |inside| inside.start))))
            }
            (name, None) => Expression::Name(Name::new(name)),
            (name, Some(inside)) => {
                let commas = tokens.outermost(inside.clone()).filter(|&at| tokens.is_punct(at, b','));
                let mut start = inside.start;
                let argument = |end: usize| self.part(std::mem::replace(&mut start, end + 1)..end, depth);
                Expression::Call(Name::new(name), commas.chain([inside.end]).map(argument).collect())
            }
        })
    }
}
