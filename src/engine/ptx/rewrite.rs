//! The forms that a statement takes in C++.

use std::ops::Range;

use super::Surroundings;
use super::instruction::Call;
use super::layout::{Piece, lay_out};
use super::statement::{Access, Operand, Part};
use super::writer::{Site, Spelling, parameter};
use crate::engine::lex::{Kind, Tokens};

/// A longer call goes on to the statement's second line, if it has one.
const LONGEST_CALL: usize = 100;
/// How many brackets are searched for a macro's call around a statement.
const MOST_BRACKETS: usize = 64;

/// Pieces to take the place of a statement, and the runs of its tokens that stay among them.
#[derive(Default)]
pub struct Rewrite {
    pieces: Vec<Piece>,
    kept: Vec<Range<usize>>,
}

impl Rewrite {
    fn push(&mut self, place: usize, text: impl Into<String>) {
        self.pieces.push(Piece::new(place, text));
    }

    /// One instruction, with the operands' expressions in it.
    pub fn call(site: Site, Call { head, tail }: Call, comments: Vec<Piece>) -> Self {
        let bytes = site.tokens.span(site.statement.keyword..site.statement.close);
        let line_end = memchr::memchr2(b'\n', b'\r', &site.tokens.text[bytes.clone()]);
        let second_line = line_end.filter(|_| head.len() + tail.len() > LONGEST_CALL);
        let mut rewrite = Self { pieces: comments, kept: Vec::new() };
        rewrite.pieces.iter_mut().for_each(|comment| comment.place = 0);
        rewrite.push(0, head);
        rewrite.push(second_line.map_or(0, |end| bytes.start + end + 1), tail);
        rewrite.protect_commas(site);
        rewrite
    }

    pub fn word(text: impl Into<String>) -> Self {
        Self { pieces: vec![Piece::new(0, text)], kept: Vec::new() }
    }

    /// A lambda that is called with the operands, so that each is evaluated once, before any instruction.
    pub fn lambda(site: Site, body: Vec<Piece>, uses: &[usize]) -> Self {
        let statement = site.statement;
        if site.operands.is_empty() && body.is_empty() && !statement.has_directives() {
            return Self::word("void()");
        }
        let ties = (0..uses.len()).filter_map(|input| Some((input, site.tie_of(input)?)));
        let is_named =
            |index| uses[index] > 0 || ties.clone().any(|(input, output)| index == input || index == output);
        let declared =
            |index| if is_named(index) { format!("auto {}", parameter(index)) } else { "auto".to_owned() };
        let mut rewrite =
            Self::word(format!("[&]({}) {{", (0..uses.len()).map(declared).collect::<Vec<_>>().join(", ")));
        for (input, output) in ties.clone() {
            rewrite.push(0, format!("{} = {};", parameter(output), parameter(input)));
        }
        rewrite.pieces.extend(body);
        rewrite.kept.extend(statement.parts.iter().filter_map(Part::directive));
        let last = statement.text_end - 1;
        let is_after_directive = site.tokens.kind(last) == Kind::EndOfDirective;
        rewrite.push(site.tokens.range(last + usize::from(is_after_directive)).end - 1, "}(");
        rewrite.pass_operands(site, "");
        rewrite.protect_commas(site);
        rewrite
    }

    /// A call that keeps the PTX to read, and that fails to compile only if a kernel reaches it.
    pub fn stand_in(site: Site) -> Self {
        let mut rewrite = Self::word(site.own("hipify_ptx::untranslated("));
        rewrite.kept.push(site.statement.open + 1..site.statement.text_end);
        rewrite.pass_operands(site, ",");
        rewrite
    }

    /// A statement with no instruction stays, with AMD's vector registers in its constraints.
    pub fn constraints(site: Site) -> Self {
        let (mut rewrite, mut start) = (Self::default(), site.statement.keyword);
        for operand in
            site.operands.iter().filter(|operand| operand.is_in_register() && operand.name.is_none())
        {
            let access = match operand.access {
                Access::In => "",
                Access::Out => "=",
                Access::InOut => "+",
            };
            rewrite.kept.push(start..operand.head.start);
            let text = format!("HIPIFY_PTX_CONSTRAINT(\"{access}\", \"{}\")", operand.constraint);
            rewrite.push(site.tokens.range(operand.head.start).start, text);
            start = operand.head.end;
        }
        rewrite.kept.push(start..site.statement.close + 1);
        rewrite
    }

    fn pass_operands(&mut self, site: Site, before_first: &str) {
        let tokens = site.tokens;
        let mut end = tokens.range(site.statement.text_end).start;
        for (index, operand) in site.operands.iter().enumerate() {
            let binding = match operand.access {
                Access::In => "hipify_ptx::in(",
                Access::Out => "hipify_ptx::out(",
                Access::InOut => "hipify_ptx::inout(",
            };
            let (open, close) = if has_comma(tokens, operand) { ("(", "))") } else { ("", ")") };
            self.push(end, if index == 0 { before_first } else { "," });
            self.push(tokens.range(operand.head.start).start, site.own(binding) + open);
            self.kept.push(operand.expression.clone());
            end = tokens.span(operand.expression.clone()).end;
            self.push(end, close);
        }
        self.push(end, ")");
    }

    /// Only parentheses keep a comma from ending the argument of a macro.
    fn protect_commas(&mut self, site: Site) {
        let tokens = site.tokens;
        let mut brackets =
            std::iter::successors(tokens.enclosing(site.statement.keyword), |&at| tokens.enclosing(at));
        let may_be_argument = site.is_in_macro()
            || brackets.by_ref().take(MOST_BRACKETS).any(|at| tokens.kind(at) == Kind::Open(b'('));
        let mut depth = 0;
        let is_bare_comma = |byte: u8| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0 && byte == b','
        };
        if may_be_argument && self.pieces.iter().flat_map(|piece| piece.text.bytes()).any(is_bare_comma) {
            self.pieces.insert(0, Piece::new(0, "("));
            self.push(0, ")");
        }
    }

    /// The bytes to replace and their replacement.
    pub fn finish(
        mut self,
        site: Site,
        around: &dyn Surroundings,
        before: &str,
        after: &str,
    ) -> (Range<usize>, Vec<u8>) {
        let (tokens, mut replaced) = (site.tokens, site.statement.keyword..site.statement.close + 1);
        self.pieces.insert(0, Piece::new(0, before));
        // The semicolon moves up to the end of the code, past the lines that are left empty.
        let last = self.kept.last().map_or(0, |run| tokens.span(run.clone()).end);
        self.push(last, after);
        if tokens.is_punct(replaced.end, b';') {
            self.push(last, if after.is_empty() { ";" } else { "" });
            replaced.end += 1;
        }
        (tokens.span(replaced.clone()), lay_out(tokens, around, replaced, &self.kept, self.pieces))
    }
}

fn has_comma(tokens: Tokens, operand: &Operand) -> bool {
    tokens.outermost(operand.expression.clone()).any(|at| tokens.is_punct(at, b','))
}

/// How to write the operands into a call, if each is then still evaluated as it was.
pub fn inline_spellings(site: Site, around: &dyn Surroundings, uses: &[usize]) -> Option<Vec<Spelling>> {
    let tokens = site.tokens;
    let spelling = |(operand, &uses): (&Operand, &usize)| {
        let expression = operand.expression.clone();
        let has_parameter = expression.clone().any(|at| site.macros.parameter(at).is_some());
        let is_repeatable = !has_parameter && !expression.clone().any(|at| may_have_effect(tokens, at));
        let text = String::from_utf8(around.translated(tokens.span(expression.clone()))).ok()?;
        if uses == 0 || (uses > 1 && !is_repeatable) || text.contains(['\n', '\r']) {
            return None;
        }
        let is_loose = |at| matches!(tokens.kind(at), Kind::Punct(b',' | b'?' | b'='));
        let wrapped = |wraps: bool| if wraps { format!("({text})") } else { text.clone() };
        let tight = wrapped(has_parameter || tokens.outermost(expression).any(is_loose));
        Some(Spelling { alone: wrapped(has_comma(tokens, operand)), tight })
    };
    site.operands.iter().zip(uses).map(spelling).collect()
}

/// Whether a token is part of an assignment, an increment or a call.
fn may_have_effect(tokens: Tokens, at: usize) -> bool {
    match tokens.kind(at) {
        Kind::Punct(b'=') | Kind::Open(b'{') => true,
        Kind::Punct(sign @ (b'+' | b'-')) => tokens.is_punct(at + 1, sign),
        Kind::Open(b'(') => matches!(tokens.kind_before(at), Kind::Word | Kind::Close(_) | Kind::Punct(b'>')),
        _ => false,
    }
}
