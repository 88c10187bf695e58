//! What each pair of braces is: a namespace, a class, a function, a block or an initializer.
//!
//! This is settled from the tokens before the brace, because statements are cut out along these lines.

use std::ops::Range;

use super::cut::Cutter;
use super::words::{ends_signature, is_decoration, is_keyword, is_name};
use super::{MAX_NESTING, Syntax};
use crate::engine::lex::{Kind, back};

/// The most outermost tokens before a brace that count as its header.
const MAX_HEADER: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Namespace,
    /// `extern "C" {`
    Linkage,
    Class,
    Enum {
        is_scoped: bool,
    },
    /// The body of a function or a lambda.
    Function,
    Block,
    Initializer,
}

#[derive(Debug, Clone)]
pub struct Scope {
    pub kind: ScopeKind,
    /// The tokens that introduce it, up to its `{`.
    pub header: Range<usize>,
    /// The name of a namespace, a class or an enumeration.
    pub name: Option<usize>,
    pub is_lambda: bool,
}

impl Syntax<'_> {
    /// The first token of the statement, declaration or list that holds a token.
    pub fn statement_start(&self, token: usize) -> usize {
        self.header_parts(token).first().copied().unwrap_or(token)
    }

    /// The tokens from there up to this one, with each opening bracket for its group.
    fn header_parts(&self, token: usize) -> Vec<usize> {
        let (tokens, floor) = (self.tokens, self.floor(token));
        let cutter = Cutter { syntax: self, target: token };
        let previous = |&start: &usize| {
            let at = cutter.code_before(start).filter(|_| start > floor)?;
            let is_label =
                matches!(tokens.word_before(at), b"public" | b"private" | b"protected" | b"default");
            match tokens.kind(at) {
                Kind::Directive | Kind::Open(_) | Kind::Punct(b';') => None,
                Kind::Punct(b':') if is_label => None,
                Kind::Close(b'}') => tokens.partner(at).filter(|&open| self.is_member_initializer(open)),
                Kind::Close(_) => tokens.partner(at),
                _ => Some(at),
            }
        };
        let mut parts = Vec::with_capacity(16);
        parts.extend(std::iter::successors(Some(token), previous).skip(1).take(MAX_HEADER));
        parts.reverse();
        parts
    }

    /// The index after the `;` or the body that ends the declaration in which a token lies.
    pub fn definition_end(&self, token: usize) -> usize {
        let tokens = self.tokens;
        let is_end = |&at: &usize| match tokens.kind(at) {
            Kind::Open(b'{') => !self.is_member_initializer(at),
            Kind::EndOfDirective => tokens.in_directive(token),
            kind => matches!(kind, Kind::Punct(b';') | Kind::Close(_)),
        };
        let end = tokens.outermost(token..tokens.len()).take(MAX_HEADER).find(is_end);
        end.map_or(token + 1, |end| tokens.skip(end))
    }

    /// Whether a brace is the one in `: member{…},` or `, member{…} {`.
    fn is_member_initializer(&self, open: usize) -> bool {
        let tokens = self.tokens;
        let is_named = is_name(tokens.word_before(open)) || tokens.kind_before(open) == Kind::Punct(b'>');
        let next = tokens.skip(open);
        is_named
            && match tokens.kind(next) {
                Kind::Open(b'{') => !tokens.is_punct(back(next, 2), b';'),
                Kind::Punct(b',') => {
                    matches!(tokens.kind(back(open, 2)), Kind::Punct(b':' | b','))
                        && (matches!(tokens.kind(back(open, 3)), Kind::Close(_))
                            || ends_signature(tokens.word(back(open, 3))))
                }
                _ => false,
            }
    }

    /// The scopes around a token, from the inside out. A macro's body has only its own.
    pub fn scopes(&self, token: usize) -> impl Iterator<Item = Scope> {
        let tokens = self.tokens;
        (std::iter::successors(tokens.enclosing(token), move |&at| tokens.enclosing(at)).enumerate())
            .map_while(move |(depth, at)| if depth < MAX_NESTING { Some(at) } else { self.give_up(token) })
            .filter(move |&at| tokens.kind(at) == Kind::Open(b'{'))
            .map(|open| self.scope(open))
    }

    pub fn scope(&self, open: usize) -> Scope {
        self.scopes.borrow_mut().entry(open).or_insert_with(|| self.read_scope(open)).clone()
    }

    fn read_scope(&self, open: usize) -> Scope {
        let (tokens, parts) = (self.tokens, self.header_parts(open));
        if let Some(capture) = self.lambda_capture(&parts) {
            return Scope { kind: ScopeKind::Function, header: capture..open, name: None, is_lambda: true };
        }
        let last = |wanted: &[&[u8]]| parts.iter().rposition(|&at| wanted.contains(&tokens.word(at)));
        let name_after = |keyword: usize| {
            let head = parts[keyword + 1..].iter().copied();
            let head = head.take_while(|&at| !matches!(tokens.kind(at), Kind::Punct(b':' | b'<')));
            head.filter(|&at| is_name(tokens.word(at)) && tokens.word(at) != b"final").last()
        };
        let (kind, name) = if let Some(at) = last(&[b"namespace"]) {
            (ScopeKind::Namespace, name_after(at))
        } else if tokens.kind_before(open) == Kind::String && tokens.word(back(open, 2)) == b"extern" {
            (ScopeKind::Linkage, None)
        } else if let Some(at) = last(&[b"enum"]).filter(|&at| self.is_type_head(&parts, at)) {
            let is_scoped = matches!(tokens.word(parts[at] + 1), b"class" | b"struct");
            (ScopeKind::Enum { is_scoped }, name_after(at))
        } else if let Some(at) =
            last(&[b"struct", b"class", b"union"]).filter(|&at| self.is_type_head(&parts, at))
        {
            (ScopeKind::Class, name_after(at))
        } else if self.is_initializer(&parts, open) {
            (ScopeKind::Initializer, None)
        } else if parts.iter().any(|&at| self.opens_parameters(at))
            && last(&[b"if", b"for", b"while", b"switch", b"catch", b"else", b"do", b"case"]).is_none()
        {
            (ScopeKind::Function, None)
        } else {
            (ScopeKind::Block, None)
        };
        Scope { kind, header: parts.first().copied().unwrap_or(open)..open, name, is_lambda: false }
    }

    fn opens_parameters(&self, at: usize) -> bool {
        self.tokens.kind(at) == Kind::Open(b'(') && !is_decoration(self.tokens.word_before(at))
    }

    /// The `[` of the lambda whose body comes after these parts.
    fn lambda_capture(&self, parts: &[usize]) -> Option<usize> {
        let tokens = self.tokens;
        let is_attribute = |at: usize| tokens.kind(at + 1) == Kind::Open(b'[');
        let position =
            parts.iter().rposition(|&at| tokens.kind(at) == Kind::Open(b'[') && !is_attribute(at))?;
        let (capture, word) = (parts[position], tokens.word_before(parts[position]));
        let starts_operand = capture == self.floor(capture)
            || match tokens.kind_before(capture) {
                Kind::Word => matches!(word, b"return" | b"else" | b"do"),
                Kind::Close(b']') | Kind::Punct(b'>') => false,
                Kind::Close(b')') => tokens.is_called(tokens.skip(capture) - 1),
                _ => true,
            };
        // `auto& [a, b] = T{` and `int (&a)[2] = {` are no lambdas.
        (starts_operand && !parts[position..].iter().any(|&at| tokens.is_punct(at, b'='))).then_some(capture)
    }

    /// Tells `struct ALIGNED(8) A : B<f(1)> {` from `struct A* make() {`, `template <class T> void f() {` and
    /// `struct A a = {`. `keyword` is the position of the `struct`.
    fn is_type_head(&self, parts: &[usize], keyword: usize) -> bool {
        let tokens = self.tokens;
        let (mut angles, mut last) = (0_usize, parts[keyword]);
        for &at in &parts[keyword + 1..] {
            match tokens.kind(at) {
                Kind::Punct(b'<') => angles += 1,
                Kind::Punct(b'>') if angles > 0 => angles -= 1,
                _ if angles > 0 => {}
                Kind::Punct(b':') => break,
                Kind::Punct(_) | Kind::Open(b'[') if tokens.kind(at + 1) != Kind::Open(b'[') => return false,
                _ if is_decoration(tokens.word(at))
                    || (tokens.kind(at) == Kind::Open(b'(') && !self.opens_parameters(at)) => {}
                _ => last = at,
            }
        }
        let follows_parameters = ends_signature(tokens.word(last)) && tokens.word(last) != b"final";
        // `struct ALIGNED(8) {` has nothing between the keyword and the macro.
        let has_parameters = tokens.kind(last) == Kind::Open(b'(') && last > parts[keyword] + 2;
        !follows_parameters && !has_parameters
    }

    fn is_initializer(&self, parts: &[usize], open: usize) -> bool {
        let tokens = self.tokens;
        // What a list's last element ends in. A block's last statement ends in `;`.
        let innermost_end = || {
            let close = tokens.partner(open).unwrap_or(open);
            let cutter = Cutter { syntax: self, target: open };
            let ends = std::iter::successors(cutter.code_before(close), |&at| cutter.code_before(at));
            ends.take(MAX_NESTING).map(|at| tokens.kind(at)).find(|&kind| kind != Kind::Close(b'}'))
        };
        let has_statements = || matches!(innermost_end(), Some(Kind::Punct(b';')) | None);
        let Some(&last) = parts.last() else {
            let outer = tokens.enclosing(open);
            let leads_list =
                outer.is_some_and(|outer| outer + 1 == open || tokens.kind(outer) != Kind::Open(b'{'));
            return (leads_list || tokens.in_directive(open)) && !has_statements();
        };
        let is_in_list = || {
            parts
                .iter()
                .take_while(|&&at| tokens.word(at) != b"operator")
                .any(|&at| tokens.is_punct(at, b'=') || tokens.word(at) == b"return")
        };
        match tokens.kind(last) {
            Kind::Punct(b'=' | b'?') | Kind::Open(b'[') => true,
            Kind::Punct(b':') => {
                let is_in_parentheses =
                    tokens.enclosing(open).is_some_and(|outer| tokens.kind(outer) != Kind::Open(b'{'));
                is_in_parentheses || (tokens.word(parts[0]) != b"case" && is_in_list())
            }
            Kind::Word if is_keyword(tokens.word(last)) => {
                tokens.word(last) == b"return"
                    || (super::words::is_builtin_type(tokens.word(last)) && !self.has_arrow(parts))
            }
            // A compound literal, as in `= (T){`.
            Kind::Open(b'(') => {
                tokens.kind_before(last) != Kind::Word && is_in_list() && tokens.is_punct(back(last, 1), b'=')
            }
            Kind::Open(_) => false,
            // `override`, or a macro after a function's parameters.
            Kind::Word
                if ends_signature(tokens.word(last))
                    || (tokens.kind_before(last) == Kind::Close(b')') && !is_in_list()) =>
            {
                false
            }
            _ => self.is_member_initializer(open) || !(has_statements() || self.has_arrow(parts)),
        }
    }

    /// Whether a header has a trailing return type.
    fn has_arrow(&self, parts: &[usize]) -> bool {
        parts.iter().any(|&at| self.tokens.word(at) == b"auto")
            && parts.iter().any(|&at| self.tokens.kind(at) == Kind::Arrow)
            && !parts.iter().any(|&at| self.tokens.is_punct(at, b'='))
    }
}
