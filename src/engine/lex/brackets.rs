//! Pairs brackets as tokens arrive.
//!
//! Each branch of an `#if` starts from the brackets that were open at the `#if`, because branches often
//! open the same block twice. A directive has brackets of its own.

use super::token::{Kind, NO_TOKEN, Token};

pub(super) struct Brackets {
    innermost: u32,
    outside_directive: u32,
    conditionals: Vec<Conditional>,
}

struct Conditional {
    at_start: u32,
    /// What the first branch left open. Code after the `#endif` closes it.
    after_first: Option<u32>,
    /// An `#if 0` may hold anything, so it doesn't count as the first branch.
    is_comment: bool,
}

impl Brackets {
    pub fn new() -> Self {
        Self { innermost: NO_TOKEN, outside_directive: NO_TOKEN, conditionals: Vec::new() }
    }

    pub fn innermost(&self) -> u32 {
        self.innermost
    }

    pub fn open(&mut self, index: usize) {
        self.innermost = index as u32;
    }

    /// Pairs the closing bracket that is about to be pushed, and returns its partner.
    pub fn close(&mut self, tokens: &mut [Token], bracket: u8) -> u32 {
        /// A `}` closes this many forgotten `(` and `[`, so one typo doesn't upset the rest of a file.
        const MOST_FORGOTTEN: usize = 8;
        let (wanted, tries) = match bracket {
            b')' => (b'(', 1),
            b']' => (b'[', 1),
            _ => (b'{', 1 + MOST_FORGOTTEN),
        };
        let closer = tokens.len() as u32;
        let mut candidate = self.innermost;
        for _ in 0..tries {
            let Some(open) = tokens.get_mut(candidate as usize) else { break };
            if open.kind == Kind::Open(wanted) {
                open.extent = closer;
                self.innermost = open.parent;
                return candidate;
            }
            candidate = open.parent;
        }
        NO_TOKEN
    }

    pub fn enter_directive(&mut self) {
        self.outside_directive = std::mem::replace(&mut self.innermost, NO_TOKEN);
    }

    pub fn leave_directive(&mut self, name: &[u8], first_operand: &[u8]) {
        self.innermost = self.outside_directive;
        match name {
            b"if" | b"ifdef" | b"ifndef" => self.conditionals.push(Conditional {
                at_start: self.innermost,
                after_first: None,
                is_comment: first_operand == b"0",
            }),
            b"else" | b"elif" | b"elifdef" | b"elifndef" => {
                if let Some(conditional) = self.conditionals.last_mut() {
                    if !std::mem::take(&mut conditional.is_comment) {
                        conditional.after_first.get_or_insert(self.innermost);
                    }
                    self.innermost = conditional.at_start;
                }
            }
            b"endif" => match self.conditionals.pop() {
                Some(Conditional { at_start, is_comment: true, .. }) => self.innermost = at_start,
                Some(Conditional { after_first: Some(open), .. }) => self.innermost = open,
                _ => {}
            },
            _ => {}
        }
    }
}
