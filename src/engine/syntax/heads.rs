//! The head of each function that a file declares outside all functions.
//!
//! Every file is asked for these before the files are linked, so they are found in one walk and without the parser.

use std::ops::Range;

use super::words::{is_decoration, is_keyword, is_name, is_specifier};
use super::{ScopeKind, Syntax};
use crate::engine::lex::{Kind, back};

/// No function has more tokens before its name. A longer run is a list of macros.
const MAX_SPECIFIERS: usize = 512;

/// `template <class T> __device__ T Box<T>::side(int axis) const`
#[derive(Clone)]
pub struct Head {
    /// The first token of the declaration, which may be `template`.
    pub start: usize,
    /// The first token of its qualified name. Qualifiers may be put before it.
    pub qualified: usize,
    /// Its name, or the `operator` or `~` that starts it.
    pub name: usize,
    /// The `(` of its parameters.
    pub open: usize,
    /// The class that holds it, unless it is a friend, or else the class or namespace before its `::`.
    pub owner: Option<usize>,
    /// The `{` of the class in which it stands.
    pub class: Option<usize>,
    /// The `{` of its body.
    pub body: Option<usize>,
    /// After its `;` or its body.
    pub end: usize,
}

impl Head {
    /// Its template heads, qualifiers and result.
    pub fn specifiers(&self) -> Range<usize> {
        self.start..self.qualified
    }
}

impl Syntax<'_> {
    /// In the order of the text.
    pub fn heads(&self) -> &[Head] {
        self.heads.get_or_init(|| self.quietly(|| self.read_heads()))
    }

    /// The head that has a token among its specifiers, or as the start of its name.
    pub fn head_at(&self, token: usize) -> Option<&Head> {
        let heads = self.heads();
        heads.get(heads.partition_point(|head| head.qualified < token)).filter(|head| head.start <= token)
    }

    fn read_heads(&self) -> Vec<Head> {
        let (tokens, mut heads) = (self.tokens, Vec::new());
        let (mut at, mut start, mut has_value) = (0, 0, false);
        while at < tokens.len() {
            let (mut next, mut ends) = (tokens.skip(at), false);
            match tokens.kind(at) {
                Kind::Directive => {
                    next = self.source.directive_of(at).map_or(next, |line| line.end + 1).max(at + 1);
                    ends = start == at;
                }
                Kind::Punct(b';') | Kind::Close(_) => ends = true,
                Kind::Punct(b':') => {
                    ends = matches!(tokens.word_before(at), b"public" | b"private" | b"protected")
                }
                Kind::Punct(b'=') => has_value = true,
                Kind::Open(b'{') => {
                    let holds_heads = !has_value
                        && matches!(
                            self.scope(at).kind,
                            ScopeKind::Namespace | ScopeKind::Linkage | ScopeKind::Class
                        );
                    (next, ends) = (if holds_heads { at + 1 } else { next }, true);
                }
                Kind::Word if !has_value => {
                    let after = self.after_name(at);
                    match self.head(start, at, after) {
                        Some(head) => {
                            (next, ends) = (head.end, true);
                            heads.push(head);
                        }
                        None => next = after,
                    }
                }
                _ => {}
            }
            if ends {
                (start, has_value) = (next, false);
            } else if next - start > MAX_SPECIFIERS {
                start = next;
            }
            at = next;
        }
        heads
    }

    /// The token after a word and its template arguments, or after the whole of an operator's name.
    fn after_name(&self, word: usize) -> usize {
        /// No operator's name has more tokens.
        const REACH: usize = 32;
        let tokens = self.tokens;
        if tokens.word(word) != b"operator" {
            return self.closing_angle(word + 1).map_or(word + 1, |close| close + 1);
        }
        let mut rest = tokens.outermost(tokens.skip(word + 1)..tokens.len()).take(REACH);
        let end = rest.find(|&at| matches!(tokens.kind(at), Kind::Open(b'(' | b'{') | Kind::Punct(b';')));
        end.unwrap_or(word + 1)
    }

    fn head(&self, start: usize, word: usize, open: usize) -> Option<Head> {
        let tokens = self.tokens;
        let is_operator = tokens.word(word) == b"operator";
        if tokens.kind(open) != Kind::Open(b'(') || !(is_operator || is_name(tokens.word(word))) {
            return None;
        }
        // `Point origin(0, 0);` declares a variable.
        if matches!(
            tokens.kind(open + 1),
            Kind::Number | Kind::String | Kind::Character | Kind::Open(b'{' | b'(') | Kind::Punct(b'-')
        ) {
            return None;
        }
        let name = word - usize::from(tokens.is_punct(back(word, 1), b'~'));
        let (qualified, qualifier) = self.qualified_start(start, name);
        let class = tokens.enclosing(word).filter(|&open| self.scope(open).kind == ScopeKind::Class);
        let is_friend = || tokens.words(start..qualified).any(|word| word == b"friend");
        let owner = qualifier.or_else(|| self.scope(class.filter(|_| !is_friend())?).name);
        let is_special = is_operator || owner.is_some_and(|owner| tokens.word(owner) == tokens.word(word));
        let has_result = tokens.outermost(start..qualified).any(|at| {
            !tokens.word(at).is_empty() && !is_decoration(tokens.word(at)) && !is_specifier(tokens.word(at))
        });
        // A macro with arguments is followed by more of the declaration.
        let after = tokens.skip(open);
        let is_macro = !is_special
            && match tokens.kind(after) {
                Kind::Word => self.continues_declaration(after),
                kind => matches!(kind, Kind::Open(b'(') | Kind::Punct(b'*' | b'~') | Kind::Scope),
            };
        if is_macro || !(is_special || has_result) {
            return None;
        }
        let end = self.definition_end(open);
        let body = tokens.partner(back(end, 1)).filter(|&brace| tokens.kind(brace) == Kind::Open(b'{'));
        Some(Head { start, qualified, name, open, owner, class, body, end: end.max(after) })
    }

    /// Whether a word after parentheses can't be what follows a function's parameters.
    fn continues_declaration(&self, word: usize) -> bool {
        let tokens = self.tokens;
        let is_trailer = |at: usize| {
            super::words::ends_signature(tokens.word(at))
                || (!is_keyword(tokens.word(at)) && !tokens.word(at).iter().any(u8::is_ascii_lowercase))
                || super::words::takes_arguments(tokens.word(at))
        };
        let mut words = tokens.outermost(word..tokens.len()).take(8).take_while(|&at| {
            matches!(tokens.kind(at), Kind::Word | Kind::Open(b'(')) && tokens.word_before(at) != b"requires"
        });
        words.any(|at| tokens.kind(at) == Kind::Word && !is_trailer(at))
    }

    /// The first token of `a::B<T>::name`, and its `B`.
    fn qualified_start(&self, start: usize, name: usize) -> (usize, Option<usize>) {
        let (tokens, mut first, mut qualifier) = (self.tokens, name, None);
        while first > start && tokens.kind_before(first) == Kind::Scope {
            let scope = first - 1;
            let ends_here = |&at: &usize| is_name(tokens.word(at)) && self.after_name(at) == scope;
            let Some(part) = tokens.outermost(start..scope).find(ends_here) else {
                return (scope, qualifier);
            };
            (first, qualifier) = (part, qualifier.or(Some(part)));
        }
        (first, qualifier)
    }

    /// What tells a function from its overloads: an operator's symbol, its parameters' types, and its own `const`.
    pub fn signature_of(&self, head: &Head) -> u64 {
        let (tokens, mut hasher) = (self.tokens, xxhash_rust::xxh3::Xxh3::new());
        let name = if tokens.kind(head.name) == Kind::Word && tokens.word(head.name) != b"operator" {
            0..0
        } else {
            head.name..head.open
        };
        name.for_each(|at| hasher.update(tokens.spelling(at)));
        let list =
            tokens.inside(head.open).filter(|list| list.len() > 1 || tokens.word(list.start) != b"void");
        let (mut has_type, mut is_default) = (false, false);
        for at in tokens.outermost(list.unwrap_or_default()) {
            let word = tokens.word(at);
            match tokens.kind(at) {
                Kind::Punct(b',') => (has_type, is_default) = (false, false),
                Kind::Punct(b'=') => is_default = true,
                _ => {}
            }
            let is_own_name = has_type
                && is_name(word)
                && tokens.kind_before(at) != Kind::Scope
                && matches!(
                    tokens.kind(at + 1),
                    Kind::Punct(b',' | b'=') | Kind::Close(_) | Kind::Open(b'[')
                );
            if !is_default && !is_own_name && !is_specifier(word) && !is_decoration(word) {
                hasher.update(tokens.spelling(at));
                has_type |= !word.is_empty();
            }
        }
        hasher.update(&[u8::from(tokens.word(tokens.skip(head.open)) == b"const")]);
        hasher.digest()
    }
}
