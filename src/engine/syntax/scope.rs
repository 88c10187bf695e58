//! What each pair of braces is: a namespace, a class, a function or something inside one.

use std::ops::Range;

use super::Syntax;
use super::fragment::{Fragment, is_decoration, keyword};
use crate::engine::lex::{Kind, back};

/// Brackets are followed outwards this far, so that deep nesting costs no more than shallow.
const MAX_NESTING: usize = 128;
/// The most outermost tokens before a name or a brace that count as its statement.
const MAX_STATEMENT: usize = 256;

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
    /// A block inside a function, or an initializer.
    Block,
}

#[derive(Debug, Clone)]
pub struct Scope {
    pub kind: ScopeKind,
    /// The tokens that introduce it, up to its `{`.
    pub header: Range<usize>,
    /// The name of a namespace, a class or an enumeration.
    pub name: Option<usize>,
}

/// Where a function runs, by its qualifiers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Space {
    /// No qualifier is spelled out. A macro may still hide one.
    Unmarked,
    Device,
    HostAndDevice,
}

impl Syntax<'_> {
    /// The first token of the statement, declaration or list that holds a token.
    pub fn statement_start(&self, token: usize) -> usize {
        let tokens = self.tokens;
        let floor = if tokens.in_directive(token) {
            self.source.macro_of(token).map_or(0, |found| found.body.start)
        } else {
            0
        };
        let mut start = token;
        for _ in 0..MAX_STATEMENT {
            let at = back(start, 1);
            start = match tokens.kind(at) {
                _ if start <= floor => break,
                Kind::Edge | Kind::EndOfDirective | Kind::Directive | Kind::Open(_) | Kind::Punct(b';') => {
                    break;
                }
                Kind::Punct(b':')
                    if matches!(
                        tokens.word_before(at),
                        b"public" | b"private" | b"protected" | b"default"
                    ) =>
                {
                    break;
                }
                Kind::Close(bracket) => match tokens.partner(at) {
                    Some(open) if bracket != b'}' || self.is_member_initializer(open) => open,
                    _ => break,
                },
                _ => at,
            };
        }
        start
    }

    /// Whether a brace is the one in `: member{` or `, member{`.
    fn is_member_initializer(&self, open: usize) -> bool {
        let tokens = self.tokens;
        tokens.kind_before(open) == Kind::Word
            && match tokens.kind(back(open, 2)) {
                Kind::Punct(b':') => tokens.kind(back(open, 3)) == Kind::Close(b')'),
                Kind::Punct(b',') => matches!(tokens.kind(back(open, 3)), Kind::Close(_)),
                _ => false,
            }
    }

    /// The scopes around a token, from the inside out. A macro's body has only its own.
    pub fn scopes(&self, token: usize) -> impl Iterator<Item = Scope> {
        let tokens = self.tokens;
        std::iter::successors(tokens.enclosing(token), move |&at| tokens.enclosing(at))
            .take(MAX_NESTING)
            .filter(move |&at| tokens.kind(at) == Kind::Open(b'{'))
            .map(|open| self.scope(open))
    }

    pub fn scope(&self, open: usize) -> Scope {
        self.scopes.borrow_mut().entry(open).or_insert_with(|| self.read_scope(open)).clone()
    }

    /// Where the outermost function around a token runs, or a lambda inside it that says so itself.
    pub fn space(&self, token: usize) -> Option<Space> {
        let functions = self.scopes(token).filter(|scope| scope.kind == ScopeKind::Function);
        functions
            .map(|function| self.space_of(function.header))
            .reduce(|inner, outer| if inner == Space::Unmarked { outer } else { inner })
    }

    pub fn space_of(&self, header: Range<usize>) -> Space {
        let has =
            |wanted: &[u8]| self.tokens.outermost(header.clone()).any(|at| self.tokens.word(at) == wanted);
        match (has(b"__device__") || has(b"__global__"), has(b"__host__")) {
            (false, _) => Space::Unmarked,
            (true, false) => Space::Device,
            (true, true) => Space::HostAndDevice,
        }
    }

    fn read_scope(&self, open: usize) -> Scope {
        let tokens = self.tokens;
        let header = self.statement_start(open)..open;
        let parts: Vec<usize> = tokens.outermost(header.clone()).collect();
        let last = |wanted: &[&[u8]]| parts.iter().rposition(|&at| wanted.contains(&tokens.word(at)));
        let name_after = |keyword_at: usize| {
            let head = parts[keyword_at + 1..].iter().copied();
            let is_name = |&at: &usize| {
                let word = tokens.word(at);
                !word.is_empty() && keyword(word).is_none() && !is_decoration(word) && word != b"final"
            };
            head.take_while(|&at| !matches!(tokens.kind(at), Kind::Punct(b':' | b'<'))).filter(is_name).last()
        };
        let has_parentheses = |from: usize| {
            parts[from..]
                .iter()
                .any(|&at| tokens.kind(at) == Kind::Open(b'(') && !is_decoration(tokens.word_before(at)))
        };
        let has_assignment = |from: usize| parts[from..].iter().any(|&at| tokens.is_punct(at, b'='));
        let is_type = |at: usize| {
            !has_assignment(at) && (!has_parentheses(at) || !self.defines_function(header.clone()))
        };

        let (kind, name) = if let Some(at) = last(&[b"namespace"]) {
            (ScopeKind::Namespace, name_after(at))
        } else if tokens.kind_before(open) == Kind::String && tokens.word(back(open, 2)) == b"extern" {
            (ScopeKind::Linkage, None)
        } else if let Some(at) = last(&[b"enum"]).filter(|&at| is_type(at)) {
            (
                ScopeKind::Enum { is_scoped: matches!(tokens.word(parts[at] + 1), b"class" | b"struct") },
                name_after(at),
            )
        } else if let Some(at) = last(&[b"struct", b"class", b"union"]).filter(|&at| is_type(at)) {
            (ScopeKind::Class, name_after(at))
        } else if has_parentheses(0)
            && last(&[b"if", b"for", b"while", b"switch", b"catch", b"else", b"do"]).is_none()
        {
            (ScopeKind::Function, None)
        } else {
            (ScopeKind::Block, None)
        };
        Scope { kind, header, name }
    }

    /// Tells `struct A* make() {` and `template <class T> void f() {` from `struct ALIGNED(8) A {`.
    fn defines_function(&self, header: Range<usize>) -> bool {
        let tokens = self.tokens;
        let mut fragment = Fragment::new("");
        fragment.push_tokens(tokens, header.clone());
        fragment.push_text("{};");
        let verdict = fragment.ask("function", |root, _| {
            let mut item = root.child(0)?;
            while item.kind() == "template_declaration" {
                item = item.named_children(&mut item.walk()).last()?;
            }
            Some(vec![usize::from(item.kind() == "function_definition")])
        });
        // Macros make a header unreadable. A function's ends in its parameters or a qualifier.
        verdict.map_or_else(
            || {
                matches!(tokens.kind_before(header.end), Kind::Close(_))
                    || keyword(tokens.word_before(header.end)).is_some()
            },
            |verdict| verdict == [1],
        )
    }
}
