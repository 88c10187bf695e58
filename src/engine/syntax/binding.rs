//! Whether a word is being declared, and where that name then holds.

use super::grammar::{Field, Rule};
use super::node::Node;
use super::{Declarator, ScopeKind, Syntax};
use crate::engine::lex::{Kind, back};
use crate::engine::source::{Binding, Entity, Place};

impl<'a> Syntax<'a> {
    /// `None` also where the code can't be read. The word then counts as a use, like every other of its spelling.
    pub fn binding(&'a self, token: usize) -> Option<Binding> {
        let (entity, place) = self.quietly(|| self.read_binding(token))?;
        Some(Binding { token, entity, place })
    }

    fn read_binding(&'a self, token: usize) -> Option<(Entity, Place)> {
        let tokens = self.tokens;
        if tokens.word_before(token) == b"define" && tokens.kind(back(token, 2)) == Kind::Directive {
            return Some((Entity::Macro, Place::Global));
        }
        if tokens.word_before(token) == b"namespace" && tokens.kind(token + 1) == Kind::Open(b'{') {
            // At the top, code may be reopening a library's namespace.
            return Some((Entity::Other, self.place(token)))
                .filter(|(_, place)| matches!(place, Place::Namespace(_)));
        }
        if let Some(place) = self.pointer_beside_hip_name(token) {
            return Some((Entity::Other, place));
        }
        if !self.may_be_declared(token) {
            return None;
        }
        let brace = tokens.enclosing(token).filter(|&open| tokens.kind(open) == Kind::Open(b'{'));
        let scope = brace.map(|open| self.scope(open));
        match scope.as_ref().map(|scope| (scope.kind, scope)) {
            Some((ScopeKind::Initializer, _)) => None,
            Some((ScopeKind::Enum { is_scoped }, scope)) => {
                let leads = matches!(
                    tokens.kind_before(token),
                    Kind::Open(_) | Kind::Punct(b',') | Kind::EndOfDirective
                );
                let place = if is_scoped { Place::Member(scope.name) } else { self.place(scope.header.end) };
                leads.then_some((Entity::Other, place))
            }
            // In a block, `word name(` is far more often a macro with no semicolon before a call.
            Some((ScopeKind::Function | ScopeKind::Block, _)) if tokens.is_called(token) => {
                (tokens.word(self.statement_start(token)) == b"extern")
                    .then_some((Entity::Prototype, Place::Global))
            }
            // So it is in a macro's body.
            None if tokens.in_directive(token) && tokens.is_called(token) => None,
            _ => self.parsed_binding(token),
        }
    }

    /// A member such as `int (*cudaFree)(void*)` is renamed with its uses, since macros that fill tables of
    /// functions need one name for both. That would be a duplicate where the class has HIP's name too.
    fn pointer_beside_hip_name(&self, token: usize) -> Option<Place> {
        let tokens = self.tokens;
        let is_pointer =
            tokens.is_punct(back(token, 1), b'*') && tokens.kind(back(token, 2)) == Kind::Open(b'(');
        let follows_decltype = || {
            tokens.kind_before(token) == Kind::Close(b')')
                && tokens.partner(token - 1).is_some_and(|open| tokens.word_before(open) == b"decltype")
        };
        let rest = tokens.word(token).strip_prefix(b"cuda").filter(|_| is_pointer || follows_decltype())?;
        let class = self.scopes(token).next().filter(|scope| scope.kind == ScopeKind::Class)?;
        let body = tokens.inside(class.header.end)?;
        let hip_name = [b"hip", rest].concat();
        self.source.occurrences(&hip_name, body).next().map(|_| Place::Member(class.name))
    }

    fn parsed_binding(&'a self, token: usize) -> Option<(Entity, Place)> {
        let (tokens, node) = (self.tokens, self.node_at(token)?);
        let parent = node.parent()?;
        if parent.rule() == Rule::Class && node.field() == Field::Name {
            return match (parent.child(Field::Body), parent.tokens().end) {
                (Some(_), _) => Some((Entity::Other, self.place(token))),
                (None, end) => tokens.is_punct(end, b';').then(|| (Entity::Opaque, self.place(token))),
            };
        }
        let declarator = self.declarator_at(token).filter(|found| found.qualifier().is_none());
        let holder = declarator.map_or(parent, |declarator| declarator.declaration.0);
        if let Some(list) = holder.parent().filter(|list| list.rule() == Rule::TemplateParameters) {
            let is_name = declarator.is_some() || parent.rule() == Rule::TypeParameter;
            return is_name.then_some((Entity::Other, Place::Local(token..list.parent()?.tokens().end)));
        }
        let declarator = declarator?;
        if let Some(open) = tokens.enclosing(token).filter(|&open| tokens.kind(open) != Kind::Open(b'{')) {
            return Some((Entity::Other, Place::Local(token..self.end_of_parenthesized(holder, open)?)));
        }
        let declaration = declarator.declaration;
        let has_c_linkage = holder.parent().is_some_and(|parent| {
            tokens.word(parent.tokens().start) == b"extern"
                && tokens.kind(parent.tokens().start + 1) == Kind::String
        });
        let is_extern = has_c_linkage || declaration.specifier(b"extern").is_some();
        Some((
            entity_of(declarator, is_extern),
            if has_c_linkage { Place::Global } else { self.place(token) },
        ))
    }

    /// Where a parameter, or the variable of a `for` or an `if`, stops holding.
    fn end_of_parenthesized(&'a self, declaration: Node<'a>, open: usize) -> Option<usize> {
        let is_holder = |node: &Node<'a>| node.is_statement() || node.rule() == Rule::Lambda;
        let start = if declaration.rule() == Rule::RangeFor { 0 } else { 1 };
        match declaration.outwards().skip(start).find(is_holder) {
            // In a block, `T v(a * b);` declares no function.
            Some(holder)
                if holder.rule() == Rule::Declaration && matches!(self.place(open), Place::Local(_)) =>
            {
                let is_in_lambda = declaration.outwards().take(4).any(|node| node.rule() == Rule::Lambda);
                is_in_lambda.then(|| holder.tokens().end)
            }
            Some(holder) if !declaration.is_argument() => Some(holder.tokens().end),
            // The rest of the header didn't parse.
            _ => Some(self.definition_end(self.tokens.skip(open)))
                .filter(|_| !matches!(self.place(open), Place::Local(_))),
        }
    }

    /// Where a name that is declared at a token holds.
    pub fn place(&self, token: usize) -> Place {
        for scope in self.scopes(token) {
            return match (scope.kind, scope.name) {
                (ScopeKind::Linkage, _) => Place::Global,
                (ScopeKind::Namespace, Some(name)) => Place::Namespace(name),
                (ScopeKind::Namespace, None) => continue,
                (ScopeKind::Class | ScopeKind::Enum { .. }, name) => Place::Member(name),
                (ScopeKind::Function | ScopeKind::Block | ScopeKind::Initializer, _) => {
                    Place::Local(token..self.tokens.partner(scope.header.end).unwrap_or(token + 1))
                }
            };
        }
        self.source.directive_of(token).map_or(Place::Global, |directive| Place::Local(token..directive.end))
    }
}

fn entity_of(declarator: Declarator<'_>, is_extern: bool) -> Entity {
    let declaration = declarator.declaration;
    let names_tag = declaration.0.child(Field::Type).is_some_and(|written| {
        written.rule() == Rule::Class
            && written.child(Field::Body).is_none()
            && written.syntax.tokens.word(written.tokens().start) == b"struct"
    });
    match declarator.parameters() {
        _ if declaration.is_alias() && names_tag => Entity::Opaque,
        _ if declaration.is_alias() => Entity::Other,
        Some(_) if declaration.0.rule() == Rule::Definition => Entity::Function,
        Some(_) => Entity::Prototype,
        None if is_extern => Entity::Prototype,
        None => Entity::Other,
    }
}
