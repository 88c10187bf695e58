//! The state of writing one statement's C++. `value`, `instruction` and `body` hold its methods.

use std::collections::BTreeSet;

use super::Finding;
use super::macros::Macros;
use super::scope::Scopes;
use super::statement::{Operand, Statement};
use super::table::{REGISTERS, Topic};
use crate::engine::lex::{Tokens, is_word_byte};

/// A statement in its file.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub tokens: Tokens<'a>,
    pub macros: &'a Macros<'a>,
    pub statement: &'a Statement,
    pub operands: &'a [Operand],
    /// Whether a declaration can stand before the statement.
    pub starts_statement: bool,
    /// Whether another `asm` statement follows in its scope.
    pub is_followed: bool,
    /// The token at which its C++ scope ends.
    pub scope_end: usize,
    /// The last argument of its matrix instruction.
    pub tiles: Option<&'a str>,
}

/// How an operand is written where an instruction names it.
pub struct Spelling {
    /// As an argument of a function.
    pub alone: String,
    /// Beside an operator.
    pub tight: String,
}

pub struct Writer<'a> {
    pub site: Site<'a>,
    pub scopes: &'a mut Scopes,
    pub spellings: Vec<Spelling>,
    /// How often each operand has been named.
    pub uses: Vec<usize>,
    /// Whether an instruction changes its copy of an input.
    pub writes_input: bool,
    /// The expression for the carry flag.
    pub carry: String,
    pub headers: BTreeSet<&'static str>,
    pub findings: Vec<Finding>,
}

/// The lambda's parameter for an operand.
pub fn parameter(index: usize) -> String {
    format!("ptx_{index}")
}

impl<'a> Writer<'a> {
    pub fn new(site: Site<'a>, scopes: &'a mut Scopes) -> Self {
        let spelling = |index| Spelling { alone: parameter(index), tight: parameter(index) };
        Self {
            site,
            scopes,
            spellings: (0..site.operands.len()).map(spelling).collect(),
            uses: vec![0; site.operands.len()],
            writes_input: false,
            carry: String::new(),
            headers: BTreeSet::from([REGISTERS]),
            findings: Vec::new(),
        }
    }

    /// Notes what the use of an instruction or a register brings with it.
    pub fn uses_topic(&mut self, topic: &Topic, name: &str, place: usize) {
        self.headers.insert(topic.header);
        if let Some((code, remark, advice)) = topic.remark.filter(|_| self.site.tiles.is_none()) {
            let subject = super::opcode::root(name).to_owned();
            let message = format!("PTX's `{subject}` {remark}");
            self.findings.push(Finding { code, place, subject, message, advice });
        }
    }

    pub fn has_failed(&self) -> bool {
        self.findings.iter().any(Finding::is_failure)
    }
}

impl Site<'_> {
    pub fn is_in_macro(&self) -> bool {
        self.tokens.in_directive(self.statement.keyword)
    }

    /// The output whose register an input shares, by a constraint such as `"0"`.
    pub fn tie_of(&self, input: usize) -> Option<usize> {
        self.operands[input].constraint.parse().ok().filter(|&output| output < input)
    }

    /// Text of our own, with each word pasted from two halves that a macro's parameter would replace.
    pub fn own(&self, text: &str) -> String {
        if !self.is_in_macro() {
            return text.to_owned();
        }
        let is_taken = |word: &str| self.macros.has_parameter(self.statement.keyword, word.as_bytes());
        let is_letter = |letter: char| u8::try_from(letter).is_ok_and(is_word_byte);
        let hidden = |run: &str| {
            let word = run.trim_end_matches(|letter| !is_letter(letter));
            let mut halves = (1..word.len()).filter_map(|at| word.split_at_checked(at));
            match halves.find(|(left, right)| is_taken(word) && !is_taken(left) && !is_taken(right)) {
                Some((left, _)) => format!("{left}##{}", &run[left.len()..]),
                None => run.to_owned(),
            }
        };
        text.split_inclusive(|letter| !is_letter(letter)).map(hidden).collect()
    }
}
