//! Evaluates an `#if` as far as what is known of its macros allows.

use std::ops::Range;

use crate::engine::lex::{Kind, Tokens, back};

/// What is known of a macro. `None` is 'not known'.
#[derive(Debug, Clone, Copy, Default)]
pub struct Belief {
    pub is_defined: Option<bool>,
    pub value: Option<i64>,
}

impl Belief {
    pub const UNDEFINED: Self = Self { is_defined: Some(false), value: Some(0) };
    pub const DEFINED: Self = Self { is_defined: Some(true), value: None };

    pub fn equal_to(value: impl Into<i64>) -> Self {
        Self { is_defined: Some(true), value: Some(value.into()) }
    }
}

/// Whether a word is the operand of `defined`, `#ifdef` or kin.
pub fn is_tested_for_definition(tokens: Tokens<'_>, at: usize) -> bool {
    let operator = if tokens.kind_before(at) == Kind::Open(b'(') { back(at, 2) } else { back(at, 1) };
    tokens.in_directive(at)
        && matches!(tokens.word(operator), b"defined" | b"ifdef" | b"ifndef" | b"elifdef" | b"elifndef")
}

/// Whether the condition of an `#if`, `#elif`, `#else` or kin holds.
pub fn holds(
    tokens: Tokens<'_>,
    directive: &Range<usize>,
    believe: &dyn Fn(&[u8]) -> Belief,
) -> Option<bool> {
    let operand = directive.start + 2;
    match super::directive_name(tokens, directive) {
        b"else" => Some(true),
        b"ifdef" | b"elifdef" => believe(tokens.word(operand)).is_defined,
        b"ifndef" | b"elifndef" => believe(tokens.word(operand)).is_defined.map(|defined| !defined),
        _ => value(tokens, operand..directive.end, believe).map(|value| value != 0),
    }
}

/// The value of an expression of integers and macros.
pub fn value(tokens: Tokens<'_>, range: Range<usize>, believe: &dyn Fn(&[u8]) -> Belief) -> Option<i64> {
    Evaluator { tokens, believe, at: range.start }.whole(range.end, 0)
}

const MAX_DEPTH: usize = 32;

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

struct Evaluator<'a> {
    tokens: Tokens<'a>,
    believe: &'a dyn Fn(&[u8]) -> Belief,
    at: usize,
}

impl Evaluator<'_> {
    /// The value of all up to `end`; unknown where something is left over.
    fn whole(&mut self, end: usize, depth: usize) -> Option<i64> {
        let value = self.binary(1, depth);
        value.filter(|_| self.at == end)
    }

    fn binary(&mut self, weakest: u8, depth: usize) -> Option<i64> {
        let mut left = self.unary(depth);
        while let Some((operator, strength)) = self.operator().filter(|&(_, strength)| strength >= weakest) {
            self.at += operator.len();
            left = combine(operator, left, self.binary(strength + 1, depth));
        }
        left
    }

    fn operator(&self) -> Option<(&'static str, u8)> {
        let Kind::Punct(_) = self.tokens.kind(self.at) else { return None };
        let rest = &self.tokens.text[self.tokens.range(self.at).start..];
        OPERATORS.into_iter().find(|(operator, _)| rest.starts_with(operator.as_bytes()))
    }

    fn unary(&mut self, depth: usize) -> Option<i64> {
        let (tokens, at) = (self.tokens, self.at);
        if depth > MAX_DEPTH || tokens.kind(at) == Kind::EndOfDirective {
            return None;
        }
        self.at += 1;
        match tokens.kind(at) {
            Kind::Punct(b'!') => self.unary(depth + 1).map(|value| i64::from(value == 0)),
            Kind::Punct(b'-') => self.unary(depth + 1)?.checked_neg(),
            Kind::Open(b'(') => {
                let close = tokens.partner(at)?;
                let value = self.whole(close, depth + 1);
                self.at = close + 1;
                value
            }
            Kind::Word if tokens.word(at) == b"defined" => {
                self.at = tokens.skip(at + 1);
                let operand = if tokens.is_called(at) { at + 2 } else { at + 1 };
                (self.believe)(tokens.word(operand)).is_defined.map(i64::from)
            }
            Kind::Word if tokens.is_called(at) => {
                self.at = tokens.skip(at + 1);
                None
            }
            Kind::Word => (self.believe)(tokens.word(at)).value,
            _ => tokens.integer(at),
        }
    }
}

fn combine(operator: &str, left: Option<i64>, right: Option<i64>) -> Option<i64> {
    let truths = [left, right].map(|side| side.map(|value| value != 0));
    match operator {
        "||" if truths.contains(&Some(true)) => return Some(1),
        "&&" if truths.contains(&Some(false)) => return Some(0),
        _ => {}
    }
    let (left, right) = (left?, right?);
    match operator {
        "||" => Some(0),
        "&&" => Some(1),
        "==" => Some(i64::from(left == right)),
        "!=" => Some(i64::from(left != right)),
        "<=" => Some(i64::from(left <= right)),
        ">=" => Some(i64::from(left >= right)),
        "<" => Some(i64::from(left < right)),
        ">" => Some(i64::from(left > right)),
        "<<" => left.checked_shl(right.try_into().ok()?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "&" => Some(left & right),
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        _ => left.checked_rem(right),
    }
}
