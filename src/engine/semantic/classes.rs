//! What the project's classes do that clang is stricter about than nvcc.

use crate::engine::lex::{Kind, Tokens};
use crate::engine::source::{Mark, Source};
use crate::engine::syntax::{ScopeKind, Space, Syntax};

/// The most outermost tokens of a class's body, and of its head, that are read.
const MAX_BODY: usize = 4096;
const MAX_HEAD: usize = 32;

#[derive(Default)]
pub struct Classes {
    /// Those whose default constructor does something.
    pub initializing: Vec<Vec<u8>>,
    /// The methods that are declared for the device and defined elsewhere.
    pub device_methods: Vec<DeviceMethod>,
}

pub struct DeviceMethod {
    pub class: Vec<u8>,
    pub name: Vec<u8>,
    pub space: Space,
}

impl Classes {
    pub fn new(source: &Source, syntax: &Syntax<'_>) -> Self {
        let (tokens, mut classes) = (source.tokens(), Self::default());
        if source.path().contains(crate::engine::compat::FOLDER) {
            return classes;
        }
        for keyword in source.marked(Mark::Class) {
            let ends_head = |&at: &usize| {
                matches!(tokens.kind(at), Kind::Open(b'{') | Kind::Punct(b';' | b',' | b'=') | Kind::Close(_))
            };
            let end = tokens.outermost(keyword..tokens.len()).take(MAX_HEAD).find(ends_head);
            let Some(open) = end.filter(|&end| tokens.kind(end) == Kind::Open(b'{')) else { continue };
            let scope = syntax.scope(open);
            let (ScopeKind::Class, Some(name), Some(body)) = (scope.kind, scope.name, tokens.inside(open))
            else {
                continue;
            };
            let class = tokens.word(name);
            let parts: Vec<_> = tokens.outermost(body.clone()).take(MAX_BODY).collect();
            if parts
                .iter()
                .any(|&at| is_busy_constructor(tokens, class, at) || is_member_value(tokens, syntax, at))
            {
                classes.initializing.push(class.to_vec());
            }
            if source.marked_within(Mark::DeviceQualifier, body).next().is_some() {
                classes.note_methods(source, syntax, class, &parts);
            }
        }
        classes
    }

    fn note_methods(&mut self, source: &Source, syntax: &Syntax<'_>, class: &[u8], parts: &[usize]) {
        let tokens = source.tokens();
        let mut methods: Vec<_> = (parts.iter().copied())
            .filter(|&at| tokens.kind(at) == Kind::Word && tokens.is_called(at) && !tokens.in_directive(at))
            .map(|at| (tokens.word(at), at))
            .collect();
        methods.sort_unstable();
        // Overloads can't be told apart without types, so all must agree.
        for overloads in methods.chunk_by(|one, other| one.0 == other.0) {
            let space_of = |&(_, at): &(&[u8], usize)| syntax.space_of(syntax.statement_start(at)..at);
            let lacks_body = |&(_, at): &(&[u8], usize)| {
                tokens.kind_before(syntax.definition_end(at)) == Kind::Punct(b';')
            };
            let space = space_of(&overloads[0]);
            if space != Space::Unmarked
                && overloads.iter().all(|method| space_of(method) == space)
                && overloads.iter().any(lacks_body)
            {
                self.device_methods.push(DeviceMethod {
                    class: class.to_vec(),
                    name: overloads[0].0.to_vec(),
                    space,
                });
            }
        }
    }
}

/// Whether a token names a constructor that needs no argument, and has initializers or statements.
fn is_busy_constructor(tokens: Tokens<'_>, class: &[u8], at: usize) -> bool {
    if tokens.word(at) != class || !tokens.is_called(at) {
        return false;
    }
    let Some(parameters) = tokens.inside(at + 1) else { return false };
    let ends_first = |&at: &usize| matches!(tokens.kind(at), Kind::Punct(b',' | b'='));
    let first_end = tokens.outermost(parameters.clone()).take(MAX_HEAD).find(ends_first);
    let next = parameters.end + 1 + usize::from(tokens.word(parameters.end + 1) == b"noexcept");
    (parameters.is_empty() || first_end.is_some_and(|end| tokens.is_punct(end, b'=')))
        && (tokens.is_punct(next, b':') || tokens.inside(next).is_some_and(|body| !body.is_empty()))
}

/// Whether a token is the `=` in `float member = 0;`.
fn is_member_value(tokens: Tokens<'_>, syntax: &Syntax<'_>, at: usize) -> bool {
    let is_other =
        |word: &[u8]| matches!(word, b"static" | b"using" | b"template" | b"operator" | b"virtual");
    tokens.is_punct(at, b'=')
        && !tokens.in_directive(at)
        && !matches!(tokens.word(at + 1), b"default" | b"delete")
        && !tokens.outermost(syntax.statement_start(at)..at).any(|before| is_other(tokens.word(before)))
}
