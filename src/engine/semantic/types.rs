//! The type of an expression, as far as declarations spell it out.
//!
//! The file's own declarations are parsed on demand. Of other files', only those are known that name a type which
//! some rule asks about.

use super::index::{Fact, Name};
use super::resolve::Semantics;
use crate::engine::lex::Kind;
use crate::engine::source::Source;
use crate::engine::syntax::{Declarator, Expr, ExprKind, Place, ScopeKind, Syntax, TypeName, is_keyword};

/// How many declarations are followed for one answer. Past that, the type is unknown.
const MAX_STEPS: usize = 16;
pub const DEVICE_PROPERTIES: &[u8] = b"cudaDeviceProp";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Type<'a> {
    /// The last identifier or keyword of its name, once typedefs are followed.
    pub name: &'a [u8],
    /// How many `*` and `[]` it has.
    pub indirections: usize,
    /// Its first template argument, which is what a container or a smart pointer gives.
    element: Option<&'a [u8]>,
}

/// A variable, a member, a function's result or an alias that has one of the libraries' types, or a `void*` member.
#[derive(PartialEq, Eq, Hash)]
pub struct Typed {
    pub is_alias: bool,
    pub type_name: Name,
    indirections: usize,
}

/// The file's aliases of the libraries' types, and what it declares with the device's properties outside functions.
#[derive(Default)]
pub struct Types {
    pub typed: Vec<Fact<Typed>>,
    /// Under no name, each alias with its type.
    pub aliases: Vec<Fact<(Name, Name)>>,
}

impl Types {
    pub fn new<'a>(source: &Source, syntax: &'a Syntax<'a>) -> Self {
        let (tokens, mut types) = (source.tokens(), Self::default());
        for at in source.sites.iter().map(|site| site.token).filter(|&at| !tokens.is_called(at)) {
            let is_in_brace = tokens.enclosing(at).is_none_or(|open| tokens.kind(open) == Kind::Open(b'{'));
            let may_matter = is_in_brace && (tokens.word(at) == DEVICE_PROPERTIES || syntax.may_be_alias(at));
            if may_matter
                && syntax.function_at(at).is_none()
                && types.add_declared(source, syntax, at).is_none()
            {
                syntax
                    .class_derived_from(at)
                    .into_iter()
                    .for_each(|class| types.add(source, at, class, true, 0));
            }
        }
        for at in source.occurrences(b"void", 0..usize::MAX) {
            let is_variable = tokens.is_punct(at + 1, b'*')
                && tokens.kind(at + 2) == Kind::Word
                && !tokens.is_called(at + 2);
            let is_class =
                |open| tokens.kind(open) == Kind::Open(b'{') && syntax.scope(open).kind == ScopeKind::Class;
            if is_variable && tokens.enclosing(at).is_some_and(is_class) {
                types.add_declared(source, syntax, at);
            }
        }
        types
    }

    fn add_declared<'a>(&mut self, source: &Source, syntax: &'a Syntax<'a>, type_name: usize) -> Option<()> {
        let declaration = syntax.declaration_at(type_name)?;
        let written = declaration.type_name().filter(|written| written.name() == Some(type_name))?;
        for declarator in declaration.declarators() {
            let indirections = declarator.indirections() + written.indirections();
            self.add(source, type_name, declarator.name()?, declaration.is_alias(), indirections);
        }
        Some(())
    }

    fn add(&mut self, source: &Source, type_name: usize, name: usize, is_alias: bool, indirections: usize) {
        let [type_name, own] = [type_name, name].map(|at| Name::from(source.tokens().word(at)));
        if is_alias && indirections == 0 {
            self.aliases.push(Fact::named(source, name, b"", (own, type_name.clone())));
        }
        self.typed.push(Fact::at(source, name, Typed { is_alias, type_name, indirections }));
    }
}

impl<'a> Type<'a> {
    fn named(name: &'a [u8], indirections: usize) -> Self {
        Self { name, indirections, element: None }
    }

    pub fn is_integer(self) -> bool {
        let stem = self.name.strip_prefix(b"u").unwrap_or(self.name);
        self.indirections == 0
            && (matches!(
                stem,
                b"char"
                    | b"short"
                    | b"int"
                    | b"long"
                    | b"nsigned"
                    | b"signed"
                    | b"size_t"
                    | b"ssize_t"
                    | b"ptrdiff_t"
            ) || (stem.starts_with(b"int") && stem.ends_with(b"_t")))
    }

    pub fn is_number(self) -> bool {
        self.is_integer() || (self.indirections == 0 && matches!(self.name, b"bool" | b"float" | b"double"))
    }
}

impl<'a> Semantics<'a> {
    pub fn type_of(&self, expression: Expr<'a>) -> Option<Type<'a>> {
        self.syntax.quietly(|| self.expression_type(expression, MAX_STEPS))
    }

    /// The type of a variable, or of a function's result.
    pub fn type_of_declared(&self, declarator: Declarator<'a>) -> Option<Type<'a>> {
        self.syntax.quietly(|| self.declared_type(declarator, MAX_STEPS))
    }

    pub fn type_named(&self, written: TypeName<'a>) -> Option<Type<'a>> {
        self.syntax.quietly(|| self.written_type(written, MAX_STEPS))
    }

    /// The type of the object in `object.member` or `object->member`.
    pub fn class_of(&self, member: Expr<'a>) -> Option<Type<'a>> {
        self.syntax.quietly(|| self.object_type(member, MAX_STEPS))
    }

    fn object_type(&self, member: Expr<'a>, steps: usize) -> Option<Type<'a>> {
        let ExprKind::Member { object, is_arrow, .. } = member.kind() else { return None };
        let found = self.expression_type(object, steps)?;
        if is_arrow { self.pointee(found) } else { Some(found) }
    }

    fn pointee(&self, pointer: Type<'a>) -> Option<Type<'a>> {
        match pointer.indirections.checked_sub(1) {
            Some(indirections) => Some(Type { indirections, ..pointer }),
            None => pointer.element.map(|name| self.foreign_type(name)),
        }
    }

    fn expression_type(&self, expression: Expr<'a>, steps: usize) -> Option<Type<'a>> {
        let (tokens, steps) = (self.tokens, steps.checked_sub(1)?);
        match expression.kind() {
            ExprKind::Name(name) => match self.variable(name) {
                Some(variable) => self.declared_type(variable, steps),
                None => self.type_from_elsewhere(tokens.word(name), false),
            },
            ExprKind::This => Some(Type::named(self.class_around(expression.tokens().start)?, 1)),
            ExprKind::Member { member, .. } => {
                let class = self.object_type(expression, steps).map(|class| class.name);
                match self.member(class, tokens.word(member)) {
                    Some(member) => self.declared_type(member, steps),
                    None => self.type_from_elsewhere(tokens.word(member), false),
                }
            }
            ExprKind::Subscript { object: pointer }
            | ExprKind::Unary { operator: b"*", operand: pointer } => {
                self.pointee(self.expression_type(pointer, steps)?)
            }
            ExprKind::Unary { operator: b"&", operand } => self
                .expression_type(operand, steps)
                .map(|found| Type { indirections: found.indirections + 1, ..found }),
            ExprKind::Call { callee }
                if callee.name().is_some_and(|name| tokens.word(name) == DEVICE_PROPERTIES) =>
            {
                Some(Type::named(DEVICE_PROPERTIES, 0))
            }
            ExprKind::Cast { to: written, .. } | ExprKind::List { of: Some(written) } => {
                self.written_type(written, steps)
            }
            ExprKind::Call { callee: same }
            | ExprKind::Parenthesized(same)
            | ExprKind::Conditional { then: same, .. }
            | ExprKind::Assignment { target: same, .. } => self.expression_type(same, steps),
            _ => None,
        }
    }

    fn declared_type(&self, declarator: Declarator<'a>, steps: usize) -> Option<Type<'a>> {
        let (written, steps) = (declarator.type_name()?, steps.checked_sub(1)?);
        if written.is_deduced() {
            return match declarator.declaration.range() {
                Some(range) => self.pointee(self.expression_type(range, steps)?),
                None => self.expression_type(declarator.value()?, steps),
            };
        }
        let found = self.written_type(written, steps)?;
        Some(Type { indirections: found.indirections + declarator.indirections(), ..found })
    }

    fn written_type(&self, written: TypeName<'a>, steps: usize) -> Option<Type<'a>> {
        let (name, steps) = (written.name()?, steps.checked_sub(1)?);
        let word = self.tokens.word(name);
        let binding = (!is_keyword(word)).then(|| self.binding_of(name)).flatten();
        let mut found = match (binding.as_ref().and_then(|_| self.variable(name)), binding) {
            (Some(alias), _)
                if alias.declaration.is_alias()
                    && alias.type_name()?.name().is_some_and(|target| self.tokens.word(target) != word) =>
            {
                self.declared_type(alias, steps)?
            }
            // A template's parameter may be anything.
            (None, Some(binding))
                if matches!(binding.place, Place::Local(_)) && !self.names_class(binding.token) =>
            {
                return None;
            }
            _ => self.foreign_type(word),
        };
        let element = written.arguments().first().and_then(|first| first.name());
        found.element = element.map(|name| self.tokens.word(name)).or(found.element);
        found.indirections += written.indirections();
        Some(found)
    }

    fn names_class(&self, name: usize) -> bool {
        self.tokens.kind(name + 1) == Kind::Open(b'{') && self.syntax.scope(name + 1).kind == ScopeKind::Class
    }

    /// The type that a name stands for, through another file's alias or a macro.
    fn foreign_type(&self, name: &'a [u8]) -> Type<'a> {
        let name = if self.means(name, DEVICE_PROPERTIES) { DEVICE_PROPERTIES } else { name };
        self.type_from_elsewhere(name, true).unwrap_or(Type::named(name, 0))
    }

    fn type_from_elsewhere(&self, name: &[u8], is_alias: bool) -> Option<Type<'a>> {
        let found = self.file.typed(name).into_iter().find(|typed| typed.is_alias == is_alias)?;
        Some(Type::named(&found.type_name, found.indirections))
    }

    /// Whether some class in the file's units has a member with this token's name that points to `void`.
    pub fn is_void_member(&self, name: usize) -> bool {
        self.file.typed(self.tokens.word(name)).iter().any(|typed| *typed.type_name == *b"void")
    }

    /// Whether a member is one of the device's properties. `None` where the object's type isn't known.
    pub fn is_device_property(&self, member: Expr<'a>) -> Option<bool> {
        self.class_of(member).map(|class| matches!(class.name, DEVICE_PROPERTIES | b"hipDeviceProp_t"))
    }
}
