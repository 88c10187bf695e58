//! Quick tests of a token's neighbours, which keep most code from the parser.
//!
//! Each may say yes wrongly, since the grammar has the last word, and must never say no wrongly.

use super::words::{is_builtin_type, is_decoration, is_keyword, is_name, is_specifier};
use super::{ScopeKind, Syntax};
use crate::engine::lex::{Kind, back};

impl Syntax<'_> {
    /// Rules out nearly every use by its two neighbours, so that few reach the parser.
    pub fn may_be_declared(&self, token: usize) -> bool {
        let (tokens, before) = (self.tokens, self.tokens.word_before(token));
        let may_end = match tokens.kind(token + 1) {
            Kind::Open(_) | Kind::Close(b')' | b'}') | Kind::Punct(b';' | b',' | b':' | b'>') => true,
            Kind::Punct(b'=') => !tokens.is_punct(token + 2, b'='),
            Kind::Word => is_decoration(tokens.word(token + 1)),
            _ => false,
        };
        let is_in_brace = || tokens.enclosing(token).is_none_or(|open| tokens.kind(open) == Kind::Open(b'{'));
        let may_start = || match tokens.kind_before(token) {
            Kind::Word => {
                !is_keyword(before)
                    || is_builtin_type(before)
                    || is_specifier(before)
                    || matches!(before, b"struct" | b"class" | b"union" | b"enum" | b"typename" | b"using")
            }
            Kind::Punct(b'*' | b'&' | b'>') => {
                // `T (&name)[2]`
                (tokens.kind(token + 1), tokens.kind(token + 2)) == (Kind::Close(b')'), Kind::Open(b'['))
                    || !matches!(tokens.kind(back(token, 2)), Kind::Open(_) | Kind::Punct(b',' | b'='))
            }
            Kind::Close(b')') => {
                tokens.partner(token - 1).is_some_and(|open| {
                    is_decoration(tokens.word_before(open)) || tokens.word_before(open) == b"decltype"
                }) && !tokens.is_called(token)
                    && !self.is_in_class(token)
            }
            Kind::Punct(b',') => is_in_brace() || tokens.is_punct(token + 1, b'='),
            Kind::Open(b'{') | Kind::Close(b'}') | Kind::EndOfDirective => is_in_brace(),
            _ => false,
        };
        may_end && may_start()
    }

    fn is_in_class(&self, token: usize) -> bool {
        self.scopes(token).next().is_some_and(|scope| scope.kind == ScopeKind::Class)
    }

    /// The tokens on either side of a word, outside any parentheses and qualifiers that it has.
    fn beside(&self, token: usize) -> (usize, usize) {
        let tokens = self.tokens;
        let mut first = token;
        while tokens.kind_before(first) == Kind::Scope {
            first -= 1 + usize::from(is_name(tokens.word(back(first, 2))));
        }
        let (mut before, mut after) = (back(first, 1), token + 1);
        while tokens.kind(after) == Kind::Close(b')') && tokens.partner(after) == Some(before) {
            (before, after) = (back(before, 1), after + 1);
        }
        (before, after)
    }

    /// Whether a name may be assigned to or stepped, or have its address taken.
    pub fn may_be_written(&self, name: usize) -> bool {
        let (tokens, (before, after)) = (self.tokens, self.beside(name));
        let is_step =
            |at: usize| matches!(tokens.spelling(at), b"+" | b"-") && tokens.kind(at) == tokens.kind(at + 1);
        let assigns = (after..after + 3)
            .take_while(|&at| matches!(tokens.kind(at), Kind::Punct(_)))
            .any(|at| tokens.is_punct(at, b'='));
        assigns || is_step(after) || is_step(back(before, 1)) || tokens.is_punct(before, b'&')
    }

    /// Whether a name may be compared with, assigned or switched over something other than a call.
    pub fn may_meet_number(&self, name: usize) -> bool {
        let (tokens, (before, after)) = (self.tokens, self.beside(name));
        let is_operator = |at: usize| matches!(tokens.kind(at), Kind::Punct(b'=' | b'!' | b'<' | b'>'));
        let is_call = tokens.is_punct(after, b'=')
            && tokens.kind(after + 1) == Kind::Word
            && tokens.is_called(after + 1)
            && is_name(tokens.word(after + 1));
        (is_operator(after) && !is_call)
            || is_operator(before)
            || tokens.word(before) == b"switch"
            || tokens.kind(before) == Kind::Close(b')')
    }

    /// Whether a number may be the other operand of a name's operator, or a label of its `switch`.
    pub fn has_number_in_operand(&self, name: usize) -> bool {
        let (tokens, (before, after)) = (self.tokens, self.beside(name));
        let is_operand = |&at: &usize| {
            !matches!(
                tokens.kind(at),
                Kind::Punct(b'=' | b'!' | b'<' | b'>' | b'-') | Kind::Open(b'(') | Kind::Close(b')')
            ) && !is_keyword(tokens.word(at))
        };
        let nearest = [(0..=before.min(name)).rev().find(is_operand), (after..tokens.len()).find(is_operand)];
        // A project's constant may stand for the number.
        let is_constant = |at: usize| {
            tokens.kind(at) == Kind::Word
                && !tokens.is_called(at)
                && self.source.sites_within(at..at + 1).is_empty()
        };
        tokens.word(before) == b"switch"
            || nearest.into_iter().flatten().any(|at| tokens.kind(at) == Kind::Number)
            || nearest[1].is_some_and(|at| at > after && is_constant(at))
    }

    /// The name that a declaration would declare first if this token were its type.
    pub fn first_declared_after(&self, type_name: usize) -> Option<usize> {
        let tokens = self.tokens;
        let is_between = |at: usize| {
            is_specifier(tokens.word(at))
                || is_decoration(tokens.word(at))
                || matches!(tokens.kind(at), Kind::Punct(b'*' | b'&'))
        };
        (type_name + 1..).find(|&at| !is_between(at)).filter(|&at| is_name(tokens.word(at)))
    }

    /// The tokens of the statement that holds a token, or somewhat more.
    pub fn tokens_of_statement(&self, token: usize) -> std::ops::Range<usize> {
        self.statement_start(token)..self.definition_end(token)
    }

    /// Whether a name, or the member that it ends, may be an operand of a bit operator.
    pub fn may_be_bit_operand(&self, name: usize) -> bool {
        let (before, after) = self.beside(name);
        let tokens = self.tokens;
        let is_bit_operator = |at| matches!(tokens.kind(at), Kind::Punct(b'&' | b'|' | b'^'));
        let is_shifted = matches!(tokens.kind(after), Kind::Punct(b'<' | b'>'))
            && tokens.kind(after + 1) == tokens.kind(after);
        let is_address = matches!(tokens.kind_before(before), Kind::Open(_) | Kind::Punct(b',' | b'='));
        is_bit_operator(after) || is_shifted || (is_bit_operator(before) && !is_address)
    }

    /// Whether a type's name may be the one in a cast.
    pub fn may_convert(&self, name: usize) -> bool {
        let after = name + 1 + usize::from(is_specifier(self.tokens.word(name + 1)));
        matches!(self.tokens.kind(after), Kind::Open(b'(' | b'{') | Kind::Close(b')') | Kind::Punct(b'>'))
    }

    /// Whether a type's name may be the one in a `typedef` or a `using`.
    pub fn may_be_alias(&self, name: usize) -> bool {
        let tokens = self.tokens;
        let is_prefix = |&at: &usize| {
            matches!(tokens.word(at), b"const" | b"struct" | b"enum") || tokens.kind(at) == Kind::Scope
        };
        let before = (0..name).rev().find(|at| !is_prefix(at)).unwrap_or(name);
        tokens.word(before) == b"typedef"
            || tokens.word(back(before, 2)) == b"using"
            || tokens.word(name + 1) == b"typedef"
    }

    /// Whether a word is called with no object, class or namespace before it, and declares nothing.
    pub fn is_plain_call(&self, name: usize) -> bool {
        let tokens = self.tokens;
        let follows_type = || match tokens.kind_before(name) {
            Kind::Word => {
                !matches!(tokens.word_before(name), b"return" | b"else" | b"do" | b"and" | b"or" | b"not")
            }
            Kind::Punct(b'>') => tokens.touches_next(back(name, 2)),
            kind => kind == Kind::Scope,
        };
        tokens.is_called(name)
            && is_name(tokens.word(name))
            && !tokens.is_member_access(name)
            && !tokens.in_directive(name)
            && !follows_type()
    }

    /// Whether a word may be a variable that is declared with a value.
    pub fn may_initialize(&self, name: usize) -> bool {
        let tokens = self.tokens;
        is_name(tokens.word(name))
            && matches!(tokens.kind(name + 1), Kind::Punct(b'=') | Kind::Open(_))
            && !tokens.is_punct(back(name, 2), b';')
            && self.may_be_declared(name)
    }

    /// Whether a name may be cast whole, or be ordered against zero.
    pub fn may_be_taken_for_number(&self, name: usize) -> bool {
        let (tokens, (before, after)) = (self.tokens, self.beside(name));
        // A cast or parentheses may stand before the zero.
        let has_zero = || (after + 1..after + 9).any(|at| matches!(tokens.spelling(at), b"0" | b"NULL"));
        let is_whole = !matches!(tokens.kind(after), Kind::Open(_) | Kind::Arrow | Kind::Punct(b'.'));
        (matches!(tokens.kind(after), Kind::Punct(b'<' | b'>')) && has_zero())
            || (is_whole
                && matches!(tokens.kind(before), Kind::Close(b')') | Kind::Punct(b'>'))
                && tokens.kind_before(before) == Kind::Word
                && (is_builtin_type(tokens.word_before(before))
                    || tokens.word_before(before).starts_with(b"uint")
                    || tokens.word_before(before) == b"int32_t"))
    }

    /// Whether a call may be a whole statement.
    pub fn may_be_statement(&self, callee: usize) -> bool {
        let tokens = self.tokens;
        let after =
            (tokens.skip(callee + 1)..).find(|&at| tokens.kind(at) != Kind::Close(b')')).unwrap_or(callee);
        let is_argument =
            tokens.kind_before(callee) == Kind::Open(b'(') && is_name(tokens.word(back(callee, 2)));
        let is_assigned = tokens.is_punct(back(callee, 1), b'=');
        matches!(tokens.kind(after), Kind::Punct(b';') | Kind::EndOfDirective) && !is_argument && !is_assigned
    }

    /// Whether the method whose name ends at a token may have no body, and qualifiers or a macro for them.
    pub fn may_be_qualified_prototype(&self, name: usize, class: &[u8]) -> bool {
        let tokens = self.tokens;
        let is_conversion = |keyword: usize| tokens.kind(keyword + 1) == Kind::Word;
        let is_qualifier = |at: usize| {
            let (word, next) = (tokens.word(at), at + 1);
            let precedes_type = next < name
                && tokens.kind(next) == Kind::Word
                && (tokens.word(next) != b"operator" || is_conversion(next));
            is_decoration(word)
                || (is_name(word)
                    && (precedes_type
                        || tokens.word(next) == class
                        || tokens.is_called(at)
                        || tokens.is_punct(next, b'~')))
        };
        !is_decoration(tokens.word(name))
            && tokens.is_punct(self.definition_end(name) - 1, b';')
            && tokens.outermost(self.statement_start(name)..name).any(is_qualifier)
    }
}
