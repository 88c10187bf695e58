//! The C++ side of an `asm` statement: the parts of its text, and its operands.

use std::ops::Range;

use super::template::decode;
use crate::engine::lex::{Kind, Tokens};

pub enum Part {
    Literal(usize),
    /// `#parameter`, a name or a macro call, which the preprocessor turns into text.
    Hole(Range<usize>),
    /// A whole directive between two strings.
    Directive(Range<usize>),
}

impl Part {
    pub fn directive(&self) -> Option<Range<usize>> {
        if let Self::Directive(tokens) = self { Some(tokens.clone()) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    In,
    Out,
    InOut,
}

pub struct Operand {
    /// The tokens of the name and the constraint.
    pub head: Range<usize>,
    /// The tokens between the parentheses.
    pub expression: Range<usize>,
    pub name: Option<String>,
    pub access: Access,
    /// Without `=`, `+` and `&`. It is empty where a macro supplies it.
    pub constraint: String,
}

pub struct Statement {
    pub keyword: usize,
    pub open: usize,
    pub close: usize,
    pub parts: Vec<Part>,
    /// The token after the last part.
    pub text_end: usize,
    /// `None` where macros or directives hide what the operands are.
    pub operands: Option<Vec<Operand>>,
}

impl Operand {
    pub fn is_in_register(&self) -> bool {
        matches!(self.constraint.as_str(), "h" | "r" | "l" | "f" | "d")
    }
}

impl Statement {
    /// `is_constraint` knows the words that the preprocessor turns into a constraint.
    pub fn read(tokens: Tokens, keyword: usize, is_constraint: impl Fn(usize) -> bool) -> Option<Self> {
        let is_qualifier = |at: &usize| {
            matches!(
                tokens.word(*at),
                b"volatile" | b"__volatile" | b"__volatile__" | b"inline" | b"__inline__"
            )
        };
        let open = (keyword + 1..keyword + 4).find(|at| !is_qualifier(at))?;
        if tokens.kind(open) != Kind::Open(b'(') {
            return None;
        }
        let close = tokens.inside(open)?.end;
        let (mut parts, mut at) = (Vec::new(), open + 1);
        while at < close {
            let (part, end) = match tokens.kind(at) {
                Kind::String => (Part::Literal(at), at + 1),
                Kind::Punct(b'#') if tokens.kind(at + 1) == Kind::Word => (Part::Hole(at..at + 2), at + 2),
                Kind::Word => {
                    let end = if tokens.is_called(at) { tokens.skip(at + 1) } else { at + 1 };
                    (Part::Hole(at..end), end)
                }
                Kind::Directive => {
                    let end = (at..close).find(|&at| tokens.kind(at) == Kind::EndOfDirective)?;
                    (Part::Directive(at..end + 1), end + 1)
                }
                _ => break,
            };
            parts.push(part);
            at = end;
        }
        let operands = operands(tokens, at..close, is_constraint);
        (at <= close).then_some(Self { keyword, open, close, parts, text_end: at, operands })
    }

    pub fn has_directives(&self) -> bool {
        self.parts.iter().any(|part| part.directive().is_some())
    }

    pub fn holes(&self) -> impl Iterator<Item = Range<usize>> {
        self.parts
            .iter()
            .filter_map(|part| if let Part::Hole(tokens) = part { Some(tokens.clone()) } else { None })
    }

    /// Whether it is the `asm("name")` that ends a declaration.
    pub fn is_name_of_symbol(&self, tokens: Tokens) -> bool {
        let has_instruction = |at| tokens.spelling(at).iter().any(|byte| matches!(byte, b' ' | b';'));
        self.open == self.keyword + 1 && self.close == self.open + 2 && !has_instruction(self.open + 1)
    }
}

fn operands(
    tokens: Tokens,
    range: Range<usize>,
    is_constraint: impl Fn(usize) -> bool,
) -> Option<Vec<Operand>> {
    let (mut operands, mut colons, mut head) = (Vec::new(), 0, range.start);
    for at in tokens.outermost(range.clone()) {
        match tokens.kind(at) {
            Kind::Punct(b':' | b',') | Kind::Scope if head != at && colons < 3 => return None,
            Kind::Punct(b':') => colons += 1,
            Kind::Scope => colons += 2,
            // nvcc lets the comma between two operands be left out.
            Kind::Punct(b',') => {}
            Kind::Open(b'(') if head < at && matches!(colons, 1 | 2) => {
                operands.push(operand(tokens, head..at, colons == 1)?);
            }
            Kind::String | Kind::Punct(b'#') | Kind::Open(b'[') if colons > 0 => continue,
            Kind::Word if colons == 3 || is_constraint(at) => continue,
            _ => return None,
        }
        head = tokens.skip(at);
    }
    (colons == 3 || (colons < 3 && head == range.end)).then_some(operands)
}

fn operand(tokens: Tokens, head: Range<usize>, is_output: bool) -> Option<Operand> {
    let expression = tokens.inside(head.end).filter(|inside| !inside.is_empty())?;
    let is_named = tokens.kind(head.start) == Kind::Open(b'[');
    let name = is_named.then(|| String::from_utf8_lossy(tokens.word(head.start + 1)).into_owned());
    let strings = tokens.outermost(head.clone()).filter(|&at| tokens.kind(at) == Kind::String);
    let written: String =
        strings.flat_map(|at| decode(tokens.spelling(at))).map(|(byte, _)| byte as char).collect();
    let access = match (is_output, written.contains('=')) {
        (false, _) => Access::In,
        (true, true) => Access::Out,
        (true, false) => Access::InOut,
    };
    Some(Operand { head, expression, name, access, constraint: written.replace(['=', '+', '&'], "") })
}
