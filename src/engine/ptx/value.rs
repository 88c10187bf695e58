//! Writes an instruction's values: operands, registers, constants and addresses.

use super::Finding;
use super::macros::names_stringifier;
use super::opcode::REGISTERS;
use super::parse::Token;
use super::scan::Lexeme;
use super::statement::Access;
use super::writer::Writer;

type Written = Result<String, Finding>;

/// The operators of constant expressions, the longer first.
const OPERATORS: &[&str] = &[
    "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%", "&", "|", "^", "<", ">", "?",
    ":",
];

impl Writer<'_> {
    /// `place` is where to report a value that is missing.
    pub fn value(&mut self, tokens: &[Token], place: usize) -> Written {
        match tokens {
            [] => Err(Finding::malformed(place, "an operand is missing")),
            [only] => self.single(only),
            [not, register] if not.is(b'!') && register.word().is_some() => {
                Ok(format!("!{}", self.single(register)?))
            }
            [minus, Token { lexeme: Lexeme::Number(number), place }] if minus.is(b'-') => {
                let is_short = number.parse::<i32>().is_ok();
                Ok(format!("-{}", literal(number, !is_short, *place)?))
            }
            [base, sign, ..] if !self.is_constant(base) && (sign.is(b'+') || sign.is(b'-')) => {
                self.displaced("hipify_ptx::plus", tokens)
            }
            _ => self.constant(tokens),
        }
    }

    pub fn address(&mut self, tokens: &[Token], place: usize) -> Written {
        match tokens {
            [_, sign, ..] if sign.is(b'+') || sign.is(b'-') => self.displaced("hipify_ptx::offset", tokens),
            _ => self.value(tokens, place),
        }
    }

    /// What a result is assigned to, and `None` for `_`.
    pub fn target(&mut self, tokens: &[Token], place: usize) -> Result<Option<String>, Finding> {
        match tokens {
            [sink] if sink.word() == Some("_") => Ok(None),
            [Token { lexeme: Lexeme::Operand { name, part }, place }] => {
                let index = self.operand(name, part, *place)?;
                self.writes_input |= self.site.operands[index].access == Access::In;
                Ok(Some(self.spellings[index].tight.clone()))
            }
            [Token { lexeme: Lexeme::Word(name), place }] => self.register(name, *place).map(Some),
            _ => Err(Finding::malformed(place, "a result needs a register to go to")),
        }
    }

    /// The elements of a register that was declared as a vector.
    pub fn lanes(&self, tokens: &[Token]) -> Option<Vec<String>> {
        let [only] = tokens else { return None };
        let register = self.scopes.find(only.word()?, self.site.statement.keyword)?;
        Some((0..register.lanes?).map(|lane| format!("{}[{lane}]", register.variable)).collect())
    }

    fn single(&mut self, token: &Token) -> Written {
        match &token.lexeme {
            Lexeme::Number(number) => literal(number, false, token.place),
            Lexeme::Hole => self.hole(token.place),
            Lexeme::Operand { name, part } => {
                let index = self.operand(name, part, token.place)?;
                Ok(self.spellings[index].alone.clone())
            }
            Lexeme::Word(name) => match REGISTERS.fitting(name).next() {
                Some((form, expression)) => {
                    self.uses_topic(form.topic, name, token.place);
                    Ok(self.site.own(&expression))
                }
                None => self.register(name, token.place),
            },
            _ => Err(Finding::malformed(token.place, "expected a register or a number")),
        }
    }

    fn register(&self, name: &str, place: usize) -> Written {
        self.scopes.element(name, self.site.statement.keyword).ok_or_else(|| {
            let is_special = name.starts_with('%');
            Finding::unknown(
                place,
                name,
                if is_special { "" } else { ", which no `.reg` in this function declares," },
            )
        })
    }

    /// The number of the operand that `%name` stands for, which counts as a use of it.
    fn operand(&mut self, name: &str, part: &str, place: usize) -> Result<usize, Finding> {
        let index = self.find_operand(name);
        let index =
            index.ok_or_else(|| Finding::malformed(place, &format!("there is no operand `%{name}`")))?;
        if !part.is_empty() {
            return Err(Finding::unknown(place, &format!(".{part}"), " after an operand"));
        }
        let index = self.site.tie_of(index).unwrap_or(index);
        self.uses[index] += 1;
        Ok(index)
    }

    fn find_operand(&self, name: &str) -> Option<usize> {
        let operands = self.site.operands;
        match name.parse() {
            Ok(index) => (index < operands.len()).then_some(index),
            Err(_) => operands.iter().position(|operand| operand.name.as_deref() == Some(name)),
        }
    }

    /// A constant that a macro makes a string of is a constant of C++ too.
    fn hole(&self, place: usize) -> Written {
        let tokens = self.site.tokens;
        let hole = self.site.statement.holes().find(|hole| tokens.range(hole.end - 1).start == place);
        let constant = hole.and_then(|hole| match tokens.inside(hole.start + 1) {
            _ if tokens.is_punct(hole.start, b'#') => Some(hole.start + 1..hole.end),
            inside => inside.filter(|_| hole.len() == 4 && names_stringifier(tokens.word(hole.start))),
        });
        let word = constant.and_then(|tokens_of| str::from_utf8(tokens.spelling(tokens_of.start)).ok());
        match word.filter(|word| !word.contains(['\n', '\r'])) {
            Some(word) => Ok(format!("({word})")),
            None => Err(Finding::unsupported(place, "text that a macro supplies")),
        }
    }

    fn is_constant(&self, token: &Token) -> bool {
        match &token.lexeme {
            Lexeme::Word(name) => name == "WARP_SZ",
            Lexeme::Operand { name, .. } => self
                .find_operand(name)
                .is_none_or(|index| matches!(self.site.operands[index].constraint.as_str(), "n" | "i" | "")),
            _ => true,
        }
    }

    /// `base + constant` or `base - constant`.
    fn displaced(&mut self, function: &str, tokens: &[Token]) -> Written {
        let base = self.single(&tokens[0])?;
        let distance = match &tokens[1..] {
            [plus, only] if plus.is(b'+') => self.single(only)?,
            [plus, rest @ ..] if plus.is(b'+') && !rest.is_empty() => self.constant(rest)?,
            signed => self.constant(signed)?,
        };
        Ok(format!("{}({base}, {distance})", self.site.own(function)))
    }

    /// PTX's constant expressions are those of C++, on 64 bits.
    fn constant(&mut self, tokens: &[Token]) -> Written {
        let (mut text, mut open, mut wants_value, mut rest) = (String::new(), Vec::new(), true, tokens);
        let unexpected =
            |token: &Token| Finding::malformed(token.place, "a constant or a `,` is out of place");
        while let [token, ..] = rest {
            let mut length = 1;
            match (&token.lexeme, wants_value) {
                (Lexeme::Punct(b'('), true) => {
                    open.push(b'(');
                    text.push('(');
                }
                (Lexeme::Punct(sign @ (b'-' | b'+' | b'~' | b'!')), true) => {
                    text += if text.ends_with(char::from(*sign)) { " " } else { "" };
                    text.push(char::from(*sign));
                }
                (Lexeme::Punct(b')'), false) if open.pop() == Some(b'(') => text.push(')'),
                (_, true) => {
                    text += &self.factor(token)?;
                    wants_value = false;
                }
                (_, false) => {
                    let is_next = |operator: &&&str| {
                        operator.len() <= rest.len()
                            && operator.bytes().zip(rest).all(|(byte, token)| token.is(byte))
                    };
                    let operator = *OPERATORS.iter().find(is_next).ok_or_else(|| unexpected(token))?;
                    match operator {
                        "?" => open.push(b'?'),
                        ":" if open.pop() != Some(b'?') => return Err(unexpected(token)),
                        _ => {}
                    }
                    text += &format!(" {operator} ");
                    (wants_value, length) = (true, operator.len());
                }
            }
            rest = &rest[length..];
        }
        match tokens.last() {
            Some(last) if wants_value || !open.is_empty() => {
                Err(Finding::malformed(last.place, "a constant is cut short"))
            }
            _ => Ok(text),
        }
    }

    fn factor(&mut self, token: &Token) -> Written {
        match &token.lexeme {
            Lexeme::Number(number) => literal(number, true, token.place),
            _ if self.is_constant(token) => Ok(format!("int64_t({})", self.single(token)?)),
            _ => Err(Finding::unsupported(token.place, "an operator on a register")),
        }
    }
}

fn literal(number: &str, is_wide: bool, place: usize) -> Written {
    let lower = number.to_ascii_lowercase();
    let (prefix, rest) = lower.split_at_checked(2).unwrap_or_default();
    let is_hex = |length: usize| rest.len() == length && rest.bytes().all(|digit| digit.is_ascii_hexdigit());
    let digits = lower.strip_suffix('u').unwrap_or(&lower);
    let integer = match prefix {
        "0f" if is_hex(8) => return Ok(format!("__builtin_bit_cast(float, 0x{rest}u)")),
        "0d" if is_hex(16) => return Ok(format!("__builtin_bit_cast(double, 0x{rest}ull)")),
        "0x" => u64::from_str_radix(&digits[2..], 16),
        "0b" => u64::from_str_radix(&digits[2..], 2),
        _ if lower.contains(['.', 'e']) && lower.parse::<f64>().is_ok() => return Ok(lower),
        _ => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let value = integer.map_err(|_| Finding::malformed(place, &format!("`{number}` is not a number")))?;
    let sign = if digits.len() < lower.len() || i64::try_from(value).is_err() { "u" } else { "" };
    Ok(format!("{digits}{sign}{}", if is_wide { "ll" } else { "" }))
}
