//! The expression of an `#if`, and its value as far as what is known of its macros allows.

use std::cell::Cell;

use xxhash_rust::xxh3::xxh3_64;

use super::predefined::Predefined;
use super::versions::nccl_version;

/// A macro's name. Only a hash of the spelling is kept, so that a whole tree's tests fit in memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Name {
    pub hash: u64,
    pub predefined: Option<Predefined>,
    /// A compiler or a system header may define it, whatever the project does.
    pub is_reserved: bool,
}

impl Name {
    pub fn new(spelling: &[u8]) -> Self {
        let is_reserved = spelling.starts_with(b"_");
        Self { hash: xxh3_64(spelling), predefined: Predefined::of(spelling), is_reserved }
    }
}

#[derive(Debug, PartialEq)]
pub enum Expression {
    Unknown,
    Number(i64),
    Name(Name),
    Defined(Name),
    /// In the body of a function-like macro.
    Parameter(usize),
    Call(Name, Box<[Expression]>),
    Unary(u8, Box<Expression>),
    /// The first operand, and each operator with the next, to be applied from the left.
    Binary(Box<Expression>, Box<[(&'static str, Expression)]>),
    /// `a ? b : c`
    Choice(Box<[Expression; 3]>),
}

/// What is known of a macro.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Belief<'a> {
    pub is_defined: Option<bool>,
    pub value: Value<'a>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Value<'a> {
    #[default]
    Unknown,
    /// The least and the greatest that it can be.
    Between(i64, i64),
    Body(&'a Expression),
}

impl Belief<'_> {
    pub const UNDEFINED: Self = Self { is_defined: Some(false), value: Value::Between(0, 0) };

    pub fn equal_to(value: impl Into<i64>) -> Self {
        let value = value.into();
        Self::between(value, value)
    }

    pub fn between(low: i64, high: i64) -> Self {
        Self { is_defined: Some(true), value: Value::Between(low, high) }
    }

    /// What holds if either of two beliefs may be the right one.
    pub fn or(self, other: Self) -> Self {
        Self {
            is_defined: self.is_defined.filter(|_| self.is_defined == other.is_defined),
            value: if self.value == other.value { self.value } else { Value::Unknown },
        }
    }
}

impl Expression {
    /// `None` is 'it may, or may not'.
    pub fn holds<'a>(&self, believe: &dyn Fn(Name) -> Belief<'a>) -> Option<bool> {
        truth(self.bounds(believe))
    }

    pub fn value<'a>(&self, believe: &dyn Fn(Name) -> Belief<'a>) -> Option<i64> {
        exact(self.bounds(believe))
    }

    fn bounds<'a>(&self, believe: &dyn Fn(Name) -> Belief<'a>) -> Bounds {
        Evaluator { believe, expansions: Cell::new(0) }.bounds(self, &[])
    }

    pub fn for_each_name(&self, visit: &mut dyn FnMut(Name)) {
        match self {
            Self::Unknown | Self::Number(_) | Self::Parameter(_) => {}
            Self::Name(name) | Self::Defined(name) => visit(*name),
            Self::Call(name, arguments) => {
                visit(*name);
                arguments.iter().for_each(|argument| argument.for_each_name(visit));
            }
            Self::Unary(_, operand) => operand.for_each_name(visit),
            Self::Binary(first, rest) => {
                first.for_each_name(visit);
                rest.iter().for_each(|(_, operand)| operand.for_each_name(visit));
            }
            Self::Choice(parts) => parts.iter().for_each(|part| part.for_each_name(visit)),
        }
    }

    pub fn names(&self, is_wanted: impl Fn(Predefined) -> bool) -> bool {
        let mut is_found = false;
        self.for_each_name(&mut |name| is_found |= name.predefined.is_some_and(&is_wanted));
        is_found
    }
}

/// The least and the greatest value, where anything is known.
type Bounds = Option<(i64, i64)>;

/// Further macros in one expression have no known value, so a macro that names itself comes to an end.
const MAX_EXPANSIONS: usize = 48;

struct Evaluator<'b, 'a> {
    believe: &'b dyn Fn(Name) -> Belief<'a>,
    expansions: Cell<usize>,
}

impl Evaluator<'_, '_> {
    fn bounds(&self, expression: &Expression, arguments: &[Bounds]) -> Bounds {
        let of = |inner| self.bounds(inner, arguments);
        match expression {
            Expression::Unknown => None,
            Expression::Number(number) => exactly(*number),
            Expression::Parameter(position) => *arguments.get(*position)?,
            Expression::Defined(name) => exactly((self.believe)(*name).is_defined?),
            Expression::Name(name) => self.expand(*name, &[]),
            Expression::Call(name, given) => match &given.iter().map(of).collect::<Vec<_>>()[..] {
                &[major, minor, patch] if name.predefined == Some(Predefined::NcclVersionOf) => {
                    exactly(nccl_version(exact(major)?, exact(minor)?, exact(patch)?)?)
                }
                values => self.expand(*name, values),
            },
            Expression::Unary(b'!', operand) => exactly(!truth(of(operand))?),
            Expression::Unary(b'-', operand) => exactly(exact(of(operand))?.checked_neg()?),
            Expression::Unary(b'~', operand) => exactly(!exact(of(operand))?),
            Expression::Unary(_, operand) => of(operand),
            Expression::Binary(first, rest) => {
                rest.iter().fold(of(first), |left, (operator, right)| combine(operator, left, of(right)))
            }
            Expression::Choice(parts) => of(&parts[if truth(of(&parts[0]))? { 1 } else { 2 }]),
        }
    }

    fn expand(&self, name: Name, arguments: &[Bounds]) -> Bounds {
        match (self.believe)(name).value {
            Value::Between(low, high) => Some((low, high)),
            Value::Body(Expression::Number(number)) => exactly(*number),
            Value::Body(body) if self.expansions.replace(self.expansions.get() + 1) < MAX_EXPANSIONS => {
                self.bounds(body, arguments)
            }
            _ => None,
        }
    }
}

fn exactly(value: impl Into<i64>) -> Bounds {
    let value = value.into();
    Some((value, value))
}

fn exact(bounds: Bounds) -> Option<i64> {
    bounds.filter(|(low, high)| low == high).map(|(low, _)| low)
}

fn truth(bounds: Bounds) -> Option<bool> {
    let (low, high) = bounds?;
    if low > 0 || high < 0 { Some(true) } else { (low == high).then_some(false) }
}

pub fn and(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    if one == Some(false) || other == Some(false) { Some(false) } else { one.and(other) }
}

pub fn not(truth: Option<bool>) -> Option<bool> {
    truth.map(|truth| !truth)
}

fn is_less(left: Bounds, right: Bounds) -> Option<bool> {
    let (left, right) = (left?, right?);
    if left.1 < right.0 { Some(true) } else { (left.0 >= right.1).then_some(false) }
}

/// The value of a binary operator's expression, where the operands that are known decide it.
pub fn apply_operator(operator: &[u8], left: Option<i64>, right: Option<i64>) -> Option<i64> {
    let operator = std::str::from_utf8(operator).ok().filter(|&operator| !matches!(operator, "," | "<=>"))?;
    exact(combine(operator, left.and_then(exactly), right.and_then(exactly)))
}

fn combine(operator: &str, left: Bounds, right: Bounds) -> Bounds {
    let is_equal = || and(not(is_less(left, right)), not(is_less(right, left)));
    let truth = match operator {
        "&&" => and(truth(left), truth(right)),
        "||" => not(and(not(truth(left)), not(truth(right)))),
        "<" => is_less(left, right),
        ">" => is_less(right, left),
        ">=" => not(is_less(left, right)),
        "<=" => not(is_less(right, left)),
        "==" => is_equal(),
        "!=" => not(is_equal()),
        // These grow with their operands, or with the left one, as long as none is negative.
        "+" | "*" | "/" | "<<"
            if left?.0 >= 0 && right?.0 >= 0 && (operator != "/" || exact(right).is_some()) =>
        {
            return compute(operator, left?.0, right?.0).zip(compute(operator, left?.1, right?.1));
        }
        _ => return exactly(compute(operator, exact(left)?, exact(right)?)?),
    };
    exactly(truth?)
}

fn compute(operator: &str, left: i64, right: i64) -> Option<i64> {
    match operator {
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
