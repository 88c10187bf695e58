//! Whether a word is being declared, and where that declaration holds.

use std::ops::Range;

use tree_sitter::Node;

use super::fragment::{Answer, Fragment, is_decoration, keyword};
use super::{ScopeKind, Syntax};
use crate::engine::lex::{Kind, back};

/// The most outermost tokens between a parameter and the body in which it holds.
const MAX_SIGNATURE: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entity {
    Macro,
    /// A function with no body, or an `extern` variable.
    Prototype,
    Function,
    /// `struct Tag;`, or a typedef of a pointer to an undefined one: how a C header borrows a handle.
    Opaque,
    /// A variable, a constant or a type.
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// A local or a parameter, which holds in these tokens.
    Local(Range<usize>),
    /// A member of the class or scoped enumeration that this token names.
    Member(Option<usize>),
    /// In the namespace that this token names.
    Namespace(usize),
    Global,
}

#[derive(Debug, Clone)]
pub struct Declaration {
    pub token: usize,
    pub entity: Entity,
    pub place: Place,
}

impl Syntax<'_> {
    pub fn declaration(&self, token: usize) -> Option<Declaration> {
        let tokens = self.tokens;
        if tokens.word_before(token) == b"define" && tokens.kind(back(token, 2)) == Kind::Directive {
            return Some(Declaration { token, entity: Entity::Macro, place: Place::Global });
        }
        if tokens.word_before(token) == b"namespace" && tokens.kind(token + 1) == Kind::Open(b'{') {
            // At the top, code may be reopening a library's namespace.
            let place = Some(self.place(token)).filter(|place| matches!(place, Place::Namespace(_)))?;
            return Some(Declaration { token, entity: Entity::Other, place });
        }
        if let Some(place) = self.member_beside_twin(token) {
            return Some(Declaration { token, entity: Entity::Other, place });
        }
        if !self.may_be_declared(token)
            || (tokens.in_directive(token) && self.source.macro_of(token).is_none())
        {
            return None;
        }
        let (entity, place) = match tokens.enclosing(token).map(|open| (open, tokens.kind(open))) {
            Some((open, Kind::Open(b'('))) => {
                (Entity::Other, Place::Local(self.parameter_range(token, open)?))
            }
            Some((_, Kind::Open(b'['))) => return None,
            // An initializer, which may be a table of a million names.
            Some((open, _)) if matches!(tokens.kind_before(open), Kind::Punct(b'=' | b',')) => return None,
            _ => self.statement_declaration(token)?,
        };
        Some(Declaration { token, entity, place })
    }

    /// A member such as `int (*cudaFree)(void*)` is renamed with its uses, since macros that fill tables of
    /// functions need one name for both. That would be a duplicate where the class has HIP's name too.
    fn member_beside_twin(&self, token: usize) -> Option<Place> {
        let tokens = self.tokens;
        let is_pointer =
            tokens.is_punct(back(token, 1), b'*') && tokens.kind(back(token, 2)) == Kind::Open(b'(');
        let follows_decltype = || {
            tokens.kind_before(token) == Kind::Close(b')')
                && tokens.partner(token - 1).is_some_and(|open| tokens.word_before(open) == b"decltype")
        };
        let rest = tokens.word(token).strip_prefix(b"cuda").filter(|_| is_pointer || follows_decltype())?;
        let class = self.scopes(token).next().filter(|scope| scope.kind == ScopeKind::Class)?;
        let mut words = tokens.words(tokens.inside(class.header.end)?).take(4 * MAX_SIGNATURE);
        words.any(|word| word.strip_prefix(b"hip") == Some(rest)).then_some(Place::Member(class.name))
    }

    /// Rules out nearly every use by its two neighbours, so that few reach the parser.
    fn may_be_declared(&self, token: usize) -> bool {
        let tokens = self.tokens;
        let follows = match tokens.kind(token + 1) {
            Kind::Open(_) | Kind::Close(b')' | b'}') | Kind::Punct(b';' | b',' | b':' | b'>') => true,
            Kind::Punct(b'=') => !tokens.is_punct(token + 2, b'='),
            Kind::Word => is_decoration(tokens.word(token + 1)),
            _ => false,
        };
        follows
            && match tokens.kind_before(token) {
                Kind::Word => !matches!(
                    tokens.word_before(token),
                    b"return"
                        | b"else"
                        | b"case"
                        | b"do"
                        | b"new"
                        | b"delete"
                        | b"throw"
                        | b"goto"
                        | b"sizeof"
                        | b"namespace"
                        | b"operator"
                        | b"public"
                ),
                Kind::Punct(b'*' | b'&' | b'>') => true,
                Kind::Punct(b',') | Kind::Open(b'{') | Kind::Close(b'}') | Kind::EndOfDirective => {
                    tokens.enclosing(token).is_none_or(|open| tokens.kind(open) == Kind::Open(b'{'))
                }
                _ => false,
            }
    }

    fn statement_declaration(&self, token: usize) -> Option<(Entity, Place)> {
        let tokens = self.tokens;
        let innermost = self.scopes(token).next();
        if let Some(scope) = innermost.as_ref().filter(|scope| matches!(scope.kind, ScopeKind::Enum { .. })) {
            let is_enumerator =
                matches!(tokens.kind_before(token), Kind::Open(_) | Kind::Punct(b',') | Kind::EndOfDirective);
            let is_scoped = scope.kind == ScopeKind::Enum { is_scoped: true };
            let place = if is_scoped { Place::Member(scope.name) } else { self.place(scope.header.end) };
            return is_enumerator.then_some((Entity::Other, place));
        }
        if tokens.kind_before(token) == Kind::Close(b'}') {
            // The name after a type's body, as in `typedef enum { … } name;`.
            let body = self.scope(tokens.partner(token - 1)?);
            let follows_type =
                matches!(body.kind, ScopeKind::Class | ScopeKind::Enum { .. }) && !tokens.is_called(token);
            return follows_type.then(|| (Entity::Other, self.place(token)));
        }
        let start = self.statement_start(token);
        if start == token {
            return None;
        }
        if tokens.word(start) == b"template" && self.is_template_parameter(start, token) {
            let is_name = matches!(tokens.kind(token + 1), Kind::Punct(b',' | b'>' | b'='))
                && tokens.kind_before(token) == Kind::Word
                && tokens.word_before(token) != b"const";
            return is_name.then(|| (Entity::Other, Place::Local(token..self.definition_end(token))));
        }
        let place = self.place(token);
        // In a block, `word name(` is far more often a macro with no semicolon before a call.
        if matches!(place, Place::Local(_)) && tokens.is_called(token) {
            let is_extern = tokens.word(start) == b"extern";
            return is_extern.then_some((Entity::Prototype, Place::Global));
        }
        if !self.declares(start..token, !matches!(place, Place::Local(_))) {
            return None;
        }
        let entity = self.entity(start, token);
        let has_c_linkage = tokens.word(start) == b"extern" && tokens.kind(start + 1) == Kind::String;
        Some((entity, if has_c_linkage { Place::Global } else { place }))
    }

    fn entity(&self, start: usize, token: usize) -> Entity {
        let tokens = self.tokens;
        if tokens.is_called(token) {
            let has_body = tokens.kind_before(self.definition_end(token)) == Kind::Close(b'}');
            return if has_body { Entity::Function } else { Entity::Prototype };
        }
        let names_tag = tokens.words(start..token).any(|word| word == b"struct");
        match tokens.word(start) {
            b"extern" => Entity::Prototype,
            b"typedef" | b"struct" if names_tag && tokens.is_punct(token + 1, b';') => Entity::Opaque,
            _ => Entity::Other,
        }
    }

    /// Where a name that is declared at a token holds.
    fn place(&self, token: usize) -> Place {
        for scope in self.scopes(token) {
            return match (scope.kind, scope.name) {
                (ScopeKind::Linkage, _) => Place::Global,
                (ScopeKind::Namespace, Some(name)) => Place::Namespace(name),
                (ScopeKind::Namespace, None) => continue,
                (ScopeKind::Class | ScopeKind::Enum { .. }, name) => Place::Member(name),
                (ScopeKind::Function | ScopeKind::Block, _) => {
                    Place::Local(token..self.tokens.partner(scope.header.end).unwrap_or(token + 1))
                }
            };
        }
        self.source.directive_of(token).map_or(Place::Global, |directive| Place::Local(token..directive.end))
    }

    fn is_template_parameter(&self, start: usize, token: usize) -> bool {
        let mut depth = 0;
        for at in self.tokens.outermost(start + 1..token) {
            depth += i32::from(self.tokens.is_punct(at, b'<')) - i32::from(self.tokens.is_punct(at, b'>'));
            if depth == 0 {
                return false;
            }
        }
        depth == 1
    }

    /// The index after the `;` or the body that ends the declaration in which a token lies.
    pub fn definition_end(&self, token: usize) -> usize {
        let tokens = self.tokens;
        let is_end = |&at: &usize| match tokens.kind(at) {
            Kind::Open(b'{') => !matches!(tokens.kind(tokens.skip(at)), Kind::Punct(b',') | Kind::Open(b'{')),
            Kind::EndOfDirective => tokens.in_directive(token),
            kind => matches!(kind, Kind::Punct(b';') | Kind::Close(_)),
        };
        tokens
            .outermost(token..tokens.len())
            .take(MAX_SIGNATURE)
            .find(is_end)
            .map_or(token + 1, |end| tokens.skip(end))
    }

    /// Where a name that is declared between parentheses holds: a parameter, or the variable of a `for` or `if`.
    fn parameter_range(&self, token: usize, open: usize) -> Option<Range<usize>> {
        let tokens = self.tokens;
        let close = tokens.partner(open)?;
        let owner = tokens.word_before(open);
        let is_signature = match owner {
            b"for" | b"if" | b"while" | b"switch" => {
                matches!(tokens.kind(token + 1), Kind::Punct(b'=' | b':'))
            }
            _ if tokens.kind_before(open) == Kind::Close(b']') => true,
            _ => {
                let is_nested =
                    tokens.enclosing(open).is_some_and(|outer| tokens.kind(outer) != Kind::Open(b'{'));
                let start = self.statement_start(open);
                let is_initializer = tokens.word(start) != b"template"
                    && tokens
                        .outermost(start..open)
                        .any(|at| tokens.is_punct(at, b'=') && tokens.word_before(at) != b"operator");
                !is_nested
                    && !is_initializer
                    && !tokens.in_directive(open)
                    && !matches!(self.place(open), Place::Local(_))
            }
        };
        let list_start = self.statement_start(token);
        let start = tokens
            .outermost(list_start..token)
            .filter(|&at| tokens.is_punct(at, b','))
            .last()
            .map_or(list_start, |comma| comma + 1);
        (is_signature && self.declares(start..token, false)).then(|| token..self.definition_end(close + 1))
    }

    /// Whether these tokens and the word after them declare that word.
    fn declares(&self, before: Range<usize>, may_hold_macros: bool) -> bool {
        let tokens = self.tokens;
        let follows_tag = matches!(tokens.word_before(before.end), b"struct" | b"union" | b"enum");
        if follows_tag && tokens.kind(before.end + 1) == Kind::Open(b'{') {
            return true;
        }
        let ask = |before: Range<usize>| {
            let mut fragment = Fragment::new("");
            fragment.push_tokens(tokens, before.clone());
            fragment.push_text(match tokens.kind(before.end + 1) {
                Kind::Open(b'(') => "NAME();",
                Kind::Open(b'{') | Kind::Punct(b':') => "NAME {};",
                Kind::Punct(b'=') => "NAME = x;",
                _ => "NAME;",
            });
            fragment.ask("declares", names_declared).map(|verdict| verdict == [1])
        };
        // Export and calling-convention macros don't parse. Outside a function, `type name` after them is
        // a declaration all the same.
        let without_macros = || {
            let type_name =
                (before.clone()).rev().find(|&at| !matches!(tokens.kind(at), Kind::Punct(b'*' | b'&')))?;
            let is_type = keyword(tokens.word(type_name)).is_none_or(|word| word == "int");
            let has_value = tokens.word(before.start) != b"template"
                && before.clone().any(|at| tokens.is_punct(at, b'='));
            (may_hold_macros && is_type && !has_value).then(|| ask(type_name..before.end))?
        };
        ask(before.clone()).or_else(without_macros).unwrap_or(false)
    }
}

fn names_declared(root: Node<'_>, text: &str) -> Answer {
    let offset = text.rfind("NAME")?;
    let mut node = root.descendant_for_byte_range(offset, offset + 4)?;
    let is_declared = loop {
        let parent = node.parent()?;
        let fills =
            |field: &str| parent.children_by_field_name(field, &mut parent.walk()).any(|child| child == node);
        match parent.kind() {
            "declaration" | "type_definition" | "function_definition" => break fills("declarator"),
            "alias_declaration" => break fills("name"),
            "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
                break fills("name");
            }
            "reference_declarator" => node = parent,
            kind if kind.ends_with("_declarator") && fills("declarator") => node = parent,
            _ => break false,
        }
    };
    Some(vec![usize::from(is_declared)])
}
