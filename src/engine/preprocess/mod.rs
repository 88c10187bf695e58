//! Reads directives, and works out which builds reach each branch. No code is expanded or left out.

mod conditions;
mod expression;
mod judge;
mod link;
mod outline;
mod parse;
mod port;
mod predefined;
mod reach;
mod rivals;
mod versions;

use std::ops::Range;

pub use conditions::{Branch, Chain, Conditions};
pub use expression::{Belief, apply_operator};
pub use link::Branches;
pub use outline::{FileKind, Outline, Reading, Test};
pub use parse::{is_tested_for_definition, value};
pub use port::Port;
pub use predefined::{PORT_SWITCH, Predefined, classify, unset_name};
pub use reach::Reach;
pub use rivals::Side;

use crate::engine::lex::{Kind, Tokens};

/// The word after the `#`.
pub fn directive_name<'a>(tokens: Tokens<'a>, directive: &Range<usize>) -> &'a [u8] {
    tokens.word(directive.start + 1)
}

pub struct Include {
    /// The [`Kind::HeaderName`] token.
    pub token: usize,
    pub path: String,
    pub is_quoted: bool,
    /// It is the operand of `__has_include`.
    pub is_probe: bool,
}

pub fn includes(tokens: Tokens<'_>, directives: &[Range<usize>]) -> Vec<Include> {
    let may_include = |directive: &&Range<usize>| directive_name(tokens, directive) != b"define";
    let header_names = directives.iter().filter(may_include).cloned().flatten();
    let include = |token| {
        let spelling = tokens.spelling(token);
        Include {
            token,
            path: String::from_utf8_lossy(&spelling[1..spelling.len() - 1]).into_owned(),
            is_quoted: spelling[0] == b'"',
            is_probe: tokens.kind_before(token) != Kind::Word,
        }
    };
    header_names.filter(|&token| tokens.kind(token) == Kind::HeaderName).map(include).collect()
}

pub struct Macro {
    pub name: usize,
    /// The tokens between the parentheses of a function-like macro.
    pub parameters: Option<Range<usize>>,
    pub body: Range<usize>,
}

impl Macro {
    pub fn parse(tokens: Tokens<'_>, directive: &Range<usize>) -> Option<Self> {
        let name = directive.start + 2;
        if directive_name(tokens, directive) != b"define" || tokens.kind(name) != Kind::Word {
            return None;
        }
        let parameters =
            tokens.inside(name + 1).filter(|_| tokens.is_called(name) && tokens.touches_next(name));
        let body = parameters.as_ref().map_or(name, |parameters| parameters.end) + 1..directive.end;
        Some(Self { name, parameters, body })
    }

    /// The position of the parameter that a word names.
    pub fn parameter(&self, tokens: Tokens<'_>, word: &[u8]) -> Option<usize> {
        /// More than any compiler promises.
        const MOST_TOKENS: usize = 512;
        let parameters = self.parameters.clone()?;
        tokens
            .words(parameters.start..parameters.end.min(parameters.start + MOST_TOKENS))
            .position(|name| name == word)
    }
}
