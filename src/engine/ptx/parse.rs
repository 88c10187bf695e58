//! PTX's syntax: blocks, declarations, labels and instructions. It is flat, so nothing here recurses.

use super::Finding;
use super::scan::{Lexeme, scan};
use super::template::Template;

/// The longest opcode or name, in bytes.
const LONGEST_WORD: usize = 256;

#[derive(Debug, Clone, PartialEq)]
pub struct Token {
    pub lexeme: Lexeme,
    /// The offset in the file.
    pub place: usize,
}

/// A register, a literal or a constant expression.
pub type Value = Vec<Token>;

#[derive(Debug)]
pub enum Argument {
    Value(Value),
    /// `[a + 4]`
    Address(Value),
    /// `{a, b}`
    Vector(Vec<Value>),
    /// `a|p`
    Pair(Value, Value),
}

#[derive(Debug)]
pub struct Instruction {
    /// `@p` or `@!p`, without the `@`.
    pub guard: Option<Value>,
    pub opcode: String,
    pub arguments: Vec<Argument>,
}

#[derive(Debug)]
pub struct Declaration {
    pub type_name: String,
    /// The length of each register, if it is a vector.
    pub lanes: Option<usize>,
    /// Each name, with its count if it is written `name<count>`.
    pub names: Vec<(String, Option<usize>)>,
}

#[derive(Debug)]
pub enum Item {
    Open,
    Close,
    Label(String),
    Declaration(Declaration),
    Instruction(Instruction),
    Comment(String),
}

/// Items with their offsets in the file.
pub type Program = Vec<(Item, usize)>;

pub fn parse(template: &Template) -> Result<Program, Finding> {
    let (mut program, mut pending) = (Vec::new(), Vec::<Token>::new());
    let mut comments = Vec::new();
    for (lexeme, range) in scan(&template.text) {
        let place = template.place(range.start);
        match (lexeme, pending.as_slice()) {
            (Lexeme::Comment(text), _) => comments.push((Item::Comment(text), place)),
            (_, _) if range.len() > LONGEST_WORD => {
                return Err(Finding::malformed(place, "a word is too long"));
            }
            (Lexeme::Directive | Lexeme::Punct(b';'), []) => {}
            (Lexeme::Directive, [first, ..]) => {
                return Err(Finding::unsupported(first.place, "an instruction that a directive cuts in two"));
            }
            (Lexeme::Punct(b'{'), []) => program.push((Item::Open, place)),
            (Lexeme::Punct(b'}'), []) => program.push((Item::Close, place)),
            (Lexeme::Punct(b':'), [Token { lexeme: Lexeme::Word(name), place }]) => {
                program.push((Item::Label(name.clone()), *place));
                pending.clear();
            }
            (Lexeme::Punct(b';'), [first, ..]) => {
                program.push((item(&pending)?, first.place));
                pending.clear();
            }
            (lexeme, _) => pending.push(Token { lexeme, place }),
        }
        if pending.is_empty() {
            program.append(&mut comments);
        }
    }
    match pending.first() {
        Some(first) => Err(Finding::malformed(first.place, "an instruction lacks its `;`")),
        None => Ok(program),
    }
}

impl Token {
    pub fn is(&self, byte: u8) -> bool {
        self.lexeme == Lexeme::Punct(byte)
    }

    pub fn word(&self) -> Option<&str> {
        if let Lexeme::Word(word) = &self.lexeme { Some(word) } else { None }
    }
}

fn item(tokens: &[Token]) -> Result<Item, Finding> {
    let place = tokens[0].place;
    let (guard, rest) = match tokens {
        [at, not, _, ..] if at.is(b'@') && not.is(b'!') => (Some(tokens[1..3].to_vec()), &tokens[3..]),
        [at, name, rest @ ..] if at.is(b'@') => (Some(vec![name.clone()]), rest),
        _ => (None, tokens),
    };
    // Modifiers may stand apart, as in `.reg .b32`.
    let is_modifier = |token: &&Token| token.word().is_some_and(|word| word.starts_with('.'));
    let words = 1 + rest.iter().skip(1).take_while(is_modifier).count();
    if rest.first().and_then(Token::word).is_none() || words > 16 {
        return Err(Finding::malformed(place, "expected the name of an instruction"));
    }
    let opcode: String = rest[..words].iter().filter_map(Token::word).collect();
    let rest = &rest[words..];
    if let Some(kind) = opcode.strip_prefix(".reg.") {
        let declaration = declaration(kind, rest).map(Item::Declaration);
        return declaration
            .ok_or_else(|| Finding::malformed(place, "expected a type and names after `.reg`"));
    }
    match opcode.as_str() {
        ".pragma" => Ok(Item::Comment("pragma".to_owned())),
        _ if opcode.starts_with('.') => {
            Err(Finding::unsupported(place, &format!("the directive `{opcode}`")))
        }
        _ => Ok(Item::Instruction(Instruction { guard, opcode, arguments: arguments(rest) })),
    }
}

fn declaration(kind: &str, tokens: &[Token]) -> Option<Declaration> {
    let (lanes, type_name) = match kind.split_once('.') {
        Some(("v2", name)) => (Some(2), name),
        Some(("v4", name)) => (Some(4), name),
        _ => (None, kind),
    };
    let name = |tokens: &[Token]| {
        let count = match tokens.get(1..)? {
            [] => None,
            [less, Token { lexeme: Lexeme::Number(count), .. }, more] if less.is(b'<') && more.is(b'>') => {
                Some(count.parse().ok().filter(|count| (1..1 << 16).contains(count) && lanes.is_none())?)
            }
            _ => return None,
        };
        Some((tokens[0].word().filter(|word| !word.contains(['.', ':']))?.to_owned(), count))
    };
    let names = tokens.split(|token| token.is(b',')).map(name).collect::<Option<_>>()?;
    Some(Declaration { type_name: type_name.to_owned(), lanes, names })
}

/// Whatever is wrong within an argument shows when its value is read.
fn arguments(tokens: &[Token]) -> Vec<Argument> {
    let mut depth = 0_usize;
    let ends_argument = |token: &Token| {
        match token.lexeme {
            Lexeme::Punct(b'{' | b'[' | b'(') => depth += 1,
            Lexeme::Punct(b'}' | b']' | b')') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && token.is(b',')
    };
    let argument = |(index, tokens): (usize, &[Token])| match tokens {
        [open, inside @ .., close] if open.is(b'[') && close.is(b']') => Argument::Address(inside.to_vec()),
        [open, inside @ .., close] if open.is(b'{') && close.is(b'}') => {
            Argument::Vector(inside.split(|token| token.is(b',')).map(<[Token]>::to_vec).collect())
        }
        [first, bar, second] if index == 0 && bar.is(b'|') => {
            Argument::Pair(vec![first.clone()], vec![second.clone()])
        }
        _ => Argument::Value(tokens.to_vec()),
    };
    if tokens.is_empty() {
        Vec::new()
    } else {
        tokens.split(ends_argument).enumerate().map(argument).collect()
    }
}
