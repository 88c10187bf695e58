//! Tells which operands of an `asm` statement are the registers of an `mma` or an `ldmatrix`.

use std::ops::Range;

use super::body::instructions;
use super::opcode::{INSTRUCTIONS, has_modifier, root};
use super::parse::{Argument, Item, Token, parse};
use super::scan::Lexeme;
use super::statement::{Access, Operand, Statement};
use super::template::Template;
use crate::engine::lex::Tokens;

/// The registers of an instruction whose operands may have the matrix unit's layout.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Registers<T> {
    /// `d = a * b + c`. `has_float_bits` says that the sums are floats, and their constraints are for integers.
    Product {
        d: Vec<T>,
        a: Vec<T>,
        b: Vec<T>,
        c: Vec<T>,
        has_float_bits: bool,
    },
    Load {
        targets: Vec<T>,
    },
}

impl<T> Registers<T> {
    pub fn map<U>(&self, mut change: impl FnMut(&T) -> U) -> Registers<U> {
        let mut each = |list: &[T]| list.iter().map(&mut change).collect();
        match self {
            Self::Product { d, a, b, c, has_float_bits } => Registers::Product {
                d: each(d),
                a: each(a),
                b: each(b),
                c: each(c),
                has_float_bits: *has_float_bits,
            },
            Self::Load { targets } => Registers::Load { targets: each(targets) },
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &T> {
        let lists = match self {
            Self::Product { d, a, b, c, .. } => vec![d, a, b, c],
            Self::Load { targets } => vec![targets],
        };
        lists.into_iter().flatten()
    }

    pub fn written(&self) -> &[T] {
        match self {
            Self::Product { d: written, .. } | Self::Load { targets: written } => written,
        }
    }
}

/// The tokens of each register's expression, and the statement's last token. `None` unless the statement is one such
/// instruction and no more.
pub fn matrix_registers(tokens: Tokens<'_>, keyword: usize) -> Option<(Registers<Range<usize>>, usize)> {
    let statement = Statement::read(tokens, keyword, |_| false)?;
    let operands = statement.operands.as_deref().filter(|operands| operands.len() >= 3)?;
    if statement.has_directives() || statement.holes().next().is_some() {
        return None;
    }
    let program = parse(&Template::new(tokens, &statement, |_| None)).ok()?;
    let is_code = |(item, _): &&(Item, usize)| !matches!(item, Item::Open | Item::Close | Item::Comment(_));
    let only = instructions(&program).next().filter(|only| only.guard.is_none())?;
    let opcode = only.opcode.as_str();
    if program.iter().filter(is_code).count() != 1 || INSTRUCTIONS.fitting(opcode).next().is_none() {
        return None;
    }
    let vector = |position: usize| match only.arguments.get(position)? {
        Argument::Vector(values) => {
            values.iter().map(|value| named(operands, value)).collect::<Option<Vec<_>>>()
        }
        _ => None,
    };
    let expressions = |list: Vec<&Operand>| list.iter().map(|operand| operand.expression.clone()).collect();
    let written = vector(0).filter(|list| list.iter().all(|operand| operand.access != Access::In))?;
    let registers = match root(opcode) {
        "ldmatrix" if matches!(written.len(), 2 | 4) => Registers::Load { targets: expressions(written) },
        "mma"
            if !["tf32", "f64", "b1", "satfinite", "m8n8k4"]
                .iter()
                .any(|&word| has_modifier(opcode, word)) =>
        {
            let (a, b) = (vector(1).filter(|a| a.len() == 4)?, vector(2).filter(|b| b.len() == 2)?);
            let c = (vector(3)?.into_iter().map(|addend| read_through(operands, addend)))
                .collect::<Option<Vec<_>>>()?;
            let has_float_bits =
                has_modifier(opcode, "f32") && written.iter().any(|sum| sum.constraint != "f");
            let [d, a, b, c] = [written, a, b, c].map(expressions);
            Registers::Product { d, a, b, c, has_float_bits }
        }
        _ => return None,
    };
    Some((registers, statement.close))
}

/// The operand that `%0` or `%[name]` stands for.
fn named<'a>(operands: &'a [Operand], value: &[Token]) -> Option<&'a Operand> {
    let [Token { lexeme: Lexeme::Operand { name, part }, .. }] = value else { return None };
    let by_name = || operands.iter().find(|operand| operand.name.as_deref() == Some(name));
    name.parse().map_or_else(|_| by_name(), |index: usize| operands.get(index)).filter(|_| part.is_empty())
}

/// The operand whose value a register has. For an output, that is the input which a constraint such as `"0"` ties to it.
fn read_through<'a>(operands: &'a [Operand], register: &'a Operand) -> Option<&'a Operand> {
    let is_tied = |input: &&Operand| {
        input
            .constraint
            .parse()
            .ok()
            .and_then(|index: usize| operands.get(index))
            .is_some_and(|output| output.head == register.head)
    };
    if register.access == Access::Out { operands.iter().find(is_tied) } else { Some(register) }
}
